"""In the default run each claim comes out as expected, and a theorem fails once its file states
something else."""

from dataclasses import replace

import numpy as np
import pytest
from judging import judged, outcomes, planned

from manifolds.experiments import get_results
from manifolds.experiments.calder_trillos import theorem_rate as calder_trillos
from manifolds.experiments.cheng_wu import theorem_eigenvalues as cheng_wu_1
from manifolds.experiments.cheng_wu import theorem_eigenvectors as cheng_wu_2
from manifolds.experiments.dww import theorem_1 as dww_1
from manifolds.experiments.dww import theorem_2 as dww_2
from manifolds.experiments.dww import theorem_3 as dww_3
from manifolds.experiments.dww import theorem_4 as dww_4
from manifolds.experiments.wang import theorem_1 as wang_1
from manifolds.experiments.wang import theorem_2 as wang_2
from manifolds.experiments.wang import theorem_3 as wang_3
from manifolds.experiments.wang import theorem_4 as wang_4
from manifolds.experiments.wang import theorem_s1 as wang_s1
from manifolds.study._report.answers import Answer, answers
from manifolds.study._report.verdicts import contradicts

NAMES = [each.name for each in get_results()]
THEOREMS = [each.name for each in get_results() if each.group == "theorems"]
RAISED = 2.2  # a power of ε, 10% above the true one
WRONG = {
    "calder-trillos-rate power": (calder_trillos, "ERROR_POWER", 3.0),
    "cheng-wu-eigenvalues power": (cheng_wu_1, "EIGENVALUE_POWER", RAISED),
    "cheng-wu-eigenvectors power": (cheng_wu_2, "EIGENVECTOR_POWER", RAISED),
    "dww-1 power": (dww_1, "BIAS_POWER", RAISED),
    "dww-2 eigenvalues": (dww_2, "EIGENVALUE_POWER", RAISED),
    "dww-2 eigenvectors": (dww_2, "EIGENVECTOR_POWER", RAISED),
    "dww-3 power": (dww_3, "ERROR_POWER", RAISED),
    "dww-3 modes": (dww_3, "MODES_POWER", -3.0),
    "dww-3 fixed t": (dww_3, "SCHEDULE", replace(dww_3.SCHEDULE, exponent=lambda d: 0.0)),
    "dww-4 power": (dww_4, "ERROR_POWER", RAISED),
    "wang-1 fixed t": (wang_1, "bandwidth_exponent", lambda d: 0.0),
    "wang-1 weight": (wang_1, "DRIFT", 1.01),
    "wang-2 dimension": (wang_2, "dimension", lambda space, representation: space.dim),
    "wang-3 eigenvalues": (wang_3, "EIGENVALUE_POWER", RAISED),
    "wang-3 eigenvectors": (wang_3, "EIGENVECTOR_POWER", RAISED),
    "wang-4 dimension": (wang_4, "dimension", lambda space: space.dim),
    "wang-s1 drift": (wang_s1, "drift_coefficient", lambda alpha: 2.01 - 2 * alpha),
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """A wrong statement reuses the right one's trials."""
    return tmp_path_factory.mktemp("quick")


@pytest.fixture(scope="module")
def found(folder):
    return {x.result.name: x for x in answers(judged(folder, list(map(planned, NAMES)), jobs=2))}


@pytest.fixture(scope="module")
def lines(found):
    errata = [line for x in found.values() if x.result.group == "errata" for line in x.lines]
    return {name: each.lines for name, each in found.items()} | {"errata": errata}


@pytest.mark.parametrize("name", NAMES)
def test_every_claim_is_measured_and_none_is_contradicted(lines, name):
    assert all(np.isfinite(line["measured"]) for line in lines[name])
    assert all(bool(line["verdict"]) == bool(line["expected"]) for line in lines[name])
    assert [line for line in lines[name] if contradicts(line)] == []


def test_nineteen_claims_in_twenty_are_decided(lines):
    verdicts = [line["verdict"] for name in NAMES for line in lines[name] if line["expected"]]
    assert verdicts.count("inconclusive") <= len(verdicts) / 20


def test_the_theorems_hold_inside_their_hypotheses_at_their_true_rates(found):
    assert [found[name].verdict.word for name in THEOREMS] == ["holds"] * 12
    for name in set(THEOREMS) - {"calder-trillos-rate"}:  # which is on real samples
        inside = [line for claim, line in found[name].judged if not claim.outside]
        assert {x["verdict"] for x in inside if x["kind"] == "sharp"} == {"holds"}, name


@pytest.mark.parametrize("case", WRONG)
def test_a_wrong_statement_fails(folder, found, monkeypatch, case):
    inside = found[name := case.split()[0]].judged_on.replace(",", "")
    monkeypatch.setattr(*WRONG[case])
    assert Answer(judged(folder, [planned(name, inside)])).verdict.word == "fails"


def test_the_printed_exponent_extends_to_the_torus_and_not_to_a_boundary(folder, found):
    assert found["wang-3"].extension == "yes on torus"
    at_a_boundary = planned("wang-3", "swiss-roll-2", section="eigenvalues")
    assert outcomes(folder, at_a_boundary) == {("fails", "fails"), ("holds", "holds")}


def test_every_wrong_estimator_and_wrong_statement_is_caught(lines):
    assert [(x["expected"], x["verdict"]) for x in lines["beyond-sensitivity"]] == [
        ("fails",) * 2
    ] * 10


def test_counted_samples_have_the_law_of_as_many_real_ones_only(lines):
    verdicts = [line["verdict"] for line in lines["beyond-counted-samples"]]
    assert verdicts == ["holds", "holds", "fails"]


def test_on_a_curve_the_best_rate_takes_the_density_correction(lines):
    best = [x for x in lines["dww-remark-5"] if "b = 0.667, eigenvalues" in x["claim"]]
    assert [x["measured"] for x in best] == pytest.approx([-2 / 3, -1 / 2], abs=0.05)


def test_each_misprint_fails_and_its_correction_holds(lines):
    printed = [x for x in lines["errata"] if "as printed" in x["claim"]]
    assert [x["claim"].partition(".")[0] for x in printed] == [
        f"Misprint {k + 1}" for k in range(11)
    ]
    assert {x["verdict"] for x in printed} == {"fails"}
    corrected = [x for x in lines["errata"] if ": corrected" in x["claim"]]
    assert {x["result"] for x in corrected} == {x["result"] for x in printed}
    assert {x["verdict"] for x in corrected} == {"holds"}


def test_no_paper_is_accused_outside_its_hypotheses(lines):
    kinds = {x["result"]: x["claim"].partition(".")[0] for x in lines["errata"]}
    assert [kinds[f"errata-{x}"] for x in ("warped", "boundary", "multiplicity")] == ["Scope"] * 3
    scope = [x for x in lines["errata"] if kinds[x["result"]] == "Scope"]
    assert [x["verdict"] for x in scope if x["expected"]] == ["holds"] * 3
    text, script = (x for x in lines["errata"] if kinds[x["result"]] == "Protocol")
    assert (text["verdict"], script["verdict"]) == ("fails", "holds") and "commit" in text["note"]


@pytest.mark.parametrize("section", ["limit", "violations", "few-views"])
def test_the_restricted_laplacian_holds_and_its_control_fails(lines, section):
    own = [
        x
        for x in lines["beyond-assumptions"] + lines["beyond-few-views"]
        if x["section"] == section
    ]
    assert {(line["expected"], line["verdict"]) for line in own} >= {
        ("holds", "holds"),
        ("fails", "fails"),
    }
