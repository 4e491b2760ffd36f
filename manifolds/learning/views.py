"""Users' arrays, checked and put in the one form that the estimators read."""

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils import check_array

from manifolds._common import Array


def as_views(data: ArrayLike, name: str) -> Array:
    """A C-ordered float64 array (m, n, D). A 2-D array holds one view per sample."""
    if isinstance(data, list | tuple) and len(shapes := {np.shape(each) for each in data}) > 1:
        raise ValueError(
            f"every sample in {name} must have the same shape, got {sorted(shapes)[:2]} and so on"
        )
    views = check_array(
        data, dtype=np.float64, order="C", allow_nd=True, ensure_2d=False, input_name=name
    )
    if views.ndim not in (2, 3) or views.size == 0:
        raise ValueError(
            f"{name} must have shape (m, D) or (m, n_views, D) and not be empty, got {views.shape}"
        )
    return views.reshape(len(views), -1, views.shape[-1])
