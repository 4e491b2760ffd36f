import runpy
import sys
from pathlib import Path

import pandas as pd
import pytest
from judging import planned

from manifolds.experiments import catalogue, command, get_results
from manifolds.study._store.reading import existing_results

# The experiments of the released manual, each with a manifold that is cheap for it.
SCRIPTS = {
    **dict.fromkeys(("eigenvalues", "eigenvectors", "heat-kernel", "nystrom", "views"), "torus"),
    **dict.fromkeys(("knn-risk", "learned-knn", "paper-tables", "embeddings"), "torus"),
    **dict.fromkeys(("pointwise", "bandwidth", "laplacians"), "nonuniform-circle"),
    **{"error-split": "circle", "assumptions": "cryo-em", "errata": "sphere"},
    "sensitivity": "nonuniform-ellipsoid-circle",
}


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("rnu", "choose from list, run, report"),
        ("run eigenvalue", "bandwidth, eigenvalues, eigenvectors"),
        ("list heat", "heat-kernel"),
        ("run --theorem wang-9", "wang-3"),
        ("run beyond-comparison", "It needs estimators"),
        ("run --theorem nowhere.py", "there is no file"),
        ("run --theorem wang-1 --manifold circle", "It has nothing to test on circle"),
        ("run --theorem wang-2 --set m=100,200,400", "choose from s, repeats"),
        ("run --preset quik", "choose from smoke, quick, full"),
        ("run --prest quick", "choose from --preset, --out"),
        ("run --manifold tours", "torus, swiss-roll-1"),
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
        ("run eigenvalues --data .", "takes --data"),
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
        *catalogue.experiments()
    ]
    assert command.invoke(["list", "knn-risk"]) == 0
    assert "s=250,1000,4000,16000" in capsys.readouterr().out


def test_what_cannot_take_a_manifold_is_left_out_with_a_notice(capsys):
    words = "run error-split --manifold circle --preset smoke --jobs 1"
    assert command.invoke(words.split()) == 0
    assert "leaves out circle: it has no nuisance factor" in capsys.readouterr().out
    assert set(pd.read_csv("results/smoke/claims.csv").manifold) == {"circle"}


@pytest.mark.parametrize("result", get_results(), ids=lambda each: each.name)
def test_each_result_plans_for_each_of_its_manifolds_alone(result):
    for manifold in result.manifolds:
        record = planned(result.name, manifold, preset="smoke")
        claims = [claim for section in record.sections for claim in section.claims]
        assert {claim.manifold for claim in claims} <= {manifold}
        assert len({claim.name for claim in claims}) == len(claims)


@pytest.mark.parametrize("name", SCRIPTS)
def test_each_released_script_runs_by_itself(monkeypatch, name):
    script = Path(command.__file__).with_name(f"{name.replace('-', '_')}.py")
    options = ["--preset", "smoke", "--manifold", SCRIPTS[name], "--jobs", "1"]
    monkeypatch.setattr(sys, "argv", [str(script), *options])
    with pytest.raises(SystemExit) as stop:
        runpy.run_path(str(script), run_name="__main__")
    assert stop.value.code == 0
    claims = pd.read_csv("results/smoke/claims.csv")
    assert set(claims.experiment) == {name}
    assert claims.measured.notna().all() and claims.verdict.isna().all()
    for each in existing_results(Path("results/smoke")):
        for section in each.record.sections:
            stem = each.folder / section.name
            assert not section.panels or stem.with_suffix(".pdf").read_bytes().startswith(b"%PDF")
            assert not section.claims or stem.with_suffix(".tex").read_text("utf-8").isascii()
