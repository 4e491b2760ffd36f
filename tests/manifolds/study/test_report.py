import json
import os
import re
import shutil
from itertools import pairwise
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

from manifolds import manifold_names
from manifolds.convergence import fit_rate
from manifolds.study import Claim, Curve, Panel, Section, Series, Sweep, load_run, plot_rate
from manifolds.study._report.colours import HUES, shades
from manifolds.study._report.figures import draw_section
from manifolds.study._report.formats import render
from manifolds.study._report.lead import Lead
from manifolds.study._report.lead_figure import _number_lines
from manifolds.study._report.plots import plain_x
from manifolds.study._report.tables import own_table, why_undecided
from manifolds.study._report.verdicts import judge


def test_report_redraws_from_the_rows_and_the_plan_alone(toy):
    assert toy("run toy --out run") == 0
    Path("copy/toy").mkdir(parents=True)
    for name in ("trials.csv", "result.json"):
        shutil.copy(Path("run/toy", name), "copy/toy")
    Path("calls").unlink()
    assert toy("report copy") == 0 and not Path("calls").exists()
    drawn = [f"toy/law.{suffix}" for suffix in ("pdf", "png", "csv", "md", "tex")]
    for name in ("claims.csv", "report.html", "toy/toy.html", "toy/toy.lead.png", *drawn):
        assert Path("copy", name).read_bytes() == Path("run", name).read_bytes()
    manifest = json.loads(Path("run/manifest.json").read_text())
    assert manifest["command"] == "manifold-lab run toy --out run --jobs 1"
    assert manifest.keys() >= {"format", "commit", "seed", "versions"}


def test_text_stays_text(toy):
    toy("run toy --out run")
    page = Path("run/toy/toy.html").read_text("utf-8")
    assert "&lt;b&gt;50% a_b &amp; c|d" in page and "<b>50%" not in page
    assert r"50\% a\_b \& c" in Path("run/toy/law.tex").read_text()
    assert r"\<b>50% a\_b \& c\|d" in Path("run/toy/law.md").read_text()


@pytest.mark.parametrize(
    ("options", "status", "verdict"),
    [
        ("", 0, "holds"),
        ("--set rate=0.8", 1, "fails"),
        ("--set rate=0.6", 0, "inconclusive"),
        ("--set rate=0.8 --preset smoke", 0, ""),
    ],
)
def test_the_verdict_sets_the_exit_status(toy, options, status, verdict):
    assert toy(f"run toy --out run {options}") == status
    claim = pd.read_csv("run/claims.csv", keep_default_na=False).iloc[0]
    assert claim.verdict == verdict and claim.low < claim.measured < claim.high


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("trials.csv", ",", ";", "'sweep' is missing"),
        ("trials.csv", "error", "mistake", "'error' is missing"),
        ("trials.csv", ",0.0", ",about 0.0", "must hold numbers"),
        ("result.json", '"format":2', '"format":3', "has format 3"),
        ("../manifest.json", '"format": 2', '"format": 3', "has format 3"),
        ("result.json", "}", "", "damaged"),
        ("../manifest.json", "}", "", "restore or delete it"),
    ],
)
def test_a_damaged_file_is_named(toy, capsys, file, old, new, message):
    toy("run toy --out run")
    path = Path("run/toy", file)
    path.write_text(path.read_text().replace(old, new))
    assert toy("report run") == 2
    error = capsys.readouterr().err
    assert os.path.normpath(path) in error and message in error


def test_a_loaded_run_is_drawn_on_the_callers_axes(toy):
    toy("run toy --out run")
    rows, ax = load_run("run", "toy"), Figure().subplots()
    assert plot_rate("m", "error", data=rows, reference=-0.5, ax=ax, color="red") is ax
    fit = fit_rate([100, 200, 400], rows.error.to_numpy().reshape(3, -1))
    assert np.allclose(ax.lines[0].get_ydata(), fit.means)
    labels = [text.get_text().replace("−", "-") for text in ax.get_legend().get_texts()]
    assert labels == [f"measured: {fit.slope:.3f}", "reference: -0.500"]
    assert (ax.get_xscale(), ax.get_yscale(), ax.get_xlabel()) == ("log", "log", "m")


