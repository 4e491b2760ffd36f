import sys

import pytest
import toy_study

from manifolds.experiments import catalogue, command

SLOW = (
    *("experiments/", "docs/test_extending.py", "manifolds/neural/"),
    *("manifolds/study/test_cluster.py", "manifolds/study/test_runner.py"),
    *("manifolds/study/test_notebook.py", "manifolds/study/test_browser.py"),
    *("analysis/test_derived.py", "docs/test_docs.py::test_the_readmes_example"),
    *("docs/test_docs.py::test_the_neural_example", "docs/test_docs.py::test_a_command_in"),
    "docs/test_released_manual.py",
)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if item.nodeid.removeprefix("tests/").startswith(SLOW):
            item.add_marker(pytest.mark.slow)


@pytest.fixture(autouse=True)
def own_folders_are_forgotten(monkeypatch):
    """A user's file adds its folder to those in which modules are looked for."""
    monkeypatch.setattr(sys, "meta_path", sys.meta_path.copy())


@pytest.fixture
def toy(tmp_path, monkeypatch):
    """Runs the command on the toy results, in this process and in an empty folder."""
    monkeypatch.setenv("TOY", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(catalogue, "results", toy_study.results)
    monkeypatch.setattr(catalogue, "experiments", dict)
    return lambda words: command.invoke([*words.split(), "--jobs", "1"])
