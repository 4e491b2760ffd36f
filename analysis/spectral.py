"""The sweeps and the laws that the spectral experiments have in common."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from analysis.cases import CASES, Fit, breach, has_boundary
from analysis.ceilings import bias_ceiling, noise_ceiling
from analysis.exact import exact_operator
from analysis.laws import LABELS, METHOD, SLACK, Law, repeated, tapered
from analysis.schedules import DWW_VALUES, Schedule
from analysis.spectral_trials import bias_trial, limit_trial, recovered, sampling_trial
from manifolds import get_manifold
from manifolds.learning.kernel import MAX_SAMPLES
from manifolds.study.plan import Curve, Key, Panel, Row, Section, Series, Settings, Sweep

Names = Sequence[str]

PRESETS: dict[str, Row] = {
    "smoke": {
        "m": (250, 350, 500),
        "repeats": 2,
        "sampling_m": (125, 250, 500),
        "sampling_repeats": 2,
        "map_repeats": 2,
        "t_factor": (0.5, 1.0, 2.0),
    },
    "quick": {
        "m": (250, 500, 1000, 2000),
        "repeats": 6,
        "sampling_m": (125, 250, 500, 1000, 2000),
        "sampling_repeats": 30,
        "map_repeats": 3,
        "t_factor": (0.25, 0.5, 1.0, 2.0, 4.0),
    },
    "full": {
        "m": (250, 500, 1000, 2000, 4000),
        "repeats": 16,
        "sampling_m": (250, 500, 1000, 2000, 4000),
        "sampling_repeats": 96,
        "map_repeats": 12,
        "t_factor": (0.25, 0.5, 1.0, 2.0, 4.0),
    },
}
KEYS = {
    "m": Key("numbers of samples", 100, MAX_SAMPLES),
    "repeats": Key("repeats along the papers' schedules", 2, 1000),
    "sampling_m": Key("numbers of samples for the sampling law", 100, MAX_SAMPLES),
    "sampling_repeats": Key("its repeats at the largest m; smaller ones get more", 2, 1000),
    "map_repeats": Key("repeats in the figures that carry no claim", 2, 1000),
    "t_factor": Key("bandwidths of the error map, as multiples of each manifold's", 0.01, 100),
}

_GRID_VIEWS = 3  # as in Wang's simulations
_SHORT_CIRCUIT = (
    "At this bandwidth the turns of the spiral are joined, in the exact operator as in the "
    "estimate, so the comparison is fair."
)


def point(manifold: str, m: int, fit: Fit, **more: float) -> Row:
    return {"manifold": manifold, "m": m, **fit._asdict(), **more}


def error_map(name: str, title: str, error: str, settings: Settings, manifolds: Names) -> Section:
    """The error against the closed form, over m on the left and over t on the right."""
    sizes, factors = settings["m"], settings["t_factor"]
    power = 1.5 if error == "values" else 1.0  # of ε, in Wang's Theorem 3
    points, panels = [], []
    for each in manifolds:
        centre = CASES[each].signal
        fits = [Fit(centre.t * factor, _GRID_VIEWS, centre.modes) for factor in factors]
        points += [point(each, m, fit) for m in sizes for fit in fits]
        where = {"manifold": each}
        by_m = [Curve(f"t = {t:g}", Series(where | {"t": t}, "m", error)) for t, _, _ in fits]
        by_t = [Curve(f"m = {m}", Series(where | {"m": m}, "t", error), fit=False) for m in sizes]
        by_m[-1] = replace(by_m[-1], references={"Wang 3": -power * DWW_VALUES.power(each)})
        by_t[-1] = replace(by_t[-1], references={"Wang 3": power / 2})
        panels += [
            Panel(each, each, "samples m", "relative error", by_m),
            Panel(each, each, "bandwidth t", "relative error", by_t),
        ]
    statement = (
        f"Diffusion maps with α = 1 and {_GRID_VIEWS} views, against the true spectrum of the "
        "signal factor. At a fixed bandwidth the error falls with m until it meets the bias "
        "(left), so the best bandwidth shrinks as m grows (right). Swiss roll 1 fails above "
        "t ≈ 4, where the kernel joins its turns. The dashed lines are the paper's bound, which "
        "holds along its own schedule and is shown here for scale."
    )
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
    boundary, fit = has_boundary(manifold), schedule.at(manifold, m)
    slope = -(min(power, 1.0) if boundary else power) * schedule.power(manifold)
    return Law(
        LABELS[error],
        Series({"manifold": manifold}, "m_over_log_m", error),
        "bound",
        slope,
        tolerance=SLACK * -slope,
        end={"m": m},
        size_tolerance=ceiling or total_ceiling(error, manifold, fit, m, schedule.alpha),
        note=breach(manifold, one_view=fit.n == 1),
    )


def total_ceiling(error: str, manifold: str, fit: Fit, m: int, alpha: float = 1.0) -> float:
    space = recovered(manifold, fit.n)
    spectrum = space.eigenvalues(fit.modes + 1)
    bias = bias_ceiling(error, spectrum, fit.t, fit.modes, has_boundary(manifold))
    return bias + noise_ceiling(error, spectrum, fit, m, space, alpha)


def bias_sweep(manifolds: Names) -> Sweep:
    points = [
        {"manifold": each, "t": CASES[each].bias_from * 2**step, "modes": CASES[each].signal.modes}
        for each in manifolds
        for step in range(4)
    ]
    return repeated("bias", points, 1, bias_trial)


def bias_law(error: str, manifold: str) -> Law:
    """The bias is of order t = 4ε², or of order √t at a boundary."""
    case, space = CASES[manifold], get_manifold(manifold)
    t, modes = case.bias_from, case.signal.modes
    law = Law(
        LABELS[error],
        Series({"manifold": manifold}, "t", error),
        "sharp",
        0.5 if case.boundary else 1.0,
        tolerance=0.1,
        end={"t": t},
        size_tolerance=bias_ceiling(error, space.eigenvalues(modes), t, modes, case.boundary),
        note=breach(manifold),
    )
    if error != "values" and manifold == "sphere-circle":
        note = (
            "By symmetry the spherical harmonics are eigenfunctions at every t, so there is no "
            "slope to fit. The tolerance is the accuracy of the quadrature."
        )
        return replace(law, slope=None, size_tolerance=1e-6, note=note)
    return law


def sampling_sweep(settings: Settings, manifolds: Names) -> Sweep:
    points = [
        point(each, m, CASES[each].sampling) for each in manifolds for m in settings["sampling_m"]
    ]
    repeats = tapered(settings["sampling_repeats"], points, "m")
    return Sweep("sampling", points, repeats, METHOD, sampling_trial)


def sampling_law(error: str, settings: Settings, manifold: str) -> Law:
    """At a fixed bandwidth the estimate is a smooth function of means, so it errs by m^(-1/2)."""
    fit, space, m = CASES[manifold].sampling, get_manifold(manifold), max(settings["sampling_m"])
    spectrum = exact_operator(space, fit.t, 1.0, fit.modes + 1).eigenvalues
    # The heat kernel is led by the lowest modes, and is held to the L² ceiling of the highest.
    ceiling = noise_ceiling("l2" if error == "heat" else error, spectrum, fit, m, space)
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