@pytest.mark.parametrize(("kind", "tolerance"), [("sharp", 0.16), ("bound", 0.11)])
def test_a_tolerance_too_wide_to_fail_is_refused(kind, tolerance):
    with pytest.raises(ValueError, match="could not fail"):
        Claim("loose", Series({}, "m", "error"), -0.3, tolerance, kind=kind)


def test_a_measurement_has_no_verdict_and_a_table_shows_standard_errors():
    series = Series({"m": 100}, "m", "error")
    rows = pd.DataFrame({"sweep": "s", "m": 100, "repeat": [0, 1], "error": [0.1, 0.3]})
    claims, table = (
        [Claim.measurement("size", series)],
        [{"printed": 0.2, "ours": series}],
    )
    section = Section("s", "", "", "", Sweep("s", None, [{"m": 100}], 2), [], claims, table=table)
    ((line,), _) = judge(
        SimpleNamespace(name="toy", experiment="", judged=True, sections=[section]), rows
    )
    assert (line["measured"], line["verdict"], line["expected"]) == (0.2, "", "")
    assert own_table(section, rows)[1].to_dict("records") == [
        {"printed": "0.200", "ours": "0.200 ± 0.100"}
    ]


def test_an_inconclusive_claim_is_explained(toy):
    toy("run toy --out run --set rate=0.6")
    for page in "claims.html", "toy/toy.html":
        assert "the limit −0.5, and its interval reaches" in Path("run", page).read_text("utf-8")
    line = {"kind": "value", "predicted": 0, "tolerance": 1, "measured": 0.9, "low": 0.65}
    assert why_undecided(line | {"high": 1.15}).endswith("about 7 times the repeats may decide.")


def test_only_prose_wraps_in_a_wide_latex_table():
    narrow = pd.DataFrame({"claim": ["the slope"], "interval": ["−0.252 to −0.245"]})
    wide = narrow.assign(claim="the slope " * 20)
    assert r"\begin{tabular}{ll}" in render(narrow, narrow)["tex"]
    assert re.search(r"{>{\\raggedright\\arraybackslash}p{3\d\dpt}l}", render(wide, wide)["tex"])


def test_each_manifold_has_a_colour_of_its_own():
    built_in = [*manifold_names(), "cryo-em"]
    hues = {tuple(shades(name, 1)[0]) for name in [*built_in, "my_shapes.py:tube"]}
    assert list(HUES) == built_in and len(hues) == len(HUES) + 1


@pytest.mark.parametrize(
    ("sizes", "log"), [(2.0 ** np.arange(-15, -6), True), ([0, 0.025, 0.05, 0.1, 0.2], False)]
)
def test_labels_of_ticks_do_not_touch(sizes, log):
    ax = Figure(figsize=(3.2, 2)).subplots()
    ax.plot(sizes, sizes)
    plain_x(ax, sizes, log)
    ax.tick_params(labelsize=7)
    boxes = [label.get_window_extent() for label in ax.get_xticklabels()]
    assert len(boxes) >= 3 and all(a.x1 < b.x0 for a, b in pairwise(boxes))


def test_a_band_stays_where_it_is_claimed_if_the_measurement_has_the_other_sign():
    line = {"claim": "", "manifold": "", "expected": "holds", "kind": "value", "tolerance": 0.1}
    line |= {"measured": 0.3, "low": 0.2, "high": 0.4}
    claims = {str(x): (None, line | {"predicted": x}) for x in (-0.5, 0.0)}
    bands = _number_lines(Lead(0, claims)).axes[0].patches
    assert np.allclose([x.get_bbox().intervalx for x in bands], [(-0.6, -0.4), (0, 0.1)])


def test_a_figure_holds_any_number_of_curves():
    rows = pd.DataFrame([{"repeat": 0, "m": m, "error": 1 / m} for m in (1, 2, 4)])
    curves = [Curve(f"curve {k}", Series({}, "m", "error")) for k in range(200)]
    section = Section("s", "", "", "", Sweep("s", None, [], 1), [Panel("", "", "m", "y", curves)])
    assert draw_section(section, rows)["png"].startswith(b"\x89PNG")
