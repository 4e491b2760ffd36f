"""The Gaussian process of Dunson, Wu and Wu (arXiv 2010.07242), as a scikit-learn regressor."""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils import Tags, check_array, check_consistent_length
from sklearn.utils.validation import check_is_fitted, column_or_1d, validate_data

from manifolds._common import Array, check_count, check_positive, check_unmasked, quietly
from manifolds.learning._augmenting import Augment, Seed, ViewMaker
from manifolds.learning._bandwidth import choose_bandwidth
from manifolds.learning._diffusion_maps import DiffusionMaps
from manifolds.learning._layout import check_layout, check_same_space
from manifolds.learning._process import Process, most_likely
from manifolds.learning._spectrum import rates
from manifolds.learning._views import (
    Views,
    check_same_columns,
    named_part,
)
from manifolds.learning._weighting import as_sample_weight

_FACTORS = 2.0 ** np.arange(-2, 4)  # the bandwidths that are tried, over the automatic one
_PILOT_MODES = 10  # for which that is chosen
_FAINTEST = 1e-3  # an eigenvalue of P under which Nyström's extension would magnify mere rounding


class _Candidate(NamedTuple):
    """The `maps` at one bandwidth, those of its modes that are `used`, and the fit on them."""

    maps: DiffusionMaps
    used: np.ndarray
    process: Process


