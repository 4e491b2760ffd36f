"""Trials in which the public estimator has a known answer, so that a small mistake shows at once.

On 10¹⁸ counted samples that answer is the exact operator's. On real samples, which take the path
with no `sample_weight`, it is the plain formula's on the same points.
"""

import math

import numpy as np

from analysis.common import Array, Row
from analysis.theory.exact import exact_operator
from analysis.theory.hand_settings import recovered, significant
from analysis.theory.plain import Plain, plain_estimate
from analysis.theory.schedules import LARGEST
from analysis.trials.counted import given_volume
from analysis.trials.spectral import few_modes_on_purpose, with_constant
from manifolds.convergence import eigenspace_error, eigenvalue_error, heat_kernel_error
from manifolds.learning import DiffusionMaps

SOLVERS = ("dense", "sparse", "low-rank")
MISTAKES = {
    "bandwidth": "a kernel 0.05% too wide",
    "alpha": "an α off by 0.01",
    "diagonal": "no diagonal in W",
    "view": "a view left out",
}
_SOLVED, _FEWEST = 10, 4  # modes; those before the widest gap between these numbers are compared
_CLOSE = 0.01  # eigenvalues within this share of each other are compared as one eigenspace
_SOLVER_TOLERANCE = 1e-7


def against_the_exact_operator(
    rng: np.random.Generator,
    manifold: str,
    t: float,
    alpha: float,
    n: float = math.inf,
    mistake: str = "",
) -> Row:
    space = recovered(manifold, n)
    sample, exact = space.sample_counts(LARGEST, t, rng), exact_operator(space, t, alpha, _SOLVED)
    volume = given_volume(space, sample)
    answer = Plain(exact.eigenvalues, exact.eigenvectors(sample.signal), volume or exact.volume)
    fit = _Fit(sample.views, t, alpha, space.signal_dim, mistake)
    return fit.errors(answer, "auto", volume, sample_weight=sample.counts)


def against_the_plain_formula(
    rng: np.random.Generator,
    manifold: str,
    m: int,
    n: int,
    t: float,
    alpha: float,
    mistake: str = "",
) -> Row:
    """The largest errors of any solver."""
    space = recovered(manifold, n)
    views = space.sample(m, n, rng).views
    answer = plain_estimate(views, t, alpha, _SOLVED, space.signal_dim)
    fit = _Fit(views, t, alpha, space.signal_dim, mistake)
    found = [fit.errors(answer, solver) for solver in SOLVERS]
    return {name: max(each[name] for each in found) for name in found[0]}


class _Fit:
    """The estimator on some views, rightly or with one of the `MISTAKES`."""

    def __init__(self, views: Array, t: float, alpha: float, dim: int, mistake: str) -> None:
        # A kernel that is too wide for its divisor t is the right one on smaller data.
        self.views = views[:, mistake == "view" :] / math.sqrt(1 + 5e-4 * (mistake == "bandwidth"))
        self.dim, self.settings = (
            dim,
            {
                "bandwidth": t,
                "alpha": abs(alpha - 0.01 * (mistake == "alpha")),
                "self_loops": mistake != "diagonal",
                "tol": _SOLVER_TOLERANCE,
            },
        )

    def errors(
        self, answer: Plain, solver: str, volume: float | None = None, **weights: np.ndarray
    ) -> Row:
        spectrum = answer.eigenvalues
        modes = _FEWEST + int(np.argmax(spectrum[_FEWEST:] / spectrum[_FEWEST - 1 : -1]))
        model = DiffusionMaps(modes - 1, solver=solver).set_params(**self.settings)
        model.fit(self.views, **weights)
        vectors, time = answer.vectors[:, :modes], 1 / spectrum[1]
        with few_modes_on_purpose():
            kernel = model.heat_kernel(time, self.dim, **{"volume": volume} if volume else {})
        right_kernel = (vectors * np.exp(-time * spectrum[:modes])) @ vectors.T / answer.volume
        errors = {
            "values": eigenvalue_error(model.eigenvalues_, spectrum[:modes]),
            "sup": eigenspace_error(with_constant(model.embedding_), vectors, spectrum, gap=_CLOSE),
            "heat": heat_kernel_error(kernel, right_kernel),
        }
        return {name: significant(each, 3) for name, each in errors.items()}
