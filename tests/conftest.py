import pytest
import toy_study

from experiments import catalogue, command

SLOW = (
    *("experiments/", "docs/test_extending.py", "manifolds/neural/"),
    *("manifolds/study/test_cluster.py", "manifolds/study/test_runner.py"),
    *("analysis/test_derived.py", "docs/test_docs.py::test_the_readmes_example"),
    "docs/test_docs.py::test_the_neural_example",
)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if item.nodeid.removeprefix("tests/").startswith(SLOW):
            item.add_marker(pytest.mark.slow)


@pytest.fixture
def toy(tmp_path, monkeypatch):
    """Runs the command on the toy experiments, in this process and in an empty folder."""
    monkeypatch.setenv("TOY", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(catalogue, "scripts", toy_study.scripts)
    monkeypatch.setattr(catalogue, "results", list)
    return lambda words: command.invoke([*words.split(), "--jobs", "1"])
