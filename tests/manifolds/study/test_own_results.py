"""--theorem FILE.py, and the one answer that the report gives for a result."""

import re
from pathlib import Path

import pandas as pd
import pytest
from matplotlib.figure import Figure
from terminal import shell

from manifolds.experiments import command
from manifolds.study import load_run, plot_section

FILE = """
from manifolds.study import Claim, Key, Rate, Result, Section, Series, Sweep

def trial(rng, manifold, m):
    power = {"circle": -0.5, "sphere": -1.0}[manifold]
    return {"error": rng.lognormal(0, 1e-4) * m**power}

def sweep(manifolds):
    return Sweep("s", trial, [{"manifold": x, "m": m} for x in manifolds for m in (10, 20, 40)], 4)

def bound(settings, manifolds):
    rates = [
        Rate("error", Series({"manifold": x}, "m", "error"), -settings["rate"], kind="bound")
        for x in manifolds
    ]
    return Section.of_rates("bound", "A bound", "Nobody", "It falls.", sweep(manifolds), rates)

def size(settings, manifolds):
    small = Claim("Small", Series({"manifold": "circle", "m": 40}, "m", "error"), 0.0, 0.5)
    return Section("size", "A size", "Nobody", "It is small.", sweep(manifolds), claims=[small])

def is_a_curve(point):
    return "" if point["manifold"] == "circle" else "it is a surface"

RESULT = Result(
    "Nobody's <theorem>",
    "Errors fall.",
    [size, bound],
    hypotheses=[is_a_curve],
    presets={"quick": {"rate": 0.25}},
    keys={"rate": Key("the power of 1/m", 0, 2)},
    manifolds=["circle", "sphere"],
)
"""


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(words="", text=FILE):
        Path("mine.py").write_text(text, "utf-8")
        return command.invoke(f"run --theorem mine.py --out out --jobs 1 {words}".split())

    return run


def page():
    return Path("out/mine/mine.html").read_text("utf-8")


def words(html):
    return " ".join(re.sub(r"<.*?>", "", html).split())


def answer():
    """The sentence on its page, and the replies to the questions under it."""
    sentence, *rest = re.search(r'"answer">(.*?)</ul>', page(), re.DOTALL)[1].split("<li>")
    return [
        words(sentence.partition("</p>")[0]),
        *(re.search(r"\? (.*?)\.( |$)", words(x))[1] for x in rest),
    ]


def test_a_plan_may_hold_numpys_numbers_but_no_infinite_setting(run, capsys):
    text = "import numpy as np" + FILE.replace("(10, 20, 40)", "np.array([10, 20, 40])")
    assert run(text=text.replace('"m": 40}', '"m": np.int32(40)}')) == 0
    assert set(load_run("out").m) == {10, 20, 40} and answer()[0].startswith("It holds on circle")
    assert run(text=text.replace("20, 40]", "20, np.inf]")) == 2
    assert "the sweep s has m=inf, not text or a finite number" in capsys.readouterr().err


def test_its_row_gives_the_verdict_the_exponents_and_whether_it_extends(run):
    assert run() == 0
    row = re.search(r"<tr><td>(.*?)</table>", Path("out/report.html").read_text("utf-8"), re.DOTALL)
    assert [words(cell) for cell in re.split(r"<td.*?>", row[1])] == [
        "Nobody&#39;s &lt;theorem&gt;: Errors fall. Assumes: Is a curve. Exponents: error, against "
        "samples m.",
        "−0.250",
        "not claimed",
        "−0.500",
        "holds",
    ]
    assert answer() == [
        "It holds on circle: the error's exponent is measured as −0.500, and printed as −0.250.",
        "Not known",
        "Yes on sphere",
    ]
    notes = pd.read_csv("out/claims.csv", keep_default_na=False).groupby("manifold").note.max()
    assert notes.to_dict() == {
        "circle": "",
        "sphere": "Outside the paper's hypotheses: it is a surface.",
    }


