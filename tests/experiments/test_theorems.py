"""Each theorem holds inside its hypotheses, and fails once its file states something else."""

import shutil
from dataclasses import replace

import pytest
from joblib import cpu_count
from judging import judged

from experiments import catalogue
from experiments.dww import theorem_1 as dww_1
from experiments.dww import theorem_2 as dww_2
from experiments.dww import theorem_3 as dww_3
from experiments.dww import theorem_4 as dww_4
from experiments.wang import theorem_1 as wang_1
from experiments.wang import theorem_2 as wang_2
from experiments.wang import theorem_3 as wang_3
from experiments.wang import theorem_4 as wang_4
from experiments.wang import theorem_s1 as wang_s1
from manifolds.study._report.answers import GROUPS, answers
from manifolds.study._run.request import plan_records

INSIDE = {
    "dww-1": "nonuniform-circle",
    "dww-2": "ellipsoid",
    "dww-3": "ellipsoid",
    "dww-4": "ellipsoid",
    "wang-1": "nonuniform-signal",
    "wang-2": "ellipsoid-sphere",
    "wang-3": "nonuniform-ellipsoid-circle",
    "wang-4": "ellipsoid-sphere",
    "wang-s1": "nonuniform-signal",
}
RAISED = 2.2  # a power of ε, 10% above the true one
WRONG = {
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


def answer_in(folder, name):
    selection = catalogue.select([], [name], with_extras=False)
    records = plan_records(selection, "quick", 0, [INSIDE[name]], leave_out=print)
    (found,) = answers(judged(folder, records, cpu_count()))[GROUPS["theorems"]]
    return found


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    """A wrong statement reuses the right one's trials."""
    return tmp_path_factory.mktemp("theorems")


@pytest.mark.parametrize("name", INSIDE)
def test_it_holds_and_its_slope_is_the_true_one(runs, name):
    answer = answer_in(runs / name, name)
    assert answer.verdict.word == "holds" and answer.judged_on == INSIDE[name]
    assert all(line["verdict"] == line["expected"] for line in answer.lines)


@pytest.mark.parametrize("case", WRONG)
def test_a_wrong_statement_fails(runs, tmp_path, monkeypatch, case):
    name = case.split()[0]
    if (runs / name).exists():
        shutil.copytree(runs / name, tmp_path / name)
    monkeypatch.setattr(*WRONG[case])
    assert answer_in(tmp_path / name, name).verdict.word == "fails"
