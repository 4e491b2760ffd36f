"""Dunson, Wu and Wu (arXiv 1912.05680), Remark 5: the best bandwidth is left open."""

import math

import numpy as np

from manifolds import Manifold, OutOfReach
from manifolds.analysis.cases import suited
from manifolds.analysis.common import ERROR_NAMES, Cases, Row, Settings, recovered, significant
from manifolds.analysis.hypotheses import no_boundary, simple_eigenvalues
from manifolds.analysis.schedules import end_of_schedule
from manifolds.analysis.trials.counted import counted_fit
from manifolds.convergence import eigenspace_error, eigenspaces
from manifolds.experiments.dww import theorem_2, theorem_4
from manifolds.study import Case, Claim, Curve, Key, Panel, Result, Section, Series, Sweep

STATEMENT = r"""
For \(t \propto m^{-b}\), a formal expansion gives the error the terms
\[ t + \frac{1}{m \, t^{d/2}} + m^{-1/2}. \]
The first is the bias. The second is one over a sample's number of neighbours, and comes from the
diagonal and from the density. The last is noise, for \(α = 0\) only: for \(α = 1\) the estimate of
the density cancels it, and what is left never leads. So the estimate converges for every
\(b < 2/d\). With \(α = 1\) it does so at best like \(m^{-2/(d+2)}\).
"""
TOLERANCE = 0.05  # of an exponent
# By the dimension: values of b on both sides of the best, and the range of t λ₁ over which each is
# followed, as far as the nodes are cheap.
STEEPNESS = {1: (0.2, 0.4, 2 / 3, 1.0, 1.4), 2: (0.125, 0.25, 0.5, 0.7)}
_REACH = {1: (3e-3, 1e-4), 2: (0.1, 0.0125)}
# No exponent depends on a schedule's constant, but how soon it shows does. So each schedule starts
# with so many neighbours that the term which leads in the end is the largest already. Under 40,
# the square of the term in the neighbours counts too. Where the bias ties with that term, noise
# that did not cancel would still outweigh both. With each, the share of the repeats that it needs.
_STARTS = {
    1: {"bias": (1e9, 0), "tie": (1e4, 1 / 16), "noise": (300, 1), "neighbours": (40, 1 / 2)},
    2: {"bias": (1e9, 0), "tie": (1e5, 1 / 16), "neighbours": (40, 1 / 12)},
}
_ERRORS = ("values", "l2")
_ONE_SIDED = "Noise that falls faster is still as large at these sizes, so only a bound is claimed."


def exponents(b: float, d: int, alpha: float) -> dict[str, float]:
    """Each term falls like m to minus its power, so the least is the error's."""
    return {"bias": b, "neighbours": 1 - b * d / 2, "noise": 1 / 2 if alpha == 0 else math.inf}


def leading_term(b: float, d: int, alpha: float) -> str:
    powers = {term: round(power, 3) for term, power in exponents(b, d, alpha).items()}
    leaders = [term for term, power in powers.items() if power == min(powers.values())]
    return "tie" if len(leaders) > 1 and "bias" in leaders else leaders[0]


def true_rates(settings: Settings, cases: Cases) -> Section:
    title, points, repeats, claims, panels, laws = "The true rates", [], [], [], [], []
    for each, space in suited(title, cases, _closed_and_countable).items():
        for alpha in 1.0, 0.0:
            where = {"manifold": each, "alpha": alpha}
            for b in STEEPNESS[space.dim]:
                leader = leading_term(b, space.dim, alpha)
                points.append(where | _schedule(each, b, leader))
                share = _STARTS[space.dim][leader][1]
                repeats.append(max(3, round(share * settings["rate_repeats"])))
                claims += [_claim(title, points[-1], error, leader) for error in _ERRORS]
            laws.append(where | {"d": space.dim})
            panels += [_panel(where, space.dim, error) for error in _ERRORS]
    statement = (
        "For t ∝ m^(−b), on counted samples. The prediction is a formal expansion, and no proof: "
        "the error falls like m to minus the least of b, 1 − bd/2 and, for α = 0, ½. So the best "
        "rate for α = 1 is m^(−2/(d+2)), and on a curve it beats α = 0. The error of the "
        "eigenvalues is their mean one, and that of the eigenvectors is in L². The dotted line "
        "is what DWW's Theorems 2 and 4 prove, over the range of b that they allow. Past the best "
        "b the eigenvectors do not reach the predicted line at these sizes: their noise falls "
        "faster, but is still the larger."
    )
    sweep = Sweep("rates", true_rate_trial, points, repeats, ["alpha"], counted=True)
    law = Sweep("rates-law", law_trial, laws, repeats=1)
    source = "DWW Remark 5; our expansion"
    return Section(
        "true-rates", title, source, statement, sweep, panels, claims, other_sweeps=[law]
    )


