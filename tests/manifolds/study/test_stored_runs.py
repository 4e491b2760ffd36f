"""Runs that are kept in the repository open whole, and give the claims that were kept with them.

`tests/stored` is never written again: it stands for what users have on their disks. Commit 748a5c4,
which is release 0.1.0, wrote `format-1-own-script`, an earlier one `format-1`, and 3c58dad the
rest.
"""

import json
import re
import shutil
import subprocess
from functools import cache
from io import StringIO

import pandas as pd
import pytest
from judging import stored_lines
from terminal import ROOT

from manifolds.experiments import command, get_results
from manifolds.study import UsageError, load_run, plot_section
from manifolds.study._report.answers import answers
from manifolds.study._report.findings import Findings
from manifolds.study._report.lead import lead_of
from manifolds.study._report.verdicts import contradicts
from manifolds.study._store.reading import existing_results
from manifolds.study._store.sheets import to_csv

FULL, NEURAL, STORED = ROOT / "results/full", ROOT / "results/neural", ROOT / "tests/stored"
PHOTOGRAPHS = ROOT / "results/photographs"
_ORDER = ["experiment", "claim", "manifold", "source"]


def in_order(claims):
    return claims.sort_values(_ORDER).reset_index(drop=True)


@pytest.fixture(scope="module")
def redrawn(tmp_path_factory):
    @cache
    def copy_of(name):
        run = shutil.copytree(STORED / name, tmp_path_factory.mktemp(name) / "run")
        assert command.invoke(["report", str(run), "--jobs", "1"]) == 0
        return run

    return copy_of


@pytest.mark.parametrize("name", ["format-1", "format-1-own-script", "format-1-results"])
def test_format_1_opens_whole_and_is_redrawn(redrawn, name):
    run = redrawn(name)
    before, after = (in_order(pd.read_csv(each / "claims.csv")) for each in (STORED / name, run))
    pd.testing.assert_frame_equal(after[before.columns], before, rtol=1e-9)
    assert len(load_run(run)) == sum(len(pd.read_csv(x)) for x in run.glob("*/trials.csv"))
    assert list(run.glob("*/*.png"))
    for file in (STORED / name).glob("*/*"):
        assert file.read_bytes() == (run / file.relative_to(STORED / name)).read_bytes()


def test_a_result_of_format_1_gets_one_answer_from_all_its_experiments(redrawn):
    of_3c58dad = redrawn("format-1-results")
    names = [page.stem for page in of_3c58dad.glob("*/*.html")]
    assert names.count("wang-3") == names.count("wang-1") == 1
    page = next(of_3c58dad.glob("*/wang-3.html")).read_text("utf-8")
    assert "views/bound.png" in page and "eigenvalues/wang-bound.png" in page
    assert "Ruled out: " in page and "not met" in page
    for section in "bounds", "bounds-wang-1":
        assert plot_section(of_3c58dad, "pointwise", section, ax=None)[0].has_data()


def test_rows_of_format_1_that_have_changed_are_refused(tmp_path):
    of_3c58dad = shutil.copytree(STORED / "format-1-results", tmp_path / "run")
    file = of_3c58dad / "views/trials.csv"
    file.write_text(file.read_text("utf-8").replace(",0.0", ",0.1"), "utf-8")
    with pytest.raises(UsageError, match="has changed since the run wrote it"):
        load_run(of_3c58dad)


def test_a_new_run_takes_the_place_of_format_1_and_keeps_it(tmp_path):
    run = shutil.copytree(STORED / "format-1", tmp_path / "run")
    old = (run / "paper-tables/trials.csv").read_bytes()
    words = f"run paper-tables --preset smoke --jobs 1 --out {run}"
    assert command.invoke(words.split()) == 0
    assert old in [file.read_bytes() for file in run.glob("**/paper-tables*/trials.csv")]
    assert set(pd.read_csv(run / "claims.csv").result) >= {"wang-tables", "nystrom"}


def test_the_text_in_a_run_of_the_first_release_stays_text():
    rows = load_run(ROOT / "tests/stored/format-1-own-script")
    assert set(rows.name) == {"007", "=1+1", "NA"} and set(rows.code) == {"010"}


@pytest.mark.parametrize("run", [FULL, NEURAL, PHOTOGRAPHS], ids=lambda run: run.name)
def test_the_published_claims_follow_from_the_published_rows(run):
    again = pd.read_csv(StringIO(to_csv(pd.DataFrame(lines := stored_lines(run)))))
    published = in_order(pd.read_csv(run / "claims.csv"))
    pd.testing.assert_frame_equal(in_order(again), published, rtol=1e-9)
    # The manual explains this one. It stays as it was claimed before the run.
    known = "Methods on photographs: NNCLR over the five's mean, by linear probe"
    assert [x["claim"] for x in lines if contradicts(x)] == ([known] if run == PHOTOGRAPHS else [])
    assert again.measured.notna().all()


def test_a_page_leads_with_the_panel_that_has_its_claims():
    (stored,) = (x for x in existing_results(NEURAL) if x.record.name == "wang-images-figure-5")
    (answer,) = answers([Findings.of(stored.folder, stored.record, stored.rows())])
    assert [x.title for x in stored.record.sections[0].panels] == ["Error", "Time"]
    assert lead_of(answer).panel.title == "Time"


def test_the_published_runs_are_whole_small_and_from_clean_commits():
    full, neural = ({x.name for x in get_results(*names)} for names in ((), ("neural",)))
    colour = {"wang-images-figure-7"}
    runs = {FULL: full, NEURAL: neural - colour, PHOTOGRAPHS: colour}
    for run, names in runs.items():
        manifest = json.loads((run / "manifest.json").read_text("utf-8"))
        records = [each.record for each in existing_results(run)]
        assert {x.name for x in records if x.group != "other"} == names
        assert {(x.preset, x.seed) for x in records} == {("full", manifest["seed"])}
        assert all(re.fullmatch("[0-9a-f]{40}", x.environment.commit) for x in records)
    kept = [x for run in runs for x in (*run.glob("*.*"), *run.glob("[!.]*/*.*"))]
    assert sum(file.stat().st_size for file in kept) < 15e6


def test_the_published_claims_can_fail_and_none_repeats_another():
    exponents = pd.read_csv(FULL / "claims.csv").query("claim.str.endswith('the true exponent')")
    inside = exponents[~exponents.note.fillna("").str.contains("Outside")]
    assert len(inside) >= 15 and (inside.verdict == "holds").all()
    assert (inside.tolerance <= 0.0501 * inside.predicted.abs()).all()
    sampled = pd.read_csv(FULL / "claims.csv").query("low < high and expected == 'holds'")
    assert not sampled.round(9).duplicated(["manifold", "kind", "measured", "predicted"]).any()


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_the_published_tables_compile_and_fit_the_page(tmp_path):
    tables = "\\par\n".join(
        file.read_text("utf-8") for file in sorted(ROOT.glob("results/[fn]*/*/*.tex"))
    )
    (tmp_path / "all.tex").write_text(
        r"\documentclass{article}\usepackage{array,booktabs,longtable}\textwidth=6.5in\parindent=0pt"
        rf"\begin{{document}}{tables}\end{{document}}"
    )
    words = ["pdflatex", "-interaction=nonstopmode", "all"]
    done = subprocess.run(words, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0 and r"Overfull \hbox" not in done.stdout, done.stdout