class HeatKernelRegressor(RegressorMixin, BaseEstimator):
    """Regression by a Gaussian process whose covariance is the estimated heat kernel.

    Points that are near in space but far along the manifold then stay uncorrelated, and unlabelled
    points show the way between the labelled ones. What is "auto" is chosen by the labels' marginal
    likelihood.

    Parameters
    ----------
    n_components : int, default 100
        The most modes in the heat kernel, besides the constant. They limit the detail of the fit.
    bandwidth : float or "auto", default "auto"
        t, as in `DiffusionMaps`. "auto" tries from a quarter of that class's choice with
        `debias=False` to 8 times it.
    time : float or "auto", default "auto"
        Of the heat kernel, in the squared units of X. The function is smooth over about its root.
    noise : float or "auto", default "auto"
        The standard deviation of the noise in a label of weight 1.
    augment, n_views, random_state
        As in `DiffusionMaps`: a function that makes random views, their number and their seed.

    Attributes
    ----------
    bandwidth_, time_, noise_ : float
        Those that were used.
    log_marginal_likelihood_ : float
        Of the labels, less their mean. It can be set beside that of another Gaussian process.

    Examples
    --------
    >>> import numpy as np
    >>> from manifolds import Circle
    >>> from manifolds.learning import HeatKernelRegressor
    >>> sample = Circle().sample(400, rng=0)
    >>> X, y = sample.views[:, 0], np.sin(2 * sample.signal[:, 0])
    >>> model = HeatKernelRegressor().fit(X[:25], y[:25], unlabelled=X[25:])
    >>> print(model.score(X[25:], y[25:]) > 0.99)
    True
    """

    def __init__(
        self,
        n_components: int = 100,
        *,
        bandwidth: float | str = "auto",
        time: float | str = "auto",
        noise: float | str = "auto",
        augment: Augment | None = None,
        n_views: int | None = None,
        random_state: Seed = 0,
    ) -> None:
        self.n_components = n_components
        self.bandwidth = bandwidth
        self.time = time
        self.noise = noise
        self.augment = augment
        self.n_views = n_views
        self.random_state = random_state

    def fit(
        self,
        X: ArrayLike,
        y: ArrayLike,
        unlabelled: ArrayLike | None = None,
        *,
        sample_weight: ArrayLike | None = None,
    ) -> Self:
        """Estimate the heat kernel from all the points, and condition on the labels.

        Parameters
        ----------
        X : array (s, D) or (s, n, D), or a list of s arrays (nᵢ, D)
            The labelled samples, or their views.
        y : array (s,)
            Their labels.
        unlabelled : array or list, optional
            More samples, in any of those forms. A `Pipeline` takes them through its earlier steps
            only if its `transform_input` names them.
        sample_weight : array (s,), optional
            The precision of each label, whose noise has the variance noise² / weight. It gives the
            row no more mass in the heat kernel. A row of weight 0 is left out.

        Returns
        -------
        HeatKernelRegressor
            This estimator, fitted.

        Examples
        --------
        >>> import numpy as np
        >>> from manifolds.learning import HeatKernelRegressor
        >>> x = np.linspace(0, 1, 200)[:, None]
        >>> y = np.cos(3 * x[:, 0]) + np.random.default_rng(0).normal(0, 0.1, 200)
        >>> round(HeatKernelRegressor().fit(x, y).noise_, 1)
        0.1
        """
        check_count("n_components", self.n_components)
        bandwidth, time, noise = map(self._given, ("bandwidth", "time", "noise"))
        if y is None:
            raise ValueError(
                f"{type(self).__name__} requires y to be passed, but the target y is None"
            )
        check_unmasked("y", y)
        maker = ViewMaker.of(self)
        views = labelled = maker.for_fit(X, "X")
        labels = check_array(
            column_or_1d(y, warn=True), dtype=float, ensure_2d=False, input_name="y"
        )
        check_consistent_length(labelled.counts, labels)
        weights, unit = np.ones(len(labels)), 1.0
        if sample_weight is not None:
            given = as_sample_weight(sample_weight, len(labels)).astype(float)
            views = labelled = labelled.take(kept := given > 0)
            # With a geometric mean of 1, scaling the labels leaves their likelihood as it is.
            unit = float(np.exp(np.log(given[kept]).mean()))
            labels, weights = labels[kept], given[kept] / unit
            noise = noise and noise / unit**0.5
        if unlabelled is not None:
            named = named_part(X, "X"), named_part(unlabelled, "unlabelled")
            check_same_columns(*named, "X and unlabelled")
            views = _joined(labelled, maker.for_fit(unlabelled, "unlabelled"))
        if len(views) < 3:
            raise ValueError(f"a heat kernel needs at least 3 samples, got n_samples={len(views)}")
        check_layout(views)
        if views.all_equal():
            raise ValueError(f"all {len(views)} samples are equal, so they show no manifold")

        offset = float(np.average(labels, weights=weights))
        centred, found, refusal = labels - offset, [], None
        for t in (
            [bandwidth] if bandwidth else choose_bandwidth(views, 1.0, _PILOT_MODES) * _FACTORS
        ):
            try:
                found.append(self._candidate(views, float(t), centred, weights, time, noise))
            except ValueError as error:  # the kernel is flat there, or connects nothing
                refusal = refusal or error
        if refusal and not found:
            raise refusal

        validate_data(self, named_part(X, "X"), skip_check_array=True, ensure_2d=False)
        self._best = best = max(found, key=lambda each: each.process.log_likelihood)
        self.n_features_in_, self._offset, self._maker = (
            maker.columns(views.features),
            offset,
            maker,
        )
        self.bandwidth_, self.log_marginal_likelihood_ = (
            best.maps.bandwidth_,
            best.process.log_likelihood,
        )
        self.time_, self.noise_ = best.process.time, best.process.noise * unit**0.5
        return self

    def predict(self, X: ArrayLike, return_std: bool = False) -> Array | tuple[Array, Array]:
        """The function at any samples, by Nyström's extension of the modes.

        Parameters
        ----------
        X : array or list, as in `fit`
            They need not have been among the unlabelled ones.
        return_std : bool, default False
            Give the spread too.

        Returns
        -------
        mean : ndarray (m,)
            Of the function, given the labels.
        std : ndarray (m,)
            Its standard deviation, if asked for. It leaves out `noise_`, the modes past
            `n_components` and the doubt about the manifold, and does not grow away from that.

        Examples
        --------
        >>> import numpy as np
        >>> from manifolds.learning import HeatKernelRegressor
        >>> x = np.linspace(0, 1, 200)[:, None]
        >>> model = HeatKernelRegressor().fit(x[:100:5], np.cos(9 * x[:100:5, 0]), unlabelled=x)
        >>> _, (among_labels, beyond) = model.predict([[0.25], [0.9]], return_std=True)
        >>> print(beyond > 10 * among_labels)
        True
        """
        check_is_fitted(self)
        validate_data(self, named_part(X, "X"), reset=False, skip_check_array=True, ensure_2d=False)
        maps, used, process = self._best
        modes = maps._modes_at(self._maker.for_query(X, self, maps.n_features_in_))[:, used]
        mean = self._offset + modes @ process.mean
        return (mean, np.linalg.norm(modes @ process.spread, axis=1)) if return_std else mean

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.three_d_array = True
        return tags

    def _given(self, name: str) -> float | None:
        value = getattr(self, name)
        return None if isinstance(value, str) and value == "auto" else check_positive(name, value)

    def _candidate(
        self,
        views: Views,
        t: float,
        labels: Array,
        weights: Array,
        time: float | None,
        noise: float | None,
    ) -> _Candidate:
        """A graph in pieces is a prior like any other, and faint modes are left out, so neither
        is worth the warning of `DiffusionMaps`."""
        maps = DiffusionMaps(min(self.n_components, len(views) - 1), bandwidth=t)
        with quietly():
            maps.fit(views)  # type: ignore[arg-type]
        of_walk = 1 - maps.eigenvalues_ * t / 4
        used = of_walk > _FAINTEST
        modes = np.column_stack([np.ones(len(labels)), maps.embedding_[: len(labels)]])[:, used]
        modes, labels = modes * np.sqrt(weights)[:, None], labels * np.sqrt(weights)
        # Two steps of the walk make up for the extension's division by its eigenvalue.
        process = most_likely(modes, rates(of_walk[used], t), labels, t / 2, time, noise)
        return _Candidate(maps, used, process)


def _joined(labelled: Views, unlabelled: Views) -> Views:
    if unlabelled.features != labelled.features:
        raise ValueError(
            f"unlabelled has {unlabelled.features} features, and X has {labelled.features}"
        )
    points, counts = (labelled.points, unlabelled.points), (labelled.counts, unlabelled.counts)
    check_same_space(labelled.points, unlabelled.points)
    return Views(np.vstack(points), np.concatenate(counts))
