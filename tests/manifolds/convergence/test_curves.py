"""Curves whose one fitted line misleads: a coarse start, a floor, or a blow-up."""

import re

import numpy as np
import pytest

from manifolds.convergence import assert_rate
from manifolds.convergence._curves import departure

COARSE = [1.84, 3.57e-2, 1.19e-2, 3.05e-3, 7.66e-4]
ROUNDED = [5.5e-7, 2.2e-9, 8.7e-12, 3.6e-14, 3.6e-15, 8.9e-16]
BLOWN_UP = [1e65, 1e43, 1e20, 0.01]


@pytest.fixture(params=["step", "size", "step with repeats", "size with repeats"])
def judge(request):
    """Gives the failure, or "", for errors from the coarse end to the converged one."""

    def failure(means, order, kind="sharp", tolerance=0.1, factor=2.0):
        sign, errors = (1 if "step" in request.param else -1), np.array(means, dtype=float)
        if "repeats" in request.param:
            errors = errors[:, None] * np.random.default_rng(0).lognormal(0, 0.01, (len(means), 12))
        sizes = factor ** (-sign * np.arange(len(means)))
        try:
            assert_rate(sizes, errors, sign * order, tolerance, kind)
        except AssertionError as error:
            return str(error)
        return ""

    return failure


def kept_order(message):
    return abs(float(re.search(r"the slope is (\S+?),? [^;\n]*which the rate allows", message)[1]))


@pytest.mark.parametrize(
    ("means", "kind"),
    [
        (COARSE, "sharp"),
        ([1.5, 1 / 4, 1 / 16, 1 / 64], "sharp"),
        ([0.3, 0.3, 1 / 4, 1 / 16, 1 / 64], "sharp"),
        ([0.3, 0.3, 1 / 4, 1 / 16, 1 / 64], "bound"),
        ([0.01, 1, 1 / 4, 1 / 16, 1 / 64], "bound"),
    ],
)
def test_a_coarse_start_is_named_with_the_slope_after_it(judge, means, kind):
    message = judge(means, 2, kind)
    assert "fails: the coarse start" in message and "rounding" not in message
    assert kept_order(message) == pytest.approx(2, abs=0.05)
    assert not judge(means[-3:], 2, kind)


@pytest.mark.parametrize("kind", ["sharp", "bound"])
@pytest.mark.parametrize(
    ("means", "order"),
    [
        (ROUNDED, 8),
        (1e-6 * 16.0 ** -np.arange(12) + 2e-16, 4),
        ([1e-4, 6.25e-6, 3.9e-7, 2.4e-8, 1.5e-9, 3e-9, 1.2e-8], 4),  # as a difference quotient
    ],
)
def test_rounding_is_named_with_the_slope_before_it(judge, means, order, kind):
    message = judge(means, order, kind)
    assert "meets rounding" in message and "coarse" not in message
    assert kept_order(message) == pytest.approx(order, abs=0.1)


def test_both_ends_may_be_off_the_law(judge):
    message = judge([0.5, *ROUNDED], 8)
    assert "coarse start" in message and "meets rounding" in message
    assert kept_order(message) == pytest.approx(8, abs=0.1)


def test_a_high_floor_is_not_blamed_on_rounding(judge):
    message = judge([1, 1 / 4, 1 / 16, 1 / 64, 1 / 70, 1 / 71], 2)
    assert "a floor or a slower term" in message and "rounding" not in message


def test_errors_that_are_all_rounding_say_so(judge):
    assert "rounding may hide" in judge([2e-16, 4e-16, 1e-16, 3e-16], 2)


@pytest.mark.parametrize(
    ("means", "order"),
    [(COARSE, 1), (COARSE, 2.6), (COARSE, 3), (ROUNDED, 6), (ROUNDED, 10), ([1, 0.5, 0.25], 2)],
)
def test_no_stretch_excuses_a_wrong_rate(judge, means, order):
    message = judge(means, order)
    assert "fails" in message and "which the rate allows" not in message


@pytest.mark.parametrize("kind", ["sharp", "bound"])
@pytest.mark.parametrize(
    "means",
    [BLOWN_UP, [1e13, 1e8, 1e3, 0.01], [1e9, 0.016, 0.004, 0.001], [1e300, 1e200, 1e100]],
)
def test_a_run_that_blew_up_shows_no_rate(judge, means, kind):
    assert "fails: the error blew up" in judge(means, 2, kind)


@pytest.mark.parametrize(
    ("means", "order", "factor"),
    [
        (10.0 ** -np.arange(15), 0.03, 10.0),
        (100.0 ** -np.arange(19), 0.03, 10.0),
        (np.exp(-0.75 * 2.0 ** np.arange(6)), 2, 2.0),
        (np.exp(-(2.0 ** np.arange(9))), 0.5, 2.0),
        (1e30 * 16.0 ** -np.arange(6), 0.5, 2.0),
        (1e30 * 4096.0 ** -np.arange(6), 12, 2.0),
    ],
    ids=["14 decades", "18 decades", "exponential", "far down", "small units", "a high order"],
)
def test_an_honest_error_may_fall_far_faster_than_its_bound(judge, means, order, factor):
    assert not judge(means, order, "bound", 0.3 * order, factor)


@pytest.mark.parametrize(
    ("means", "kind", "order", "cause"),
    [
        (COARSE, "sharp", 2, "coarse"),
        (ROUNDED, "sharp", 8, "rounding"),
        (BLOWN_UP, "bound", 2, "blew"),
    ],
)
def test_a_report_is_given_the_same_cause(means, kind, order, cause):
    found = departure(2.0 ** np.arange(len(means)), list(np.c_[means]), kind, -order, 0.1)
    assert found.verdict == "fails" and cause in found.reason


@pytest.mark.parametrize("kind", ["sharp", "bound"])
def test_a_flat_law_with_no_tolerance_is_kept(kind):
    assert departure(np.logspace(3, 18, 6), list(np.full((6, 1), 50.0)), kind, 0, 0) is None
