"""Mistakes that an implementation of the papers could make, one a class."""

import sys

import numpy as np

from manifolds.learning import DiffusionMaps, GraphLaplacian
from manifolds.learning._normalisation import ByDensity


def put_in_place(estimator, monkeypatch):
    """Of the class of ours that it derives from, in every trial."""
    right = "GraphLaplacian" if issubclass(estimator, GraphLaplacian) else "DiffusionMaps"
    for name, module in list(sys.modules.items()):
        is_ours = name.startswith(("manifolds.analysis.", "manifolds.experiments."))
        if is_ours and hasattr(module, right):
            monkeypatch.setattr(module, right, estimator)


class Scaled(DiffusionMaps):
    factor = 1.1

    def fit(self, X, y=None, **weights):
        super().fit(X, **weights)
        self.eigenvalues_ *= self.factor
        return self


class NoFactorFour(Scaled):
    factor = 0.25


class AlphaAlwaysZero(DiffusionMaps):
    always = 0.0

    def fit(self, X, y=None, **weights):
        self.alpha = self.always
        return super().fit(X, **weights)


class AlphaAlwaysOne(AlphaAlwaysZero):
    always = 1.0


class AlphaALittleOff(DiffusionMaps):
    def _normalisation(self):
        return ByDensity(abs(self.alpha - 0.01))


class FirstViewOnly(DiffusionMaps):
    def fit(self, X, y=None, **weights):
        return super().fit(X[:, :1], **weights)


class ViewsAveraged(DiffusionMaps):
    def fit(self, X, y=None, **weights):
        return super().fit(X.mean(axis=1), **weights)


class DensityIgnored(DiffusionMaps):
    """Eigenvectors have mean square 1 over the samples, as if these were uniform."""

    def fit(self, X, y=None, **weights):
        super().fit(X, **weights)
        self._norms = np.sqrt(np.mean(self._vectors**2, axis=0))
        self._vectors /= self._norms
        self.embedding_ /= self._norms
        return self

    def transform(self, X):
        return super().transform(X) / self._norms


class VolumeIgnored(DiffusionMaps):
    def eigenfunctions(self, dim, volume=None):
        functions = super().eigenfunctions(dim)
        return functions / functions[0, 0]


class NystromUndivided(DiffusionMaps):
    def transform(self, X):
        return super().transform(X) * (1 - self.bandwidth_ * self.eigenvalues_[1:] / 4)


class LeaksNuisance(DiffusionMaps):
    """Adds to the last coordinate an entry of the first view that moves with ψ."""

    def fit(self, X, y=None, **weights):
        super().fit(X, **weights)
        self.embedding_[:, -1] += self._leak(X)
        return self

    def transform(self, X):
        coordinates = super().transform(X)
        coordinates[:, -1] += self._leak(X)
        return coordinates

    def _leak(self, X):
        first = X.reshape(len(X), -1, X.shape[-1])[:, 0]
        entry = first[:, -2]
        return entry / entry.std()


class TooWide(DiffusionMaps):
    """Its automatic bandwidth is 16 times the rule's."""

    def _methods(self, views):
        methods = super()._methods(views)
        if self.bandwidth != "auto":
            return methods
        return DiffusionMaps(bandwidth=16 * methods[0].kernel.bandwidth)._methods(views)


class GaussianAlways(DiffusionMaps):
    def fit(self, X, y=None):
        self.kernel = "gaussian"
        return super().fit(X)


class GraphScaled(GraphLaplacian):
    factor = 1.25

    def fit(self, X, y=None):
        super().fit(X)
        self.eigenvalues_ *= self.factor
        return self


class GraphALittleScaled(GraphScaled):
    factor = 1.02


class RadiusForNeighbours(GraphLaplacian):
    def fit(self, X, y=None):
        self.radius, self.n_neighbors = self.radius or 0.4, None
        return super().fit(X)


class CountsTheNuisance(DiffusionMaps):
    """Gives the flat torus's d for its d_s."""

    dimension_ = 2
