"""Arrays that can be read, and were surely meant in another way."""

import numpy as np

from manifolds._common import Array
from manifolds.learning._constants import NEIGHBOURS, PROBES
from manifolds.learning._kernel.nearest import index_of
from manifolds.learning._views import Views, spread_over

_FEW_SAMPLES = 10  # no spectrum can be had from fewer, whatever their views
_SMALLEST_IMAGE = 8  # pixels a side


def check_layout(views: Views) -> None:
    """Refuse views that come before their samples, and images whose rows would pass for views."""
    m, n, features = len(views), int(views.counts[0]), views.features
    if np.ptp(views.counts):
        return
    if m < _FEW_SAMPLES and n > _FEW_SAMPLES * m:
        raise ValueError(
            f"X reads as {m} samples of {n} views each, as its layout is (samples, views, "
            "coordinates). If it has one array for each view, pass np.stack(X, axis=1)"
        )
    if min(n, features) >= max(_SMALLEST_IMAGE, max(n, features) / 2):
        some = views.thinned(PROBES).points.reshape(-1, n, features)
        if _is_smooth(some) and _is_smooth(some.transpose(0, 2, 1)):
            raise ValueError(
                f"X looks like {m} images of {n} × {features} pixels, and each row would be taken "
                "for a view, as its layout is (samples, views, coordinates). Pass "
                "X.reshape(len(X), -1); or, if these are views, shuffle those of each sample"
            )


def check_same_space(labelled: Array, unlabelled: Array) -> None:
    """Refuse unlabelled points that have missed a step which the labelled ones went through.

    Labels may cover a region of their own. So it takes either no point in reach of the others, or
    most of them out of reach and the marks of a fitted scaler.
    """
    if len(unlabelled) <= NEIGHBOURS:
        return
    index = index_of(unlabelled, NEIGHBOURS + 1)
    distances, nearest = index.nearest(labelled[spread_over(len(labelled), PROBES)], 1)
    is_far = distances[:, 0] > index.nearest(unlabelled[nearest[:, 0]], NEIGHBOURS + 1)[0][:, -1]
    if is_far.all() or (is_far.mean() > 1 / 2 and _is_scaled(labelled)):
        raise ValueError(
            f"{is_far.mean():.0%} of the rows of X lie apart from all of unlabelled. A Pipeline "
            "passes unlabelled through its earlier steps only with transform_input=['unlabelled']. "
            "If they do lie apart, add the rows of X to unlabelled"
        )


def _is_smooth(arrays: Array) -> bool:
    """Whether rows that follow each other differ clearly less than those half an array apart."""
    near, far = (
        np.sum((arrays - np.roll(arrays, k, axis=1)) ** 2) for k in (1, arrays.shape[1] // 2)
    )
    return bool(near < 3 / 4 * far)


def _is_scaled(points: Array) -> bool:
    """Whether the mean, the median or the largest size of every column is exactly 0 or 1."""
    marks = points.mean(axis=0), np.median(points, axis=0), np.abs(points).max(axis=0) - 1
    return any(np.allclose(each[np.ptp(points, axis=0) > 0], 0, atol=1e-6) for each in marks)
