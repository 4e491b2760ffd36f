"""All views of all samples as one cloud of distinct points, whatever order the rows had."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from manifolds._common import Array
from manifolds.learning._copies import first_copies
from manifolds.learning._views import Views


@dataclass(frozen=True)
class Cloud:
    """`points` (P, D). Each has the sample that owns it, its part of the samples' mass, and a label
    that it keeps in any part of the cloud.

    They are shuffled, so any run of them is a fair subsample. The shuffle starts from their
    distances to their centre, which neither the order of the rows nor a rigid motion changes.
    """

    points: Array
    owners: np.ndarray
    masses: Array
    labels: np.ndarray

    def __len__(self) -> int:
        return len(self.owners)

    @classmethod
    def of(cls, views: Views, masses: Array | float = 1.0) -> tuple["Cloud", sparse.csr_array]:
        """From m samples with these `masses`. Also the share (m, P) that each has of each point."""
        firsts, merged = np.unique(first_copies(views.points), return_inverse=True)
        offsets = views.points[firsts]
        offsets -= offsets.mean(axis=0)
        order = np.argsort(np.einsum("ij,ij->i", offsets, offsets), kind="stable")
        order = order[np.random.default_rng(0).permutation(len(order))]
        owners, labels = np.repeat(np.arange(len(views)), views.counts), np.argsort(order)[merged]
        parts = (masses / views.counts)[owners]
        sums, rows = np.bincount(labels, parts).astype(float), firsts[order]
        shares = sparse.csr_array((parts / sums[labels], (owners, labels)))
        return cls(views.points[rows], owners[rows], sums, np.arange(len(rows))), shares

    def take(self, some: np.ndarray) -> "Cloud":
        return Cloud(self.points[some], self.owners[some], self.masses[some], self.labels[some])

    @cached_property
    def sample_ranks(self) -> np.ndarray:
        """For each point, the place of its sample in a shuffled order of the samples."""
        _, firsts, samples = np.unique(self.owners, return_index=True, return_inverse=True)
        # The first point alone would put the samples with many views in front.
        keys = np.bincount(samples, np.arange(len(self))) % len(self) + firsts / len(self)
        return np.argsort(np.argsort(keys))[samples]

    @property
    def n_samples(self) -> int:
        return int(self.sample_ranks.max()) + 1

    def by_samples(self) -> tuple[Views, np.ndarray]:
        """The points as the views of samples, and the place in the cloud that each came from."""
        order = np.argsort(self.sample_ranks, kind="stable")
        points = self.points if self.n_samples == len(self) else self.points[order]
        return Views(points, np.bincount(self.sample_ranks)), order

    def with_views(self, most: int) -> "Cloud":
        """At most so many of each sample's."""
        order = np.argsort(self.owners, kind="stable")
        before = np.arange(len(self)) - np.searchsorted(self.owners[order], self.owners[order])
        return self.take(np.sort(order[before < most]))
