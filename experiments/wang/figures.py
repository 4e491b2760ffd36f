"""Wang (arXiv 2211.00460), Figures 1 to 4: the embeddings recover φ, and forget ψ.

The panels, their order and their colours follow the paper's captions and text.
"""

from collections.abc import Callable
from dataclasses import replace

from manifolds.analysis.common import REPEATS, Cases, Row, Settings
from manifolds.analysis.theory import printed
from manifolds.analysis.trials.embeddings import (
    NEIGHBOURS,
    SAMPLES,
    embedding_trial,
    fibre_trial,
    neighbourhood_trial,
    predicted_spreads,
)
from manifolds.study import Case, Claim, Curve, Panel, Result, Section, Series, Sweep

# The tables' t = 10 would join the turns of roll 1, and on roll 2 make tλ₂/4 as large as log n.
CASES = Case("torus", t=printed.BANDWIDTH), Case("swiss-roll-1", t=3.0), Case("swiss-roll-2", t=3.0)
_TORUS: Row = {"manifold": CASES[0]}
_SHARES = (
    "The share of φ or ψ is that of its variance which the coordinates explain: 1 if they "
    "determine it, and 0 if they tell nothing. The last number is the share of the coordinates' "
    "own variance that goes when ψ is held fixed, on new points of one view."
)
_TRACE = (
    "From one view the coordinates stray a little from the curve, and they do so smoothly in ψ. "
    "So ψ can be partly decoded, though it hardly moves them."
)


def figure_1(settings: Settings, cases: Cases) -> Section:
    panels = [
        _on_surface(title, angle, f"all {angle}")
        for title, angle in (("The signal", "φ"), ("A fibre", "ψ"))
    ]
    statement = (
        "The torus of section 1.3, with the circle of signals through one point and the circle of "
        "its views. The paper's Figure 1 illustrates section 1.2, and there the two circles have "
        f"the other roles. {_SHARES} The raw points determine both, and all but z moves with ψ."
    )
    sweep = _sweep("fibres", [_TORUS], settings, fibre_trial)
    return _section(1, statement, sweep, panels, _share_claims("Figure 1: X", _TORUS, 1.0, 0.9))


def figure_2(settings: Settings, cases: Cases) -> Section:
    cell = _cell(CASES[0], "Θ₁")
    panels = [
        _embedding(f"Coloured by {x}", cell, column, x)
        for x, column in (("φ", "phi"), ("ψ", "psi"))
    ]
    statement = (
        f"Laplacian eigenmaps of the torus, from m = {SAMPLES} samples of {printed.VIEWS} views. "
        f"For ψ, each sample shows that of its first view. {_SHARES}"
    )
    sweep = _sweep("torus", [cell], settings, embedding_trial)
    trace = Series(cell | {"dots": False}, "repeat", "psi_new")
    claims = _share_claims("Figure 2: Θ₁", cell)
    claims.append(Claim.measurement("Figure 2: Θ₁, share of ψ on new points", trace, note=_TRACE))
    return _section(2, statement, sweep, panels, claims)


def figure_3(settings: Settings, cases: Cases) -> Section:
    claims = []
    for on, spread in predicted_spreads().items():
        where = _TORUS | {"dots": False, "representation": on}
        phi, psi = Series(where, "repeat", "phi"), Series(where, "repeat", "psi")
        # A disc of radius r about ρ = 10 spans Δψ ≈ r / ρ, half as much as it does in φ.
        agreement = round(1 - (spread / 2) ** 2 / 2, 2) if on == "X" else 0.0
        claims += [
            Claim(
                f"Figure 3: {on}, root mean square of Δφ",
                phi,
                round(spread, 3),
                round(spread / 4, 3),
            ),
            Claim(f"Figure 3: {on}, mean of cos Δψ", psi, agreement, tolerance=0.1),
        ]
    panels = [_on_surface(f"Neighbours on {on}", on, "neighbours") for on in ("X", "Θ")]
    statement = (
        f"The {NEIGHBOURS} views nearest to one, on the raw points and on the representation. The "
        "first fill a disc, and the second a thin ring along the fibre: closer in φ, and "
        "anywhere in ψ. The predictions are those of a flat disc and of an arc."
    )
    sweep = _sweep("neighbours", [_TORUS], settings, neighbourhood_trial)
    return _section(3, statement, sweep, panels, claims)