def true_rate_trial(
    rng: np.random.Generator,
    manifold: Case,
    alpha: float,
    n: int,
    b: float,
    first_m: int,
    first_t: float,
    last_t: float,
) -> list[Row]:
    """A row for each size, with the errors of the lowest modes, and one with their exponents.

    That of the eigenvalues is the mean of their errors' sizes. The largest would add the spread
    among them, of order 1 / (m t^(d/4)), which fades beside the term in the neighbours only like
    t^(d/4). The eigenvectors are scaled by the kernel's estimate of the volume, and compared in L².
    """
    space, rows = recovered(manifold, n), []
    spectrum = space.eigenvalues(12, alpha)
    modes = next(x.stop for x in eigenspaces(spectrum, 12) if x.stop > space.dim + 1)
    for t in np.geomspace(first_t, last_t, 3):
        m = round(first_m * (first_t / t) ** (1 / b))
        sample, model = counted_fit(rng, space, m, float(t), modes, alpha)
        roots = np.sqrt(sample.counts / m)[:, None]
        ends = model.eigenfunctions(space.dim), space.eigenfunctions(sample.signal, modes, alpha)
        values = float(np.abs(model.eigenvalues_[1:] / spectrum[1:modes] - 1).mean())
        l2 = eigenspace_error(roots * ends[0], roots * ends[1], spectrum, norm="l2")
        rows.append(
            {"row": "size", "m": m, "values": significant(values, 4), "l2": significant(l2, 4)}
        )
    logs = np.log([[each["m"], each["values"], each["l2"]] for each in rows])
    values, l2 = np.round(-np.polyfit(logs[:, 0], logs[:, 1:], 1)[0], 4)
    return [*rows, {"row": "slope", "values": values, "l2": l2}]


def law_trial(rng: np.random.Generator, manifold: Case, alpha: float, d: int) -> list[Row]:
    """The corners of the predicted line, and the ends of the others."""
    corners = 0.0, 1 / 2, 2 / (d + 2), 1 / d, 2 / d
    rows: list[Row] = [
        {"line": "predicted", "b": b, "exponent": min(exponents(b, d, alpha).values())}
        for b in corners
    ]
    # An eigenvector is a local mean, which adds noise of order m^(-1/2) t^((2-d)/4).
    noise = {b: 1 / 2 + alpha * b * (2 - d) / 4 for b in (2 / (d + 2), 2 / d)}
    rows += [{"line": "noise", "b": b, "exponent": power} for b, power in noise.items()]
    powers = theorem_2.EIGENVALUE_POWER, theorem_2.EIGENVECTOR_POWER
    theorem, powers = (theorem_2, powers) if alpha else (theorem_4, (theorem_4.ERROR_POWER,) * 2)
    schedules = theorem.FOR_EIGENVALUES, theorem.FOR_EIGENVECTORS
    for error, schedule, power in zip(_ERRORS, schedules, powers, strict=True):
        ends = 0.0, 2 * schedule.exponent(d)
        rows += [{"line": error, "b": b, "exponent": power * b / 2} for b in ends]
    return rows


def _closed_and_countable(case: Case) -> Manifold:
    if (space := case.manifold.whole).dim > 2 or space.has_boundary:
        raise OutOfReach("it is no closed curve or surface")
    end_of_schedule(space)
    return space


def _schedule(manifold: Case, b: float, leader: str) -> Row:
    space = manifold.load().whole
    first, last = (significant(x / space.eigenvalues(2)[1], 2) for x in _REACH[space.dim])
    if leader == "neighbours":  # the bias has to stay under that term
        first, last = first / space.dim, last / space.dim
    m = _STARTS[space.dim][leader][0] * space.volume / (math.pi * first) ** (space.dim / 2)
    last = max(last, significant(first * 1e-7**b, 2))  # seven decades of m at most
    bandwidths = {"first_t": first, "last_t": last}
    return {"n": 1, "b": round(b, 4), "first_m": round(significant(m, 2)), **bandwidths}


def _claim(title: str, point: Row, error: str, leader: str) -> Claim:
    b, alpha, d = point["b"], point["alpha"], point["manifold"].manifold.dim
    where = {"sweep": "rates", "manifold": point["manifold"], "alpha": alpha, "b": b, "row": "size"}
    name = f"{title}: α = {alpha:g}, b = {b:.3g}, {ERROR_NAMES[error]}"
    slope, series = -round(min(exponents(b, d, alpha).values()), 4), Series(where, "m", error)
    if leader == "neighbours" and (alpha == 0 or error == "l2"):
        return Claim(name, series, slope, TOLERANCE, kind="bound", note=_ONE_SIDED)
    return Claim(name, series, slope, TOLERANCE, kind="sharp")


def _panel(where: Row, d: int, error: str) -> Panel:
    measured = Series(where | {"sweep": "rates", "row": "slope"}, "b", error)
    predicted, proved, noise = (
        Series(where | {"sweep": "rates-law", "line": line}, "b", "exponent")
        for line in ("predicted", error, "noise")
    )
    curves = [
        Curve("formal expansion", predicted, guide=True),
        Curve("proved", proved, guide=True),
        Curve("measured", measured, fit=False),
    ]
    if error == "l2":
        curves.append(Curve("noise alone", noise, guide=True))
    subject = "eigenvalues" if error == "values" else "eigenvectors"
    title = f"{where['manifold']}, d = {d}, α = {where['alpha']:g}: {subject}"
    return Panel(
        title, where["manifold"], "b, for t ∝ 1 / mᵇ", "error's exponent", curves, "linear"
    )


RESULT = Result(
    "DWW, Remark 5",
    "The best bandwidth is left open. By a formal expansion it is t ∝ m^(−2/(d+2)), and with α = 1 "
    "the error then has that order too.",
    latex=STATEMENT,
    place="Dunson, Wu and Wu, arXiv 1912.05680, Remark 5; the expansion is ours",
    parts=[true_rates],
    hypotheses=[no_boundary, simple_eigenvalues],
    lead={"alpha": 1.0},
    proves_rate=False,
    exponent=lambda d: 2 / (d + 2),
    manifolds=["circle", "ellipsoid"],
    presets={
        "smoke": {"rate_repeats": 8, "manifolds": ["circle"]},
        "quick": {"rate_repeats": 48, "manifolds": ["circle"]},
        "full": {"rate_repeats": 288},
    },
    keys={"rate_repeats": Key("repeats where noise leads; the others get fewer", 8, 1000)},
)
