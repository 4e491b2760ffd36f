"""Curves, trials and stored files that could give a wrong verdict without a word."""

import json
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from judging import stored_lines
from matplotlib.figure import Figure

from manifolds import get_manifold
from manifolds.analysis.trials.comparison import Contender
from manifolds.convergence import assert_rate, compare_rates, fit_rate
from manifolds.study import Slope, UsageError, Value, load_run, plot_rate, run_experiment

SIZES = np.array([128, 256, 512, 1024, 2048])
GRID, RATE = {"m": SIZES[:3]}, Slope("error", "m", -0.5, 0.1)
ROWS = Path("results/study/study/trials.csv")


@pytest.fixture
def study(tmp_path, monkeypatch):
    """Gives the exit status of a user's experiment."""
    monkeypatch.chdir(tmp_path)
    Path("study.py").touch()

    def status(trial, claims, grid=GRID, out="results/study"):
        monkeypatch.setattr(sys, "argv", ["study.py", "--jobs", "1", "--out", out])
        with pytest.raises(SystemExit) as stop:
            run_experiment(trial, grid=grid, repeats=4, claims=claims)
        return stop.value.code

    return status


def claims_of(folder="results/study"):
    return pd.read_csv(f"{folder}/claims.csv", keep_default_na=False)


def noisy(means, spread=0.03):
    return np.array(means)[:, None] * np.random.default_rng(0).lognormal(0, spread, (5, 20))


def law(rng, m):
    return {"error": rng.lognormal(0, 0.01) * m**-0.5}


STALLED = [1e-5, 1e-6, 1.1e-6, 1.1e-6, 1.2e-6]
BAD_CURVES = {
    "stalled": ("bound", STALLED, "stalls"),
    "stalled at the last step": ("bound", [1, 0.1, 0.01, 0.001, 0.001], "stalls"),
    "too slow after a drop": ("bound", [1, 0.01, 0.008, 0.0065, 0.0053], "stalls"),
    "blown up": ("bound", [1, 0.01, 0.001, 0.001, 0.1], "grows again"),
    "a spike": ("bound", [1, 0.5, 20, 0.1, 0.05], "leaves the law"),
    "a sharp law that stalls": ("sharp", [1, 0.5, 0.3, 0.26, 0.25], "stalls"),
    "a sharp law that plunges": ("sharp", [1, 1, 1, 0.7, 0.2], "falls off the law"),
    "a sharp law with a spike": ("sharp", [1, 0.71, 5, 0.35, 0.25], "the law"),
}


@pytest.mark.parametrize("spread", [np.array, noisy])
@pytest.mark.parametrize("towards_zero", [False, True])
@pytest.mark.parametrize("case", BAD_CURVES)
def test_a_line_that_fits_does_not_save_a_bad_curve(case, towards_zero, spread):
    kind, means, reason = BAD_CURVES[case]
    sizes, slope = (1 / SIZES, 0.5) if towards_zero else (SIZES, -0.5)
    fitted = fit_rate(SIZES, spread(means)).slope
    assert fitted < -0.4 and (kind == "bound" or fitted > -0.6)
    with pytest.raises(AssertionError, match=f"fails: the error.* {reason}"):
        assert_rate(sizes, spread(means), slope, 0.1, kind)


@pytest.mark.parametrize("spread", [np.array, noisy])
@pytest.mark.parametrize(
    ("kind", "means"),
    [
        ("bound", 100 / SIZES**1.5 + 0.1 / SIZES**0.5),
        ("bound", [1, 1, 0.5, 0.1, 0.02]),
        ("bound", [1, 0.3, 0.1, 0.06, 0.047]),
        ("sharp", 2 / SIZES + SIZES**-0.5),
    ],
)
def test_a_true_rate_may_bend(kind, means, spread):
    assert assert_rate(SIZES, spread(means), -0.5, 0.1, kind).high < -0.4


def test_the_curve_seldom_overrules_a_true_law_at_the_edge_of_its_tolerance():
    rng, failures = np.random.default_rng(0), 0
    for _ in range(200):
        try:
            assert_rate(SIZES, SIZES[:, None] ** -0.42 * rng.gamma(4, size=(5, 10)), -0.5, 0.1)
        except AssertionError as error:
            failures += "fails: the error" in str(error)
    assert failures <= 0.05 * 200


