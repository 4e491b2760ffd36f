"""A result is one file, found by its folder and written in public names."""

import ast
import re
import shutil
from pathlib import Path

import pandas as pd
import pytest
from terminal import ROOT, shell

from manifolds.experiments import catalogue, command, get_results

(EXAMPLE,) = re.findall(
    r"```python\n(.*?)```", (ROOT / "docs/code-map.md").read_text("utf-8"), re.DOTALL
)


def test_results_are_written_in_the_names_that_users_have():
    private = [
        f"{file.name}: {node.module}.{alias.name}"
        for file in (*catalogue.ROOT.rglob("*.py"), *(ROOT / "analysis").rglob("*.py"))
        if file.name != "command.py"
        for node in ast.walk(ast.parse(file.read_text("utf-8")))
        if isinstance(node, ast.ImportFrom)
        for alias in node.names
        if re.match(r"manifolds\b(?!\.experiments).*\._", f"{node.module}.{alias.name}")
    ]
    assert private == []


def test_every_experiment_lists_results_that_exist():
    names = {name for each in catalogue.experiments().values() for name in each.names}
    assert names == set(catalogue.results())
    assert {each.name for each in get_results("paper-tables", "wang-tables")} == {"wang-tables"}


def test_one_table_of_a_paper_runs_alone(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert command.invoke(["run", "wang-table-1", "--preset", "smoke", "--jobs", "1"]) == 0
    assert set(pd.read_csv("results/smoke/claims.csv").source) == {"Wang Table 1"}
    assert [x.name for x in Path("results/smoke").glob("*/*.tex")] == ["table-1.tex"]


def test_one_theorem_runs_in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    words = "run --theorem wang-3 --preset smoke --manifold torus --jobs 1"
    assert command.invoke(words.split()) == 0
    (run,) = Path("results").iterdir()
    assert run.name == "smoke-wang-3"
    assert pd.read_csv(run / "claims.csv").source.str.startswith("Wang Theorem 3").all()
    page = (run / "report.html").read_text("utf-8")
    assert re.findall(r'<td><a href="(.*?)/', page) == ["wang-3"]


@pytest.fixture
def clone(tmp_path):
    """A copy of the package, which `python -c` finds first from its folder."""
    for name in "manifolds", "experiments":
        shutil.copytree(ROOT / name, tmp_path / name, ignore=shutil.ignore_patterns("*.pyc"))
    (tmp_path / "manifolds/experiments").symlink_to(tmp_path / "experiments")
    main = "python -c 'from manifolds.experiments.command import main; main()'"
    return tmp_path / "experiments", lambda words: shell(tmp_path, f"{main} {words}")


def test_the_code_maps_example_needs_no_other_edit(clone):
    package, lab = clone
    (package.parent / EXAMPLE.split()[1]).write_text(EXAMPLE, "utf-8")
    assert "beyond-self-weight: 2 hold" in lab("run --theorem beyond-self-weight --jobs 1")


def test_two_authors_files_of_one_name_keep_their_own_trials(clone):
    package, lab = clone
    for author, text in ("ann", EXAMPLE), ("bo", EXAMPLE.replace('": 1 - ', '": 1.001 - ')):
        (package / author).mkdir()
        (package / author / "theorem_3.py").write_text(text, "utf-8")
    lab("run ann bo --preset smoke --out out --jobs 1")
    first, second = (pd.read_csv(package.parent / f"out/{x}-3/trials.csv") for x in ("ann", "bo"))
    assert (second.lowered - first.lowered).to_numpy() == pytest.approx(0.001)


def test_a_file_with_no_result_is_named(clone):
    package, lab = clone
    (package / "beyond/draft.py").write_text("")
    assert "draft.py must define RESULT" in lab("list --theorems 2>&1; test $? = 2")
