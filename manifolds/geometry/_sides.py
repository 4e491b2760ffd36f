"""How the box of a curve or a surface ends: periodically, at a pole or at a boundary."""

import numpy as np
from scipy.optimize import minimize

from manifolds._common import Array
from manifolds.geometry._patch import Patch, grid, shown

_SAME = 1e-7  # points this close, relative to the shape, are one point
_FLAT = 1e-4  # a volume element this far under its median has vanished


def find_poles(patch: Patch) -> np.ndarray:
    """(d, 2): whether each end of each side is a single point of a surface.

    It refuses a box whose ends are not what `periodic` says, or whose metric degenerates.
    """
    axes = [
        np.linspace(*ends, 2049 if patch.dim == 1 else 65)
        for ends in zip(patch.low, patch.high, strict=True)
    ]
    size = np.ptp(patch.positions(grid(axes)), axis=0).max()
    if not size:
        raise ValueError("the metric is degenerate: embed is constant")
    poles = np.zeros((patch.dim, 2), bool)
    for side in range(patch.dim):
        faces = [grid([*axes[:side], axes[side][[end]], *axes[side + 1 :]]) for end in (0, -1)]
        first, last = (patch.positions(face) / size for face in faces)
        if patch.periodic[side]:
            _check_closed(patch, side, faces, float(np.abs(first - last).max()), size)
            continue
        poles[side] = [len(x) > 1 and np.ptp(x, axis=0).max() < _SAME for x in (first, last)]
        if not poles[side].any():
            _check_open(side, first, last)
    if poles.any(axis=1).sum() > 1:
        raise ValueError("both sides close at a pole; at most one may")
    _check_metric(patch, poles, grid(axes))
    return poles


def _check_closed(patch: Patch, side: int, faces: list[Array], gap: float, size: float) -> None:
    if gap > _SAME:
        raise ValueError(
            f"side {side} is marked periodic but does not close: its ends are {gap:.2g} of the "
            "shape's size apart"
        )
    first, last = map(patch.metric, faces)
    usual = max(np.abs(first).max(), (size / patch.span.max()) ** 2)
    if np.abs(first - last).max() > 1e-6 * usual:
        raise ValueError(
            f"side {side} is marked periodic but does not close smoothly: the metric jumps where "
            "its ends meet"
        )


def _check_open(side: int, first: Array, last: Array) -> None:
    """An estimator would join ends that meet, whatever the reference says."""
    if np.abs(first - last).max() < _SAME:
        raise ValueError(f"the ends of side {side} meet, so it has no boundary; mark it periodic")
    if np.abs(first - last[::-1]).max() < _SAME:
        raise ValueError(
            f"the ends of side {side} meet with a twist, as on a Möbius strip. Only periodic, "
            "open and polar ends are solved; for known formulas, subclass ClosedForm"
        )


def _check_metric(patch: Patch, poles: np.ndarray, points: Array) -> None:
    """The least volume element is sought between the nodes too. At a pole it may vanish like
    the distance from it."""
    limits = np.where(poles, (1e-3, 1 - 1e-3), (0.0, 1.0))

    def element(shares: Array) -> Array:
        distances = np.where(poles, np.stack([shares, 1 - shares], axis=-1), 1.0)
        return patch.area(patch.inside(patch.low + patch.span * shares)) / distances.prod((1, 2))

    shares = np.clip((points - patch.low) / patch.span, *limits.T)
    elements = element(shares)
    # The product of the speeds is the scale, so that a surface of rank 1 is caught as well.
    usual = np.median(patch.speeds(points).prod(axis=1))
    start = shares[elements.argmin()]
    if elements.min() > _FLAT * usual:
        search = minimize(
            lambda x: element(x[None])[0] / usual,
            start,
            method="Nelder-Mead",
            bounds=limits,
            options={"xatol": 1e-8, "fatol": 1e-8},
        )
        if search.fun > _FLAT:
            return
        start = search.x
    raise ValueError(
        f"the metric is degenerate near {shown(patch.low + patch.span * start)}: there embed "
        "stops or folds back. Only the end of a surface's side may shrink, and only to one point"
    )