def test_an_end_that_may_have_stalled_is_undecided():
    errors = np.outer([1, 0.1, 0.01, 0.001, 0.001], np.ones(4))
    errors[-1] *= [0.6, 0.9, 1.2, 1.5]
    with pytest.raises(AssertionError, match="inconclusive: the error may have stalled"):
        assert_rate(SIZES, errors, -0.5, 0.1, "bound")


def test_a_stalled_claim_fails_the_run_and_says_why(study):
    def trial(rng, m):
        return {"error": STALLED[list(SIZES).index(m)] * rng.lognormal(0, 0.01)}

    assert study(trial, [Slope("error", "m", -0.5, 0.1, "bound")], {"m": SIZES}) == 1
    assert claims_of().verdict[0] == "fails" and "the error stalls" in claims_of().note[0]


def test_the_rows_of_one_trial_count_once(study):
    def many(rng, m):
        return [law(rng, m)] * 100

    claims, bars = [RATE, Value("error", 0, 0.1)], []
    for trial, out in (law, "one"), (many, "many"):
        assert study(trial, claims, out=out) == 0
        ax = plot_rate("m", "error", data=load_run(out), ax=Figure().subplots())
        bars.append(ax.collections[0].get_segments())
    interval = ["measured", "low", "high"]
    assert np.allclose(claims_of("one")[interval], claims_of("many")[interval], rtol=1e-12)
    assert np.allclose(*bars, rtol=1e-12)


def test_one_repeat_alone_decides_nothing(study):
    def trial(rng, m):
        return [{"error": x} for x in rng.random(50)]

    assert study(trial, [Value("error", 0, 1, {"m": 128, "repeat": 0})]) == 1
    assert "from one repeat" in claims_of().note[0]


def test_a_claim_that_cannot_be_judged_fails_the_run(study, capsys):
    assert study(lambda rng, m: {"error": {128: 0, 256: 100, 512: 300}[m]}, [RATE]) == 1
    assert "Not judged: errors must be positive" in capsys.readouterr().out
    assert "could not be judged" in Path("results/study/report.html").read_text("utf-8")


@pytest.mark.parametrize("values", [[0.999999, 1.000001], [1, 1 + 1e-12], [10**12, 10**12 + 1]])
def test_close_settings_stay_apart(study, values):
    def trial(rng, t):
        return {"second": float(t == values[1])}

    assert study(trial, [Value("second", 0, 0.1)], {"t": values}) == 1
    assert claims_of().measured.tolist() == [0, 1]


def test_a_mask_is_refused():
    errors = np.ma.masked_greater(noisy(SIZES**-0.5), 0.09)
    for call in (
        lambda: fit_rate(SIZES, errors),
        lambda: fit_rate(SIZES, list(errors)),
        lambda: fit_rate(np.ma.masked_equal(SIZES, 128), errors.data),
        lambda: compare_rates(SIZES, errors.data, errors),
    ):
        with pytest.raises(ValueError, match="masked entries"):
            call()
    assert fit_rate(SIZES, np.ma.array(errors.data)) == fit_rate(SIZES, errors.data)


@pytest.mark.parametrize("alpha", [0, 0.5, 1])
def test_an_estimator_is_scored_against_the_limit_of_its_own_alpha(alpha):
    space = get_manifold("nonuniform-circle")
    sample = space.sample(100, rng=0)

    class Exact:
        def fit(self, X):
            self.eigenvalues_ = space.eigenvalues(5, self.alpha)
            self.eigenfunctions = space.eigenfunctions(sample.signal, 5, self.alpha)

    Exact.alpha = alpha
    assert max(Contender(Exact(), {}).errors({}, space, sample, 5).values()) < 1e-6


def test_a_value_on_a_limit_is_not_judged_by_rounding(study):
    assert study(law, [Slope("error", "m", -0.3, 0.1, "bound")]) == 0
    for slope in -0.3, -0.7, -1.1:
        assert_rate(SIZES, SIZES**slope, slope, 0)