def test_its_page_sets_its_formulas_and_gives_the_command_that_makes_it_again(run, capsys):
    text = FILE.replace(
        "    hypotheses=", r'    latex=r"Errors fall like \(m^{-1}\).", hypotheses='
    )
    assert run("--seed 3 --set rate=0.3", text) == 0 and "<msup>" in page()
    _, *again = re.search(r"<pre>(.*?)</pre>", page())[1].split()
    assert command.invoke([*again, "--jobs", "1"]) == 0
    for name in "trials.csv", "mine.html":
        assert (
            Path("results/quick-mine/mine", name).read_bytes()
            == Path("out/mine", name).read_bytes()
        )
    assert run(text=text.replace("{-1}", "")) == 2
    assert "the formula m^ cannot be set" in capsys.readouterr().err


def test_its_words_stay_text_in_the_readme(run):
    run(text=FILE.replace("Errors fall.", "<b>50% a_b & c|d m^(2)"))
    assert r"| \<b>50% a\_b \& c\|d m^(2) |" in Path("out/README.md").read_text("utf-8")


def test_one_failed_claim_inside_its_hypotheses_fails_it(run):
    assert run("--set rate=1") == 1
    assert answer()[0] == "It fails on circle: contradicted by 1 of 2 claims."


def test_a_failure_outside_its_hypotheses_only_limits_it(run):
    assert run(text=FILE.replace('"sphere": -1.0', '"sphere": -0.1')) == 1
    assert answer()[0].startswith("It holds on circle") and answer()[-1] == "No on sphere"


def test_with_no_case_inside_its_hypotheses_it_is_undecided(run):
    assert run("--manifold sphere", FILE.replace("[size, bound]", "[bound]")) == 0
    assert answer()[0] == "It is undecided: no case here meets its hypotheses."


def test_a_rate_that_was_only_measured_does_not_hold(run):
    measured = """
def slope(settings, manifolds):
    claim = Claim.measurement("Slope", Series({"manifold": "circle"}, "m", "error"), kind="sharp")
    return Section("slope", "A slope", "Nobody", "It falls.", sweep(manifolds), claims=[claim])

RESULT ="""
    assert (
        run(text=FILE.replace("\nRESULT =", measured).replace("size, bound]", "size, slope]")) == 0
    )
    assert answer()[0] == "It is undecided on circle: no rate was judged."


LATE = """
from manifolds.study import Claim, Result, Section, Series, Sweep

def trial(rng, m):
    return {"error": m**-0.1 + NEXT * m**-0.2 + 1e3 / m}

def part(settings, manifolds):
    series = Series({}, "m", "error", start=1e13)
    claims = [Claim("Printed", series, -0.05, 0.0025, kind="bound")]
    claims.append(Claim("True", series, TRUE, 0.005, kind="sharp"))
    sweep = Sweep("s", trial, [{"m": 10**k} for k in (3, 8, 13, 15, 18)], 1)
    return Section("late", "Late", "Nobody", "It falls.", sweep, claims=claims)

RESULT = Result("Late", "Errors fall in the end.", [part])
"""


@pytest.mark.parametrize(
    ("next_term", "true", "outcome"),
    [(0, -0.1, "holds"), (4, -0.1, "inconclusive"), (0, -0.11, "fails"), (4, -0.07, "fails")],
)
def test_a_late_rate_is_judged_from_its_start_and_beside_the_bound(run, next_term, true, outcome):
    run(text=LATE.replace("NEXT", str(next_term)).replace("TRUE", str(true)))
    assert list(pd.read_csv("out/claims.csv").verdict) == ["holds", outcome]
    sharpness = "no: the true exponent is 2 times it" if outcome == "holds" else "not known"
    assert answer()[0].startswith("It holds") and answer()[1] == sharpness.capitalize()


