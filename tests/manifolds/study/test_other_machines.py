"""What differs on other people's machines, as far as it can be simulated on this one."""

import json
import os
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import filelock
import pandas as pd
import psutil
import pytest
import toy_study
from rich.console import Console
from threadpoolctl import threadpool_info, threadpool_limits

from manifolds.study import Sweep, load_run
from manifolds.study._report.formats import render
from manifolds.study._run import memory, request, trials
from manifolds.study._run.commands import exit_status
from manifolds.study._run.runner import run_sweeps
from manifolds.study._store import folder

SIGNS = "θ π ρ ∞ √ ≈ → ∑ ∫ ∂ ∇ Ω ⁴ ₖ é ß – … ° ℝ Ж 漢 🙂"


def python(*words, **environment):
    command = [sys.executable, *words]
    return subprocess.run(command, env=os.environ | environment, capture_output=True, timeout=120)


def test_memory_is_known_without_sysconf(monkeypatch):
    monkeypatch.delattr(os, "sysconf")
    assert 0 < memory.total_memory.__wrapped__() <= psutil.virtual_memory().total


@pytest.mark.parametrize("place", range(len(memory.GROUP_LIMITS)))
def test_a_containers_limit_is_seen_under_either_version_of_cgroups(monkeypatch, tmp_path, place):
    files = [tmp_path / each.name for each in memory.GROUP_LIMITS]
    monkeypatch.setattr(memory, "GROUP_LIMITS", files)
    files[place].write_text("123456789\n")
    assert memory.total_memory.__wrapped__() == 123456789
    files[place].write_text(["max\n", "9223372036854771712\n"][place])  # no limit
    assert memory.total_memory.__wrapped__() == psutil.virtual_memory().total


def test_output_in_a_narrow_encoding():
    done = python(
        "-c",
        "from experiments.command import main; main()",
        "list",
        "--theorems",
        PYTHONIOENCODING="cp1252",
    )
    assert done.returncode == 0 and rb"\u03" in done.stdout


def test_a_stale_lock_on_a_file_system_without_flock_is_named(toy, monkeypatch, capsys):
    monkeypatch.setattr(folder, "FileLock", filelock.SoftFileLock)
    Path("run").mkdir()
    Path("run/.lock").touch()
    assert toy("run toy --out run") == 2
    assert f"delete {Path('run/.lock')}" in capsys.readouterr().err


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
    (record,) = request.plan_records(request.Selection({0: toy_study.scripts()[0]}), "quick", 0)
    record = replace(record, environment=record.environment | {"device": "cpu"})
    devices = iter(["cuda: A"] * 5 + ["cuda: B"] * 100)
    monkeypatch.setattr(trials, "device_name", lambda: next(devices))
    run_sweeps(
        tmp_path, [record], "", lambda x: (trials.execute(each) for each in x), Console(quiet=True)
    )
    stored = folder.Folder(tmp_path / "toy")
    assert list(stored.read_rows(stored.read_record()).device) == ["cuda: A"] * 5
    assert all("cuda: B" in each for each in stored.read_record().crashes.values())

    trial = next(trials.trials_of(Sweep("s", python, [{"m": 100}], 1), 0))
    assert [memory.at_once(replace(trial, device=x), 2) for x in ("cpu", "cuda: A")] == [2, 1]


def test_a_command_plans_on_one_thread_so_that_a_busy_machine_does_not_stall_it():
    with threadpool_limits(limits=2):
        most = exit_status("lab", lambda: max(x["num_threads"] for x in threadpool_info()))
    assert most == 1
