"""Wang (arXiv 2211.00460), Lemma 4, sharpened: the error that comes of having only n views.

The lemma bounds it by a power n^(-1/2). Where all points of a fibre are alike that term cancels.
"""

from analysis.common import ERROR_NAMES, FIT_KEYS, Names, Settings, among
from analysis.compared import Compared
from analysis.theory.hand_settings import CIRCLE_PRODUCTS, FitSettings
from analysis.theory.hypotheses import WANG_MODEL
from analysis.theory.predicted import view_errors
from analysis.trials.split import split_trial
from manifolds.study import Rate, Result, Section, Series, Sweep

VIEWS_EXPONENT = -1.0
_HOMOGENEOUS = {
    "flat-torus": CIRCLE_PRODUCTS["flat-torus"],
    "torus": FitSettings(t=8.0, n=3, modes=5),
    "sphere-circle": FitSettings(t=0.4, n=3, modes=4),
}


def view_law(settings: Settings, manifolds: Names) -> Section:
    m, most, points, rates = settings["samples"] // 2, max(settings["law_n"]), [], []
    for each in among(manifolds, _HOMOGENEOUS):
        points += [_HOMOGENEOUS[each]._replace(n=n).point(each, m) for n in settings["law_n"]]
        rates += [
            Rate(
                ERROR_NAMES[error],
                Series({"sweep": "law", "manifold": each}, "n", f"view_{error}"),
                slope=VIEWS_EXPONENT,
                tolerance=0.15,
                end={"n": most},
            )
            for error in ("values", "sup")
        ]
    statement = (
        "Where all points of a fibre are alike, the n^(−1/2) term of a weight's error cancels, so "
        "at a fixed bandwidth the view error is proportional to 1/n. For eigenvalues it is mostly "
        "the weight of each view with itself. The expansion of the exact operator gives the "
        "constant. The law is the leading order, and higher ones steepen it below n = 6."
    )
    sweep = Sweep("law", split_trial, points, 4 * settings["repeats"], same_sample=FIT_KEYS)
    both = Compared.of(sweep, view_errors, judged=lambda point: point["n"] == most)
    return both.section("law", "View law", "Wang Lemma 4, sharpened", statement, rates)


RESULT = Result(
    "Wang, Lemma 4",
    "Few views add an error that falls with n; on a homogeneous fibre, like 1/n.",
    parts=[view_law],
    hypotheses=WANG_MODEL,
)