@pytest.mark.parametrize(
    ("result", "cause"),
    [
        ({"m": 7}, "was given m=128 and returned m=7"),
        ({"m": "128"}, "returned m='128'"),
        ({"sweep": 1}, "which the rows use"),
    ],
)
def test_a_trial_that_changes_its_settings_is_told_so(study, capsys, result, cause):
    assert study(lambda rng, m: law(rng, m) | result, [RATE]) == 1
    assert cause in capsys.readouterr().out


@pytest.mark.parametrize("names", [["", "a"], [""], [" ", "a ", " a"]])
def test_an_empty_or_blank_setting_runs(study, names):
    grid = GRID | {"name": names}
    assert study(lambda rng, m, name: law(rng, m) | {"m": m}, [RATE], grid) == 0
    assert claims_of().verdict.tolist() == ["holds"] * len(names)


def edited(change):
    header, *lines = ROWS.read_text("utf-8").splitlines()
    ROWS.write_text("\n".join(change(header, lines)) + "\n", "utf-8")


def rounded(line):
    start, _, error = line.rpartition(",")
    return f"{start},{float(error):.2f}"


@pytest.mark.parametrize(
    "change",
    [
        lambda header, lines: [x.replace(",", ", ") for x in (header, *lines)],
        lambda header, lines: [header.upper(), *lines],
        lambda header, lines: [header.title().replace(",", " ,"), *lines],
    ],
    ids=["spaces", "capitals", "padded names"],
)
def test_a_header_that_is_spelt_otherwise_is_refused_and_shown(study, change):
    study(law, [RATE])
    edited(change)
    with pytest.raises(UsageError, match=r"(?i)keep their case.*no spaces; it has \['sweep"):
        stored_lines(Path("results/study"))


def test_a_column_of_the_users_own_changes_no_claim(study):
    study(law, [RATE])
    before = stored_lines(Path("results/study"))
    edited(lambda header, lines: [f"{header},mine", *(f"{x},1" for x in lines)])
    assert stored_lines(Path("results/study")) == before


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda lines: lines * 2, "24 rows of data, and the run wrote 12"),
        (lambda lines: [*lines, "average,,,0.0650771"], "13 rows of data"),
        (lambda lines: lines[1:], "11 rows of data, and the run wrote 12"),
        (lambda lines: map(rounded, lines), "a value differs"),
        (lambda lines: [lines[0].replace(",128,", ",,"), *lines[1:]], "a value differs"),
        (lambda lines: [*lines[:-1], lines[0]], "a value differs"),
        (lambda lines: [x.replace(",512,", ',"5,12",') for x in lines], "'m' must hold numbers"),
    ],
)
def test_rows_that_the_run_did_not_write_get_one_refusal_from_both(study, change, cause):
    study(law, [RATE])
    edited(lambda header, lines: [header, *change(lines)])
    for read in stored_lines, load_run:
        with pytest.raises(UsageError, match=f"has changed since the run wrote it: .*{cause}"):
            read(Path("results/study"))


def test_a_journal_line_that_is_no_trial_is_passed_over(study, capsys):
    study(law, [RATE])
    with Path("results/study/.manifold-lab/journal.jsonl").open("a") as journal:
        for line in "7", "null", "[1]", '{"key": 3}', '{"key": [{"error": null}]}':
            journal.write(f"\n{line}")
    assert study(law, [RATE]) == 0 and "12 reused" in capsys.readouterr().out


def places(data):
    """Each container with each of its keys, to any depth."""
    keys = data if isinstance(data, dict) else range(len(data)) if isinstance(data, list) else ()
    for key in keys:
        yield data, key
        yield from places(data[key])


def test_a_null_anywhere_in_the_plan_is_damage_unless_it_may_be_null(study):
    study(law, [RATE])
    file = ROWS.with_name("result.json")
    data, accepted = json.loads(file.read_bytes()), set()
    for holder, key in list(places(data)):
        holder[key], value = None, holder[key]
        file.write_text(json.dumps(data))
        holder[key] = value
        try:
            stored_lines(Path("results/study"))
            accepted.add(key)
        except UsageError as error:
            assert "is damaged" in str(error) or "has format" in str(error)
    assert accepted <= {"commit", "baseline", "start", "trial", "rows"}
