"""The sections of the pointwise experiment."""

import numpy as np

from analysis.sections.laws import SLACK, Law, Names, among, law_panel, law_section, repeated
from analysis.theory.cases import ANCHOR, signal_factor, significant
from analysis.theory.ceilings import MARGIN
from analysis.theory.schedules import effective_size
from analysis.trials.pointwise import (
    ALPHAS,
    density_trial,
    noise_trial,
    operator_bias_trial,
    operator_trial,
    predicted_noise,
    sup_trial,
    terms_at,
)
from manifolds import get_manifold
from manifolds._common import MAX_SAMPLES
from manifolds.study._plan import Claim, Curve, Key, Panel, Row, Section, Series, Settings, Sweep

ONE_VIEW = ("circle", "nonuniform-circle", "sphere", "nonuniform-sphere")
PRODUCTS = ("flat-torus", "nonuniform-signal")
PRESETS: dict[str, Row] = {
    "smoke": {"m": (250, 350, 500), "repeats": 2},
    "quick": {"m": (200, 450, 1000), "repeats": 32},
    "full": {"m": (250, 500, 1000, 2000), "repeats": 64},
}
KEYS = {"m": Key("numbers of samples", 100, MAX_SAMPLES), "repeats": Key("repeats", 2, 1000)}

_LABELS = {0.0: "α = 0", 0.5: "α = ½", 1.0: "α = 1"}
_VIEWS = 3
_SCHEDULE_T = 0.25  # at m = ANCHOR; near where the predicted noise and bias are equal


def operator_sweep(settings: Settings, manifolds: Names) -> Sweep:
    """The bias of a mode is t (λ - 2) / 8, and g has λ ≤ 6, so at t = 0.1 it is under 5%."""
    points = [
        {"manifold": each, "m": max(settings["m"]), "n": _views(each), "t": 0.1}
        for each in manifolds
    ]
    return repeated("operator", points, settings["repeats"], operator_trial)


def limit(settings: Settings, manifolds: Names) -> Section:
    title, claims, panels = "The limit operator", [], []
    for each in manifolds:
        columns = ("scale", "drift") if _tilted(each) else ("scale",)
        for alpha in ALPHAS:
            dww = "DWW Theorem 1" if alpha == 1 else "DWW Remark 3"
            source = "Wang Theorem S1" if each in PRODUCTS else dww
            # The drift's tolerance is a quarter of the step from one α to the next.
            predictions = {
                "scale": ("Laplacian", 1.0, 0.1),
                "drift": ("drift", 2 - 2 * alpha, 0.25),
            }
            for column in columns:
                term, *allowed = predictions[column]
                series = Series({"manifold": each, "alpha": alpha}, "alpha", column)
                name = f"{title}: {_LABELS[alpha]}, coefficient of the {term}"
                claims.append(
                    Claim(name, each, "value", allowed[0], allowed[1], series, source=source)
                )
        curves = [
            Curve(label, Series({"manifold": each}, "alpha", y), fit=False, guide="true" in y)
            for label, y in (
                *(("Laplacian", "scale"), ("theory", "true_scale")),
                *(("drift", "drift"), ("", "true_drift")) * _tilted(each),
            )
        ]
        panels += [Panel(each, each, "α", "coefficient", curves, "linear")] * _tilted(each)
    statement = (
        "4 (I − P) g / t tends to −Δg + (2 − 2α) · drift, where the drift is −∇log f · ∇g for the "
        "density f. Both coefficients are fitted over the samples, for g = z + z²/2. A uniform "
        "density has no drift, so every α gives the Laplacian. Otherwise only α = 1 does."
    )
    sweep = operator_sweep(settings, manifolds)
    return Section("limit", title, "Wang Theorem S1", statement, sweep, panels, claims, columns=3)


