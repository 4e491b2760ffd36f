"""Wang (arXiv 2211.00460), the proof of Theorem 3: the error has three terms.

The bias comes of t > 0, the sampling error of a finite m, and the view error of a finite n. The
maps show how the first two trade against each other, and carry no claim.
"""

from itertools import pairwise

import numpy as np

from manifolds.analysis.cases import (
    EXAMPLES,
    TORUS,
    TYPICAL_SIZE,
    connected,
    signal_fit,
    suited,
    with_views,
)
from manifolds.analysis.common import (
    FIT_KEYS,
    REPEATS,
    SIZES,
    Cases,
    Fit,
    Row,
    Settings,
    brief,
    with_constant,
)
from manifolds.analysis.hypotheses import WANG_MODEL, simple_eigenvalues
from manifolds.analysis.theory.ceilings import neighbour_count
from manifolds.analysis.theory.distortion import distortion
from manifolds.analysis.trials.spectral import pair_errors
from manifolds.convergence import ExactOperator
from manifolds.experiments.wang.theorem_3 import EIGENVALUE_POWER, EIGENVECTOR_POWER, SCHEDULE
from manifolds.learning import DiffusionMaps
from manifolds.study import Case, Claim, Curve, Key, Panel, Result, Section, Series, Sweep

TERMS = ("bias", "sampling", "view")
_SCALES = (0.25, 0.5, 1, 2)  # of the bandwidth
_FACTORS = (0.25, 0.5, 1.0, 2.0, 4.0)  # of it, in the maps
_GRID_VIEWS = 3  # as in Wang's simulations
_CANCELLING = "Curvature can make the bias cancel the other terms, so nothing is predicted."


def terms(settings: Settings, cases: Cases) -> Section:
    title, m, points, claims, panels = "Three terms", settings["samples"], [], [], []
    for each, fit in suited(title, cases, _splittable).items():
        space, where = each.manifold, {"manifold": each}
        points += [fit._replace(t=fit.t * scale).point(each, m) for scale in _SCALES]
        series = Series(where | {"t": fit.t}, "t", "total_over_sum")
        name = f"{title}: total over their sum, at t = {fit.t:g}"
        # A sample's weight with itself lowers an eigenvalue by one over its neighbours.
        if distortion(space, fit.t, fit.modes).lift < 0.2 / neighbour_count(fit, m, space):
            claims.append(Claim(name, series, predicted=1.0, tolerance=0.4))
        else:
            claims.append(Claim.measurement(name, series, note=_CANCELLING))
        curves = [Curve(x, Series(where, "t", f"{x}_values"), fit=False) for x in ("total", *TERMS)]
        panels.append(Panel(each, each, "bandwidth t", "relative eigenvalue error", curves))
    statement = (
        f"At m = {m}. The bias is the step from the limit to the exact operator at this "
        "t. The sampling error is the step from there to these samples with infinitely many views, "
        "and the view error the step to the estimate. With their signs the three add up exactly. "
        "Each mostly lowers the eigenvalues, so their sizes nearly add up too."
    )
    sweep = Sweep("terms", split_trial, points, settings["repeats"], same_sample=FIT_KEYS)
    return Section("terms", title, "Wang Theorem 3, its proof", statement, sweep, panels, claims)


def _splittable(case: Case) -> Fit:
    space, fit = with_views(case), connected(case, signal_fit(case), TYPICAL_SIZE)
    ExactOperator(space, min(_SCALES) * fit.t, fit.modes)  # which refuses too many nodes
    return fit


