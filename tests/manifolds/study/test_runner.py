"""Reuse, and recovery from real signals, dead workers and refused writes."""

import json
import os
import resource
import signal
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest
import toy_study
from rich.console import Console

from manifolds.experiments import command
from manifolds.study import Claim, Result, Section, Series, Sweep, load_run, run_results
from manifolds.study._run import memory
from manifolds.study._run.planning import Request, plan_records
from manifolds.study._run.runner import finished_results
from manifolds.study._run.trials import TrialMaker, execute
from manifolds.study._run.workers import run_trials
from manifolds.study._store.journal import Journal

TRIALS = 18


def calls():
    """The number of trials begun since the last time of asking."""
    file = Path("calls")
    count = len(file.read_text().split()) if file.exists() else 0
    file.unlink(missing_ok=True)
    return count


def stored():
    return len(Journal(Path("run")).finished)


def trials_of(sweep, seed):
    return TrialMaker().trials_of(sweep, seed)


def start(jobs=2, **options):
    words = [sys.executable, toy_study.__file__, "run", "toy", "--out", "run", "--jobs", str(jobs)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    return subprocess.Popen(words, start_new_session=True, **pipes, **options)


def visible_files():
    return {x: x.read_bytes() for x in Path("run").rglob("*.*") if ".manifold-lab" not in x.parts}


def until(condition):
    deadline = time.monotonic() + 90
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def assert_equals_an_unbroken_run(toy):
    assert toy("run toy --out unbroken") == 0
    for name in ("toy/trials.csv", "claims.csv", "toy/law.pdf", "report.html"):
        assert Path("run", name).read_bytes() == Path("unbroken", name).read_bytes(), name


def assert_finishes_the_rest(toy):
    done, _ = stored(), calls()
    assert 0 < done < TRIALS
    assert toy("run toy --out run") == 0
    assert calls() == TRIALS - done
    assert_equals_an_unbroken_run(toy)


@pytest.mark.parametrize(
    ("send", "number", "status"), [(os.killpg, signal.SIGINT, 130), (os.kill, signal.SIGKILL, -9)]
)
def test_a_stopped_run_is_finished_by_the_same_command(toy, capsys, send, number, status):
    assert toy("run toy --out run --set m=100,150,200 --set repeats=2") in (0, 1)
    before, _ = visible_files(), calls()
    Path("wait").touch()
    process = start(preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler))
    until(lambda: Path("calls").exists() and len(set(Path("calls").read_text().split())) == 2)
    assert toy("run toy --out run") == toy("report run") == 2
    assert "another run is using run" in capsys.readouterr().err
    send(process.pid, number)
    output, _ = process.communicate(timeout=30)  # which waits for the workers too
    assert process.returncode == status and "Traceback" not in output
    assert visible_files() == before
    Path("wait").unlink()
    done, _ = stored() - 2, calls()  # two are for m = 150
    assert toy("run toy --out run") == 0
    assert calls() == TRIALS - done
    assert_equals_an_unbroken_run(toy)


def test_a_worker_killed_from_outside_costs_nothing(toy):
    Path("wait").touch()
    process = start()
    until(lambda: Path("calls").exists() and Path("calls").read_text())
    os.kill(int(Path("calls").read_text().split()[0]), signal.SIGKILL)
    Path("wait").unlink()
    output, _ = process.communicate(timeout=90)
    assert process.returncode == 0, output
    assert_equals_an_unbroken_run(toy)


def test_a_trial_that_kills_its_worker_is_named(toy):
    Path("die").touch()
    process = start()
    output, _ = process.communicate(timeout=120)
    assert process.returncode == 1
    assert output.count("m=400), repeat") == output.count("worker process died") == 1
    assert stored() == TRIALS - 1
    Path("die").unlink()
    assert_finishes_the_rest(toy)


def test_a_refused_write_loses_only_the_trial_in_hand(toy):
    """A limit on file size cuts a write short and then refuses, as a full disk does."""
    process = start(1, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (3000, 3000)))
    output, _ = process.communicate(timeout=90)
    assert process.returncode == 1 and "Traceback" not in output
    assert "the same command finishes the rest" in output
    assert Path("run/.manifold-lab/journal.jsonl").stat().st_size == 3000
    assert_finishes_the_rest(toy)


def test_a_crash_is_named_not_stored_and_not_judged_around(toy, capsys):
    Path("raise").touch()
    assert toy("run toy --out run") == 1
    assert (
        "m=400), repeat 5: toy_study.py, line 24: RuntimeError: as ordered"
        in capsys.readouterr().out
    )
    assert "as ordered" in Path("run/report.html").read_text()
    assert pd.read_csv("run/claims.csv").verdict.fillna("").tolist() == ["", "holds"]
    Path("raise").unlink()
    assert_finishes_the_rest(toy)


def test_trials_are_reused_by_a_longer_grid_and_by_other_results(toy):
    assert toy("run toy --out run") == 0 and calls() == TRIALS
    before = {file: file.stat().st_mtime_ns for file in Path("run/toy").iterdir()}
    assert toy("run twin --out run --set m=100,200,400,800") == 0 and calls() == 6
    assert before == {file: file.stat().st_mtime_ns for file in Path("run/toy").iterdir()}
    assert load_run("run").experiment.value_counts().to_dict() == {"twin": 24, "toy": 18}
    assert toy("run twin --out run --set repeats=3") == 0
    assert toy("run --out run --set m=100,200,400,800") == 0 and calls() == 0


