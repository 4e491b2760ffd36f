"""Wrong estimators go through the real claims, and each must turn one of them to `fails`."""

import numpy as np
import pytest
import wrong_estimators as wrong
from judging import judged, outcomes, planned
from scipy.spatial.distance import cdist

from manifolds.experiments.dww import proposition_5
from manifolds.experiments.wang import theorem_2

SAMPLING = "sampling_m=250,500,1000 sampling_repeats=8"
# The result, its manifold, smaller settings and the section; then the mistakes that it catches.
CONTROLS = {
    ("beyond-sampling-law", "torus", SAMPLING, "sampling"): [wrong.Scaled, wrong.DensityIgnored],
    ("dww-2", "circle", "", "eigenvalues"): [wrong.NoFactorFour],
    ("wang-3", "torus", "", "eigenvalues"): [wrong.FirstViewOnly, wrong.ViewsAveraged],
    ("wang-s1", "nonuniform-signal", "", "density"): [wrong.AlphaAlwaysZero, wrong.AlphaAlwaysOne],
    ("dww-1", "nonuniform-circle", "", "bounds"): [wrong.AlphaALittleOff],
    ("wang-s1", "nonuniform-signal", "", "bias"): [wrong.AlphaALittleOff],
    ("wang-spectra", "torus", "", "spectra"): [wrong.FirstViewOnly, wrong.ViewsAveraged],
    ("dww-3", "swiss-roll-2", "", "many-views"): [wrong.VolumeIgnored],
    ("dww-proposition-4", "torus", SAMPLING, "rate"): [wrong.NystromUndivided],
    ("wang-real-views", "torus", "labels=2700 samples=600 repeats=3", "real-views"): [
        wrong.LeaksNuisance
    ],
    ("beyond-bandwidth", "flat-torus", "repeats=4", "grid"): [
        wrong.TooWide,
        wrong.CountsTheNuisance,
    ],
    ("beyond-kernels", "circle", "", "kernels"): [wrong.GaussianAlways],
    ("cheng-wu-eigenvalues", "", "", "rates"): [wrong.AlphaALittleOff],
    ("cheng-wu-eigenvectors", "", "", "rates"): [wrong.AlphaALittleOff],
    ("calder-trillos-limits", "", "", "limits"): [wrong.RadiusForNeighbours],
    ("calder-trillos-rate", "", "graph_m=500,1000,2000", "rate"): [wrong.GraphScaled],
    ("calder-trillos-stored-trials", "", "", "stored"): [wrong.GraphALittleScaled],
    ("beyond-cryo-em", "", "samples=500 repeats=3", "cryo-em"): [wrong.FirstViewOnly],
    ("beyond-few-views", "", "samples=500", "few-views"): [wrong.AlphaAlwaysZero],
    ("beyond-outside-the-model", "", "m=250,500,1000", "outside"): [wrong.Scaled],
    ("wang-figure-4", "torus", "repeats=3", "figure-4"): [wrong.LeaksNuisance],
}


@pytest.mark.parametrize("case", CONTROLS, ids=lambda case: f"{case[0]}-{case[-1]}")
def test_a_wrong_estimator_fails_where_the_right_one_does_not(tmp_path, monkeypatch, case):
    """In one folder, so the trials that fit must run again and the predictions need not."""
    record = planned(*case)
    if any(case[1:3]):  # otherwise these are the trials that `test_claims` judges
        assert not outcomes(tmp_path, record) & {("holds", "fails"), ("fails", "holds")}
    for estimator in CONTROLS[case]:
        wrong.put_in_place(estimator, monkeypatch)
        assert ("holds", "fails") in outcomes(tmp_path, record), f"{estimator.__name__} survives"


def test_ball_counts_that_ignore_the_density_fail(tmp_path, monkeypatch):
    def one_count_for_all(vectors, points, t, dim):
        count = np.mean(cdist(points, points) < np.sqrt(t) / 2) * len(points) - 1
        return vectors / np.sqrt(np.pi * t / 4 / count * np.sum(vectors**2, axis=0))

    record = planned("dww-proposition-5")
    assert judged(tmp_path / "right", [record])[0].lines[0]["verdict"] == "holds"
    monkeypatch.setattr(proposition_5, "ball_normalised", one_count_for_all)
    assert judged(tmp_path / "wrong", [record])[0].lines[0]["verdict"] == "fails"


def test_true_eigenfunctions_with_the_nuisance_beside_them_fail(tmp_path, monkeypatch):
    def leaky(space, signal, raw):
        return dict.fromkeys(theorem_2.REPRESENTATIONS, raw)

    monkeypatch.setattr(theorem_2, "representations", leaky)
    (found,) = judged(tmp_path, [planned("wang-2", "flat-torus-3-1", "s=250,1000,4000 repeats=3")])
    assert [line["verdict"] for line in found.lines] == ["holds", "fails", "fails"]
