"""`run_experiment`: its verdicts, and the mistakes that it refuses before any trial."""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from manifolds.study import Slope, Value, load_run, run_experiment


def trial(rng, m, power):
    return {"error": rng.lognormal(0, 0.01) * m**-power, "draw": rng.random()}


@pytest.fixture
def study(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("study.py").touch()
    monkeypatch.setattr(sys, "argv", ["study.py", "--jobs", "1"])

    def status(function=trial, **changes):
        grid = {"m": 10 ** np.arange(1, 4), "power": (0.5, 1)}
        usual = {"grid": grid, "repeats": 3, "claims": [Slope("error", "m", -0.5, 0.1)]}
        with pytest.raises(SystemExit) as stop:
            run_experiment(function, **usual | changes)
        return stop.value.code

    return status


def test_a_claim_is_made_for_each_free_value_and_can_fail(study):
    assert study(same_sample=["power"]) == 1
    claims = pd.read_csv("results/study/claims.csv")
    assert claims.verdict.tolist() == ["holds", "fails"]
    assert claims.claim[1] == "error, slope in m at power = 1"
    assert load_run("results/study").draw.nunique() == 9


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"repeats": 1}, "at least 2"),
        ({"repeats": 10**6}, "the limit is"),
        ({"grid": {"m": [1, 2], "power": [1]}}, "three or more"),
        ({"grid": {"m": [1, 2, 3]}}, "the trial must take (rng, m)"),
        ({"grid": {"m": [1, 2, 3], "power": [None]}}, "finite numbers, or names"),
        ({"grid": {"m": [1, 2, 3], "repeat": [1]}}, "which the rows use"),
        ({"same_sample": ["pwer"]}, "choose from m, power"),
        ({"claims": [Slope("error", "n", -0.5, 0.1)]}, "choose from m, power"),
        ({"claims": [Slope("error", "m", -0.5, 0.5)]}, "could not fail"),
        ({"claims": [Value("error", 0, 1, {"m": 20})]}, "the grid has [10, 100, 1000]"),
    ],
)
def test_a_mistake_gets_one_line(study, capsys, changes, message):
    assert study(**changes) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line and not Path("results").exists()


def test_a_mistyped_column_is_named_and_loses_no_trial(study, capsys):
    assert study(claims=[Value("eror", 0, 1)]) == 2
    assert "'eror' is missing" in capsys.readouterr().err
    assert study(claims=[Value("error", 0, 1)]) == 0
    assert "18 reused" in capsys.readouterr().out


def test_a_trial_that_returns_a_bare_number_is_told_so(study, capsys):
    assert study(lambda rng, m, power: 1.0) == 1
    assert "must return a dict" in capsys.readouterr().out


def test_two_hundred_curves_get_a_report(study):
    assert study(grid={"m": [10, 100, 1000], "power": np.linspace(0.45, 0.55, 200)}, repeats=2) == 0
    assert len(pd.read_csv("results/study/claims.csv")) == 200
    assert Path("results/study/study/claims.png").stat().st_size > 10_000
