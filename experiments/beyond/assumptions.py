"""Wang (arXiv 2211.00460), section 6: what is estimated if ψ depends on φ, or there is no product?

The paper leaves both open. `docs/mathematics.md` answers by a formal expansion, which is no proof.
"""

from manifolds.analysis.common import ERROR_NAMES, REPEATS, SAMPLES, Cases, Fit, Row, Settings
from manifolds.analysis.compared import Compared, as_control
from manifolds.analysis.outside import (
    LIMIT,
    METHOD,
    limit_claim,
    limit_panel,
    outside_trial,
    size_claims,
)
from manifolds.analysis.theory.outside import predicted_errors, towards_the_limit
from manifolds.experiments.beyond import _shapes as shapes
from manifolds.experiments.beyond._shapes import AMBIENT, BANDWIDTH
from manifolds.study import Claim, Curve, Panel, Result, Section, Sweep

STATEMENT = r"""
Let the views have the density \(p\) in the volume of the whole manifold, and let \(q\) be its mean
over the views of one signal. The estimated eigenvalues tend to the stationary values of
\[ \frac{\int |\nabla g|^2 \, p^2 q^{-2α}}{\int g^2 \, p^2 q^{-2α}} \]
over functions \(g\) of the signal alone. On Wang's product that is his limit. Elsewhere his
formula, which he does not claim there, is the control that must fail.
"""
SOURCE = "Wang section 6, answered formally"
FIT = Fit(t=BANDWIDTH, n=4, modes=3)
_NO_PRODUCT = "the product formula must not fit"
# A shape, with its title, the meaning of its size, and its sizes.
_VIOLATIONS = {
    shapes.warp: ("Not a product", "δ in the fibre's radius 1 + δ cos φ", (0.0, 0.4, 0.8)),
    shapes.spread: ("The spread of ψ depends on φ", "greatest concentration κ", (0.0, 2.0, 6.0)),
    shapes.dependence: ("ψ follows φ", "concentration κ of ψ about φ", (0.0, 1.0, 4.0)),
    shapes.boundary: ("A boundary", "share of the length within ε of an end", (0.0, 0.05, 0.2)),
    shapes.noise: ("Noise off the manifold", "length of the noise over √t", (0.0, 0.5, 1.0, 3.0)),
}
# A shape, α, and the first eigenvalue of its signal's own circle. The warp is less than the sampled
# one: at 0.8 the fibre's least radius is 0.2, and a series in t needs t well under its square.
_LIMITS = {
    "a warp of 0.4": (shapes.deformed(shapes.warp, 0.4), 1.0, 1.0),
    "a spread that depends on φ": (shapes.deformed(shapes.spread, 6.0), 1.0, 1.0),
    "both, α = 1": (shapes.deformed(shapes.general), 1.0, 1.5**-2),
    "both, α = 0": (shapes.deformed(shapes.general), 0.0, 1.5**-2),
}


def limit(settings: Settings, cases: Cases) -> Section:
    points, panels, claims = [], [], []
    for title, (case, alpha, as_product) in _LIMITS.items():
        where = {"manifold": case, "shape": title}
        points.append(where | {"t": 0.16, "modes": 3, "alpha": alpha, "as_product": as_product})
        claims += limit_and_control(title, where)
        panels.append(limit_panel(title, where, "limit", "product"))
    statement = (
        "The walk with unlimited samples and views, by quadrature, and extrapolated to t = 0. Its "
        "first two eigenvalues must be those of the restricted Laplacian, to twice the last step "
        "of the extrapolation or 0.1%. The last two panels are for (R cos φ, R sin φ, r cos ψ, "
        "r sin ψ), with R = 1.5 + 0.3 sin φ cos ψ, r = 0.6 + 0.25 cos φ and ψ given φ ∝ "
        "exp(1.5 cos(ψ − φ)). The product formula takes the signal's own circle."
    )
    sweep = Sweep("limit", towards_the_limit, points, repeats=1, slow=True)
    return Section("limit", LIMIT, SOURCE, statement, sweep, panels, claims)


def violations(settings: Settings, cases: Cases) -> Section:
    title, m, panels = "Broken assumptions", settings["samples"], []
    chosen = {shape: _VIOLATIONS[shape] for shape in settings.get("shapes", _VIOLATIONS)}
    points = [
        FIT.point(
            shapes.deformed(shape, size), m, violation=shape.__name__, size=size, as_product=1.0
        )
        for shape, (*_, sizes) in chosen.items()
        for size in sizes
    ]
    sweep = Sweep("violations", outside_trial, points, settings["repeats"], ["violation", "size"])
    both = Compared.of(sweep, predicted_errors)
    claims: list[Claim] = []
    for shape, (heading, meaning, sizes) in chosen.items():
        where = {"manifold": "flat-torus", "violation": shape.__name__}
        name = f"{title}: {shape.__name__},"
        # With a size of 0 all are the flat torus, which is judged once.
        for size in sizes[1:] if claims else sizes:
            claims += size_claims(both, name, where, {"size": size}, "values", "mean", "l2")
        values, l2, product = (both.series(where, "size", x) for x in ("values", "l2", "product"))
        curves = [both.curve(values, "bias")]
        curves += [Curve(ERROR_NAMES[x.y], x, fit=False) for x in (values, l2)]
        if shape in (shapes.warp, shapes.spread):  # which change the limit
            claims.append(product_control(both, name, where, {"size": sizes[-1]}))
            curves.append(Curve("eigenvalues, product formula", product, fit=False))
        panels.append(Panel(heading, "flat-torus", meaning, "relative error", curves, "log-y"))
    statement = (
        f"Each panel starts from the flat torus, with m = {m}, n = {FIT.n}, t = {BANDWIDTH} and "
        "α = 1, and shows the error of the first two modes against the restricted Laplacian. In "
        "the second, ψ has a von Mises law of concentration κ (1 + cos φ) / 2. In the third that "
        "law turns with φ and keeps its shape, so the limit stays the product's. For the boundary "
        f"the signal is an interval, and the noise is Gaussian in {AMBIENT} coordinates. {METHOD}"
    )
    about = "violations", title, SOURCE, statement
    return Section(*about, sweep, panels, claims, other_sweeps=[both.theory])


def limit_and_control(subject: str, where: Row) -> list[Claim]:
    right, wrong = (limit_claim(subject, where, formula) for formula in ("limit", "product"))
    return [right, as_control(wrong, _NO_PRODUCT)]


def product_control(both: Compared, title: str, where: Row, end: Row) -> Claim:
    """The error against the product formula, held to what is predicted against the limit."""
    name = f"{title} eigenvalues against the product formula"
    series = both.series(where, next(iter(end)), "product")
    return as_control(both.size(name, series, end, column="values"), _NO_PRODUCT)


RESULT = Result(
    "Broken assumptions",
    "With no product, or a nuisance that depends on the signal, the limit is a weighted Laplacian "
    "of the whole manifold, restricted to functions of the signal.",
    latex=STATEMENT,
    parts=[limit, violations],
    caveat="by a formal expansion",
    proves_rate=False,
    manifolds=["flat-torus"],
    why_fixed="it builds shapes of its own",
    presets={
        "smoke": {"samples": 300, "repeats": 2, "shapes": [shapes.warp, shapes.noise]},
        "quick": {"samples": 1000, "repeats": 4},
        "full": {"samples": 2000, "repeats": 16},
    },
    keys={"samples": SAMPLES, "repeats": REPEATS},
)
