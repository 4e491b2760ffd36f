"""The terms of the built-in results, each explained where a page first uses it.

A user's result may mean other things by them, so its text is left as it is.
"""

import re

from markupsafe import Markup

TERMS = {
    "Wang": "S. Wang, arXiv 2211.00460",
    "DWW": "Dunson, Wu and Wu, arXiv 1912.05680",
    "m": "the number of samples",
    "n": "the number of views of each sample",
    "s": "the number of labels",
    "d": "the dimension of the manifold",
    "dₛ": "the dimension of the signal factor",
    "t": "the bandwidth of the kernel exp(−|x − y|² / t)",
    "ε": "the bandwidth as a length; for the Gaussian kernel t = 4ε²",
    "α": "the power of the estimated density by which the kernel is divided",
    "τ": "the time for which heat has spread",
    "φ": "the coordinate of the signal",
    "ψ": "the coordinate of the nuisance",
    "γ": "the chance that a point's label is 1",
    "W": "the matrix of the kernel between the samples",
    "P": "the matrix of the walk, which is the kernel with each row scaled to sum to 1",
    "Θ₁": "Laplacian eigenmaps, which take the first eigenfunctions as coordinates",
    "Θ₂": "diffusion maps, which damp each of those coordinates as heat flow does",
    "X": "the raw points",
    "view": "a randomly augmented copy of a sample, such as a turned image",
    "signal factor": "the part of the manifold that augmentation leaves fixed",
    "nuisance": "what augmentation changes",
    "fibre": "all the views that one sample can have",
    "walk": "the random walk on the samples, with steps weighted by the kernel",
    "mode": "an eigenfunction of the Laplacian, or its estimate",
    "counted": "stored as how many samples fall on each node of a grid, so that m can be huge",
    "exact operator": "the estimator at the same bandwidth with unlimited samples, by quadrature",
    "formal expansion": "a Taylor series that we derived, with no proof that its rest is small",
    "influence function": "the first-order effect of one sample on the estimate",
    "ceiling": "an upper limit, claimed where no size can be predicted",
    "control": "a wrong estimator or statement, put in to show that a claim can fail",
    "excess risk": "by how much a classifier errs more often than the best possible one",
    "torus": "a ring in R³; the signal is the angle about its tube",
    "swiss-roll-1": "Wang's rolled sheet; the signal runs along the roll",
    "swiss-roll-2": "the same sheet; the signal runs across the roll",
    "flat-torus": "a product of two circles, of which one is the signal",
    **{
        f"flat-torus-{whole}-{signal}": f"a product of {whole} circles, with the signal on {signal}"
        for whole in (3, 5)
        for signal in (1, 2)
    },
    "nonuniform-signal": "flat-torus, with an uneven density on the signal",
    "nonuniform-fibre": "flat-torus, with an uneven density on the nuisance",
    "sphere-3": "the sphere in R⁴",
    "so3": "the rotations of R³",
    **{
        f"{signal}-{nuisance}": f"a product; the signal is the {signal}"
        for signal, nuisance in (
            *(("sphere", "circle"), ("ellipsoid", "circle"), ("ellipsoid", "sphere")),
            *(("ellipse", "circle"), ("circle", "ellipse")),
        )
    },
    "sphere-sphere": "a product of two spheres, of which one is the signal",
    **{
        f"nonuniform-{name}": f"{name}, sampled unevenly"
        for name in ("circle", "sphere", "ellipsoid", "ellipsoid-circle", "ellipsoid-sphere")
    },
}
_BASE = re.compile(r"\([^()]*\)\^")
_EXPONENT = re.compile(r"\^(?:\(((?:[^()]|\([^()]*\))*)\)|([−-]?\d+(?:\.\d+)?|\w))")


class Glossary:
    """It remembers what one page has explained."""

    def __init__(self) -> None:
        self._left = dict(TERMS)

    def first_in(self, texts: list[str]) -> dict[str, str]:
        """The terms that are new in `texts`, in their order, and then those of their meanings."""
        text = "\n".join(texts)
        places = {term: found.start() for term in self._left if (found := _find(term, text))}
        new = {term: self._left.pop(term) for term in sorted(places, key=places.__getitem__)}
        return new and new | self.first_in(list(new.values()))


def _find(term: str, text: str) -> re.Match[str] | None:
    """A symbol may follow a number, as in 4d. It is no part of a word, as the s of "Wang's" is."""
    word = f"(?i:{re.escape(term)})s?" if len(term) > 3 else re.escape(term)
    return re.search(rf"(?<![^\W\d])(?<![\\-])(?<!\w'){word}(?![^\W²]|-\w)", text)


def raised(escaped: str) -> Markup:
    """With each exponent after a ^ as a superscript, in HTML and Markdown alike. No line ends
    within its base."""
    whole = _BASE.sub(lambda found: found[0].replace(" ", "\N{NO-BREAK SPACE}"), escaped)
    return Markup(_EXPONENT.sub(lambda found: f"<sup>{found[1] or found[2]}</sup>", whole))
