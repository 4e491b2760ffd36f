import numpy as np
import pytest

from manifolds.convergence import assert_rate, compare_rates, fit_rate

SIZES = np.array([100, 200, 400, 800, 1600])
LAW = 2 * SIZES**-0.5


def noisy(law, spread=0.1, repeats=40):
    return law[:, None] * np.random.default_rng(0).lognormal(0, spread, (len(law), repeats))


def test_exact_errors_give_an_exact_fit_in_any_order():
    fit = fit_rate(SIZES[::-1], LAW[::-1])
    assert fit.low == fit.slope == fit.high == pytest.approx(-0.5)
    assert np.exp(fit.intercept) == pytest.approx(2)
    assert fit.local_slopes == pytest.approx(-0.5)


def test_the_slope_is_that_of_the_log_mean():
    errors = noisy(LAW, spread=1.0)
    expected = np.polyfit(np.log(SIZES), np.log(errors.mean(axis=1)), 1)[0]
    assert fit_rate(SIZES, errors).slope == pytest.approx(expected)


@pytest.mark.parametrize(
    "draw",
    [
        lambda rng: rng.lognormal(0, 0.4, (5, 5)),
        lambda rng: np.abs(rng.normal(size=(5, 20))),
        lambda rng: rng.lognormal(0, 0.3, (5, 10)) * rng.lognormal(0, 0.5, 10),
        lambda rng: [rng.gamma(5, size=repeats) for repeats in (40, 20, 10, 7, 5)],
    ],
    ids=["few", "skewed", "shared-seeds", "ragged"],
)
def test_the_interval_covers_the_true_slope_95_times_in_100(draw):
    rng = np.random.default_rng(0)
    fits = [
        fit_rate(SIZES, [a * b for a, b in zip(LAW, draw(rng), strict=True)]) for _ in range(600)
    ]
    # Three standard errors of a share of 600.
    assert np.mean([fit.low <= -0.5 <= fit.high for fit in fits]) == pytest.approx(0.95, abs=0.027)


@pytest.mark.parametrize("check", [fit_rate, lambda *data: assert_rate(*data, -0.5, 0.1)])
@pytest.mark.parametrize(
    ("sizes", "errors", "message"),
    [
        ([1, 2], [1, 1], "at least three sizes"),
        ([1, 2, 2], [1, 1, 1], "all different"),
        ([0, 1, 2], [1, 1, 1], "sizes must be positive"),
        ([1, 2, 3], [1, 0, 1], "got 0 at size 2"),
        ([1, 2, 3], [[1, 1], [1, 1], [1, np.nan]], "got nan at size 3"),
        ([1, 2, 3], np.ones((4, 3)), "a row for each"),
        ([1, 2, 3], np.ones((3, 1)), "at least two repeats"),
    ],
)
def test_what_has_no_slope_is_refused(check, sizes, errors, message):
    with pytest.raises(ValueError, match=message):
        check(sizes, errors)


def test_a_bound_allows_faster_decay_in_either_direction():
    assert assert_rate(SIZES, noisy(LAW), -0.2, 0.05, "bound").slope < -0.45
    assert assert_rate(1 / SIZES, noisy(LAW), 0.2, 0.05, "bound", max_error=0.06).slope > 0.45
    for sizes, slope in ((SIZES, -0.2), (1 / SIZES, 0.2)):
        with pytest.raises(AssertionError, match="fails"):
            assert_rate(sizes, noisy(np.ones(5)), slope, 0.05, "bound")


@pytest.mark.parametrize(
    ("errors", "message"),
    [
        (noisy(LAW**2), "fails: the slope is -1.0"),
        (noisy(LAW, spread=1.0, repeats=4), "inconclusive"),
        (noisy(3 * LAW), "at size 1600 is 0.15.*max_error=0.06"),
    ],
)
def test_a_failure_gives_its_cause_and_the_local_slopes(errors, message):
    assert_rate(SIZES, noisy(LAW), -0.5, 0.1, max_error=0.06)
    with pytest.raises(AssertionError, match=message) as failure:
        assert_rate(SIZES, errors, -0.5, 0.1, max_error=0.06)
    assert "local slope" in str(failure.value)
    assert f"{fit_rate(SIZES, errors).local_slopes[-1]:.3f}" in str(failure.value)


def test_a_comparison_of_exact_errors():
    found = compare_rates(SIZES[::-1], (3 * SIZES**-0.75)[::-1], LAW[::-1])
    assert found.slope_interval == pytest.approx((-0.25, -0.25))
    assert found.ratios == pytest.approx(1.5 * SIZES**-0.25)
    assert found.ratio == pytest.approx(1.5 * 400**-0.25)


def test_pairing_resolves_a_difference_that_separate_fits_do_not():
    baseline = noisy(LAW, spread=0.5, repeats=10)
    errors = baseline * SIZES[:, None] ** -0.02
    assert fit_rate(SIZES, errors).high > fit_rate(SIZES, baseline).slope
    found = compare_rates(SIZES, errors, baseline)
    assert found.slope_interval[1] < 0 and found.ratio_interval[1] < 1


def test_paired_intervals_cover_the_truth_95_times_in_100():
    rng, covered = np.random.default_rng(0), []
    for _ in range(400):
        shared = LAW[:, None] * rng.lognormal(0, 0.4, (5, 10))
        errors, baseline = shared * rng.lognormal(0, 0.2, (2, 5, 10))
        found = compare_rates(SIZES, errors * (SIZES[:, None] / 100) ** -0.5, baseline)
        intervals = found.slope_interval, found.ratio_interval, found.ratio_intervals[-1]
        covered.append([a < x < b for (a, b), x in zip(intervals, (-0.5, 0.5, 0.25), strict=True)])
    assert np.mean(covered, axis=0) == pytest.approx(0.95, abs=0.035)


def test_errors_that_do_not_pair_up_are_refused():
    with pytest.raises(ValueError, match="pair up"):
        compare_rates(SIZES, noisy(LAW, repeats=5), noisy(LAW, repeats=6))
