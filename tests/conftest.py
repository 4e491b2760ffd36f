import pytest
import toy_study

from experiments import catalogue, command


@pytest.fixture
def toy(tmp_path, monkeypatch):
    """Runs the command on the toy experiments, in this process and in an empty folder."""
    monkeypatch.setenv("TOY", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(catalogue, "scripts", toy_study.scripts)
    monkeypatch.setattr(catalogue, "results", list)
    return lambda words: command.invoke([*words.split(), "--jobs", "1"])
