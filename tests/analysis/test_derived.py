"""Settings that come from a manifold's own scale."""

import numpy as np
import pandas as pd
import pytest
import shapes
import wrong_estimators as wrong
from judging import judged, outcomes, planned

from manifolds import Circle, Interval, Product, Sphere, Torus
from manifolds.analysis.cases import TORUS, signal_fit, whole_fit
from manifolds.analysis.theory.bias_constants import on_unit_sphere
from manifolds.analysis.theory.distortion import distortion
from manifolds.analysis.theory.knn import is_thin
from manifolds.experiments import get_results
from manifolds.study import Case
from manifolds.study._report.verdicts import contradicts
from manifolds.study._run.planning import Request, plan_records

FILE = """from numpy import column_stack, cos, pi, sin
from manifolds import Circle, Parametric, Product

def tube(size):
    ellipse = Parametric(lambda u: size * column_stack([2 * cos(u), sin(u)]), [(0, 2 * pi)], [True])
    return Product(ellipse, Circle(size / 2))

small, large = tube(1), tube(100)
"""
SAMPLING = "sampling_m=250,500,1000 sampling_repeats=4"
SMALLER = {
    **dict.fromkeys(("dww-3", "wang-3", "beyond-bias-law"), ""),
    **dict.fromkeys(("beyond-sampling-law", "dww-proposition-4"), SAMPLING),
    "wang-lemma-4": "repeats=16",
    "wang-2": "s=200,600,1800 repeats=3",
    "wang-s1": "repeats=8",
    "wang-real-views": "labels=1350 samples=600 repeats=3",
}


@pytest.fixture
def file(tmp_path):
    (tmp_path / "tubes.py").write_text(FILE)
    return tmp_path / "tubes.py"


def test_a_shape_a_hundred_times_larger_gets_the_same_verdicts(file):
    def lines(size):
        records = [planned(name, f"'{file}:{size}'", SMALLER[name]) for name in SMALLER]
        return [line for each in judged(file.with_name(size), records) for line in each.lines]

    small, large = lines("small"), lines("large")
    assert [line for line in small if contradicts(line)] == []
    small, large = pd.DataFrame(small), pd.DataFrame(large)
    assert set(small.result[small.verdict == "holds"]) == set(SMALLER)
    assert small.verdict.equals(large.verdict)
    assert np.allclose(small.measured, large.measured, rtol=1e-3)


@pytest.mark.parametrize(
    ("name", "settings", "section"),
    [
        ("beyond-sampling-law", "sampling_m=500,1000,2000 sampling_repeats=3", "sampling"),
        ("wang-3", "", "eigenvalues"),
        ("dww-2", "", "one-view-estimator"),
    ],
)
def test_a_wrong_estimator_fails_on_it(file, monkeypatch, name, settings, section):
    record = planned(name, f"'{file}:small'", settings, section)
    wrong.put_in_place(wrong.Scaled, monkeypatch)
    assert ("holds", "fails") in outcomes(file.with_name("run"), record)


@pytest.mark.parametrize("name", ["wang-2", "wang-4", "dww-2", "beyond-sampling-law"])
def test_a_manifold_is_judged_as_strictly_under_any_name(name):
    def claims(case):
        (record,) = plan_records(get_results(name), Request(manifolds=[case]))
        found = (claim for section in record.sections for claim in section.claims)
        return [
            (x.name, x.kind, x.outside, isinstance(x.tolerance, float) and x.tolerance)
            for x in found
        ]

    assert claims("torus") == claims(Case("mine", Torus(), **TORUS.settings)) != []


def test_only_a_thin_shape_may_learn_faster_than_its_dimension_says():
    assert is_thin(Product(Circle(), Circle(0.01)), 16_000)
    assert not is_thin(Product(Circle(), Circle()), 16_000)


@pytest.mark.parametrize("dim", [1, 3])
def test_distortion_on_a_sphere_is_that_of_the_exact_operator(dim):
    lift = distortion(Sphere(dim), 0.2, dim + 2).lift
    assert lift == pytest.approx(max(on_unit_sphere(dim, 0.2, 1) / dim - 1, 0), abs=1e-6)


def test_a_bandwidth_does_not_bridge_folds():
    assert signal_fit(Case("swiss-roll-1")).t < 4
    assert (
        np.exp(-((0.6 * np.pi) ** 2) / signal_fit(Case("helix", shapes.helix())).t) < 1e-4
    )  # between turns


def test_one_view_of_a_thin_loop_needs_a_bandwidth_that_resolves_it():
    assert whole_fit(Case("loop", Product(Interval(), Circle(0.05)))).t < 0.05**2


def test_what_cannot_be_decided_is_left_out_with_its_reason():
    record = planned("wang-spectra", "flat-torus-5-1 sphere")
    assert any("up to 4 dimensions" in notice for notice in record.notices)
    assert any("sphere: it has no nuisance factor" in notice for notice in record.notices)
