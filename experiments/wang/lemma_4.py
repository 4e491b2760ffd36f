"""Wang (arXiv 2211.00460), Lemma 4, sharpened: the error that comes of having only n views.

The lemma bounds it by a power n^(-1/2). Where all points of a fibre are alike that term cancels.
"""

from analysis.common import FIT_KEYS, Names, Row, Settings, among
from analysis.theory.derived import signal_fit
from analysis.theory.hypotheses import WANG_MODEL
from analysis.theory.model import is_homogeneous
from analysis.trials.counted_views import view_error_trial
from experiments._bounds import last_decades
from manifolds import Product, get_manifold
from manifolds.study import Rate, Result, Section, Sweep

VIEWS_POWER, ON_A_ROUND_FIBRE = -0.5, -1.0  # of n
_PRODUCTS = ("flat-torus", "sphere-circle", "nonuniform-fibre")


def view_law(settings: Settings, manifolds: Names) -> Section:
    m, sizes, rates = settings["samples"] // 2, settings["law_n"], []
    points: list[Row] = []
    for each in among(manifolds, _PRODUCTS):
        space = get_manifold(each)
        assert isinstance(space, Product)
        points += [signal_fit(each)._replace(n=n).point(each, m) for n in sizes]
        slope = ON_A_ROUND_FIBRE if is_homogeneous(space.nuisance) else VIEWS_POWER
        series = last_decades({"manifold": each}, "n", "values", sizes)
        rates.append(Rate("eigenvalues", series, slope, tolerance=0.1))
    statement = (
        f"The distance from what the same {m} real samples give with unlimited views, at a fixed "
        "bandwidth, with the views counted on the nodes of the fibre. Where the points of a fibre "
        "differ, it ends in proportion to the lemma's n^(−1/2). Where all are alike that term "
        "cancels, and 1/n is left, which is mostly the weight of each view with itself."
    )
    sweep = Sweep("law", view_error_trial, points, 6 * settings["repeats"], same_sample=FIT_KEYS)
    return Section.of_rates("law", "View law", "Wang Lemma 4, sharpened", statement, sweep, rates)


RESULT = Result(
    "Wang, Lemma 4",
    "Few views add an error that falls like n^(−1/2) or, on a homogeneous fibre, like 1/n.",
    parts=[view_law],
    hypotheses=WANG_MODEL,
)
