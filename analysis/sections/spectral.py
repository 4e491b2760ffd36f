"""The sweeps and the laws that the spectral experiments have in common."""

from collections.abc import Callable
from dataclasses import replace

from analysis.sections.laws import METHOD, SLACK, Law, Names, repeated, tapered
from analysis.theory.cases import ANCHOR, CASES, Fit, has_boundary
from analysis.theory.ceilings import MARGIN, bias_ceiling, noise_ceiling
from analysis.theory.derived import case_of, hand_set, samples_for_ceiling, suited
from analysis.theory.distortion import distortion
from analysis.theory.exact import exact_operator
from analysis.theory.schedules import DWW_VALUES, Schedule
from analysis.trials.spectral import LABELS, bias_trial, limit_trial, recovered, sampling_trial
from manifolds import get_manifold
from manifolds._common import MAX_SAMPLES
from manifolds.study._plan import Curve, Key, Panel, Row, Section, Series, Settings, Sweep

PRESETS: dict[str, Row] = {
    "smoke": {
        "m": (250, 350, 500),
        "repeats": 2,
        "sampling_m": (125, 250, 500),
        "sampling_repeats": 2,
        "map_repeats": 2,
        "t_factor": (0.5, 1.0, 2.0),
        "views": 3,
    },
    "quick": {
        "m": (250, 500, 1000, 2000),
        "repeats": 6,
        "sampling_m": (125, 250, 500, 1000, 2000),
        "sampling_repeats": 30,
        "map_repeats": 3,
        "t_factor": (0.25, 0.5, 1.0, 2.0, 4.0),
        "views": 3,
    },
    "full": {
        "m": (250, 500, 1000, 2000, 4000),
        "repeats": 16,
        "sampling_m": (250, 500, 1000, 2000, 4000),
        "sampling_repeats": 96,
        "map_repeats": 12,
        "t_factor": (0.25, 0.5, 1.0, 2.0, 4.0),
        "views": 3,
    },
}
KEYS = {
    "m": Key("numbers of samples", 100, MAX_SAMPLES),
    "repeats": Key("repeats along the papers' schedules", 2, 1000),
    "sampling_m": Key("numbers of samples for the sampling law", 100, MAX_SAMPLES),
    "sampling_repeats": Key("its repeats at the largest m; smaller ones get more", 2, 1000),
    "map_repeats": Key("repeats in the figures that carry no claim", 2, 1000),
    "t_factor": Key("bandwidths of the error map, as multiples of each manifold's", 0.01, 100),
    "views": Key("views in the comparison with an --estimator; 1 takes the whole manifold", 1, 100),
}

SAMPLING_CONDITIONS = (
    "The law is for a fixed, wide bandwidth, with the diagonal of W dropped. The papers' estimator "
    "keeps the diagonal, which adds a term in 1/m. At a narrow bandwidth such terms lead, and the "
    "error falls faster."
)

_GRID_VIEWS = 3  # as in Wang's simulations
_SHORT_CIRCUIT = (
    "At this bandwidth the turns of the spiral are joined, in the exact operator as in the "
    "estimate, so the comparison is fair."
)


def point(manifold: str, m: int, fit: Fit, **more: float) -> Row:
    return {"manifold": manifold, "m": m, **fit._asdict(), **more}


def for_bounds(title: str, settings: Settings, manifolds: Names, setting: str) -> list[str]:
    return suited(title, manifolds, setting, max(ANCHOR, *settings["m"]))


def for_sampling(settings: Settings, manifolds: Names) -> list[str]:
    """With no diagonal in W, every sample needs neighbours: about five at the smallest m."""
    return suited("Sampling law", manifolds, "sampling", 2 * min(settings["sampling_m"]))


def for_each_law(settings: Settings, manifolds: Names) -> tuple[list[str], ...]:
    """Those that suit the bounds for one view and for many, the bias law and the sampling law."""
    return (
        for_bounds("Bound for one view", settings, manifolds, "whole"),
        for_bounds("Bound for many views", settings, manifolds, "signal"),
        suited("Bias law", manifolds, "bias"),
        for_sampling(settings, manifolds),
    )


def error_map(name: str, title: str, error: str, settings: Settings, manifolds: Names) -> Section:
    """The error against the closed form, over m on the left and over t on the right."""
    sizes, factors = settings["m"], settings["t_factor"]
    power = 1.5 if error == "values" else 1.0  # of ε, in Wang's Theorem 3
    points, panels = [], []
    for each in for_bounds(title, settings, manifolds, "main"):
        centre = case_of(each).main
        fits = [Fit(centre.t * x, min(centre.n, _GRID_VIEWS), centre.modes) for x in factors]
        points += [point(each, m, fit) for m in sizes for fit in fits]
        where = {"manifold": each}
        by_m = [Curve(f"t = {t:.3g}", Series(where | {"t": t}, "m", error)) for t, _, _ in fits]
        by_t = [Curve(f"m = {m}", Series(where | {"m": m}, "t", error), fit=False) for m in sizes]
        by_m[-1] = replace(by_m[-1], references={"Wang 3": -power * DWW_VALUES.power(each)})
        by_t[-1] = replace(by_t[-1], references={"Wang 3": power / 2})
        panels += [
            Panel(each, each, "samples m", "relative error", by_m),
            Panel(each, each, "bandwidth t", "relative error", by_t),
        ]
    statement = (
        f"Diffusion maps with α = 1 and {_GRID_VIEWS} views of any nuisance factor, against the "
        "true spectrum of the signal factor. At a fixed bandwidth the error falls with m until it "
        "meets the bias (left), so the best bandwidth shrinks as m grows (right). The dashed lines "
        "are the paper's bound, which holds along its own schedule and is shown here for scale."
    )
    if "swiss-roll-1" in manifolds:
        statement += " Swiss roll 1 fails above t ≈ 4, where the kernel joins its turns."
    sweep = repeated("grid", points, settings["map_repeats"], limit_trial)
    return Section(name, title, "Wang Algorithm S1", statement, sweep, panels)


