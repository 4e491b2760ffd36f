"""The experiments' own claims: they hold for the papers' estimator, and fail for wrong ones."""

import numpy as np
import pytest
from joblib import cpu_count
from rich.console import Console

from analysis import heat_trials, knn, spectral_trials
from analysis.cases import CASES
from experiments.command import NAMES, load
from manifolds.learning import DiffusionMaps
from manifolds.study.claims import contradicts
from manifolds.study.report import judge_run
from manifolds.study.request import plan_records
from manifolds.study.runner import run_sweeps


def judged(folder, names, manifolds=(), assignments=(), jobs=1, section=None):
    """The lines of `claims.csv` for the quick preset, less the figures that carry no claim."""
    records = plan_records(dict(enumerate(map(load, names))), "quick", 0, manifolds, assignments)
    for record in records:
        record.sections[:] = [s for s in record.sections if s.claims and section in (None, s.name)]
    run_sweeps(folder, records, "", jobs, Console(quiet=True))
    found = judge_run(folder)
    assert not any(each.missing for each in found), [each.record.crashes for each in found]
    return [line for each in found for line in each.lines]


@pytest.fixture(scope="module")
def lines(tmp_path_factory):
    """To save time, the bounds stop at m = 1000 and two flat tori stand for the five. The sharp
    laws are those of `make results`."""
    folder = tmp_path_factory.mktemp("quick")
    manifolds = [*CASES, "flat-torus-3-1", "flat-torus-5-2"]
    return judged(folder, NAMES, manifolds, ["m=250,500,1000"], jobs=cpu_count())


@pytest.mark.parametrize("experiment", NAMES)
def test_no_claim_is_contradicted_and_nine_in_ten_are_decided(lines, experiment):
    own = [line for line in lines if line["experiment"] == experiment]
    assert [line for line in own if contradicts(line) or not line["verdict"]] == []
    assert np.mean([line["verdict"] == line["expected"] for line in own]) >= 0.9


@pytest.mark.parametrize("manifold", CASES)
@pytest.mark.parametrize("experiment", NAMES)
def test_a_sharp_slope_and_an_error_size_hold(lines, experiment, manifold):
    holding = {
        line["kind"]
        for line in lines
        if (line["experiment"], line["manifold"], line["verdict"])
        == (experiment, manifold, "holds")
        and line["section"] != "bias"  # which involves no estimator
    }
    assert holding >= {"sharp", "value"}


def test_eigenvalues_scaled_by_a_tenth_fail_on_every_manifold(lines):
    assert [line["verdict"] for line in lines if line["expected"] == "fails"] == ["fails"] * 4


class NoFactorFour(DiffusionMaps):
    def fit(self, X, y=None):
        super().fit(X)
        self.eigenvalues_ /= 4
        return self


class FirstViewOnly(DiffusionMaps):
    def fit(self, X, y=None):
        return super().fit(X[:, :1])


class UnitVolume(DiffusionMaps):
    def eigenfunctions(self, dim):
        functions = super().eigenfunctions(dim)
        return functions / functions[0, 0]


@pytest.mark.parametrize(
    ("wrong", "experiment", "section"),
    [
        (NoFactorFour, "eigenvalues", "dww-bound"),
        (FirstViewOnly, "eigenvalues", "wang-bound"),
        (FirstViewOnly, "eigenvectors", "sampling"),
        (UnitVolume, "eigenvectors", "wang-bound"),
        (UnitVolume, "heat-kernel", "bound"),
    ],
)
def test_a_wrong_estimator_fails(tmp_path, monkeypatch, wrong, experiment, section):
    sizes = ["m=250,400,800", "repeats=3", "sampling_m=125,250,500", "sampling_repeats=4"]

    def verdicts(name):
        (tmp_path / name).mkdir()
        lines = judged(tmp_path / name, [experiment], ["torus"], sizes, section=section)
        return {line["verdict"] for line in lines}

    assert "fails" not in verdicts("right")
    monkeypatch.setattr(spectral_trials, "DiffusionMaps", wrong)
    monkeypatch.setattr(heat_trials, "DiffusionMaps", wrong)
    assert "fails" in verdicts("wrong")


def test_no_size_is_claimed_where_the_graph_is_barely_connected():
    (record,) = plan_records({0: load("eigenvalues")}, "quick", 0, ["torus"], ["m=100,200,400"])
    (claim,) = next(each.claims for each in record.sections if each.name == "dww-bound")
    assert claim.kind == "bound" and "No size is claimed" in claim.note


def test_a_representation_that_leaks_the_nuisance_fails(tmp_path, monkeypatch):
    def leaky(space, signal, raw):
        return dict.fromkeys(knn.REPRESENTATIONS, raw)

    monkeypatch.setattr(knn, "representations", leaky)
    lines = judged(tmp_path, ["knn-risk"], ["flat-torus-3-1"], ["s=250,1000,4000", "repeats=3"])
    assert [line["verdict"] for line in lines] == ["holds"] * 2 + ["fails"] * 4