def density(settings: Settings, manifolds: Names) -> Section:
    title, points, claims, panels = "Only α = 1 removes the density", [], [], []
    for each in among(manifolds, ("nonuniform-circle", "nonuniform-signal")):
        space, where = get_manifold(each), {"manifold": each}
        truths = {alpha: float(space.eigenvalues(3, alpha)[2]) for alpha in ALPHAS}
        # Half the least distance between the limits.
        tolerance = round((truths[0.5] - truths[1.0]) / 2, 2)
        for alpha, truth in truths.items():
            points.append(
                where | {"m": max(settings["m"]), "n": _views(each), "t": 0.1, "alpha": alpha}
            )
            series = Series(where | {"alpha": alpha}, "alpha", "estimate")
            name, own = f"{title}: {_LABELS[alpha]}", ("value", round(truth, 3), tolerance, series)
            claims.append(Claim(f"{name}, μ₂ is its own limit's", each, *own))
            if alpha != 1:
                note = "A deliberate control: with α < 1 the density must stay in the spectrum."
                prediction = "value", truths[1.0], tolerance, series, note, "fails"
                claims.append(Claim(f"{name}, μ₂ is Laplace-Beltrami's", each, *prediction))
        curves = [
            Curve(label, Series(where, "alpha", y), fit=False, guide=y != "estimate")
            for label, y in (
                ("estimate", "estimate"),
                ("limit", "own"),
                ("Laplace-Beltrami", "beltrami"),
            )
        ]
        panels.append(Panel(each, each, "α", "eigenvalue μ₂", curves, "linear"))
    statement = (
        "The same in the spectrum, on a unit circle with density ∝ 1 + ½ cos φ, alone and as a "
        "signal factor. The density splits the first pair of eigenvalues, unless α = 1."
    )
    sweep = repeated("density", points, settings["repeats"], density_trial)
    return Section("density", title, "Wang Theorem S1", statement, sweep, panels, claims)


def bounds(settings: Settings, manifolds: Names) -> Section:
    points, laws, largest = [], [], max(settings["m"])
    for each in manifolds:
        space, wang = get_manifold(each), each in PRODUCTS
        # The power of m in t, which is also that of the error.
        theorems = {
            1.0: ("DWW Theorem 1", -2 / (space.dim + 8)),
            0.0: ("DWW Remark 3", -2 / (space.dim + 6)),
        }
        if wang:
            theorems = {0.5: ("Wang Theorem 1", -1 / (space.dim + 4))}
        size = float if wang else effective_size
        for alpha, (source, power) in theorems.items():
            ts = {
                m: significant(_SCHEDULE_T * (size(m) / size(ANCHOR)) ** power, 6)
                for m in settings["m"]
            }
            fixed = {"manifold": each, "alpha": alpha}
            points += [
                fixed | {"m": m, "n": _views(each), "t": t, "wang": wang} for m, t in ts.items()
            ]
            series = Series(fixed, "m" if wang else "m_over_log_m", "sup")
            ceiling = _sup_ceiling(each, largest, ts[largest], alpha)
            prediction = "bound", power, SLACK * -power, {"m": largest}, ceiling
            laws.append(Law(_LABELS[alpha], series, *prediction, source=source))
    statement = (
        "DWW bound the largest error at any sample by ε² + √(log m / m) ε^(−d/2−2), and with the "
        "power −d/2−1 for α = 0. The bandwidth here keeps the two terms in proportion. Wang's "
        f"operator, times −2, converges along t = m^(−1/(d+4)) with only {_VIEWS} views. His "
        "theorem gives no rate, so the one predicted is that of the bias, t."
    )
    sweep = repeated("bounds", points, settings["repeats"], sup_trial)
    title, source = "Convergence at every sample", "DWW Theorem 1 and Remark 3; Wang Theorem 1"
    return law_section("bounds", title, source, statement, sweep, laws, "relative sup error")


