"""Wrong estimators go through the real claims, and each must turn one of them to `fails`."""

import sys

import numpy as np
import pytest
import wrong_estimators as wrong
from judging import judged, planned
from scipy.spatial.distance import cdist

from analysis.trials import outside
from experiments.dww import proposition_5
from experiments.wang import theorem_2
from manifolds.learning import DiffusionMaps
from manifolds.study._report.verdicts import contradicts

SAMPLING = "sampling_m=250,500,1000 sampling_repeats=8"
# The experiment, its manifold, smaller settings and the section; then the mistakes that it catches.
CONTROLS = {
    ("eigenvalues", "sphere-circle", SAMPLING, "sampling"): [wrong.Scaled],
    ("eigenvalues", "circle", "", "dww-bound"): [wrong.NoFactorFour],
    ("eigenvalues", "torus", "", "wang-bound"): [wrong.FirstViewOnly, wrong.ViewsAveraged],
    ("pointwise", "nonuniform-signal", "", "density"): [
        wrong.AlphaAlwaysZero,
        wrong.AlphaAlwaysOne,
    ],
    ("pointwise", "nonuniform-circle", "", "bounds"): [wrong.AlphaALittleOff],
    ("pointwise", "nonuniform-signal", "", "bias"): [wrong.AlphaALittleOff],
    ("views", "torus", "repeats=3", "spectra"): [wrong.FirstViewOnly, wrong.ViewsAveraged],
    ("heat-kernel", "swiss-roll-2", "", "bound"): [wrong.VolumeIgnored],
    ("heat-kernel", "torus", SAMPLING, "sampling"): [wrong.DensityIgnored],
    ("nystrom", "torus", SAMPLING, "rate"): [wrong.NystromUndivided],
    ("learned-knn", "torus", "labels=2700 samples=600 repeats=3", "real-views"): [
        wrong.LeaksNuisance
    ],
    ("bandwidth", "flat-torus", "repeats=4", "grid"): [wrong.TooWide, wrong.CountsTheNuisance],
    ("assumptions", "cryo-em", "samples=500 repeats=3", "cryo-em"): [wrong.FirstViewOnly],
    ("assumptions", "flat-torus", "samples=500", "few-views"): [wrong.AlphaAlwaysZero],
    ("embeddings", "torus", "repeats=3", "figure-4"): [wrong.LeaksNuisance],
}


@pytest.mark.parametrize("case", CONTROLS, ids=lambda case: f"{case[0]}-{case[-1]}")
def test_a_wrong_estimator_fails_where_the_right_one_does_not(tmp_path, monkeypatch, case):
    record = planned(*case)  # which imports the experiment's modules
    users = [
        module
        for name, module in sys.modules.items()
        if name.startswith(("analysis.", "experiments.")) and hasattr(module, "DiffusionMaps")
    ]

    def lines(estimator):
        for module in users:
            monkeypatch.setattr(module, "DiffusionMaps", estimator)
        return judged(tmp_path / estimator.__name__, [record])[0].lines

    assert [line for line in lines(DiffusionMaps) if contradicts(line)] == []
    for each in CONTROLS[case]:
        outcomes = {(line["expected"], line["verdict"]) for line in lines(each)}
        assert ("holds", "fails") in outcomes, f"{each.__name__} survives"


def test_ball_counts_that_ignore_the_density_fail(tmp_path, monkeypatch):
    def one_count_for_all(vectors, points, t, dim):
        count = np.mean(cdist(points, points) < np.sqrt(t) / 2) * len(points) - 1
        return vectors / np.sqrt(np.pi * t / 4 / count * np.sum(vectors**2, axis=0))

    record = planned("eigenvectors", "torus", section="normalisation")
    assert judged(tmp_path / "right", [record])[0].lines[0]["verdict"] == "holds"
    monkeypatch.setattr(proposition_5, "ball_normalised", one_count_for_all)
    assert judged(tmp_path / "wrong", [record])[0].lines[0]["verdict"] == "fails"


def test_true_eigenfunctions_with_the_nuisance_beside_them_fail(tmp_path, monkeypatch):
    def leaky(space, signal, raw):
        return dict.fromkeys(theorem_2.REPRESENTATIONS, raw)

    monkeypatch.setattr(theorem_2, "representations", leaky)
    (found,) = judged(
        tmp_path, [planned("knn-risk", "flat-torus-3-1", "s=250,1000,4000 repeats=3")]
    )
    assert [line["verdict"] for line in found.lines] == ["holds", "fails", "fails"]


def test_a_wrong_estimator_fails_outside_the_model(tmp_path, monkeypatch):
    (tmp_path / "noisy.py").write_text("from manifolds import *\nshape = Noisy(Circle(), 0.02)")
    record = planned("eigenvalues", f"'{tmp_path}/noisy.py:shape'", "m=250,500,1000", "outside")
    assert not any(map(contradicts, judged(tmp_path / "right", [record])[0].lines))
    monkeypatch.setattr(outside, "DiffusionMaps", wrong.Scaled)
    assert any(map(contradicts, judged(tmp_path / "wrong", [record])[0].lines))