@pytest.mark.parametrize("change", ["seed", "code"])
def test_rows_from_another_seed_or_code_are_kept_but_not_reused(toy, monkeypatch, capsys, change):
    toy("run --out run")
    old, _ = Path("run/toy/trials.csv").read_bytes(), calls()
    if change == "code":
        monkeypatch.setattr(toy_study, "SPREAD", 0.01)
    assert toy(f"run toy --out run --seed {int(change == 'seed')}") == 0 and calls() == TRIALS
    assert "moved to run/superseded/toy-1" in capsys.readouterr().out
    assert Path("run/superseded/toy-1/trials.csv").read_bytes() == old
    assert Path("run/toy/trials.csv").read_bytes() != old
    assert json.loads(Path("run/twin/result.json").read_text())["seed"] == 0


def test_rows_whose_journal_is_gone_are_kept(toy, capsys):
    toy("run toy --out run")
    old = Path("run/toy/trials.csv").read_bytes()
    Path("run/.manifold-lab/journal.jsonl").unlink()
    assert toy("run toy --out run --set repeats=3") == 0
    assert "moved to run/superseded/toy-1" in capsys.readouterr().out
    assert Path("run/superseded/toy-1/trials.csv").read_bytes() == old


def draw(rng, m, t):
    return [{"value": rng.random() if t else float("nan")}]


def test_methods_share_a_sample_and_a_nan_is_a_crash():
    points = [{"m": 5, "t": 1}, {"m": 5, "t": 2}, {"m": 6, "t": 1}, {"m": 5, "t": 0}]
    outcomes = [execute(t) for t in trials_of(Sweep("", draw, points, 1, ["t"]), seed=0)]
    assert outcomes[0].rows == outcomes[1].rows != outcomes[2].rows
    assert len({outcome.key for outcome in outcomes}) == 4
    assert "value=nan" in outcomes[3].crash


def overlapping(rng, m, folder):
    """How many trials were running while this one did."""
    (own := Path(folder, str(rng.random()))).touch()
    time.sleep(0.3)
    count = len(list(Path(folder).iterdir()))
    own.unlink()
    return {"running": count}


def test_large_trials_take_turns(monkeypatch, tmp_path):
    monkeypatch.setattr(memory, "total_memory", lambda: 8e9)
    most = {}
    for m in (1000, 15_000):
        sweep = Sweep("s", overlapping, [{"m": m, "folder": str(tmp_path)}], 8)
        outcomes = run_trials(list(trials_of(sweep, 0)), jobs=2, run="")
        most[m] = max(each.rows[0]["running"] for each in outcomes)
    assert most[15_000] == 1 <= most[1000] <= 2
    assert [memory.at_once(next(trials_of(sweep, 0)), jobs) for jobs in (1, 64)] == [1, 1]
    counted = Sweep("s", overlapping, [{"m": 10**18}], 1, counted=True)
    assert memory.at_once(next(trials_of(counted, 0)), 8) == 8
    small = Sweep("s", overlapping, [{"m": 1000}], 1)
    assert memory.at_once(next(trials_of(small, 0)), 8) == 8


def test_a_slow_sweep_starts_first(tmp_path):
    (record,) = plan_records([toy_study.results()["toy"]], Request())
    sweep = Sweep("slow", toy_study.trial, [{"manifold": "a", "m": 7}], 3, slow=True)
    record.sections.append(replace(record.sections[0], name="slow", sweep=sweep))
    order = []

    def runner(trials):
        order.extend(each.point["m"] for each in trials)
        yield from ()

    assert not list(finished_results(tmp_path, [record], runner, Console(quiet=True)))
    assert order[:3] == [7] * 3 and len(order) == TRIALS + 3


def dozing(rng, seconds):
    time.sleep(seconds)
    return {"slept": seconds}


def test_a_trial_that_runs_long_is_named_while_it_runs(monkeypatch, capsys):
    monkeypatch.setattr("manifolds.study._run.trials.LONG", 0.2)
    for trial in trials_of(Sweep("naps", dozing, [{"seconds": 0}, {"seconds": 0.6}], 1), seed=0):
        assert not execute(trial).crash
    assert capsys.readouterr().err == "still running after 0.2 s: dozing(seconds=0.6), repeat 0\n"


def test_in_an_empty_folder_a_theorem_is_on_disk_while_others_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TOY", str(tmp_path))

    def interrupted(rng):
        assert "holds" in Path("run/toy/law.md").read_text() and Path("run/toy/law.png").exists()
        raise KeyboardInterrupt

    claims = [Claim("Late", Series({}, "repeat", "x"), 0, 1)]
    section = Section("s", "", "", "", Sweep("s", interrupted, [{}], 2), claims=claims)
    late = Result("very late", "", [lambda *_: section])
    with pytest.raises(KeyboardInterrupt):
        run_results([late, toy_study.results()["toy"]], out="run", jobs=1)
    assert command.invoke(["report", "run", "--jobs", "1"]) == 1
    assert "is not finished, and lacks very-late" in Path("run/report.html").read_text()


def test_a_run_with_a_crash_replaces_no_whole_result(toy, capsys):
    toy("run toy --out run")
    before = Path("run/toy/trials.csv").read_bytes()
    Path("raise").touch()
    assert toy("run toy --out run --seed 1") == 1
    assert "is left as it was" in (said := capsys.readouterr().out) and "as ordered" in said
    assert Path("run/toy/trials.csv").read_bytes() == before
