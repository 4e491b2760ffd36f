"""Runs that are kept in the repository open whole, and give the claims that were kept with them.

`tests/stored` is never written again: it stands for what users have on their disks. Commit 748a5c4,
which is release 0.1.0, wrote `format-1-own-script`, and an earlier one `format-1`.
"""

import json
import re
import shutil
import subprocess
from io import StringIO

import pandas as pd
import pytest
from terminal import ROOT

from experiments import catalogue, command
from manifolds.study import load_run
from manifolds.study._report.findings import judge_run
from manifolds.study._report.verdicts import contradicts
from manifolds.study._store.folder import folders
from manifolds.study._store.sheets import to_csv

FULL = ROOT / "results/full"


@pytest.mark.parametrize("name", ["format-1", "format-1-own-script"])
def test_format_1_opens_whole_and_is_redrawn(tmp_path, name):
    kept, run = f"tests/stored/{name}", tmp_path / "run"
    shutil.copytree(ROOT / kept, run, ignore=shutil.ignore_patterns("claims.csv", "*.png"))
    assert command.invoke(["report", str(run), "--jobs", "1"]) == 0
    before, after = (pd.read_csv(folder / "claims.csv") for folder in (ROOT / kept, run))
    pd.testing.assert_frame_equal(after[before.columns], before, rtol=1e-9)
    assert len(load_run(run)) == sum(len(pd.read_csv(x)) for x in run.glob("*/trials.csv"))
    assert list(run.glob("*/*.png"))


def test_the_text_in_a_run_of_the_first_release_stays_text():
    rows = load_run(ROOT / "tests/stored/format-1-own-script")
    assert set(rows.name) == {"007", "=1+1", "NA"} and set(rows.code) == {"010"}


def test_the_published_claims_follow_from_the_published_rows():
    lines = [line for each in judge_run(FULL) for line in each.lines]
    again = pd.read_csv(StringIO(to_csv(pd.DataFrame(lines))))
    pd.testing.assert_frame_equal(again, pd.read_csv(FULL / "claims.csv"), rtol=1e-9)
    assert not any(map(contradicts, lines)) and again.measured.notna().all()


def test_the_published_run_is_whole_small_and_from_clean_commits():
    manifest = json.loads((FULL / "manifest.json").read_text("utf-8"))
    records = [folder.read_record() for folder in folders(FULL)]
    assert {record.name for record in records} == {
        each.name for each in catalogue.everything().experiments.values()
    }
    assert {(x.preset, x.seed) for x in records} == {("full", manifest["seed"])}
    assert all(re.fullmatch("[0-9a-f]{40}", x.environment["commit"]) for x in records)
    assert not any(folder.has_edited_rows(folder.read_record()) for folder in folders(FULL))
    kept = [*FULL.glob("*.*"), *(x for x in FULL.glob("*/*.*") if x.suffix != ".jsonl")]
    assert sum(file.stat().st_size for file in kept) < 20e6


def test_the_published_claims_can_fail_and_none_repeats_another():
    exponents = pd.read_csv(FULL / "claims.csv").query("claim.str.endswith('the true exponent')")
    inside = exponents[~exponents.note.fillna("").str.contains("Outside")]
    assert len(inside) >= 15 and (inside.verdict == "holds").all()
    assert (inside.tolerance <= 0.0501 * inside.predicted.abs()).all()
    sampled = pd.read_csv(FULL / "claims.csv").query("low < high and expected == 'holds'")
    assert not sampled.round(9).duplicated(["manifold", "kind", "measured", "predicted"]).any()


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_the_published_tables_compile_and_fit_the_page(tmp_path):
    tables = "\\par\n".join(file.read_text("utf-8") for file in sorted(FULL.glob("*/*.tex")))
    (tmp_path / "all.tex").write_text(
        r"\documentclass{article}\usepackage{array,booktabs,longtable}\textwidth=6.5in\parindent=0pt"
        rf"\begin{{document}}{tables}\end{{document}}"
    )
    words = ["pdflatex", "-interaction=nonstopmode", "all"]
    done = subprocess.run(words, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0 and r"Overfull \hbox" not in done.stdout, done.stdout
