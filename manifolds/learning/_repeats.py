"""Coordinates that only repeat earlier ones, as the overtones along a long strip do."""

import numpy as np
from scipy.spatial import KDTree

from manifolds._common import Array
from manifolds.learning._constants import NEIGHBOURS, SUBSAMPLE

_EXPLAINED = 0.9  # of a coordinate's variance; a new direction has about 0, and an overtone about 1
# Of a coordinate's spread: about a pixel of its picture. One that only tells pieces apart may hold
# a fainter trace of a later one, which does not repeat it.
_UNSEEN = 0.005


def repeated_coordinates(vectors: Array) -> np.ndarray:
    """For each column, whether it is a function of those before it.

    It is predicted from each sample's neighbours in the earlier coordinates that are new (compare
    Dsilva, Talmon, Coifman and Kevrekidis, arXiv 1505.06118).
    """
    order = np.argsort(vectors[:, -1])
    some = vectors[order[:: 1 + len(order) // SUBSAMPLE]]
    repeats, nearest = np.zeros(some.shape[1], bool), None
    for k in range(1, some.shape[1] if len(some) > 2 * NEIGHBOURS else 0):
        if nearest is None or not repeats[k - 1]:
            earlier = some[:, :k][:, ~repeats[:k]]
            blur = np.random.default_rng(0).normal(size=earlier.shape)
            earlier = earlier + _UNSEEN * earlier.std(axis=0) * blur
            nearest = KDTree(earlier).query(earlier, range(2, NEIGHBOURS + 2))[1]
        missed = some[:, k] - some[nearest, k].mean(axis=1)
        repeats[k] = np.mean(missed**2) < (1 - _EXPLAINED) * some[:, k].var()
    return repeats
