"""Whatever the kernel, the eigenvalues' bias has a constant that its moments give.

On a sphere of dimension d and radius 1, a step of the length c multiplies a mode by

    1 - λ c² / 2d + λ (λ - d) c⁴ / (8d (d + 2)) + …,

and the measure of such steps is the flat one times 1 - (d - 2) c² / 8 + …. Its mean under the
profile gives the statement.
"""

import math

import numpy as np

from manifolds import Circle, Kernel, Manifold, OutOfReach, Sphere
from manifolds.analysis.cases import suited
from manifolds.analysis.common import REPEATS, Array, Cases, Row, Settings, significant
from manifolds.analysis.compared import as_control
from manifolds.convergence import ExactOperator
from manifolds.learning import DiffusionMaps
from manifolds.study import Case, Claim, Curve, Panel, Result, Section, Series, Sweep, notice

STATEMENT = r"""
Let \(a\) and \(b\) be the means of \(|u|^2\) and \(|u|^4\) under the kernel's profile in \(d\)
dimensions. On the unit sphere, the relative bias of the walk's eigenvalue \(\lambda\) is, up to
\(O(t^2)\),
\[ -t \frac{(d - 2)(b - a^2)}{8a} - t \frac{(\lambda - d) b}{4 (d + 2) a}. \]
"""
KERNELS = ("gaussian", "indicator", "epanechnikov")
TOLERANCE = 0.05  # of the constant
WRONG_MOMENT = 1.2  # times the fourth, in the control
# By the dimension: the modes of the level that is compared, the number of points, and the share by
# which one step lowers those modes. On a circle the next order of the bias is a third of that share
# at most, for these three kernels. On S² the second level has none.
_LEVELS = {1: slice(5, 7), 2: slice(4, 9)}
_POINTS = {1: 3000, 2: 6000}
_FADING = {1: 0.05, 2: 0.2}
_WIDER = (1, 2, 4)  # times that bandwidth, for the figure


def bias_constant(kernel: Kernel, space: Manifold, fourth: float = 1.0) -> float:
    """The relative bias over t, if the fourth moment were so many times its true size."""
    d, radius = space.dim, _radius(space)
    value = space.eigenvalues(_LEVELS[d].stop)[-1] * radius**2
    a, b = (kernel.moment(d, power) / kernel.moment(d) for power in (2, 4))
    b *= fourth
    return -((d - 2) * (b - a**2) / (8 * a) + (value - d) * b / (4 * (d + 2) * a)) / radius**2


def bias(settings: Settings, cases: Cases) -> Section:
    title, points, claims, panels = "Bias by kernel", [], [], []
    for case, space in suited(title, cases, _round_and_even).items():
        curves = []
        for name in settings["kernels"] or KERNELS:
            kernel, d = Kernel(name), space.dim
            try:
                t = _bandwidth(kernel, space)
            except ValueError as reason:
                notice(f"“{title}” leaves out {name} on {case}: {reason}.")
                continue
            where = {"manifold": case, "kernel": name}
            points += [where | {"t": t * x} for x in _WIDER if x == 1 or d == 1]
            right, wrong = (bias_constant(kernel, space, x) for x in (1.0, WRONG_MOMENT))
            found, exact = (Series(where | {"t": t}, "t", y) for y in ("constant", "exact"))
            claims += [
                _claim(f"{title}: {name}, the estimator", found, right),
                _claim(f"{title}: {name}, the exact operator", exact, right),
                as_control(_claim(f"{title}: {name}, a fourth moment 20% too large", found, wrong)),
            ]
            curves.append(Curve(name, Series(where, "t", "size"), references={"order t": 1.0}))
        if curves and space.dim == 1:
            panels.append(Panel(case, case, "bandwidth t", "relative bias", curves))
    statement = (
        "The relative bias of one level of eigenvalues, over t, is a constant that the kernel's "
        "mass and its second and fourth moments give. It is claimed within 5%, of the papers' "
        "estimator and of the exact operator. The points are one from each cell of an even grid, "
        "which leaves almost no sampling error. The level is the third on a circle, and the "
        "second on a sphere."
    )
    sweep = Sweep("kernels", bias_trial, points, settings["repeats"], ["kernel", "t"])
    return Section("kernels", title, "Our expansion", statement, sweep, panels, claims)


def bias_trial(rng: np.random.Generator, manifold: Case, kernel: str, t: float) -> Row:
    """The `constant` of the estimator's bias, its `size`, and the `exact` operator's constant."""
    space = manifold.load()
    level, points = _LEVELS[space.dim], _radius(space) * _stratified(rng, space.dim)
    model = DiffusionMaps(level.stop - 1, bandwidth=t, kernel=kernel, dim=space.dim, tol=1e-5)
    truth = space.eigenvalues(level.stop)[-1]
    found = model.fit(points).eigenvalues_[level].mean() / truth - 1
    row = {"constant": found / t, "size": abs(found)}
    try:
        exact = ExactOperator(space, t, level.stop, kernel=kernel).eigenvalues[-1]
    except OutOfReach as reason:
        return row | {"warning": str(reason)}
    return row | {"exact": (exact / truth - 1) / t}


def _bandwidth(kernel: Kernel, space: Manifold) -> float:
    """It is refused where the exact operator is: a heavy tail makes the next order large."""
    d = space.dim
    step = kernel.moment(d, 2) / kernel.moment(d)
    t = significant(2 * d * _FADING[d] / (space.eigenvalues(_LEVELS[d].stop)[-1] * step), 3)
    ExactOperator(space, t, 1, kernel=kernel)
    return t


def _claim(name: str, series: Series, constant: float) -> Claim:
    return Claim(name, series, significant(constant, 4), significant(TOLERANCE * abs(constant), 3))


def _stratified(rng: np.random.Generator, dim: int) -> Array:
    """On the unit circle or sphere, a uniform point from each of many cells of equal size."""
    m = _POINTS[dim]
    if dim == 1:
        angles = 2 * np.pi * (np.arange(m) + rng.random(m)) / m
        return np.column_stack([np.cos(angles), np.sin(angles)])
    # Bands of latitude, each with as many cells as makes them about square.
    ends = np.round(m * np.sin(np.linspace(0, np.pi / 2, round(math.sqrt(np.pi * m) / 2))) ** 2)
    counts = np.diff(ends).astype(int)
    starts, sizes = np.repeat(ends[:-1], counts), np.repeat(counts, counts)
    heights = 2 * (starts + sizes * rng.random(m)) / m - 1
    angles = 2 * np.pi * (np.arange(m) - starts + rng.random(m)) / sizes
    across = np.sqrt(1 - heights**2)
    return np.column_stack([across * np.cos(angles), across * np.sin(angles), heights])


def _radius(space: Manifold) -> float:
    return float(np.sqrt(space.dim / space.eigenvalues(2)[1]))


def _round_and_even(case: Case) -> Manifold:
    space = case.manifold
    if not (type(space) in (Circle, Sphere) and space.dim <= 2 and not vars(space)["tilt"]):
        raise OutOfReach("the constant is derived for an evenly sampled circle or S²")
    return space


RESULT = Result(
    "Any kernel",
    "With any kernel the eigenvalues' bias is t times a constant that its moments give.",
    latex=STATEMENT,
    parts=[bias],
    takes_kernels=True,
    manifolds=["circle", "sphere"],
    presets={
        "smoke": {"repeats": 2, "manifolds": ["circle"]},
        "quick": {"repeats": 3, "manifolds": ["circle"]},
        "full": {"repeats": 8},
    },
    keys={"repeats": REPEATS},
)
