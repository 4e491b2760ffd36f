"""A result is one file, found by its folder and written in public names."""

import ast
import re
import shutil
from pathlib import Path

import pandas as pd
import pytest
from terminal import ROOT, shell

from analysis.images.datasets import open_images
from experiments import catalogue, command
from manifolds.study._run.request import plan_records
from manifolds.study._run.trials import trials_of

(EXAMPLE,) = re.findall(
    r"```python\n(.*?)```", (ROOT / "docs/code-map.md").read_text("utf-8"), re.DOTALL
)
THEOREMS = [f"{author}-{number}" for author in ("wang", "dww") for number in (1, 2, 3, 4)]


def sections_with_claims(records):
    return {
        (record.name, section.name): section
        for record in records
        for section in record.sections
        if section.claims
    }


def test_each_theorem_is_a_file_of_under_200_lines():
    theorems = {x.name: x.file for x in catalogue.results() if x.group == "theorems"}
    assert theorems.keys() >= {*THEOREMS}
    assert theorems["wang-3"] == ROOT / "experiments/wang/theorem_3.py"
    assert all(len(file.read_text("utf-8").splitlines()) < 200 for file in theorems.values())


def test_results_and_scripts_import_nothing_private_from_the_library():
    machinery = {"catalogue.py", "command.py"}
    private = [
        f"{file.name}: {node.module}.{alias.name}"
        for file in catalogue.ROOT.rglob("*.py")
        if file.name not in machinery
        for node in ast.walk(ast.parse(file.read_text("utf-8")))
        if isinstance(node, ast.ImportFrom)
        for alias in node.names
        if re.match(r"manifolds\b.*\._", f"{node.module}.{alias.name}")
    ]
    assert private == []


def test_every_claim_belongs_to_one_result_and_every_result_has_one():
    pytest.importorskip("torch")
    known = catalogue.everything()
    records = plan_records(known, "smoke", 0, data=lambda: open_images(None))
    owned = [
        (record.name, share.section, place, result.name)
        for record in records
        for result in record.results
        for share in result.shares
        for place in share.claims
    ]
    assert sorted(each[:3] for each in owned) == sorted(
        (*name, place)
        for name, section in sections_with_claims(records).items()
        for place in range(len(section.claims))
    )
    assert {each[3] for each in owned} == {each.name for each in known.results}


@pytest.mark.parametrize("name", THEOREMS)
def test_a_theorem_alone_has_the_trials_and_the_claims_that_it_has_among_all(name):
    def of_theorem(records):
        claims, keys = [], set()
        for record in records:
            by_name = {section.name: section for section in record.sections}
            for share in (x for each in record.results if each.name == name for x in each.shares):
                section = by_name[share.section]
                claims += [section.claims[place] for place in share.claims]
                keys |= {trial.key for trial in trials_of(section.sweep, 0)}
        return claims, keys

    alone = plan_records(catalogue.select([], [name], with_extras=False), "smoke", 0)
    whole = catalogue.select([each.name for each in alone], [], with_extras=False)
    (claims, keys), (same, more) = of_theorem(alone), of_theorem(plan_records(whole, "smoke", 0))
    assert claims == same and keys <= more
    assert len(claims) == sum(len(x.claims) for x in sections_with_claims(alone).values()) > 0


def test_one_theorem_runs_in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    words = "run --theorem wang-3 --preset smoke --manifold torus --jobs 1"
    assert command.invoke(words.split()) == 0
    (run,) = Path("results").iterdir()
    assert run.name == "smoke-wang-3"
    assert pd.read_csv(run / "claims.csv").source.str.startswith("Wang Theorem 3").all()
    page = (run / "report.html").read_text("utf-8")
    assert re.findall(r'<th scope="row"><a href="#result-(.*?)"', page) == ["wang-3"]


@pytest.fixture
def clone(tmp_path):
    """A copy of the results' package, which `python -c` finds first from its folder."""
    shutil.copytree(catalogue.ROOT, tmp_path / "experiments")
    main = "python -c 'from experiments.command import main; main()'"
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
    lab("run --theorem ann-3 --theorem bo-3 --preset smoke --out out --jobs 1")
    first, second = (pd.read_csv(package.parent / f"out/{x}-3/trials.csv") for x in ("ann", "bo"))
    assert (second.lowered - first.lowered).to_numpy() == pytest.approx(0.001)


def test_a_file_with_no_result_is_named(clone):
    package, lab = clone
    (package / "beyond/draft.py").write_text("")
    assert "draft.py must define RESULT" in lab("list --theorems 2>&1; test $? = 2")
