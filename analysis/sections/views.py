"""The sections of the views experiment."""

from analysis.sections.laws import METHOD, SLACK, Law, Names, among, law_section, repeated, tapered
from analysis.sections.spectral import point, total_ceiling
from analysis.theory.cases import CASES, Fit, significant
from analysis.theory.ceilings import MARGIN, mean_weights, noise_ceiling
from analysis.theory.derived import case_of, samples_for_ceiling, splittable, suited
from analysis.trials.spectral import LABELS
from analysis.trials.split import spectrum_trial, split_trial
from manifolds import get_manifold
from manifolds.convergence import eigenvalue_error
from manifolds.study._plan import Claim, Curve, Key, Panel, Row, Section, Series, Settings, Sweep

_CIRCLES = ("flat-torus", "nonuniform-fibre")
# As in `CASES`, t λ_K / 4 stays under 1/4.
SIGNAL = {name: case.signal for name, case in CASES.items()} | dict.fromkeys(
    _CIRCLES, Fit(0.2, 8, 5)
)
_WHOLE = {name: case.whole for name, case in CASES.items()} | dict.fromkeys(
    _CIRCLES, Fit(0.2, 1, 5)
)
_HOMOGENEOUS = {
    "flat-torus": SIGNAL["flat-torus"],
    **{name: CASES[name].sampling for name in ("torus", "sphere-circle")},
}

PRESETS: dict[str, Row] = {
    "smoke": {"n": (2, 3, 4), "law_n": (2, 3, 4), "samples": 250, "repeats": 2},
    "quick": {"n": (3, 8, 20), "law_n": (6, 12, 24), "samples": 500, "repeats": 4},
    "full": {"n": (3, 6, 12, 24), "law_n": (6, 12, 24, 48), "samples": 1000, "repeats": 6},
}
KEYS = {
    "n": Key("numbers of views for the bound", 2, 1000),
    "law_n": Key("numbers of views for the sharp law", 2, 1000),
    "samples": Key(
        "the m that is held fixed; twice it for the spectra, half for the law", 200, 6000
    ),
    "repeats": Key("repeats", 2, 1000),
}


def spectra(settings: Settings, manifolds: Names) -> Section:
    title, m = "Which spectrum is recovered", 2 * settings["samples"]
    points, claims, panels = [], [], []
    # The rolls are left out: one view of so large a surface needs more samples.
    own = suited(title, suited(title, _others(manifolds), "signal", m), "whole", m)
    for each in [*among(manifolds, ("torus", "sphere-circle", *_CIRCLES)), *own]:
        space = get_manifold(each)
        for fit, right, wrong in (
            (_WHOLE.get(each) or case_of(each).whole, "whole", "signal"),
            (_signal(each), "signal", "whole"),
        ):
            points.append(point(each, m, fit))
            where, views = {"manifold": each, "n": fit.n}, f"{fit.n} view{'s' * (fit.n > 1)}"
            ceiling = significant(min(total_ceiling("values", each, fit, m), 0.5), 3)
            cells = [(right, "", "holds")]
            # A short fibre adds nothing to the first modes, and the two spectra then agree.
            apart = eigenvalue_error(*(x.eigenvalues(fit.modes) for x in (space.whole, space)))
            if each in SIGNAL or apart > 2 * ceiling / (1 + ceiling) + 0.05:
                cells += [
                    (wrong, "A deliberate control: the other spectrum must not fit.", "fails")
                ]
            for truth, note, expected in cells:
                series = Series(where | {"row": "errors"}, "m", truth)
                name = f"{title}: {views}, error against the {truth} spectrum"
                claims.append(Claim(name, each, "value", 0.0, ceiling, series, note, expected))
            curves = [
                Curve(
                    label,
                    Series(where | {"row": "mode"}, "index", y),
                    fit=False,
                    guide=y != "estimate",
                )
                for label, y in (
                    ("estimate", "estimate"),
                    ("whole", "whole"),
                    ("signal factor", "signal"),
                )
            ]
            panels.append(Panel(f"{each}, {views}", each, "index", "eigenvalue", curves, "linear"))
    statement = (
        f"From m = {m} samples. With one view the estimator is DWW's, and finds the spectrum of "
        "the whole manifold (left). With several it finds that of the signal factor (right), also "
        "on nonuniform-fibre, where ψ has the density 1 + ½ cos ψ. The error is the largest "
        "relative one."
    )
    sweep = repeated("spectra", points, settings["repeats"], spectrum_trial)
    return Section("spectra", title, "Wang Theorem 3", statement, sweep, panels, claims)


