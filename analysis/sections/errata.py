"""Each place where the printed text and the truth differ, as two claims on the same trials."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from analysis.sections.laws import repeated
from analysis.sections.spectral import bias_sweep, total_ceiling
from analysis.theory import printed
from analysis.theory.cases import Fit
from analysis.trials.errata import formula_trial, sign_trial
from analysis.trials.pointwise import operator_trial
from analysis.trials.tables import table_trial
from manifolds import get_manifold
from manifolds.study._plan import Claim, Row, Section, Series, Settings, Sweep


class Version(NamedTuple):
    """One reading of a statement: its words, its prediction, and the column that tests it."""

    words: str
    predicted: float
    column: str
    where: Row | None = None


def errata(settings: Settings) -> list[Section]:
    m, repeats = settings["samples"], settings["repeats"]

    def sweep(
        name: str, trial: Callable[..., list[Row]], manifold: str, times: int = 1, **point: float
    ) -> Sweep:
        return repeated(name, [{"manifold": manifold, **point}], times * repeats, trial)

    flat = sweep("flat", formula_trial, "flat-torus", m=m, n=4, t=0.1)
    warped = sweep("warped", formula_trial, "torus", m=m, n=4, t=2.0)
    operator = sweep("operator", operator_trial, "nonuniform-signal", 4, m=m, n=3, t=0.1)
    cell, value = {"representation": "Θ₁", "delta": 1}, printed.TABLE_1["torus"]["Θ₁"][0]
    torus = get_manifold("torus").eigenvalues(3)
    return [
        _erratum(
            "quarter", "The factor 4", "Wang Theorems 3 and S1",
            "A step of the walk has variance t/2 along each axis, so (I − P) / t tends to a "
            "quarter of the Laplacian. The measure is its first eigenvalue over the true one.",
            flat, 0.025,
            Version("(I − P) / t tends to the Laplacian", 1.0, "quarter"),
            Version("it tends to a quarter of it", 0.25, "quarter"),
        ),
        _erratum(
            "constant", "The constant of Theorem 1", "Wang Theorem 1",
            "The same quarter, with the sign of a positive operator. The measure is the multiple "
            "of (1/f) div(f ∇g) that the theorem's operator gives.",
            operator, 0.025,
            Version("the multiple is ½", 0.5, "theorem_1_scale", {"alpha": 0.5}),
            Version("it is −¼", -0.25, "theorem_1_scale", {"alpha": 0.5}),
        ),
        _erratum(
            "operator", "The operator of Algorithm 1", "Wang Theorem 1",
            "The theorem's operator divides by √D on both sides, which is α = ½. Algorithm 1 is "
            "α = 0, whose limit has the weight f². The measure is the power of f in that weight.",
            operator, 0.25,
            Version("Algorithm 1 has the weight f", 1.0, "drift", {"alpha": 0.0}),
            Version("it has the weight f²", 2.0, "drift", {"alpha": 0.0}),
        ),
        _erratum(
            "weights", "The weights of diffusion coordinates", "Wang Algorithm S1",
            "Θ₂ weights a coordinate by exp(−lλ), for the Laplacian's λ. The eigenvalue of P falls "
            "as that rises, so it would favour the rough modes. The measure is the weight of the "
            "circle's second level over that of its first, at l = 0.1.",
            flat, 0.05,
            *(
                Version(f"with the eigenvalue of {x}", round(np.exp(-3 * printed.TIME), 3), y)
                for x, y in (("P", "printed_weights"), ("the Laplacian", "weights"))
            ),
        ),
        _erratum(
            "warped", "The torus is a warped product", "Wang section 1.3",
            "A fibre has the length 2π (10 + 5 cos φ), which weights the limit and splits the "
            "circle's pairs of eigenvalues. The measure is μ₂ / μ₁.",
            warped, 0.05,
            Version("the signal has a circle's spectrum", 1.0, "split"),
            Version("it has the weighted circle's", round(torus[2] / torus[1], 3), "split"),
        ),
        _erratum(
            "boundary", "The Swiss rolls have a boundary", "Wang equation (1) and section 5.1",
            "At an end the kernel is cut, which costs an order of ε. The measure is the power of ε "
            "in the bias of the eigenvalues, for α = 1.",
            bias_sweep(["swiss-roll-2"]), 0.15,
            Version("the bias is of order ε²", 2.0, "values"),
            Version("it is of order ε", 1.0, "values"),
            over="epsilon",
        ),
        _erratum(
            "multiplicity", "Eigenvalues repeat", "Wang Theorem 3; DWW Theorem 2",
            "Both theorems compare eigenvectors one by one, up to sign. On a circle or a sphere "
            "only an eigenspace has a limit, as DWW remark. The measure is the relative sup error.",
            flat, round(min(total_ceiling("sup", "flat-torus", Fit(0.1, 4, 5), m), 0.5), 2),
            Version("each eigenvector converges", 0.0, "by_vector"),
            Version("each eigenspace does", 0.0, "by_space"),
        ),
        _erratum(
            "protocol", "The labels of Table 1", "Wang Table 1",
            "The author's script labels s views, not s samples. That matters most where labels "
            "are fewest and a sample's views coincide. The measure is the error on Θ₁ at s = 50.",
            sweep("cell", table_trial, "torus", 24, s=50), 0.03,
            Version("s samples give the printed cell", value, "error", cell | {"protocol": "text"}),
            Version("s views do", value, "error", cell | {"protocol": "script"}),
        ),
        _erratum(
            "sign", "The sign in the kernel", "Wang section 2.1",
            "With exp(+z² / t) the walk jumps to the far side of the circle, and the odd modes "
            "are lost. The measure is μ₁ over the true eigenvalue.",
            sweep("sign", sign_trial, "circle", m=300, t=0.1), 0.2,
            Version("the kernel is exp(z² / t)", 1.0, "plus"),
            Version("it is exp(−z² / t)", 1.0, "minus"),
        ),
        _erratum(
            "extension", "The divisor of Nyström's extension", "DWW Proposition 4",
            "The extension must return each eigenvector on the samples, so it divides by the "
            "eigenvalue of A, our P, as equation (77) does. The measure is the relative miss.",
            flat, 1e-9,
            Version("divide by the eigenvalue of I − A", 0.0, "printed_extension"),
            Version("divide by that of A", 0.0, "extension"),
        ),
    ]  # fmt: skip


def _erratum(
    name: str,
    title: str,
    source: str,
    reason: str,
    sweep: Sweep,
    tolerance: float,
    as_printed: Version,
    corrected: Version,
    *,
    over: str = "",
) -> Section:
    """The claims concern a mean or, with `over`, a slope against that column."""
    manifold, claims = sweep.points[0]["manifold"], []
    for status, version, outcome in (
        ("as printed", as_printed, (reason, "fails")),
        ("corrected", corrected, ()),
    ):
        series = Series(version.where or {}, over or "repeat", version.column)
        prediction = "sharp" if over else "value", float(version.predicted), tolerance, series
        claims.append(Claim(f"{title}: {status}, {version.words}", manifold, *prediction, *outcome))
    return Section(name, title, source, reason, sweep, [], claims)
