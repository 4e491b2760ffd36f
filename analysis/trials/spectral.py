"""What the trials on real samples share."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from scipy.spatial import KDTree
from scipy.special import gamma

from manifolds import Manifold, Parametric
from manifolds.analysis.common import EQUAL, GAP, Array, Row
from manifolds.convergence import eigenspace_error, eigenvalue_error


def pair_errors(values: Array, functions: Array, spectrum: Array, truth: Array) -> Row:
    """Of the eigenvalues, and of the eigenspaces in both norms."""
    errors = {
        x: eigenspace_error(functions, truth, spectrum, norm=x, gap=GAP) for x in ("sup", "l2")
    }
    return {"values": eigenvalue_error(values, spectrum[: len(values)]), **errors}


def ball_normalised(vectors: Array, points: Array, t: float, dim: int) -> Array:
    """DWW's Definition 1 scales each column v so that |ball| Σ vᵢ² / (points in ball i) = 1."""
    epsilon = np.sqrt(t) / 2
    counts = KDTree(points).query_ball_point(points, epsilon, return_length=True)
    ball = (np.sqrt(np.pi) * epsilon) ** dim / gamma(dim / 2 + 1)
    return vectors / np.sqrt(ball * (1 / counts) @ vectors**2)


def mode_counts(space: Manifold) -> tuple[int, ...]:
    """Values of K that end an eigenspace: the first from each of a circle's, or of a sphere's."""
    is_costly = not space.is_smooth or (space.signal_dim == 3 and isinstance(space, Parametric))
    spectrum = space.eigenvalues(24 if is_costly else 64)  # of a reference that is solved for
    ends = (np.flatnonzero(np.diff(spectrum) > EQUAL * spectrum[1:]) + 1).tolist()
    aims = (3, 5, 9, 17) if space.signal_dim == 1 else (4, 9, 16, 25, 36)
    return tuple(sorted({next((end for end in ends if end >= aim), ends[-1]) for aim in aims}))


@contextmanager
def few_modes_on_purpose() -> Iterator[None]:
    """Silences the warning that a heat kernel has too few modes for its time, and no other."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", message=".* modes leave out about")
        yield
