"""A kernel, a normalisation and a solver can each be swapped alone, and the rest still serves."""

from dataclasses import dataclass

import numpy as np
import pytest
from scipy.linalg import eigh, subspace_angles
from scipy.spatial.distance import cdist

from manifolds import Circle, ManifoldWarning
from manifolds.learning import DiffusionMaps, integrated_kernel
from manifolds.learning._kernel.dense import DenseGaussian, DenseWeights
from manifolds.learning._solvers.dense import DenseSolver
from manifolds.learning._solvers.interface import Eigenpairs, Method
from manifolds.learning._views import Views

POINTS, T = Circle(tilt=0.5).sample(400, rng=0).views[:, 0], 0.1


def plain_modes(balanced, count=4):
    degree = balanced.sum(axis=1)
    values, vectors = eigh(balanced, np.diag(degree / degree.sum()))
    return 4 * (1 - values[::-1][: count + 1] / degree.sum()) / T, vectors[:, ::-1][
        :, 1 : count + 1
    ]


def check(model, balanced):
    values, vectors = plain_modes(balanced)
    assert model.fit(POINTS).eigenvalues_ == pytest.approx(values, rel=1e-4, abs=1e-9)
    assert subspace_angles(model.embedding_, vectors).max() < 1e-3
    assert model.transform(POINTS) == pytest.approx(model.embedding_, abs=1e-3)


def by_density(weights):
    return weights / np.outer(weights.sum(axis=1), weights.sum(axis=1))


@pytest.mark.parametrize("solver", ["dense", "sparse", "low-rank"])
def test_another_normalisation_runs_on_every_solver(solver):
    class Sinkhorn:
        def balance(self, weights, row_sums):
            scale = row_sums**-0.5
            for _ in range(60):
                scale = np.sqrt(scale / (weights @ scale))
            return scale

    class Bistochastic(DiffusionMaps):
        def _normalisation(self):
            return Sinkhorn()

    balanced = integrated_kernel(POINTS, T)
    for _ in range(3000):
        balanced /= balanced.sum(axis=0)
        balanced /= balanced.sum(axis=1, keepdims=True)
    check(Bistochastic(4, bandwidth=T, solver=solver), (balanced + balanced.T) / 2)


def test_another_kernel():
    def cauchy(left, right):
        return (1 + cdist(left, right, "sqeuclidean") / T) ** -3

    @dataclass
    class Cauchy:
        views: Views
        bandwidth, full_weight, view_counts, exact_sums = T, 1.0, None, None

        def weights(self):
            return DenseWeights(cauchy(self.views.points, self.views.points))

        def sums_at_queries(self, loads):
            return lambda queries: cauchy(queries.points, self.views.points) @ loads

    class HeavyTailed(DiffusionMaps):
        def _methods(self, views):
            return [Method(Cauchy(views), DenseSolver())]

    check(HeavyTailed(4, bandwidth=T), by_density(cauchy(POINTS, POINTS)))


def test_another_solver():
    class Unsymmetric:
        name = "eig"

        def eigenpairs(self, walk, count):
            values, vectors = np.linalg.eig(walk.step(np.eye(len(walk.own))))
            order = np.argsort(-values.real)[1 : count + 1]
            vectors = vectors[:, order].real
            return Eigenpairs(values[order].real, vectors / np.sqrt(walk.stationary @ vectors**2))

    class Plain(DiffusionMaps):
        def _methods(self, views):
            return [Method(DenseGaussian(views, T), Unsymmetric())]

    check(model := Plain(4, bandwidth=T), by_density(integrated_kernel(POINTS, T)))
    assert model.solver_ == "eig"


def test_a_warning_from_any_stage_points_at_the_callers_line():
    with pytest.warns(ManifoldWarning, match="2 components") as caught:
        DiffusionMaps(bandwidth=T).fit(np.r_[POINTS, POINTS + 50])
    assert caught[0].filename == __file__
