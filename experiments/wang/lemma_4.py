"""Wang (arXiv 2211.00460), Lemma 4, sharpened: the error that comes of having only n views.

The lemma bounds it by a power n^(-1/2). Where all points of a fibre are alike that term cancels.
"""

from manifolds.analysis.bounds import last_decades
from manifolds.analysis.cases import FLAT_TORUS, SPHERE_CIRCLE, UNEVEN_FIBRE, signal_fit, suited
from manifolds.analysis.common import FIT_KEYS, REPEATS, SAMPLES, Cases, Row, Settings
from manifolds.analysis.hypotheses import WANG_MODEL, is_homogeneous
from manifolds.analysis.trials.counted_views import view_error_trial, with_countable_views
from manifolds.study import Rate, Result, Section, Sweep

VIEWS_POWER, ON_A_ROUND_FIBRE = -0.5, -1.0  # of n


def view_law(settings: Settings, cases: Cases) -> Section:
    m, sizes, rates = settings["samples"], [10**k for k in (1, 3, 5, 7, 9, 12)], []
    points: list[Row] = []
    found = suited("View law", cases, lambda x: (with_countable_views(x), signal_fit(x)))
    for each, (space, fit) in found.items():
        points += [fit._replace(n=n).point(each, m) for n in sizes]
        slope = ON_A_ROUND_FIBRE if is_homogeneous(space.nuisance) else VIEWS_POWER
        series = last_decades({"manifold": each}, "n", "values", sizes)
        rates.append(Rate("eigenvalues", series, slope, tolerance=0.1))
    statement = (
        f"The distance from what the same {m} real samples give with unlimited views, at a fixed "
        "bandwidth, with the views counted on the nodes of the fibre. Where the points of a fibre "
        "differ, it ends in proportion to the lemma's n^(−1/2). Where all are alike that term "
        "cancels, and 1/n is left, which is mostly the weight of each view with itself."
    )
    sweep = Sweep("law", view_error_trial, points, settings["repeats"], FIT_KEYS, counted=True)
    return Section.of_rates("law", "View law", "Wang Lemma 4, sharpened", statement, sweep, rates)


RESULT = Result(
    "Wang, Lemma 4",
    "Few views add an error that falls like n^(−1/2) or, on a homogeneous fibre, like 1/n.",
    parts=[view_law],
    hypotheses=WANG_MODEL,
    manifolds=[FLAT_TORUS, SPHERE_CIRCLE, UNEVEN_FIBRE],
    presets={
        "smoke": {"samples": 100, "repeats": 2, "manifolds": [FLAT_TORUS]},
        "quick": {"samples": 250, "repeats": 8},
        "full": {"samples": 500, "repeats": 36},
    },
    keys={"samples": SAMPLES, "repeats": REPEATS},
)