def error_maps(settings: Settings, cases: Cases) -> list[Section]:
    """The error against the closed form, over m on the left and over t on the right."""
    sizes, points = settings["m"], []
    panels: dict[str, list[Panel]] = {"values": [], "l2": []}
    centres = suited("Error maps", cases, lambda x: connected(x, signal_fit(x), TYPICAL_SIZE))
    for case, centre in centres.items():
        ts, n = [centre.t * x for x in settings["t_factor"]], min(centre.n, _GRID_VIEWS)
        points += [Fit(t, n, centre.modes).point(case, m) for m in sizes for t in ts]
        for error, power in ("values", EIGENVALUE_POWER), ("l2", EIGENVECTOR_POWER):
            where = {"manifold": case}
            by_m = [Curve(f"t = {t:.3g}", Series(where | {"t": t}, "m", error)) for t in ts]
            by_t = [
                Curve(f"m = {m}", Series(where | {"m": m}, "t", error), fit=False) for m in sizes
            ]
            by_m[-1].references["Wang 3"] = -power * SCHEDULE.power(case)
            by_t[-1].references["Wang 3"] = power / 2
            panels[error].append(Panel(case, case, "samples m", "relative error", by_m))
            panels[error].append(Panel(case, case, "bandwidth t", "relative error", by_t))
    statement = (
        f"Diffusion maps with α = 1 and {_GRID_VIEWS} views of any nuisance factor, against the "
        "true spectrum of the signal factor. At a fixed bandwidth the error falls with m until it "
        "meets the bias (left), so the best bandwidth shrinks as m grows (right). The dashed lines "
        "are the paper's bound, which holds along its own schedule and is shown here for scale. A "
        "kernel that joins the turns of a spiral fails at any m."
    )
    sweep = Sweep("grid", map_trial, points, settings["map_repeats"], same_sample=FIT_KEYS)
    return [
        Section(name, f"{words} over m and t", "Wang Algorithm S1", statement, sweep, panels[error])
        for name, words, error in (
            ("error-map", "The eigenvalues' error", "values"),
            ("error-map-l2", "The eigenvectors' L² error", "l2"),
        )
    ]


def map_trial(
    rng: np.random.Generator, manifold: Case, m: int, n: int, t: float, modes: int
) -> Row:
    sample = (space := manifold.load()).sample(m, n, rng)
    model = DiffusionMaps(modes - 1, bandwidth=t).fit(sample.views)
    spectrum, truth = space.eigenvalues(modes + 1), space.eigenfunctions(sample.signal, modes)
    return brief(
        pair_errors(model.eigenvalues_, model.eigenfunctions(space.signal_dim), spectrum, truth)
    )


def split_trial(
    rng: np.random.Generator, manifold: Case, m: int, n: int, t: float, modes: int
) -> list[Row]:
    """The three steps of Wang's proof, from the limit to the estimate: t > 0, then m samples
    with all their views, then n views of each."""
    space = manifold.load()
    sample = space.sample(m, n, rng)
    model = DiffusionMaps(modes - 1, bandwidth=t).fit(sample.views)
    exact = ExactOperator(space, t, modes)
    sampled = ExactOperator(space, t, modes, signals=sample.signal)
    spectrum = space.eigenvalues(modes + 1)
    stages = [
        (spectrum[:-1], space.eigenfunctions(sample.signal, modes) * np.sqrt(space.volume)),
        (exact.eigenvalues, exact.eigenvectors(sample.signal)),
        (sampled.eigenvalues, sampled.vectors),
        (model.eigenvalues_, with_constant(model.embedding_)),
    ]
    steps = dict(zip(TERMS, pairwise(stages), strict=True)) | {"total": (stages[0], stages[-1])}
    row: Row = {}
    for term, ((values, vectors), (later_values, later_vectors)) in steps.items():
        errors = pair_errors(later_values, later_vectors, spectrum, vectors)
        errors["values"] = np.abs((later_values - values)[1:] / spectrum[1:-1]).max()
        row |= {f"{term}_{name}": error for name, error in errors.items()}
    return [row | {"total_over_sum": row["total_values"] / sum(row[f"{x}_values"] for x in TERMS)}]


RESULT = Result(
    "Wang, proof of Theorem 3",
    "The error is the sum of a bias, a sampling error and a view error.",
    parts=[terms, error_maps],
    hypotheses=[*WANG_MODEL, simple_eigenvalues],
    manifolds=EXAMPLES,
    presets={
        "smoke": {"samples": 250, "repeats": 2, "m": (250, 350, 500), "map_repeats": 2}
        | {"t_factor": (0.5, 1.0, 2.0), "manifolds": [TORUS]},
        "quick": {"samples": 500, "repeats": 4, "m": (250, 500, 1000), "map_repeats": 2}
        | {"t_factor": _FACTORS, "manifolds": [TORUS]},
        "full": {"samples": 1000, "repeats": 8, "m": (250, 500, 1000, 2000, 4000), "map_repeats": 4}
        | {"t_factor": _FACTORS},
    },
    keys={
        "samples": Key("the m at which the error is split", 100, 6000),
        "repeats": REPEATS,
        "m": SIZES,
        "map_repeats": Key("repeats in the maps, which carry no claim", 2, 1000),
        "t_factor": Key("their bandwidths, as multiples of each manifold's", 0.01, 100),
    },
)
