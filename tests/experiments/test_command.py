import runpy
import sys
from pathlib import Path

import pandas as pd
import pytest
from judging import NAMES, selected

from experiments import catalogue, command
from manifolds.study._run import commands
from manifolds.study._run.request import plan_records
from manifolds.study._store.folder import Folder


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("rnu", "choose from list, run, report"),
        ("run eigenvalue", "choose from eigenvalues, eigenvectors, knn-risk, heat-kernel"),
        ("list heat", "choose from eigenvalues"),
        ("run --theorem wang-9", "choose from beyond-"),
        ("run wang-3", "use --theorem wang-3"),
        ("run knn-risk --theorem wang-3", "tested in eigenvalues, eigenvectors, views only"),
        ("run --theorem nowhere.py", "there is no file"),
        ("run --theorem wang-1 --manifold circle", "It has nothing to test on circle"),
        ("run --theorem wang-2 --set m=100,200,400", "choose from s, repeats"),
        ("run --preset quik", "choose from smoke, quick, full"),
        ("run --prest quick", "choose from --preset, --out"),
        ("run --manifold tours", "choose from torus, swiss-roll-1"),
        (
            "run knn-risk paper-tables --manifold flat-torus",
            "paper-tables cannot run. It does not take flat-torus, as it repeats Wang's tables",
        ),
        ("run views --manifold sphere", "no nuisance factor"),
        ("run knn-risk --set m=100,200,400", "choose from s, repeats"),
        ("run --set m", "KEY=V1,V2"),
        ("run --set m=100,200", "3 or more different whole numbers"),
        ("run --set m=100,200,4OO", "got '100,200,4OO'"),
        ("run --set m=100,200,1000000", "from 100 to 30000"),
        ("run --set repeats=1", "one whole number from 2"),
        ("run --set t_factor=nan", "from 0.01 to 100"),
        ("run --set repeats=2 --set repeats=3", "twice"),
        ("run --jobs 0", "--jobs"),
        ("run --seed one", "--seed"),
        ("run eigenvalues --data .", "only image-cost, image-methods and image-tuning take --data"),
        ("report nowhere", "nowhere holds no run"),
    ],
)
def test_a_mistake_gets_one_line_and_writes_nothing(capsys, words, message):
    assert command.invoke(words.split()) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line
    assert not any(Path().iterdir())


def test_list_shows_experiments_and_their_settings(capsys):
    assert command.invoke(["list"]) == 0
    assert [line.split()[0] for line in capsys.readouterr().out.splitlines()] == [
        each.name for each in catalogue.everything().experiments.values()
    ]
    assert command.invoke(["list", "knn-risk"]) == 0
    assert "s=250,1000,4000,16000" in capsys.readouterr().out


def test_by_default_only_the_experiments_that_suit_a_manifold_run(capsys, monkeypatch):
    planned = []
    monkeypatch.setattr(commands, "run_study", lambda _, records, *__: planned.extend(records) or 0)
    assert command.invoke(["run", "--manifold", "circle"]) == 0
    left_out = {*NAMES} - {record.name for record in planned}
    assert left_out == {
        "views",
        "paper-tables",
        "embeddings",
        "assumptions",
        "laplacians",
        "sensitivity",
    }
    said = capsys.readouterr().out
    assert all(f"{name} will not run" in said for name in left_out)
    assert {record.name for record in planned} <= {*NAMES, "beyond-counted-samples"}


@pytest.mark.parametrize("name", NAMES)
def test_each_experiment_plans_for_each_of_its_manifolds_alone(name):
    (experiment,) = selected(name).experiments.values()
    for manifold in experiment.manifolds:
        (record,) = plan_records(selected(name), "smoke", 0, [manifold])
        claims = [claim for section in record.sections for claim in section.claims]
        assert {claim.manifold for claim in claims} == {manifold}
        assert len({claim.name for claim in claims}) == len(claims)


@pytest.mark.parametrize("name", NAMES)
def test_each_script_runs_by_itself(monkeypatch, name):
    script = Path(command.__file__).with_name(f"{name.replace('-', '_')}.py")
    (experiment,) = selected(name).experiments.values()
    manifold = experiment.manifolds[0]
    options = ["--preset", "smoke", "--manifold", manifold, "--jobs", "1"]
    monkeypatch.setattr(sys, "argv", [str(script), *options])
    with pytest.raises(SystemExit) as stop:
        runpy.run_path(str(script), run_name="__main__")
    assert stop.value.code == 0
    claims = pd.read_csv("results/smoke/claims.csv")
    assert set(claims.experiment) == {name}
    assert claims.measured.notna().all() and claims.verdict.isna().all()
    for section in Folder(Path("results/smoke", name)).read_record().sections:
        stem = Path("results/smoke", name, section.name)
        assert not section.panels or stem.with_suffix(".pdf").read_bytes().startswith(b"%PDF")
        assert not section.claims or stem.with_suffix(".tex").read_text("utf-8").isascii()
