"""Settings that come from a manifold's own scale."""

import numpy as np
import pandas as pd
import pytest
import shapes
import wrong_estimators as wrong
from judging import judged, planned

from analysis.theory.derived import DerivedSettings
from analysis.theory.distortion import distortion
from analysis.theory.exact import on_unit_sphere
from analysis.trials import counted, estimator_checks, spectral
from manifolds import Circle, Interval, Product, Sphere, get_manifold
from manifolds.study._report.verdicts import contradicts

FILE = """from numpy import column_stack, cos, pi, sin
from manifolds import Circle, Parametric, Product

def tube(size):
    ellipse = Parametric(lambda u: size * column_stack([2 * cos(u), sin(u)]), [(0, 2 * pi)], [True])
    return Product(ellipse, Circle(size / 2))

small, large = tube(1), tube(100)
"""
SAMPLING = "sampling_m=250,500,1000 sampling_repeats=4"
SMALLER = {
    **dict.fromkeys(("eigenvalues", "heat-kernel"), f"m=250,400,640 {SAMPLING}"),
    "nystrom": SAMPLING,
    "knn-risk": "s=200,600,1800",
    "pointwise": "repeats=8",
    "views": "repeats=3",
    "learned-knn": "labels=1350 samples=600 repeats=3",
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
    assert set(small.experiment[small.verdict == "holds"]) == set(SMALLER)
    assert small.verdict.equals(large.verdict)
    assert np.allclose(small.measured, large.measured, rtol=1e-3)


@pytest.mark.parametrize("section", ["sampling", "wang-bound", "one-view-estimator"])
def test_a_wrong_estimator_fails_on_it(file, monkeypatch, section):
    settings = "sampling_m=500,1000,2000 sampling_repeats=3"
    record = planned("eigenvalues", f"'{file}:small'", settings, section)
    for module in spectral, counted, estimator_checks:
        monkeypatch.setattr(module, "DiffusionMaps", wrong.Scaled)
    (found,) = judged(file.with_name("run"), [record])
    assert ("holds", "fails") in {(line["expected"], line["verdict"]) for line in found.lines}


@pytest.mark.parametrize("dim", [1, 3])
def test_distortion_on_a_sphere_is_that_of_the_exact_operator(dim):
    lift = distortion(Sphere(dim), 0.2, dim + 2).lift
    assert lift == pytest.approx(max(on_unit_sphere(dim, 0.2, 1) / dim - 1, 0), abs=1e-6)


def test_a_bandwidth_does_not_bridge_folds():
    assert DerivedSettings(get_manifold("swiss-roll-1")).wide.t < 4
    assert (
        np.exp(-((0.6 * np.pi) ** 2) / DerivedSettings(shapes.helix()).wide.t) < 1e-4
    )  # between turns


def test_one_view_of_a_thin_loop_needs_a_bandwidth_that_resolves_it():
    assert DerivedSettings(Product(Interval(), Circle(0.05))).whole.t < 0.05**2


def test_what_cannot_be_decided_is_left_out_with_its_reason():
    record = planned("eigenvalues", "flat-torus-5-1 sphere")
    assert any("up to 4 dimensions" in notice for notice in record.notices)
    assert any("sphere: it has no nuisance factor" in notice for notice in record.notices)
