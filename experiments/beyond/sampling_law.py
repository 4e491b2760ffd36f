"""At a fixed bandwidth, the sampling error has exactly the order m^(-1/2).

The estimate is a smooth function of means, so this is the central limit theorem. It sharpens
Proposition 3 of Dunson, Wu and Wu (arXiv 1912.05680). Errors are taken against the exact operator
at the same t, which leaves no bias. The samples are real, so the law also tests the samplers.
"""

from dataclasses import replace

from analysis.common import ERROR_NAMES, FIT_KEYS, Names, Row, Settings
from analysis.compared import Compared
from analysis.theory.derived import settings_for, suited_to_sampling
from analysis.theory.hand_settings import HAND_SETTINGS
from analysis.theory.hypotheses import DWW_SPECTRAL
from analysis.theory.predicted import sampling_errors
from analysis.trials.spectral import sampling_trial
from manifolds.study import Rate, Result, Section, Sweep

SAMPLING_EXPONENT = -0.5
CONDITIONS = (
    "The law is for a fixed, wide bandwidth, with the diagonal of W dropped. The papers' estimator "
    "keeps the diagonal, which adds a term in 1/m. At a narrow bandwidth such terms lead, and the "
    "error falls faster."
)
SIZES = "The influence function predicts the size, to the second order and with nothing fitted."
_NAME, _TITLE, _SOURCE = "sampling", "Sampling law", "DWW Proposition 3, sharpened"
_MOST_DRAWS = 8  # in a repeat, but for the m where the size is claimed
_SHORT_CIRCUIT = (
    "At this bandwidth the turns of the spiral are joined, in the exact operator as in the "
    "estimate, so the comparison is fair."
)


def eigenvalues(settings: Settings, manifolds: Names) -> Section:
    both = compared(settings, manifolds)
    rates = [rate(both, settings, each, "values") for each in manifolds_of(both)]
    statement = (
        f"The eigenvalues approach those of the exact operator like m^(−1/2). {SIZES} {CONDITIONS}"
    )
    return both.section(_NAME, _TITLE, _SOURCE, statement, rates)


def eigenvectors(settings: Settings, manifolds: Names) -> Section:
    both = compared(settings, manifolds)
    rates = [rate(both, settings, each, "l2") for each in manifolds_of(both)]
    statement = (
        f"The eigenspaces approach those of the exact operator like m^(−1/2). {SIZES} {CONDITIONS}"
    )
    return both.section(_NAME, _TITLE, _SOURCE, statement, rates)


def heat_kernel(settings: Settings, manifolds: Names) -> Section:
    both = compared(settings, manifolds)
    statement = (
        "At τ = 1 / μ₁, the sup error among 100 samples, against the exact operator's heat "
        f"kernel with the same modes, falls like m^(−1/2). {SIZES} {CONDITIONS}"
    )
    rates = [rate(both, settings, each, "heat") for each in manifolds_of(both)]
    return both.section(_NAME, _TITLE, "Central limit theorem", statement, rates)


def compared(settings: Settings, manifolds: Names) -> Compared:
    """A repeat at a smaller m is the mean of more draws, since they are cheap."""
    sizes, sized = settings["sampling_m"], _sized_at(settings)["m"]
    draws = {m: min(round(max(sizes) / m), _MOST_DRAWS) for m in sizes} | {
        sized: settings["sampling_draws"]
    }
    fits = {x: settings_for(x).sampling for x in suited_to_sampling(manifolds, sizes)}
    points = [fit.point(each, m, draws=draws[m]) for each, fit in fits.items() for m in sizes]
    sweep = Sweep(_NAME, sampling_trial, points, settings["sampling_repeats"], FIT_KEYS)
    return Compared.of(sweep, sampling_errors, judged=lambda x: x["m"] == sized)


def manifolds_of(both: Compared) -> list[str]:
    return list(dict.fromkeys(point["manifold"] for point in both.measured.points))


def rate(both: Compared, settings: Settings, manifold: str, error: str) -> Rate:
    """With derived settings, terms in 1/m may lead at these sizes, so a faster fall is allowed."""
    sharp = sharp_rate(both, manifold, error, _sized_at(settings))
    return sharp if manifold in HAND_SETTINGS else replace(sharp, kind="bound", tolerance=None)


def sharp_rate(both: Compared, manifold: str, error: str, end: Row) -> Rate:
    return Rate(
        ERROR_NAMES[error],
        both.series({"manifold": manifold}, "m", error),
        slope=SAMPLING_EXPONENT,
        tolerance=0.15,
        end=end,
        note=_SHORT_CIRCUIT if manifold == "swiss-roll-1" else "",
    )


def _sized_at(settings: Settings) -> Row:
    """An error scatters by half its mean, so its size takes hundreds of draws. It is claimed at
    the size nearest to a quarter of the largest, where they are cheap."""
    sizes = settings["sampling_m"]
    return {"m": min(sizes, key=lambda m: abs(m - max(sizes) / 4))}


RESULT = Result(
    "Sampling law",
    "Eigenvalues, eigenspaces and the heat kernel approach the exact operator's like m^(−1/2).",
    parts=[eigenvalues, eigenvectors, heat_kernel],
    hypotheses=DWW_SPECTRAL,
    caveat="at a wide t, with no diagonal in W",
)
