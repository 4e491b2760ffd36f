import pytest
import toy_study

from experiments import command


@pytest.fixture
def toy(tmp_path, monkeypatch):
    """Runs the command on the toy experiments, in this process and in an empty folder."""
    monkeypatch.setenv("TOY", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(command, "NAMES", toy_study.NAMES)
    monkeypatch.setattr(command, "load", toy_study.load)
    return lambda words: command.invoke([*words.split(), "--jobs", "1"])
