"""Wrong estimators go through the real claims, and each must turn one of them to `fails`."""

import sys

import numpy as np
import pandas as pd
import pytest
import wrong_estimators as wrong
from judging import NAMES, judged, planned
from scipy.spatial.distance import cdist

from analysis.theory.hand_settings import effective_size
from experiments.dww import proposition_5
from experiments.wang import theorem_2
from manifolds.learning import DiffusionMaps
from manifolds.study._report.verdicts import contradicts, judge

BOUND, SAMPLING = "m=250,400,800 repeats=3", "sampling_m=250,500,1000 sampling_repeats=8"
LARGE = "circle_m=500,1000,2000 large_repeats=3"
# The experiment, its manifold, smaller settings and the section; then the mistakes that it catches.
CONTROLS = {
    ("eigenvalues", "sphere-circle", SAMPLING, "sampling"): [wrong.Scaled],
    ("eigenvalues", "torus", BOUND, "dww-bound"): [wrong.NoFactorFour],
    ("eigenvalues", "torus", BOUND, "wang-bound"): [wrong.FirstViewOnly, wrong.ViewsAveraged],
    ("pointwise", "nonuniform-circle", "repeats=8", "density"): [
        wrong.AlphaAlwaysZero,
        wrong.AlphaAlwaysOne,
    ],
    ("pointwise", "nonuniform-circle", "", "bias"): [wrong.AlphaALittleOff],
    ("views", "torus", "repeats=3", "spectra"): [wrong.FirstViewOnly, wrong.ViewsAveraged],
    ("eigenvectors", "torus", BOUND, "wang-bound"): [wrong.VolumeIgnored],
    ("heat-kernel", "torus", BOUND, "bound"): [wrong.VolumeIgnored],
    ("heat-kernel", "torus", SAMPLING, "sampling"): [wrong.DensityIgnored],
    ("nystrom", "torus", SAMPLING, "rate"): [wrong.NystromUndivided],
    ("learned-knn", "torus", "labels=2700 samples=600 repeats=3", "rates"): [wrong.LeaksNuisance],
    ("bandwidth", "flat-torus", "repeats=4", "grid"): [wrong.TooWide, wrong.CountsTheNuisance],
    ("large-samples", "circle", LARGE, "bound"): [wrong.NoFactorFour, wrong.VolumeIgnored],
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
    assert [line["verdict"] for line in found.lines] == ["holds"] * 2 + ["fails"] * 2


def test_an_error_that_does_not_fall_fails_every_bound():
    """The error is the same at every size, up to a noise of 0.2%."""
    rng, verdicts = np.random.default_rng(0), []
    for record in map(planned, NAMES):
        rows = []
        for section in record.sections:
            section.claims[:] = [
                claim
                for claim in section.claims
                if (claim.kind, claim.expected) == ("bound", "holds")
            ]
            sweep = section.sweep
            for where in {str(x.series.where): x.series.where for x in section.claims}.values():
                rows += [
                    {"sweep": sweep.name, **where, **point, "repeat": repeat, "s": s}
                    for point, repeats in zip(sweep.points, sweep.repeats, strict=True)
                    if all(point.get(key, value) == value for key, value in where.items())
                    for repeat in range(repeats)
                    for s in (300, 900, 2700)[: 3 if "labels" in point else 1]
                ]
        if rows:
            table = pd.DataFrame(rows)
            table["m_over_log_m"] = table.m.map(effective_size)
            for name in sorted({claim.series.y for x in record.sections for claim in x.claims}):
                table[name] = 0.1 * rng.lognormal(0, 0.002, len(table))
            verdicts += [line["verdict"] for line in judge(record, table)[0]]
    assert len(verdicts) > 70 and set(verdicts) == {"fails"}