def schedule_sweep(
    schedule: Schedule,
    settings: Settings,
    manifolds: Names,
    trial: Callable[..., list[Row]] = limit_trial,
    times: dict[str, float] | None = None,
) -> Sweep:
    more = {} if schedule.alpha == 1 else {"alpha": schedule.alpha}
    points = [
        point(each, m, schedule.at(each, m), **more | ({"time": times[each]} if times else {}))
        for each in manifolds
        for m in settings["m"]
    ]
    return repeated(schedule.name, points, settings["repeats"], trial)


def bound_law(
    schedule: Schedule,
    error: str,
    power: float,
    manifold: str,
    m: int,
    ceiling: float | None = None,
) -> Law:
    """The error is at most a constant times ε^power along a schedule that ends at m."""
    fit = schedule.at(manifold, m)
    boundary = has_boundary(manifold, one_view=fit.n == 1)
    slope = -(min(power, 1.0) if boundary else power) * schedule.power(manifold)
    return Law(
        LABELS[error],
        Series({"manifold": manifold}, "m_over_log_m", error),
        "bound",
        slope,
        tolerance=SLACK * -slope,
        end={"m": m},
        size_tolerance=ceiling or total_ceiling(error, manifold, fit, m, schedule.alpha),
    )


def total_ceiling(error: str, manifold: str, fit: Fit, m: int, alpha: float = 1.0) -> float:
    space = recovered(manifold, fit.n)
    spectrum, samples = space.eigenvalues(fit.modes + 1), samples_for_ceiling(manifold, space, m)
    noise = noise_ceiling(error, spectrum, fit, samples, space, alpha)
    return _bias_ceiling(error, manifold, fit) + noise


def _bias_ceiling(error: str, manifold: str, fit: Fit) -> float:
    """Hand-set bandwidths keep curvature within the flat ceiling. Others are allowed for it."""
    space = recovered(manifold, fit.n)
    flat = bias_ceiling(error, space.eigenvalues(fit.modes), fit.t, fit.modes, space.has_boundary)
    if hand_set(manifold):
        return flat
    _, bend, volume, blur = distortion(space, fit.t, fit.modes)
    return flat + MARGIN * (2 * blur + (bend if error == "values" else 2 * bend + volume))


def bias_sweep(manifolds: Names) -> Sweep:
    points = [
        {"manifold": each, "t": t, "modes": case_of(each).main.modes}
        for each in manifolds
        for t in case_of(each).bias
    ]
    return repeated("bias", points, 1, bias_trial)


def bias_law(error: str, manifold: str) -> Law:
    """The bias is of order t = 4ε², or of order √t at a boundary."""
    case, space = case_of(manifold), get_manifold(manifold)
    fit = case.main._replace(t=case.bias[0])
    law = Law(
        LABELS[error],
        Series({"manifold": manifold}, "t", error),
        "sharp",
        0.5 if space.has_boundary else 1.0,
        tolerance=0.1,
        end={"t": fit.t},
        size_tolerance=_bias_ceiling(error, manifold, fit),
    )
    # Of closed shapes only the uniform sphere S² gives the kernel the mass that it has on a plane.
    *_, volume, blur = distortion(space, fit.t, fit.modes)
    if error != "values" and volume + blur < 1e-6:
        note = (
            "By symmetry the spherical harmonics are eigenfunctions at every t, so there is no "
            "slope to fit. The tolerance is the accuracy of the quadrature."
        )
        return replace(
            law, slope=None, size_tolerance=1e-6 if manifold in CASES else 1e-4, note=note
        )
    lift, _, volume, _ = distortion(space, case.bias[-1], fit.modes)
    asymptotic = lift < volume / 2 and case.bias[-1] < case.wide.t / 4
    if manifold not in CASES and space.has_boundary and not asymptotic:
        note = (
            "The boundary lowers some eigenvalues like √t, and curvature raises others like t. At "
            "these bandwidths the first need not lead, so no slope is claimed."
        )
        return replace(law, slope=None, note=note)
    return law if manifold in CASES else law.as_bound()


def sampling_sweep(settings: Settings, manifolds: Names) -> Sweep:
    points = [
        point(each, m, case_of(each).sampling) for each in manifolds for m in settings["sampling_m"]
    ]
    repeats = tapered(settings["sampling_repeats"], points, "m")
    return Sweep("sampling", points, repeats, METHOD, sampling_trial)


def sampling_law(error: str, settings: Settings, manifold: str) -> Law:
    law = root_m_law(error, manifold, case_of(manifold).sampling, max(settings["sampling_m"]))
    return law if manifold in CASES else law.as_bound()


def root_m_law(error: str, manifold: str, fit: Fit, m: int) -> Law:
    """At a fixed bandwidth the estimate is a smooth function of means, so it errs by m^(-1/2)."""
    space = get_manifold(manifold)
    spectrum = exact_operator(space, fit.t, 1.0, fit.modes + 1).eigenvalues
    # The heat kernel is led by the lowest modes, and is held to the L² ceiling of the highest.
    samples = samples_for_ceiling(manifold, space, m)
    ceiling = noise_ceiling("l2" if error == "heat" else error, spectrum, fit, samples, space)
    return Law(
        LABELS[error],
        Series({"manifold": manifold}, "m", error),
        "sharp",
        -0.5,
        tolerance=0.15,
        end={"m": m},
        size_tolerance=ceiling,
        note=_SHORT_CIRCUIT * (manifold == "swiss-roll-1"),
    )
