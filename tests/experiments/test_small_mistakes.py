"""Faults of a twentieth of a percent, put into the public estimator, fail a theorem's claims.

`test_claims` shows that the right estimator fails none of them.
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
    "all high": ("dww-2", ONE, scaled(ALL, 1.0005)),
    "the last low": ("wang-3", MANY, scaled(-1, 0.9995)),
    "with α = 0": ("dww-4", ONE, scaled(1, 1.0005)),
    "with weights only": ("dww-2", ONE, scaled(ALL, 1.0005, lambda _, weights: weights)),
    "without weights only": ("dww-2", ONE, scaled(2, 0.9995, lambda _, weights: not weights)),
    "by one solver": ("wang-3", MANY, scaled(ALL, 1.0005, lambda x, _: x.solver_ == "sparse")),
    "α of 0.99": ("dww-2", ONE, with_settings(alpha=0.99)),
    "no diagonal": ("dww-2", ONE, with_settings(self_loops=False)),
    "a view lost": ("wang-3", MANY, ("fit", one_view_short)),
    "norms 0.2% long": ("dww-2", ONE, ("fit", longer_vectors)),
    "volume 0.2% high": ("dww-3", MANY, volume_times(1.002)),
    "volume 0.2% low": ("dww-3", ONE, volume_times(0.998)),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_it_is_caught(tmp_path, monkeypatch, fault):
    result, section, patch = FAULTS[fault]
    record = planned(result, section=section)
    monkeypatch.setattr(DiffusionMaps, *patch)
    (found,) = judged(tmp_path, [record])
    assert ("holds", "fails") in {(line["expected"], line["verdict"]) for line in found.lines}
