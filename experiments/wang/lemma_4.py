"""Wang (arXiv 2211.00460), Lemma 4, sharpened: the error that comes of having only n views.

The lemma bounds it by a power n^(-1/2). Where all points of a fibre are alike that term cancels.
"""

from analysis.common import ERROR_NAMES, FIT_KEYS, Names, Settings, among
from analysis.theory.ceilings import MARGIN, mean_weights
from analysis.theory.hand_settings import CIRCLE_PRODUCTS, HAND_SETTINGS
from analysis.theory.hypotheses import WANG_MODEL
from analysis.trials.split import split_trial
from manifolds import get_manifold
from manifolds.study import Rate, Result, Section, Series, Sweep

VIEWS_EXPONENT = -1.0
_HOMOGENEOUS = {
    "flat-torus": CIRCLE_PRODUCTS["flat-torus"],
    **{name: HAND_SETTINGS[name].sampling for name in ("torus", "sphere-circle")},
}


def view_law(settings: Settings, manifolds: Names) -> Section:
    m, most, points, rates = settings["samples"] // 2, max(settings["law_n"]), [], []
    for each in among(manifolds, _HOMOGENEOUS):
        space, fit = get_manifold(each), _HOMOGENEOUS[each]._replace(n=most)
        points += [fit._replace(n=n).point(each, m) for n in settings["law_n"]]
        signal, fibre = mean_weights(fit.t, space)
        excess = (1 / fibre - 1) / (most * m * signal)
        # As in `noise_ceiling`, but a weight's relative variance is 1 / (n² · fibre).
        local = fit.t * space.eigenvalues(fit.modes)[-1] / (2 * m * signal * fibre)
        ceiling = 2 * MARGIN * (local**0.5 / most + excess)
        rates += [
            Rate(
                ERROR_NAMES[error],
                Series({"manifold": each}, "n", f"view_{error}"),
                slope=VIEWS_EXPONENT,
                tolerance=0.15,
                end={"n": most},
                size=size,
                size_tolerance=allowed,
            )
            for error, size, allowed in (("values", excess, excess / 2), ("sup", 0.0, ceiling))
        ]
    statement = (
        "Where all points of a fibre are alike, the n^(−1/2) term of a weight's error cancels, so "
        "at a fixed bandwidth the view error is proportional to 1/n. For eigenvalues it is mostly "
        "the weight of each view with itself, and that predicts its size. The law is the leading "
        "order: at n = 3, higher ones add a quarter to the error of the torus's eigenvectors."
    )
    sweep = Sweep("law", split_trial, points, 4 * settings["repeats"], same_sample=FIT_KEYS)
    return Section.of_rates("law", "View law", "Wang Lemma 4, sharpened", statement, sweep, rates)


RESULT = Result(
    "Wang, Lemma 4",
    "Few views add an error that falls with n; on a homogeneous fibre, like 1/n.",
    parts=[view_law],
    hypotheses=WANG_MODEL,
)
