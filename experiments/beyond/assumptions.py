"""Wang (arXiv 2211.00460), section 6: what is estimated if ψ depends on φ, or there is no product?

The paper leaves both open. `docs/mathematics.md` answers by a formal expansion, which is no proof.
For the density p in the volume of the whole manifold, and its mean q over the views of a signal,
the limit is the Laplacian with the weight p² q^(-2α), restricted to functions of the signal. On
Wang's product that is his limit. Elsewhere his formula, which he does not claim there, is the
control that must fail.
"""

from dataclasses import replace

import numpy as np

from analysis.common import ERROR_NAMES, Names, Row, Settings
from analysis.compared import Compared, as_control
from analysis.theory.broken import AMBIENT, BANDWIDTH, broken
from analysis.theory.outside import towards_the_limit
from analysis.trials.broken import MODES, VIEWS, broken_theory, broken_trial
from experiments._limit import LIMIT, limit_claim, limit_panel
from experiments._outside import METHOD, size_claims
from manifolds.study import Claim, Curve, Panel, Result, Section, Sweep

SOURCE, DEFORMED = "Wang section 6, answered formally", "flat-torus"
NO_PRODUCT = "the product formula must not fit"
# The title, the meaning of a size, and the sizes.
VIOLATIONS = {
    "warp": ("Not a product", "δ in the fibre's radius 1 + δ cos φ", (0.0, 0.4, 0.8)),
    "spread": ("The spread of ψ depends on φ", "greatest concentration κ", (0.0, 2.0, 6.0)),
    "dependence": ("ψ follows φ", "concentration κ of ψ about φ", (0.0, 1.0, 4.0)),
    "boundary": ("A boundary", "share of the length within ε of an end", (0.0, 0.05, 0.2)),
    "noise": ("Noise off the manifold", "length of the noise over √t", (0.0, 0.5, 1.0, 3.0)),
}
_CHANGE_THE_LIMIT = ("warp", "spread")
# A violation, its size and α, by the title of each panel. The warp is less than the sampled one: at
# 0.8 the fibre's least radius is 0.2, and a series in t needs t well under its square.
_LIMITS = {
    "a warp of 0.4": ("warp", 0.4, 1.0),
    "a spread that depends on φ": ("spread", 6.0, 1.0),
    "both, α = 1": ("general", 0.0, 1.0),
    "both, α = 0": ("general", 0.0, 0.0),
}
_WIDEST = 0.16  # t, well under the square of each radius


def limit(settings: Settings, manifolds: Names) -> Section:
    points, panels, claims = [], [], []
    for title, (violation, size, alpha) in _LIMITS.items():
        where = {"manifold": DEFORMED, "violation": violation, "size": size, "alpha": alpha}
        points.append(where | {"t": _WIDEST})
        claims += limit_and_control(title, where)
        panels.append(limit_panel(title, where, ["limit", "product"]))
    statement = (
        "The walk with unlimited samples and views, by quadrature, and extrapolated to t = 0. Its "
        "first two eigenvalues must be those of the restricted Laplacian, to twice the last step "
        "of the extrapolation or 0.1%. The last two panels are for (R cos φ, R sin φ, r cos ψ, "
        "r sin ψ), with R = 1.5 + 0.3 sin φ cos ψ, r = 0.6 + 0.25 cos φ and ψ given φ ∝ "
        "exp(1.5 cos(ψ − φ)). The product formula takes the signal's own circle."
    )
    sweep = Sweep("limit", limit_trial, points, repeats=1, slow=True)
    return Section("limit", LIMIT, SOURCE, statement, sweep, panels, claims)


def violations(settings: Settings, manifolds: Names) -> Section:
    title, m, panels = "Broken assumptions", settings["samples"], []
    points = [
        {"manifold": DEFORMED, "violation": violation, "size": size, "m": m, "t": BANDWIDTH}
        for violation, (*_, sizes) in VIOLATIONS.items()
        for size in sizes
    ]
    sweep = Sweep("violations", broken_trial, points, settings["repeats"], ["violation", "size"])
    both = Compared.of(sweep, broken_theory, judged=lambda point: True)
    claims: list[Claim] = []
    for violation, (name, meaning, sizes) in VIOLATIONS.items():
        where = {"manifold": DEFORMED, "violation": violation}
        # With a size of 0 all are the flat torus, which is judged once.
        for size in sizes[1:] if claims else sizes:
            claims += fit_claims(both, f"{title}: {violation}", where, {"size": size})
        values, l2, product = (both.series(where, "size", x) for x in ("values", "l2", "product"))
        curves = [both.curve(values, "bias")]
        curves += [Curve(ERROR_NAMES[x.y], x, fit=False) for x in (values, l2)]
        if violation in _CHANGE_THE_LIMIT:
            claims.append(
                product_control(both, f"{title}: {violation}", where, {"size": sizes[-1]})
            )
            curves.append(Curve("eigenvalues, product formula", product, fit=False))
        panels.append(Panel(name, DEFORMED, meaning, "relative error", curves, "log-y"))
    statement = (
        f"Each panel starts from the flat torus, with m = {m}, n = {VIEWS}, t = {BANDWIDTH} and "
        "α = 1, and shows the error of the first two modes against the restricted Laplacian. In "
        "the second, ψ has a von Mises law of concentration κ (1 + cos φ) / 2. In the third that "
        "law turns with φ and keeps its shape, so the limit stays the product's. For the boundary "
        f"the signal is an interval, and the noise is Gaussian in {AMBIENT} coordinates. {METHOD}"
    )
    theory = [both.theory]
    return Section(
        "violations", title, SOURCE, statement, sweep, panels, claims, other_sweeps=theory
    )


def limit_and_control(subject: str, where: Row) -> list[Claim]:
    right, wrong = (limit_claim(subject, where, formula) for formula in ("limit", "product"))
    return [right, as_control(wrong, NO_PRODUCT)]


def fit_claims(both: Compared, title: str, where: Row, end: Row) -> list[Claim]:
    """The size of both errors, and the mean of the eigenvalues."""
    values, l2 = (size_claims(both, title, where, end, error) for error in ("values", "l2"))
    return [replace(x, name=x.name.replace(f"{title}:", f"{title},")) for x in values + l2]


def product_control(both: Compared, title: str, where: Row, end: Row) -> Claim:
    """The error against the product formula, held to what is predicted against the limit."""
    name = f"{title}, eigenvalues against the product formula"
    series = both.series(where, next(iter(end)), "product")
    return as_control(both.size(name, series, end, column="values"), NO_PRODUCT)


def limit_trial(
    rng: np.random.Generator, manifold: str, violation: str, size: float, alpha: float, t: float
) -> list[Row]:
    space, as_product = broken(violation, size)
    limits = {"limit": space.eigenvalues(MODES, alpha), "product": as_product.eigenvalues(MODES)}
    return towards_the_limit(space, t, MODES, alpha, limits)


RESULT = Result(
    "Broken assumptions",
    "With no product, or a nuisance that depends on the signal, the limit is a weighted Laplacian "
    "of the whole manifold, restricted to functions of the signal.",
    parts=[limit, violations],
    caveat="by a formal expansion",
    proves_rate=False,
)