def test_workers_find_its_trials_and_an_edit_sets_them_aside(run):
    run()
    shell(".", "manifold-lab run --theorem mine.py --jobs 2")
    rows = Path("out/mine/trials.csv").read_bytes()
    assert Path("results/quick-mine/mine/trials.csv").read_bytes() == rows
    run(text=FILE.replace("1e-4", "2e-4"))
    assert Path("out/superseded/mine-1/trials.csv").read_bytes() == rows
    assert Path("out/mine/trials.csv").read_bytes() != rows


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("[size, bound]", "[]", "makes no claim"),
        ("[size, bound]", "[lambda *_: []]", "makes no claim"),
        (
            "[size, bound]",
            "[lambda _, x: Section('a', 'A', '', '', sweep(x))]",
            "mine makes no claim",
        ),
        ("[size, bound]", "[lambda *_: None]", "must return a Section"),
        ('"s", trial', '"s", 3', "must be a function"),
        ('Section("size"', 'Section("bound"', "two sections are named bound"),
        ('Section("size"', 'Section("../size"', "a section cannot be named"),
        ("sweep(manifolds), claims", 'sweep(["circle"]), claims', "two different sweeps"),
        ('"m": 40}, "m"', '"m": 41}, "m"', "its sweep has no point"),
        ('settings["rate"]', 'settings["speed"]', "mine.py, line 13"),
        ("RESULT =", "THEOREM =", "choose from THEOREM"),
    ],
)
def test_a_mistake_in_it_gets_one_line_and_writes_nothing(run, capsys, old, new, message):
    assert old in FILE and run(text=FILE.replace(old, new)) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line and not Path("out").exists()


COMPUTED = """
from manifolds.study import Claim, Curve, Panel, Result, Section, Series, Sweep

def trial(rng, m):
    return {"error": rng.normal(1 / m, 1e-5)}

def theory(rng, m):
    sized = {10: {"size": 0.1, "room": 0.01}, 20: {"size": 0, "room": 0.2}, 40: {}}[m]
    return {"mean": (m - 20) ** 2 + 1, "reason": "" if m == 10 else "it is hard", **sized}

def part(settings, manifolds):
    points = [{"m": m} for m in (10, 20, 40)]
    claims = [
        Claim(
            f"At {each}",
            Series({"sweep": "s", **each}, "m", "error"),
            *(Series({"sweep": "theory", **each}, "m", y) for y in ("size", "room")),
        )
        for each in points
    ]
    curve = Curve("theory", Series({"sweep": "theory"}, "m", "mean"), guide=True, least=True)
    ours = Curve("ours", Series({"sweep": "s"}, "m", "error"))
    panels = [Panel("", "", "m", "error", [curve, ours])]
    sweep, others = Sweep("s", trial, points, 4), [Sweep("theory", theory, points, 1)]
    return Section("a", "A", "", "", sweep, panels, claims, other_sweeps=others)

RESULT = Result("Computed", "It is as predicted.", [part])
"""


def test_a_prediction_may_be_computed_by_another_sweep_and_is_stored_with_the_run(run):
    assert run(text=COMPUTED) == 0
    written = Path("out/claims.csv").read_bytes()
    held, ceiling, measured = pd.read_csv("out/claims.csv", keep_default_na=False).itertuples()
    assert (held.predicted, held.tolerance, held.verdict, held.note) == ("0.1", "0.01", "holds", "")
    assert (ceiling.verdict, ceiling.note) == ("holds", "Only a ceiling is claimed, as it is hard.")
    assert (measured.expected, measured.note) == ("", "Nothing is claimed, as it is hard.")
    Path("mine.py").unlink()
    assert command.invoke(["report", "out", "--jobs", "1"]) == 0
    assert Path("out/claims.csv").read_bytes() == written
    (ax,) = plot_section("out", "mine", "a", ax=Figure().subplots())
    assert "theory: least at m = 20" in [each.get_text() for each in ax.get_legend().get_texts()]
    assert set(load_run("out", section="a").sweep) == {"s"}


def test_a_crashed_prediction_leaves_its_claim_unjudged(run):
    assert run(text=COMPUTED.replace(", 40: {}}", "}")) == 1
    *_, last = pd.read_csv("out/claims.csv", keep_default_na=False).itertuples()
    assert (last.expected, last.verdict) == ("holds", "") and "1 trials are missing" in last.note


def test_with_several_sweeps_each_series_names_its_own(run, capsys):
    assert run(text=COMPUTED.replace('{"sweep": "s", **each}', "each")) == 2
    assert "each series needs a 'sweep'" in capsys.readouterr().err


def test_a_result_may_need_an_extra_whose_package_has_another_name_than_its_module(run):
    pytest.importorskip("igl")
    assert run(text=FILE.replace("    hypotheses=", '    extra="mesh",\n    hypotheses=')) == 0
    assert len(load_run("out")) == 24
