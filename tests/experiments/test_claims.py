"""The experiments' own claims hold for the papers' estimator."""

import numpy as np
import pytest
from joblib import cpu_count
from judging import NAMES, judged, planned

from analysis.theory.hand_settings import HAND_SETTINGS
from manifolds.study._report.verdicts import contradicts

NAMED, CUT = " ".join(HAND_SETTINGS), "m=250,500,1000"
MAIN = ("eigenvalues", "eigenvectors", "knn-risk", "heat-kernel")
# To save time the bounds stop at m = 1000, and the later experiments run on fewer manifolds.
# The sharp laws are those of `make results`.
SHORTER = {
    "eigenvalues": (NAMED, CUT),
    "eigenvectors": (NAMED, CUT),
    "knn-risk": (f"{NAMED} flat-torus-5-2",),
    "heat-kernel": (NAMED, CUT),
    "pointwise": ("nonuniform-circle",),
    "views": ("flat-torus",),
    "error-split": ("circle sphere-circle",),
    "learned-knn": ("flat-torus",),
    "paper-tables": ("torus",),
    "embeddings": ("torus",),
    "assumptions": ("", "samples=500 repeats=3"),
    "large-samples": ("circle",),
    "bandwidth": ("nonuniform-circle flat-torus swiss-roll-1",),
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


@pytest.mark.parametrize("manifold", HAND_SETTINGS)
@pytest.mark.parametrize("experiment", MAIN)
def test_a_slope_and_an_error_size_hold_on_each_manifold(lines, experiment, manifold):
    sampled = [x for x in lines[experiment] if x["manifold"] == manifold and x["section"] != "bias"]
    holding = {line["kind"] for line in sampled if line["verdict"] == "holds"}
    assert "value" in holding and holding & {"sharp", "bound"}


def test_eigenvalues_scaled_by_a_tenth_fail_on_every_manifold(lines):
    controls = [line["verdict"] for line in lines["eigenvalues"] if line["expected"] == "fails"]
    assert controls == ["fails"] * 4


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


@pytest.mark.parametrize("violation", ["boundary", "dependence", "warp", "noise"])
def test_a_broken_assumption_raises_the_eigenvalue_error(lines, violation):
    own = [line for line in lines["assumptions"] if f"{violation} of size" in line["claim"]]
    intact, broken = (line["measured"] for line in own if line["claim"].endswith("eigenvalues"))
    assert broken > 1.5 * intact


def test_no_size_is_claimed_where_the_graph_is_barely_connected():
    (section,) = planned("eigenvalues", "torus", "m=100,200,400", "dww-bound").sections
    (claim,) = section.claims
    assert claim.kind == "bound" and "No size is claimed" in claim.note
