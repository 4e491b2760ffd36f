"""The experiments' own claims hold for the papers' estimator."""

import numpy as np
import pytest
from joblib import cpu_count
from judging import NAMES, judged, planned

from analysis.theory.hand_settings import HAND_SETTINGS
from manifolds.study._report.verdicts import contradicts

DRAWS = "sampling_draws=2"
TWO = ("torus", "swiss-roll-2")  # one closed and one with a boundary
NAMED, CUT = " ".join(TWO), f"m=250,500,1000 {DRAWS}"
MAIN = ("eigenvalues", "eigenvectors", "knn-risk", "heat-kernel")
# To save time the bounds stop at m = 1000, the sampling law has fewer draws, and the
# experiments run on fewer manifolds. Each trial is predicted as in `make results`.
SHORTER = {
    "eigenvalues": (NAMED, CUT),
    "eigenvectors": (NAMED, CUT),
    "knn-risk": (" ".join([*HAND_SETTINGS, "flat-torus-5-2"]),),
    "heat-kernel": (NAMED, CUT),
    "nystrom": (NAMED, DRAWS),
    "pointwise": ("nonuniform-circle",),
    "views": ("flat-torus",),
    "error-split": ("circle sphere-circle",),
    "learned-knn": ("flat-torus",),
    "paper-tables": ("torus",),
    "embeddings": ("torus",),
    "assumptions": ("flat-torus", "samples=700 repeats=4"),
    "laplacians": ("", "m=200,400,1500 repeats=3"),
    "large-samples": ("circle",),
    "sensitivity": ("swiss-roll-1",),
    "bandwidth": ("nonuniform-circle flat-torus swiss-roll-1", "fits=3 draws=3"),
}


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


@pytest.mark.parametrize("experiment", [*MAIN, "nystrom", "pointwise", "views", "learned-knn"])
def test_a_sharp_slope_and_an_error_size_hold(lines, experiment):
    sampled = [line for line in lines[experiment] if line["section"] != "bias"]
    assert {line["kind"] for line in sampled if line["verdict"] == "holds"} >= {"sharp", "value"}


@pytest.mark.parametrize("manifold", TWO)
@pytest.mark.parametrize("experiment", MAIN)
def test_a_slope_and_an_error_size_hold_on_each_manifold(lines, experiment, manifold):
    sampled = [x for x in lines[experiment] if x["manifold"] == manifold and x["section"] != "bias"]
    holding = {line["kind"] for line in sampled if line["verdict"] == "holds"}
    assert "value" in holding and holding & {"sharp", "bound"}


@pytest.mark.parametrize("manifold", TWO)
@pytest.mark.parametrize(
    ("experiment", "control"),
    [
        ("eigenvalues", "scaled by 1.1"),
        ("eigenvalues", "μ1 made 0.3% too large"),
        ("eigenvectors", "a norm made 1% too large"),
        ("heat-kernel", "a volume made 1% too large"),
    ],
)
def test_every_manifold_has_its_controls_with_one_view_and_many(
    lines, experiment, control, manifold
):
    own = [x for x in lines[experiment] if x["manifold"] == manifold and control in x["claim"]]
    assert [(x["expected"], x["verdict"]) for x in own] == [("fails", "fails")] * 2


def test_a_fixed_bandwidth_fails_where_a_falling_one_holds(lines):
    fast = {
        x["expected"]: x
        for x in lines["large-samples"]
        if x["section"] == "fast" and x["kind"] == "bound"
    }
    assert (fast["holds"]["verdict"], fast["fails"]["verdict"]) == ("holds", "fails")


def test_the_sensitivity_of_the_spectral_theorems_meets_its_aims(lines):
    aimed = [line["verdict"] for line in lines["sensitivity"] if line["expected"]]
    assert aimed == ["holds"] * 9


@pytest.mark.parametrize("experiment", MAIN)
@pytest.mark.parametrize(("manifold", "word"), [("torus", "warped"), ("swiss-roll-2", "boundary")])
def test_a_broken_assumption_is_named(lines, experiment, manifold, word):
    assert any(word in x["note"] for x in lines[experiment] if x["manifold"] == manifold)


def test_each_misprint_fails_and_its_correction_holds(lines):
    printed = [x for x in lines["errata"] if "as printed" in x["claim"]]
    assert [x["claim"].partition(".")[0] for x in printed] == [
        f"Misprint {k + 1}" for k in range(8)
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


def test_no_size_is_claimed_where_the_graph_is_barely_connected(tmp_path):
    (found,) = judged(tmp_path, [planned("eigenvalues", "torus", "m=100,200,400", "dww-bound")])
    slope, size = found.lines
    assert (
        slope["verdict"] == "holds" and "true exponent is that of the bias, −0.095" in slope["note"]
    )
    assert not size["expected"] and "too few neighbours" in size["note"]
