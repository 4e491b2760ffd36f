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
from manifolds.geometry._base import CountedSample, Manifold, Sample
from manifolds.geometry._counting import check_sample_size

MEASURES = ("eigenvalues", "eigenvectors-sup", "eigenvectors-l2", "heat-kernel")


def measure_errors(
    manifold: Manifold,
    estimator: Any,
    sizes: Iterable[int],
    repeats: int,
    *,
    measure: str = "eigenvalues",
    n_views: int = 1,
    counted: bool = False,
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
    counted : bool, default False
        Draw with `Manifold.sample_counts`, so that a size may be up to 9e18. The estimator then
        needs a number as its `bandwidth`, and its `fit` must take `sample_weight`. The views are
        unlimited; for one view, pass `manifold.whole`.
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

    Along t ∝ m^(-0.2) the bias leads, and is of order t:

    >>> from manifolds.convergence import fit_rate
    >>> def estimator(m):
    ...     return DiffusionMaps(4, bandwidth=m**-0.2)
    >>> sizes = [10**10, 10**14, 10**18]
    >>> errors = measure_errors(Circle(tilt=0.5), estimator, sizes, repeats=2, counted=True)
    >>> round(fit_rate(sizes, errors).slope, 2)
    -0.2
    """
    check_choice("measure", measure, MEASURES)
    sizes = [check_sample_size("sizes", m) if counted else m for m in sizes]
    sizes = [check_count("sizes", m, least=2) for m in sizes]
    repeats, seed = check_count("repeats", repeats), check_count("seed", seed, least=0)
    diffusion_time = check_positive("time", time) if measure == "heat-kernel" else 0.0
    if counted and n_views != 1:
        raise ValueError("counted samples have unlimited views; leave out n_views, or counted")
    if not counted and n_views == 1 and manifold.signal_dim < manifold.dim:
        warnings.warn(
            "one view estimates the spectrum of the whole manifold, not of its signal factor; "
            "pass manifold.whole, or n_views of 2 or more",
            ManifoldWarning,
            stacklevel=2,
        )

    def one(m: int, repeat: int) -> float:
        model = deepcopy(estimator) if hasattr(estimator, "fit") else estimator(m)
        rng = named_rng(seed, m, repeat)
        sample: Sample | CountedSample = (
            manifold.sample_counts(m, _bandwidth_of(model), rng)
            if counted
            else manifold.sample(m, n_views, rng)
        )
        fit_to(model, sample)
        count, alpha = len(model.eigenvalues_), limit_alpha(model)
        if measure == "eigenvalues":
            return eigenvalue_error(model.eigenvalues_, manifold.eigenvalues(count, alpha))
        # Evenly spread views do not show the volume, as random ones do.
        known = {"volume": manifold.volume} if counted and sample.views.shape[1] > 1 else {}
        if measure == "heat-kernel":
            return heat_kernel_error(
                model.heat_kernel(diffusion_time, manifold.signal_dim, **known),
                manifold.heat_kernel(sample.signal, sample.signal, diffusion_time, alpha),
            )
        # A mean over the samples counts each node as often as it was drawn.
        roots = np.ones((1, 1))
        if isinstance(sample, CountedSample) and measure == "eigenvectors-l2":
            roots = np.sqrt(sample.counts / m)[:, None]
        return eigenspace_error(
            roots * model.eigenfunctions(manifold.signal_dim, **known),
            roots * manifold.eigenfunctions(sample.signal, count, alpha),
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


def fit_to(estimator: Any, sample: Sample | CountedSample) -> None:
    """One view is passed as points (m, D), which is what most estimators take. They get a copy,
    which they may change."""
    views = (sample.views[:, 0] if sample.views.shape[1] == 1 else sample.views).copy()
    if isinstance(sample, CountedSample):
        estimator.fit(views, sample_weight=sample.counts.copy())
    else:
        estimator.fit(views)


def _bandwidth_of(estimator: Any) -> float:
    if not isinstance(t := getattr(estimator, "bandwidth", None), Real):
        raise ValueError(
            "with counted=True the nodes are spaced by the estimator's bandwidth, so that must be "
            f"a number; got bandwidth={t!r}"
        )
    return float(t)