def bias(manifolds: Names) -> Section:
    ts, chosen = (0.02, 0.04, 0.08, 0.16), among(manifolds, (*ONE_VIEW, "nonuniform-signal"))
    laws = [
        Law(
            _LABELS[alpha],
            Series({"manifold": each, "alpha": alpha}, "epsilon", "sup"),
            "sharp",
            2.0,
            tolerance=0.15,
            end={"t": ts[0]},
            size_tolerance=_bias_ceiling(each, ts[0]),
            source="Wang Theorem S1" * (each in PRODUCTS),
        )
        for each in chosen
        for alpha in (ALPHAS if _tilted(each) else [1.0])
    ]
    statement = (
        "With infinitely many samples, computed by quadrature, the largest error is proportional "
        "to ε² for every α. On a uniform density the three operators are the same."
    )
    points = [{"manifold": each, "t": t} for each in chosen for t in ts]
    sweep = repeated("bias", points, 1, operator_bias_trial)
    return law_section(
        "bias", "Bias", "DWW Theorem 1", statement, sweep, laws, "relative sup error"
    )


def noise(settings: Settings, manifolds: Names) -> Section:
    title, largest, points, panels, claims = "Noise", max(settings["m"]), [], [], []
    for each in among(manifolds, ONE_VIEW):
        space = get_manifold(each)
        # From some twenty neighbours a sample at m = 1000, to where curvature starts to count.
        ts = (0.005, 0.016, 0.05, 0.16) if space.dim == 1 else (0.07, 0.12, 0.2, 0.35)
        points += [{"manifold": each, "m": largest, "t": t} for t in ts]
        points += [{"manifold": each, "m": m, "t": ts[-1]} for m in settings["m"]]
        for x, fixed, slope, end in (
            ("epsilon", {"m": largest}, -space.dim / 2 - 1, {"t": ts[1]}),
            ("m", {"t": ts[-1]}, -0.5, {"m": largest}),
        ):
            laws = []
            for alpha in ALPHAS:
                size = predicted_noise(space, largest, (fixed | end)["t"], alpha)
                series = Series({"manifold": each, "alpha": alpha} | fixed, x, "noise")
                prediction = "sharp", slope, max(0.15, -slope / 10), end, size / 4, size
                source = "DWW Theorem 1, sharpened" if alpha == 1 else "DWW Remark 3"
                laws.append(Law(_LABELS[alpha], series, *prediction, source=source))
            panels.append(law_panel(each, laws, "root mean square error"))
            over = "ε" if x == "epsilon" else x
            claims += [claim for law in laws for claim in law.claims(title, f"slope in {over}")]
    statement = (
        "Against the exact operator at the same t, the error is proportional to m^(−1/2) "
        "ε^(−d/2−1) for every α, with a constant that first-order perturbation predicts. So "
        "Remark 3's rate is sharp, and Theorem 1's bound for α = 1 is loose by one power of ε. "
        "Estimating the density even lowers the noise."
    )
    sweep = repeated("noise", points, settings["repeats"], noise_trial)
    return Section("noise", title, "DWW Theorem 1 and Remark 3", statement, sweep, panels, claims)


def _views(manifold: str) -> int:
    return _VIEWS if manifold in PRODUCTS else 1


def _tilted(manifold: str) -> bool:
    return manifold.startswith("nonuniform")


def _bias_ceiling(manifold: str, t: float) -> float:
    """As for an eigenvalue, t λ / 4, with the λ of g's second harmonic."""
    return t * 2 * (get_manifold(manifold).signal_dim + 1) / 4


def _sup_ceiling(manifold: str, m: int, t: float, alpha: float) -> float:
    """The largest of the noise at all samples is allowed four times its root mean square."""
    space = get_manifold(manifold)
    factor = signal_factor(space)
    peak = np.abs(terms_at(space, space.quadrature(32)[0]).limit(alpha)).max()
    return _bias_ceiling(manifold, t) + 4 * MARGIN * predicted_noise(factor, m, t, alpha) / peak
