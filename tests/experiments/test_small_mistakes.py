"""Faults of a fraction of a percent, put into the public estimator, fail the quick preset's claims.

`test_claims` shows that the right estimator fails none of them.
"""

import numpy as np
import pytest
from judging import judged, planned

from manifolds.learning import DiffusionMaps

FIT, FUNCTIONS = DiffusionMaps.fit, DiffusionMaps.eigenfunctions


def scaled(modes, factor):
    def fit(self, X):
        FIT(self, X).eigenvalues_[modes] *= factor
        return self

    return "fit", fit


def with_settings(change, eigenvalue_factor=1.0):
    def fit(self, X):
        FIT(self.set_params(**change(self)), X).eigenvalues_ *= eigenvalue_factor
        return self

    return "fit", fit


def one_view_short(self, X):
    return FIT(self, X[:, 1:] if X.shape[1] > 1 else X)


def volume_times(factor):
    return "eigenfunctions", lambda self, dim: FUNCTIONS(self, dim) / np.sqrt(factor)


def longer_vectors(self, X):
    FIT(self, X).embedding_ *= 1.006
    return self


ONE, MANY = "one-view-trials", "many-view-trials"
FAULTS = {
    "all 0.3% high": ("eigenvalues", "swiss-roll-2", ONE, scaled(slice(None), 1.003)),
    "the last 0.3% low": ("eigenvalues", "torus", ONE, scaled(-1, 0.997)),
    "one copy 0.3% high": ("eigenvalues", "sphere-circle", ONE, scaled(4, 1.003)),
    "the second 0.3% high": ("eigenvalues", "swiss-roll-1", MANY, scaled(2, 1.003)),
    "α of 0.99": ("eigenvalues", "swiss-roll-1", ONE, with_settings(lambda _: {"alpha": 0.99})),
    "t 0.3% wide": (
        "eigenvalues",
        "swiss-roll-2",
        ONE,
        with_settings(lambda model: {"bandwidth": 1.003 * model.bandwidth}, 1.003),
    ),
    "no diagonal": (
        "eigenvalues",
        "swiss-roll-2",
        ONE,
        with_settings(lambda _: {"self_loops": False}),
    ),
    "a view lost": ("eigenvalues", "torus", "diagonal", ("fit", one_view_short)),
    "norms 0.6% long": ("eigenvectors", "swiss-roll-2", f"{ONE}-vectors", ("fit", longer_vectors)),
    "volume 1% high": ("heat-kernel", "swiss-roll-1", MANY, volume_times(1.01)),
    "volume 1% low": ("heat-kernel", "swiss-roll-2", ONE, volume_times(0.99)),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_it_is_caught(tmp_path, monkeypatch, fault):
    experiment, manifold, section, patch = FAULTS[fault]
    record = planned(experiment, manifold, section=section)
    monkeypatch.setattr(DiffusionMaps, *patch)
    (found,) = judged(tmp_path, [record])
    assert ("holds", "fails") in {(line["expected"], line["verdict"]) for line in found.lines}