def figure_4(settings: Settings, cases: Cases) -> Section:
    cells = [_cell(each, on) for each in cases for on in printed.ALPHAS]
    panels = [_embedding("{manifold}, {representation}".format(**x), x, "phi", "φ") for x in cells]
    new = [each for each in cells if each != _cell(CASES[0], "Θ₁")]  # Figure 2 judges that one
    claims = [c for x in new for c in _share_claims(f"Figure 4: {x['representation']}", x)]
    statement = (
        "Laplacian eigenmaps (Θ₁), and diffusion maps with α = ½ (Θ₂) and α = 1 (Θ₃), coloured by "
        "φ. The paper gives no bandwidth. We take t = 10 on the torus, as in its tables, and t = 3 "
        f"on the rolls, where 10 would join the turns or let in a nuisance mode. {_SHARES}"
    )
    sweep = _sweep("methods", cells, settings, embedding_trial)
    return replace(_section(4, statement, sweep, panels, claims), columns=3)


def _section(
    number: int, statement: str, sweep: Sweep, panels: list[Panel], claims: list[Claim]
) -> Section:
    title = f"Figure {number}"
    return Section(f"figure-{number}", title, f"Wang {title}", statement, sweep, panels, claims)


def _cell(manifold: Case, representation: str) -> Row:
    return {"manifold": manifold, "representation": representation, "t": manifold.settings["t"]}


def _sweep(
    name: str, cells: list[Row], settings: Settings, trial: Callable[..., list[Row]]
) -> Sweep:
    """The picture shows the sample of the first repeat."""
    points = [cell | {"dots": dots} for cell in cells for dots in (True, False)]
    repeats = [1 if each["dots"] else settings["repeats"] for each in points]
    return Sweep(name, trial, points, repeats, same_sample=["t", "representation", "dots"])


def _share_claims(name: str, cell: Row, psi: float = 0.0, moved: float = 0.0) -> list[Claim]:
    numbers = {
        "phi": ("share of φ", 1.0),
        "psi": ("share of ψ", psi),
        "moved": ("moved by ψ", moved),
    }
    where = cell | {"dots": False}
    return [
        Claim(f"{name}, {words}", Series(where, "repeat", y), predicted=share, tolerance=0.1)
        for y, (words, share) in numbers.items()
    ]


def _embedding(title: str, cell: Row, column: str, angle: str) -> Panel:
    dots = [Curve(angle, Series(cell | {"dots": True}, "x", "y"))]
    palette = "viridis" if cell["manifold"].manifold.has_boundary else "husl"  # which is cyclic
    return Panel(
        title, cell["manifold"], "η₁", "η₂", dots, "scatter", colour_by=column, palette=palette
    )


def _on_surface(title: str, layer: str, label: str) -> Panel:
    layers = (("", "surface"), (label, layer), ("the point", "point"))
    curves = [Curve(text, Series({"layer": name}, "x", "y")) for text, name in layers]
    return Panel(title, "torus", "", "", curves, "scatter")


RESULT = Result(
    "Wang, Figures 1 to 4",
    "The learned coordinates determine the signal φ, and hardly move with the nuisance ψ.",
    parts=[figure_1, figure_2, figure_3, figure_4],
    lead={"representation": "Θ₁"},
    manifolds=CASES,
    why_fixed="it redraws Wang's figures",
    presets={"smoke": {"repeats": 2}, "quick": {"repeats": 5}, "full": {"repeats": 50}},
    keys={"repeats": REPEATS},
)
