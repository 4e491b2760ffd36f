"""Stored rows that a spreadsheet has opened and saved."""

import csv
from pathlib import Path

import pandas as pd
import pytest
import toy_study

from manifolds.study import load_run

FILE = Path("run/toy/trials.csv")


def saved_again(cell=lambda text: text, order=lambda lines: lines, encoding="utf-8", **dialect):
    with FILE.open(encoding="utf-8", newline="") as file:
        header, *lines = csv.reader(file)
    with FILE.open("w", encoding=encoding, errors="replace", newline="") as file:
        csv.writer(file, **dialect).writerows([header, *([*map(cell, x)] for x in order(lines))])


def fractions(style):
    return lambda text: format(float(text), style) if text.startswith("0.") else text


@pytest.mark.parametrize(
    "how",
    [
        {"encoding": "utf-8-sig", "quoting": csv.QUOTE_ALL},
        {"cell": fractions(".17E")},
        {"order": lambda lines: sorted(lines, key=lambda line: line[4])},
        {"order": lambda lines: [*lines, [""] * 6]},
        {"cell": lambda text: text.removeprefix("'")},
    ],
    ids=["mark and quotes", "exponents", "sorted", "empty row", "apostrophe dropped"],
)
def test_the_tables_stay_the_same(toy, monkeypatch, how):
    monkeypatch.setattr(toy_study, "HOSTILE", "=Θ")
    toy("run toy --out run")
    before = Path("run/README.md").read_bytes(), Path("run/toy/law.md").read_bytes()
    claims = pd.read_csv("run/claims.csv")
    saved_again(**how)
    assert toy("report run") == 0
    assert before == (Path("run/README.md").read_bytes(), Path("run/toy/law.md").read_bytes())
    pd.testing.assert_frame_equal(pd.read_csv("run/claims.csv"), claims, rtol=1e-5)


@pytest.mark.parametrize(
    ("name", "how", "message"),
    [
        ("a", {"delimiter": ";", "cell": lambda x: x.replace(".", ",")}, "split at commas"),
        ("a", {"encoding": "utf-16"}, "save it as CSV UTF-8"),
        ("é", {"encoding": "cp1252"}, "save it as CSV UTF-8"),
        ("Θ", {"encoding": "cp1252"}, "a value differs"),
        ("1-2", {"cell": lambda x: x.replace("1-2", "02-Jan")}, "a value differs"),
        (
            "ab",
            {"order": lambda x: [["toy", "Ab", *x[0][2:]], *x[1:]]},
            "a value differs",
        ),
    ],
)
def test_a_loss_is_named_and_the_run_mends_it(toy, monkeypatch, capsys, name, how, message):
    monkeypatch.setattr(toy_study, "HOSTILE", name)
    toy("run toy --out run")
    before = FILE.read_bytes()
    saved_again(**how)
    saved = FILE.read_bytes()
    assert toy("report run") == 2 and message in capsys.readouterr().err
    assert toy("run toy --out run") == 0 and FILE.read_bytes() == before
    assert Path("run/superseded/toy-1/trials.csv").read_bytes() == saved


@pytest.mark.parametrize("name", ["=1+1", "@a<b&c_d", "'=x", "NA", "007", "[1]"])
def test_a_name_stays_text(toy, monkeypatch, name):
    monkeypatch.setattr(toy_study, "HOSTILE", name)
    assert toy("run toy --out run") == 0
    assert set(load_run("run").manifold) == {name}
    for file in "claims.csv", "toy/trials.csv", "toy/law.csv":
        cells = pd.read_csv(Path("run", file), dtype=str, keep_default_na=False).manifold
        assert set(cells) == {"'" * (name[0] in "=@'") + name}
    latex = Path("run/toy/law.tex").read_text()
    assert "<" not in latex and "\n[" not in latex


def test_the_readme_shows_the_run_and_never_replaces_a_users_own(toy):
    toy("run toy --out run --set rate=0.8")
    text = Path("run/README.md").read_text("utf-8")
    assert "2 claims: 1 hold, 1 contradicted" in text and "| [toy](toy) |" in text
    assert "**fails**; contradicted by 1 of 2 claims" in text
    Path("run/README.md").write_text("mine")
    assert toy("run toy --out run") == 0 and Path("run/README.md").read_text() == "mine"
