"""What differs on other people's machines, as far as it can be simulated on this one."""

import errno
import fcntl
import json
import os
import shutil
import subprocess
import sys
import warnings
from dataclasses import replace
from functools import partial
from pathlib import Path

import pandas as pd
import psutil
import pytest
import toy_study
from rich.console import Console
from threadpoolctl import threadpool_info, threadpool_limits

from manifolds.study import Sweep, load_run
from manifolds.study._report.formats import render
from manifolds.study._run import memory, trials
from manifolds.study._run.commands import exit_status
from manifolds.study._run.planning import Request, plan_records
from manifolds.study._run.runner import finished_results
from manifolds.study._run.workers import run_trials
from manifolds.study._store.locking import locked

SIGNS = "θ π ρ ∞ √ ≈ → ∑ ∫ ∂ ∇ Ω ⁴ ₖ é ß – … ° ℝ Ж 漢 🙂"


def python(*words, **environment):
    command = [sys.executable, *words]
    return subprocess.run(command, env=os.environ | environment, capture_output=True, timeout=120)


def test_memory_is_known_without_sysconf(monkeypatch):
    monkeypatch.delattr(os, "sysconf")
    assert 0 < memory.total_memory.__wrapped__() <= psutil.virtual_memory().total


@pytest.mark.parametrize(
    ("line", "file", "no_limit"),
    [
        ("0::/", "memory.max", "max"),
        ("0::/slurm/job_7/step_0", "slurm/job_7/memory.max", "max"),
        ("4:cpu,memory:/slurm/job_7", "memory/slurm/job_7/memory.limit_in_bytes", str(2**63)),
        ("4:memory:/docker/unseen", "memory/memory.limit_in_bytes", str(2**63)),
    ],
)
def test_a_limit_on_a_job_or_a_container_is_seen(monkeypatch, tmp_path, line, file, no_limit):
    monkeypatch.setattr(memory, "GROUPS", tmp_path)
    monkeypatch.setattr(memory, "GROUPS_OF_PROCESS", tmp_path / "cgroup")
    (tmp_path / "cgroup").write_text(f"7:pids:/other\n{line}\n")
    (limit := tmp_path / file).parent.mkdir(parents=True, exist_ok=True)
    limit.write_text("123456789\n")
    assert memory.total_memory.__wrapped__() == 123456789
    limit.write_text(f"{no_limit}\n")
    assert memory.total_memory.__wrapped__() == psutil.virtual_memory().total


def test_output_in_a_narrow_encoding():
    done = python(
        "-c",
        "from manifolds.experiments.command import main; main()",
        "list",
        "--theorems",
        PYTHONIOENCODING="cp1252",
    )
    assert done.returncode == 0 and rb"\u03" in done.stdout


@pytest.mark.parametrize("code", [errno.ENOLCK, errno.ENOTSUP, errno.ENOSYS])
def test_it_runs_on_a_file_system_with_no_locks(toy, monkeypatch, code):
    def flock(*_):
        raise OSError(code, os.strerror(code))

    monkeypatch.setattr(fcntl, "flock", flock)
    with warnings.catch_warnings(action="ignore"):  # filelock's, of its own fallback
        assert toy("run toy --out run") == toy("report run") == 0
        with locked(Path("run")):
            assert toy("run toy --out run") == 2


def test_a_fit_runs_without_the_compiler():
    script = """
from manifolds import Circle
from manifolds.learning import DiffusionMaps
points = Circle().sample(60, rng=0).views
for solver in "dense", "sparse", "low-rank":
    print(DiffusionMaps(1, bandwidth=0.3, solver=solver).fit(points).eigenvalues_[1].round(3))
"""
    done, expected = python("-c", script, NUMBA_DISABLE_JIT="1"), []
    exec(script, {"print": expected.append})
    assert list(map(float, done.stdout.split())) == expected, done.stderr


@pytest.mark.filterwarnings("ignore:Glyph 13")
def test_a_lone_carriage_return_splits_no_row(toy, monkeypatch):
    monkeypatch.setattr(toy_study, "HOSTILE", "a\rb")
    assert toy("run toy --out run") == 0
    assert set(load_run("run").manifold) == set(pd.read_csv("run/claims.csv").manifold) == {"a\rb"}
    assert b"\r" not in Path("run/toy/law.md").read_bytes() + Path("run/toy/law.tex").read_bytes()


def test_any_sign_reaches_latex_as_ascii_and_compiles(tmp_path):
    table = pd.DataFrame({"claim": [*SIGNS.split(), "a\r\rb", "two\n\nparagraphs"]})
    latex = render(table, table)["tex"]
    assert latex.isascii() and r"\theta" in latex and r"\infty" in latex and "U+6F22" in latex
    if not shutil.which("pdflatex"):
        pytest.skip("pdflatex is not installed")
    preamble = r"\documentclass{article}\usepackage{array,booktabs,longtable}\begin{document}"
    (tmp_path / "page.tex").write_text(rf"{preamble}{latex}\end{{document}}")
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "page.tex"]
    assert subprocess.run(command, cwd=tmp_path, capture_output=True).returncode == 0


def test_a_run_records_its_processor(toy):
    toy("run toy --out run")
    assert json.loads(Path("run/manifest.json").read_text())["processor"]


def test_rows_from_two_devices_never_mix_and_an_accelerator_is_not_shared(monkeypatch, tmp_path):
    """As on a cluster, where the workers' devices need not be this machine's, nor alike."""
    monkeypatch.setenv("TOY", str(tmp_path))
    (record,) = plan_records([toy_study.results()["toy"]], Request())
    record = replace(record, environment=replace(record.environment, device="cpu"))
    devices = iter(["cuda: A"] * 5 + ["cuda: B"] * 100)
    monkeypatch.setattr(trials, "device_name", lambda: next(devices))
    with locked(tmp_path):
        runner = partial(run_trials, jobs=1, run="")
        ((done, rows),) = finished_results(tmp_path, [record], runner, Console(quiet=True))
    assert [row["device"] for row in rows] == ["cuda: A"] * 5
    assert len(done.crashes) == 13 and all("cuda: B" in x for x in done.crashes.values())

    trial = next(trials.TrialMaker().trials_of(Sweep("s", python, [{"m": 100}], 1), 0))
    assert [memory.at_once(replace(trial, device=x), 2) for x in ("cpu", "cuda: A")] == [2, 1]


def test_a_command_plans_on_one_thread_so_that_a_busy_machine_does_not_stall_it():
    with threadpool_limits(limits=2):
        most = exit_status("lab", lambda: max(x["num_threads"] for x in threadpool_info()))
    assert most == 1