def bound(settings: Settings, manifolds: Names) -> Section:
    m, most, points, laws = settings["samples"], max(settings["n"]), [], []
    for each in [*among(manifolds, SIGNAL), *splittable("Bound in n", _others(manifolds))]:
        space, (t, anchor, modes) = get_manifold(each), _signal(each)
        power = -1 / (2 * space.dim + 5)  # of n in ε
        samples = samples_for_ceiling(each, space, m)
        fits = {
            n: Fit(significant(t * (n / anchor) ** (2 * power), 6), n, modes) for n in settings["n"]
        }
        points += [point(each, m, fit) for fit in fits.values()]
        for error, slope in (("values", 1.5 * power), ("sup", power)):
            ceiling = noise_ceiling(error, space.eigenvalues(modes + 1), fits[most], samples, space)
            series = Series({"manifold": each}, "n", f"view_{error}")
            prediction = "bound", slope, SLACK * -slope, {"n": most}, ceiling
            laws.append(Law(LABELS[error], series, *prediction))
    statement = (
        f"The theorem's second term, at m = {m} and t ∝ n^(−2/(2d+5)): n^(−3/(4d+10)) for "
        "eigenvalues and n^(−1/(2d+5)) for eigenvectors. The first term does not fall with n, so "
        "the error shown is the view error alone. It is the distance from what the same samples "
        "give with infinitely many views."
    )
    sweep = Sweep("bound", points, tapered(settings["repeats"], points, "n"), METHOD, split_trial)
    return law_section("bound", "Bound in n", "Wang Theorem 3", statement, sweep, laws)


def sharp_law(settings: Settings, manifolds: Names) -> Section:
    m, most, points, laws = settings["samples"] // 2, max(settings["law_n"]), [], []
    for each in among(manifolds, _HOMOGENEOUS):
        space, fit = get_manifold(each), _HOMOGENEOUS[each]._replace(n=most)
        points += [point(each, m, fit._replace(n=n)) for n in settings["law_n"]]
        signal, fibre = mean_weights(fit.t, space)
        excess = (1 / fibre - 1) / (most * m * signal)
        # As in `noise_ceiling`, but a weight's relative variance is 1 / (n² · fibre).
        local = fit.t * space.eigenvalues(fit.modes)[-1] / (2 * m * signal * fibre)
        ceiling = 2 * MARGIN * (local**0.5 / most + excess)
        for error, sizes in (("values", (excess / 2, excess)), ("sup", (ceiling, 0.0))):
            series = Series({"manifold": each}, "n", f"view_{error}")
            laws.append(Law(LABELS[error], series, "sharp", -1.0, 0.15, {"n": most}, *sizes))
    statement = (
        "Where all points of a fibre are alike, the n^(−1/2) term of a weight's error cancels, so "
        "at a fixed bandwidth the view error is proportional to 1/n. For eigenvalues it is mostly "
        "the weight of each view with itself, and that predicts its size. The law is the leading "
        "order: at n = 3, higher ones add a quarter to the error of the torus's eigenvectors."
    )
    sweep = repeated("law", points, 4 * settings["repeats"], split_trial)
    return law_section("law", "View law", "Wang Lemma 4, sharpened", statement, sweep, laws)


def _others(manifolds: Names) -> list[str]:
    return [each for each in manifolds if each not in SIGNAL]


def _signal(manifold: str) -> Fit:
    return SIGNAL.get(manifold) or case_of(manifold).signal
