"""Three kinds of note on the papers, kept apart.

A misprint is a statement that a paper prints, and that is false under its own hypotheses. A
difference of protocol lies between a paper's text and its author's code. A note on scope says what
holds where a hypothesis does not, and accuses the papers of nothing.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from analysis.sections.laws import repeated
from analysis.sections.lemmas import after_lemma_5, lemma_5, lemma_10
from analysis.sections.spectral import bias_sweep, total_ceiling
from analysis.theory import printed
from analysis.theory.cases import Fit
from analysis.trials.errata import formula_trial, sign_trial
from analysis.trials.pointwise import operator_trial
from analysis.trials.tables import table_trial
from manifolds import get_manifold
from manifolds.study._plan import Claim, Row, Section, Series, Settings, Sweep

_FLAT = Fit(t=0.1, n=4, modes=5)


def misprints(settings: Settings) -> list[Section]:
    """Each has the printed reading, which must fail, and the corrected one on the same trials."""
    flat, m = _flat_sweep(settings), settings["samples"]
    operator = _sweep(settings, "operator", operator_trial, "nonuniform-signal", 4, m=m, n=3, t=0.1)
    decay = round(np.exp(-3 * printed.TIME), 3)
    return [
        _misprint(
            "quarter",
            "Misprint 1. The factor 4",
            "Wang Theorems 3 and S1, and Lemma 7",
            "A step of the walk has variance t/2 along each axis, so (I − P) / t tends to a "
            "quarter of the Laplacian. The measure is its first eigenvalue over the true one. "
            "That is Theorem S1 for g = cos φ, which needs no gap between eigenvalues.",
            flat,
            tolerance=0.025,
            as_printed=("(I − P) / t tends to the Laplacian", 1.0, _mean("quarter")),
            corrected=("it tends to a quarter of it", 0.25, _mean("quarter")),
        ),
        _misprint(
            "constant",
            "Misprint 2. The constant of Theorem 1",
            "Wang Theorem 1",
            "The measure is the multiple of (1/f) div(f ∇g) that the theorem's operator gives. It "
            "is printed as ½. The paper uses both signs for the Laplacian, so the claim grants it "
            "the one that fits.",
            operator,
            tolerance=0.025,
            as_printed=("its size is ½", -0.5, _mean("theorem_1_scale", alpha=0.5)),
            corrected=("it is −¼", -0.25, _mean("theorem_1_scale", alpha=0.5)),
        ),
        _misprint(
            "operator",
            "Misprint 3. The operator of Algorithm 1",
            "Wang section 2.3, the text around Theorem 1",
            "The text calls the theorem's operator that of Algorithm 1. It divides by √D on both "
            "sides, which is α = ½, and Algorithm 1 is α = 0, whose limit has the weight f². They "
            "agree for a uniform f. The measure is the power of f in that weight.",
            operator,
            tolerance=0.25,
            as_printed=("Algorithm 1 has the weight f", 1.0, _mean("drift", alpha=0.0)),
            corrected=("it has the weight f²", 2.0, _mean("drift", alpha=0.0)),
        ),
        _misprint(
            "weights",
            "Misprint 4. The weights of diffusion coordinates",
            "Wang Algorithm S1, step 4 and its output",
            "Section 3.1 says that the algorithm recovers Θ₂, which weights a coordinate by "
            "exp(−lλ) for the Laplacian's λ. The algorithm puts the eigenvalue of P there, which "
            "falls as that rises. The measure is the weight of the circle's second level over "
            "that of its first, at l = 0.1.",
            flat,
            tolerance=0.05,
            as_printed=("with the eigenvalue of P", decay, _mean("printed_weights")),
            corrected=("with the eigenvalue of the Laplacian", decay, _mean("weights")),
        ),
        _misprint(
            "sign",
            "Misprint 5. The sign in the kernel",
            "Wang section 2.1, the display after Theorem 1, and Lemma 10",
            "A typo, which the algorithms do not share. With exp(+z² / t) the walk jumps to the "
            "far side of the circle, and the odd modes are lost. The measure is μ₁ over the true "
            "eigenvalue.",
            _sweep(settings, "sign", sign_trial, "circle", m=300, t=0.1),
            tolerance=0.2,
            as_printed=("the kernel is exp(z² / t)", 1.0, _mean("plus")),
            corrected=("it is exp(−z² / t)", 1.0, _mean("minus")),
        ),
        _misprint(
            "extension",
            "Misprint 6. The divisor of Nyström's extension",
            "DWW Proposition 4, part 2",
            "A typo, which its proof and equation (77) do not share. The extension must return "
            "each eigenvector on the samples, so it divides by the eigenvalue of A, our P. The "
            "measure is the relative miss.",
            _sweep(settings, "one-view", formula_trial, "circle", m=m, n=1, t=_FLAT.t),
            tolerance=1e-9,
            as_printed=("divide by the eigenvalue of I − A", 0.0, _mean("printed_extension")),
            corrected=("divide by that of A", 0.0, _mean("extension")),
        ),
        lemma_10("Misprint 7. The remainder in Lemma 10"),
        lemma_5("Misprint 8. The remainder in Lemma 5"),
        after_lemma_5(settings),
    ]


def protocol(settings: Settings) -> Section:
    title, value = "Protocol. The labels of Table 1", printed.TABLE_1["torus"]["Θ₁"][0]
    statement = (
        "No misprint: the table is what the author's script gives. The text has training sets of s "
        f"samples, and the script ({printed.SCRIPT}) labels s views, of a third as many samples. "
        "That matters most where labels are fewest, and there the table understates the method. "
        "The measure is the error on Θ₁ at s = 50."
    )

    def claim(words: str, by: str, *outcome: str) -> Claim:
        errors = _mean("error", representation="Θ₁", delta=1, protocol=by)
        return Claim(f"{title}: {words}", "torus", "value", value, 0.03, errors, *outcome)

    claims = [
        claim("s samples, as in the text, give the table's cell", "text", statement, "fails"),
        claim("s views, as in the script, give it", "script"),
    ]
    sweep = _sweep(settings, "cell", table_trial, "torus", 24, s=50)
    return Section("protocol", title, "Wang section 5.1 and Table 1", statement, sweep, [], claims)


def notes_on_scope(settings: Settings) -> list[Section]:
    """The claims are ours, so all of them are expected to hold."""
    m, torus = settings["samples"], get_manifold("torus").eigenvalues(3)
    ceiling = round(min(total_ceiling("sup", "flat-torus", _FLAT, m), 0.5), 2)
    repeats = _note(
        "multiplicity",
        "Eigenvalues repeat",
        "DWW Theorem 2; Wang Assumption 2(4)",
        "DWW assume simple eigenvalues, and remark that eigenprojections extend their proof. Wang "
        "assumes a gap. On a circle or a sphere neither holds, and only an eigenspace has a limit. "
        "The measure is the relative sup error.",
        _flat_sweep(settings),
        "each eigenspace converges",
        ("value", 0.0, ceiling, _mean("by_space")),
    )
    by_vector = f"{repeats.title}: the error of single eigenvectors"
    return [
        _note(
            "warped",
            "The torus is a warped product",
            "Wang equation (1) and section 1.3",
            "The theorems assume an isometric product. Wang uses the torus in R³ as an example, "
            "and prints no spectrum for it. Its fibre has the length 2π (10 + 5 cos φ), which "
            "weights the limit and splits the circle's pairs of eigenvalues. The measure is "
            "μ₂ / μ₁, which would be 1 on a circle.",
            _sweep(settings, "warped", formula_trial, "torus", m=m, n=4, t=2.0),
            "the signal has the weighted circle's spectrum",
            ("value", round(torus[2] / torus[1], 3), 0.05, _mean("split")),
        ),
        _note(
            "boundary",
            "The Swiss rolls have a boundary",
            "Wang equation (1) and section 5.1",
            "The theorems assume no boundary, and Wang claims no rate for the rolls. At an end the "
            "kernel is cut, so the bias is of order ε and not ε². The measure is the power of ε in "
            "the bias of the eigenvalues, for α = 1.",
            bias_sweep(["swiss-roll-2"]),
            "the bias is of order ε",
            ("sharp", 1.0, 0.15, Series({}, "epsilon", "values")),
        ),
        replace(
            repeats,
            claims=[
                *repeats.claims,
                Claim.measurement(by_vector, "flat-torus", _mean("by_vector")),
            ],
        ),
    ]


def _misprint(
    name: str,
    title: str,
    place: str,
    reason: str,
    sweep: Sweep,
    *,
    tolerance: float,
    as_printed: tuple[str, float, Series],
    corrected: tuple[str, float, Series],
) -> Section:
    """A reading is its words, the mean that it predicts, and the rows that test it."""
    manifold, claims = sweep.points[0]["manifold"], []
    for status, (words, value, series), outcome in (
        ("as printed", as_printed, (reason, "fails")),
        ("corrected", corrected, ()),
    ):
        prediction = "value", float(value), tolerance, series
        claims.append(Claim(f"{title}: {status}, {words}", manifold, *prediction, *outcome))
    return Section(name, title, place, reason, sweep, [], claims)


def _note(
    name: str,
    subject: str,
    place: str,
    statement: str,
    sweep: Sweep,
    words: str,
    prediction: tuple[str, float, float, Series],
) -> Section:
    title, note = f"Scope. {subject}", "Outside the paper's hypotheses: it prints nothing on this."
    claim = Claim(f"{title}: {words}", sweep.points[0]["manifold"], *prediction, note)
    return Section(name, title, place, statement, sweep, [], [claim])


def _mean(column: str, **where: float | str) -> Series:
    return Series(where, "repeat", column)


def _flat_sweep(settings: Settings) -> Sweep:
    point = {"m": settings["samples"], "n": _FLAT.n, "t": _FLAT.t}
    return _sweep(settings, "flat", formula_trial, "flat-torus", 1, **point)


def _sweep(
    settings: Settings,
    name: str,
    trial: Callable[..., list[Row]],
    manifold: str,
    times: int = 1,
    **point: float,
) -> Sweep:
    """A cheap, noisy measure takes so many `times` the repeats."""
    return repeated(name, [{"manifold": manifold, **point}], times * settings["repeats"], trial)
