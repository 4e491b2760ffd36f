"""From a manifold and an estimator to errors that `assert_rate` can judge."""

import warnings
from collections.abc import Iterable
from copy import deepcopy
from numbers import Real
from typing import Any

import numpy as np
from joblib import Parallel, delayed

from manifolds._common import Array, ManifoldWarning, check_choice, check_count, check_positive
from manifolds.convergence._errors import (
    EQUAL,
    eigenspace_error,
    eigenvalue_error,
    heat_kernel_error,
)
from manifolds.convergence._seeds import named_rng
from manifolds.geometry._base import Manifold, Sample

MEASURES = ("eigenvalues", "eigenvectors-sup", "eigenvectors-l2", "heat-kernel")


def measure_errors(
    manifold: Manifold,
    estimator: Any,
    sizes: Iterable[int],
    repeats: int,
    *,
    measure: str = "eigenvalues",
    n_views: int = 1,
    time: float | None = None,
    gap: float = EQUAL,
    seed: int = 0,
    jobs: int = 1,
) -> Array:
    """Fit an estimator to samples of growing size, and take its errors against the limit at its α.

    Parameters
    ----------
    manifold : Manifold
        What is sampled.
    estimator : estimator or callable
        It is copied for each fit. To let its bandwidth shrink with m, pass a function from m to an
        estimator.
    sizes : iterable of int
        The numbers m of samples.
    repeats : int
        Independent samples of each size.
    measure : {"eigenvalues", "eigenvectors-sup", "eigenvectors-l2", "heat-kernel"}
        By default the first. Eigenvectors are compared by eigenspace.
    n_views : int, default 1
        The views of each sample.
    time : float, optional
        That of the heat kernel, which needs it.
    gap : float, default 1e-6
        As in `eigenspace_error`.
    seed : int, default 0
        A sample depends on this, its size and its repeat alone, so estimators see the same points.
    jobs : int, default 1
        Worker processes.

    Returns
    -------
    ndarray (sizes, repeats)
        The relative errors, as `fit_rate` and `assert_rate` take them.

    Examples
    --------
    >>> from manifolds import Circle
    >>> from manifolds.convergence import measure_errors
    >>> from manifolds.learning import DiffusionMaps
    >>> measure_errors(Circle(), DiffusionMaps(bandwidth=0.2), [50, 100, 200], repeats=4).shape
    (3, 4)
    """
    check_choice("measure", measure, MEASURES)
    sizes = [check_count("sizes", m, least=2) for m in sizes]
    repeats, seed = check_count("repeats", repeats), check_count("seed", seed, least=0)
    diffusion_time = check_positive("time", time) if measure == "heat-kernel" else 0.0
    if n_views == 1 and manifold.signal_dim < manifold.dim:
        warnings.warn(
            "one view estimates the spectrum of the whole manifold, not of its signal factor; "
            "pass manifold.whole, or n_views of 2 or more",
            ManifoldWarning,
            stacklevel=2,
        )

    def one(m: int, repeat: int) -> float:
        sample = manifold.sample(m, n_views, named_rng(seed, m, repeat))
        model = deepcopy(estimator) if hasattr(estimator, "fit") else estimator(m)
        fit_to(model, sample)
        count, alpha = len(model.eigenvalues_), limit_alpha(model)
        if measure == "eigenvalues":
            return eigenvalue_error(model.eigenvalues_, manifold.eigenvalues(count, alpha))
        if measure == "heat-kernel":
            return heat_kernel_error(
                model.heat_kernel(diffusion_time, manifold.signal_dim),
                manifold.heat_kernel(sample.signal, sample.signal, diffusion_time, alpha),
            )
        return eigenspace_error(
            model.eigenfunctions(manifold.signal_dim),
            manifold.eigenfunctions(sample.signal, count, alpha),
            manifold.eigenvalues(2 * count + 8, alpha),
            norm=measure.removeprefix("eigenvectors-"),
            gap=gap,
        )

    errors = Parallel(jobs)(delayed(one)(m, repeat) for m in sizes for repeat in range(repeats))
    return np.reshape(errors, (len(sizes), repeats))


def limit_alpha(estimator: Any) -> float:
    """The α whose limit an estimator seeks: its `alpha`, or else 1, for Laplace-Beltrami. An
    `alpha` that is no number from 0 to 1 must mean something else."""
    alpha = getattr(estimator, "alpha", None)
    return float(alpha) if isinstance(alpha, Real) and 0 <= float(alpha) <= 1 else 1.0


def fit_to(estimator: Any, sample: Sample) -> None:
    """One view is passed as points (m, D), which is what most estimators take. They get a copy,
    which they may change."""
    estimator.fit((sample.views[:, 0] if sample.views.shape[1] == 1 else sample.views).copy())
