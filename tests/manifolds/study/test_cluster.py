"""--scheduler, against a real scheduler and workers on loopback."""

import json
import os
import signal
import socket
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest
import toy_study
from test_runner import TRIALS, stored, until

import manifolds.analysis.theory.predicted
from manifolds._user_files import run_file
from manifolds.experiments import command
from manifolds.study._run import cluster

# A worker's view of the disk: the folder that the test's files lie in is not there.
NO_SHARED_DISK = """import sys

def refuse(event, arguments):
    if event in ("open", "os.listdir", "os.scandir") and "only-here" in str(arguments[0]):
        raise FileNotFoundError(arguments[0])

sys.addaudithook(refuse)
"""


class Dask:
    def __init__(self, folder):
        self.folder, self.processes = folder, []
        (folder / "sitecustomize.py").write_text(NO_SHARED_DISK)
        file = folder / "scheduler.json"
        self.scheduler = self.start("scheduler", "--port", "0", "--scheduler-file", file)
        until(lambda: file.exists() and file.read_text().endswith("}"))
        self.address = json.loads(file.read_text())["address"]

    def start(self, *words):
        local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        process = subprocess.Popen(
            [Path(sys.executable).with_name("dask"), *words, *local],
            cwd=self.folder,
            env=os.environ | {"TOY": str(self.folder), "PYTHONPATH": str(self.folder)},
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        self.processes.append(process)
        return process

    def add_worker(self, *options):
        return self.start("worker", self.address, "--nworkers", "1", "--nthreads", "1", *options)

    def run_toy(self):
        words = [toy_study.__file__, "run", "toy", "--out", "run", "--jobs", "1"]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        return subprocess.Popen([sys.executable, *words, "--scheduler", self.address], **pipes)

    def busy_processes(self):
        calls = self.folder / "calls"
        return set(calls.read_text().split()) if calls.exists() else set()

    def close(self):
        for process in self.processes:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()


@pytest.fixture
def dask(tmp_path_factory):
    started = Dask(tmp_path_factory.mktemp("cluster"))
    yield started
    started.close()


def test_a_worker_killed_in_mid_sweep_loses_nothing(toy, dask):
    victim, _ = dask.add_worker("--no-nanny"), dask.add_worker()
    (dask.folder / "wait").touch()
    run = dask.run_toy()
    until(lambda: len(dask.busy_processes()) == 2)
    victim.kill()
    (dask.folder / "wait").unlink()
    output, _ = run.communicate(timeout=120)
    assert run.returncode == 0 and "Traceback" not in output, output
    assert not Path("calls").exists(), "no trial may run on this side"
    assert toy("run toy --out local") == 0
    for name in ("toy/trials.csv", "claims.csv"):
        assert Path("run", name).read_bytes() == Path("local", name).read_bytes()


def test_a_deadly_trial_is_named_and_a_lost_scheduler_ends_the_run(toy, dask):
    worker = dask.add_worker()
    (dask.folder / "die").touch()
    output, _ = dask.run_toy().communicate(timeout=120)
    assert output.count("died twice") == 1 and stored() == TRIALS - 1 and worker.poll() is None
    (dask.folder / "wait").touch()
    (dask.folder / "calls").unlink()
    run = dask.run_toy()
    until(dask.busy_processes)
    dask.scheduler.kill()
    output, _ = run.communicate(timeout=120)
    assert run.returncode == 1 and "scheduler was lost" in output and "Traceback" not in output
    assert stored() == TRIALS - 1


def test_a_users_files_reach_the_workers_as_they_are_now(dask, tmp_path, monkeypatch, capsys):
    dask.add_worker()
    (home := tmp_path / "only-here").mkdir()
    monkeypatch.chdir(home)
    Path("shapes.py").write_text("import manifolds, radii\nring = manifolds.Circle(radii.RING)\n")
    words = "run beyond-diagonal --preset smoke --manifold shapes.py:ring --jobs 1".split()  # noqa: SIM905
    Path("radii.py").write_text("RING = 2.0\n")
    assert command.invoke([*words, "--out", "local"]) == 0
    rows = Path("local/beyond-diagonal/trials.csv").read_bytes()
    for radius, same in (("2.0", True), ("3.0", False)):
        Path("radii.py").write_text(f"RING = {radius} {'#' * same}\n")
        del sys.modules["radii"]  # as in a new process
        run_file.cache_clear()
        assert command.invoke([*words, "--out", "far", "--scheduler", dask.address]) == 0
        assert (Path("far/beyond-diagonal/trials.csv").read_bytes() == rows) == same
    monkeypatch.setattr(manifolds.analysis.theory.predicted, "FEWEST_DRAWN", 4)
    assert command.invoke([*words, "--out", "other", "--scheduler", dask.address]) == 2
    assert (
        "another version of manifolds.analysis.theory.predicted.FEWEST_DRAWN"
        in capsys.readouterr().err
    )


def test_a_scheduler_that_is_not_there_is_named(toy, capsys, monkeypatch):
    monkeypatch.setattr(cluster, "_PATIENCE", 1)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        for address in (f"127.0.0.1:{unused.getsockname()[1]}", "nonsense://x:1"):
            assert toy(f"run toy --out run --scheduler {address}") == 2
            assert f"no Dask scheduler answers at {address}" in capsys.readouterr().err
    assert not Path("run").exists()
