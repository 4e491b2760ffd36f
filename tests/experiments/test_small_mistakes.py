"""Faults of a twentieth of a percent, put into the public estimator, fail a theorem's claims.

`test_theorems` shows that the right estimator fails none of them.
"""

import numpy as np
import pytest
from judging import judged, planned

from manifolds.learning import DiffusionMaps

FIT, FUNCTIONS = DiffusionMaps.fit, DiffusionMaps.eigenfunctions


def scaled(modes, factor, only=lambda model, weights: True):
    def fit(self, X, **weights):
        FIT(self, X, **weights).eigenvalues_[modes] *= factor if only(self, weights) else 1
        return self

    return "fit", fit


def with_settings(**settings):
    return "fit", lambda self, X, **weights: FIT(self.set_params(**settings), X, **weights)


def one_view_short(self, X, **weights):
    return FIT(self, X[:, 1:] if X.shape[1] > 1 and not weights else X, **weights)


def volume_times(factor):
    return "eigenfunctions", lambda *args, **given: FUNCTIONS(*args, **given) / np.sqrt(factor)


def longer_vectors(self, X, **weights):
    FIT(self, X, **weights).embedding_ *= 1.002
    return self


ONE, MANY, ALL = "one-view-estimator", "many-view-estimator", slice(None)
FAULTS = {
    "all high": ("eigenvalues", ONE, scaled(ALL, 1.0005)),
    "the last low": ("eigenvalues", MANY, scaled(-1, 0.9995)),
    "with α = 0": ("error-split", "unnormalised-estimator", scaled(1, 1.0005)),
    "with weights only": ("eigenvalues", ONE, scaled(ALL, 1.0005, lambda _, weights: weights)),
    "without weights only": ("eigenvalues", ONE, scaled(2, 0.9995, lambda _, weights: not weights)),
    "by one solver": ("eigenvalues", MANY, scaled(ALL, 1.0005, lambda x, _: x.solver_ == "sparse")),
    "α of 0.99": ("eigenvalues", ONE, with_settings(alpha=0.99)),
    "no diagonal": ("eigenvalues", ONE, with_settings(self_loops=False)),
    "a view lost": ("eigenvalues", MANY, ("fit", one_view_short)),
    "norms 0.2% long": ("eigenvectors", f"{ONE}-vectors", ("fit", longer_vectors)),
    "volume 0.2% high": ("heat-kernel", MANY, volume_times(1.002)),
    "volume 0.2% low": ("heat-kernel", ONE, volume_times(0.998)),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_it_is_caught(tmp_path, monkeypatch, fault):
    experiment, section, patch = FAULTS[fault]
    record = planned(experiment, section=section)
    monkeypatch.setattr(DiffusionMaps, *patch)
    (found,) = judged(tmp_path, [record])
    assert ("holds", "fails") in {(line["expected"], line["verdict"]) for line in found.lines}
