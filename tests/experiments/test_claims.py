"""The experiments' own claims hold for the papers' estimator."""

import numpy as np
import pytest
from joblib import cpu_count
from judging import NAMES as SCRIPTS
from judging import judged, planned

from manifolds.study._report.verdicts import contradicts

DRAWS = "sampling_draws=2"
TWO = ("torus", "swiss-roll-2")  # one closed and one with a boundary
NAMED, CUT = " ".join(TWO), f"m=250,500,1000 {DRAWS}"
MAIN = ("eigenvalues", "eigenvectors", "knn-risk", "heat-kernel")
# To save time the sampling law has fewer draws, and the experiments run on fewer manifolds.
# `test_theorems` has the cases inside the hypotheses.
SHORTER = {
    "eigenvalues": (NAMED, CUT),
    "eigenvectors": ("swiss-roll-2", CUT),
    "knn-risk": (f"{NAMED} flat-torus-5-2",),
    "heat-kernel": (NAMED, CUT),
    "nystrom": (NAMED, DRAWS),
    "pointwise": ("nonuniform-circle",),
    "views": ("flat-torus",),
    "error-split": ("circle", "rate_repeats=32"),
    "learned-knn": ("flat-torus",),
    "paper-tables": ("torus",),
    "embeddings": ("torus",),
    "assumptions": ("flat-torus", "samples=700 repeats=4"),
    "laplacians": ("", "m=200,400,1500 repeats=3"),
    "bandwidth": ("nonuniform-circle flat-torus swiss-roll-1", "fits=3 draws=3"),
    "beyond-counted-samples": ("interval",),
}
NAMES = [*SCRIPTS, "beyond-counted-samples"]


@pytest.fixture(scope="module")
def lines(tmp_path_factory):
    records = [planned(name, *SHORTER.get(name, ())) for name in NAMES]
    found = judged(tmp_path_factory.mktemp("quick"), records, cpu_count())
    return {each.record.name: each.lines for each in found}


@pytest.mark.parametrize("experiment", NAMES)
def test_every_claim_is_measured_and_none_is_contradicted(lines, experiment):
    assert all(np.isfinite(line["measured"]) for line in lines[experiment])
    assert all(bool(line["verdict"]) == bool(line["expected"]) for line in lines[experiment])
    assert [line for line in lines[experiment] if contradicts(line)] == []


def test_nine_claims_in_ten_are_decided(lines):
    verdicts = [line["verdict"] for own in lines.values() for line in own if line["expected"]]
    assert verdicts.count("inconclusive") <= len(verdicts) / 10


@pytest.mark.parametrize("experiment", [*MAIN, "nystrom", "pointwise", "views"])
def test_a_sharp_slope_and_an_error_size_hold(lines, experiment):
    sampled = [line for line in lines[experiment] if line["section"] != "bias"]
    assert {line["kind"] for line in sampled if line["verdict"] == "holds"} >= {"sharp", "value"}


def test_the_printed_exponent_extends_to_the_torus_and_not_to_a_boundary(lines):
    printed = [x for x in lines["eigenvalues"] if x["claim"].endswith("the printed exponent")]
    outcomes = {(x["manifold"], x["verdict"]) for x in printed}
    assert outcomes == {("torus", "holds"), ("swiss-roll-2", "fails")}


def test_every_wrong_estimator_and_wrong_statement_is_caught(lines):
    assert [(x["expected"], x["verdict"]) for x in lines["sensitivity"]] == [("fails",) * 2] * 10


def test_counted_samples_have_the_law_of_as_many_real_ones_only(lines):
    verdicts = [line["verdict"] for line in lines["beyond-counted-samples"]]
    assert verdicts == ["holds", "holds", "fails"]


def test_on_a_curve_the_best_rate_takes_the_density_correction(lines):
    best = [x for x in lines["error-split"] if "b = 0.667, eigenvalues" in x["claim"]]
    assert [x["measured"] for x in best] == pytest.approx([-2 / 3, -1 / 2], abs=0.05)


@pytest.mark.parametrize("experiment", ["eigenvalues", "knn-risk", "heat-kernel"])
@pytest.mark.parametrize(("manifold", "word"), [("torus", "warped"), ("swiss-roll-2", "boundary")])
def test_a_broken_assumption_is_named(lines, experiment, manifold, word):
    assert any(word in x["note"] for x in lines[experiment] if x["manifold"] == manifold)


def test_each_misprint_fails_and_its_correction_holds(lines):
    printed = [x for x in lines["errata"] if "as printed" in x["claim"]]
    assert [x["claim"].partition(".")[0] for x in printed] == [
        f"Misprint {k + 1}" for k in range(11)
    ]
    assert {x["verdict"] for x in printed} == {"fails"}
    corrected = [x for x in lines["errata"] if ": corrected" in x["claim"]]
    assert {x["section"] for x in corrected} == {x["section"] for x in printed}
    assert {x["verdict"] for x in corrected} == {"holds"}


def test_no_paper_is_accused_outside_its_hypotheses(lines):
    kinds = {x["section"]: x["claim"].partition(".")[0] for x in lines["errata"]}
    assert [kinds[x] for x in ("warped", "boundary", "multiplicity")] == ["Scope"] * 3
    scope = [x for x in lines["errata"] if kinds[x["section"]] == "Scope"]
    assert [x["verdict"] for x in scope if x["expected"]] == ["holds"] * 3
    text, script = (x for x in lines["errata"] if kinds[x["section"]] == "Protocol")
    assert (text["verdict"], script["verdict"]) == ("fails", "holds") and "commit" in text["note"]


@pytest.mark.parametrize("section", ["limit", "violations", "few-views"])
def test_the_restricted_laplacian_holds_and_its_control_fails(lines, section):
    own = [line for line in lines["assumptions"] if line["section"] == section]
    outcomes = {(line["expected"], line["verdict"]) for line in own}
    assert outcomes >= {("holds", "holds"), ("fails", "fails")}
