"""A run touches nothing that it did not write, and keeps what a user has changed."""

import shutil
from pathlib import Path

import pandas as pd
import pytest

from manifolds.study import load_run


def files(folder="run"):
    return {each: each.read_bytes() for each in Path(folder).rglob("*") if each.is_file()}


def written(name, text="mine"):
    (file := Path("run", name)).parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text)
    return file


@pytest.mark.parametrize(
    "name",
    ["claims.csv", "report.html", "manifest.json", "toy/chapter.tex", "toy/trials.csv", "toy"],
)
def test_a_users_file_in_the_way_is_refused_before_any_trial(toy, capsys, name):
    written(name, '{"format": 1, "title": "mine"}')
    before = files()
    assert toy("run toy --out run") == 2 and "did not write it" in capsys.readouterr().err
    assert files() == before and not Path("calls").exists()


def test_a_users_other_files_stay_through_any_run(toy):
    mine = [written(name) for name in ("README.md", "notes/result.json", "laplacians/chapter.tex")]
    assert toy("run toy --out run") == 0
    mine.append(written("toy/chapter.tex"))
    assert toy("run toy --out run --seed 1") == toy("report run") == 0
    assert [each.read_text() for each in mine] == ["mine"] * 4


@pytest.mark.parametrize(
    ("name", "again"),
    [
        *((name, "run toy --out run") for name in ("toy/law.tex", "README.md")),
        *((name, "report run") for name in ("toy/law.png", "claims.csv")),
    ],
)
def test_an_edit_is_set_aside_with_a_notice(toy, capsys, name, again):
    toy("run toy --out run")
    original = (file := Path("run", name)).read_bytes()
    file.write_bytes(original + b"my note")
    assert toy(again) == 0 and "moved to run/superseded" in capsys.readouterr().out
    assert list(files("run/superseded").values()) == [original + b"my note"]
    assert file.read_bytes() == original


def test_a_figure_that_is_no_picture_any_more_is_set_aside_by_another_results_run(toy):
    toy("run toy --out run")
    original = (file := Path("run/toy/law.png")).read_bytes()
    file.write_bytes(b"mine")
    assert toy("run twin --out run") == 0 and file.read_bytes() == original
    assert list(files("run/superseded").values()) == [b"mine"]


def test_a_column_of_the_users_own_is_read_and_then_kept(toy):
    toy("run toy --out run")
    header, *lines = Path("run/toy/trials.csv").read_text().splitlines()
    text = "\n".join([f"{header},mine", *(f"{line},odd" for line in reversed(lines))])
    written("toy/trials.csv", text)
    assert toy("report run") == 0 and set(load_run("run").mine) == {"odd"}
    assert toy("run toy --out run") == 0
    assert Path("run/superseded/toy-1/trials.csv").read_text() == text


def test_the_same_command_or_more_repeats_set_nothing_aside(toy):
    toy("run toy --out run")
    for file in Path("run").glob("[!.]*/*.[ct]*"):  # as Git checks them out on Windows
        file.write_bytes(file.read_bytes().replace(b"\n", b"\r\n"))
    assert toy("report run") == toy("run toy --out run") == 0
    assert toy("run toy --out run --set repeats=7") == 0
    assert not Path("run/superseded").exists() and len(pd.read_csv("run/toy/trials.csv")) == 21


def test_a_copy_without_the_list_of_files_loses_no_edit_either(toy):
    toy("run toy --out run")
    shutil.rmtree("run/.manifold-lab")
    written("toy/law.md")
    assert toy("run toy --out run") == 0
    assert files("run/superseded") == {Path("run/superseded/toy-1/law.md"): b"mine"}
