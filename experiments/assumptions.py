"""How fast does the error grow when an assumption of the papers is broken?"""

from collections.abc import Sequence

from analysis.sections.laws import repeated
from analysis.trials.assumptions import AMBIENT, BANDWIDTH, VIEWS, violation_trial
from analysis.trials.spectral import LABELS
from experiments.command import main
from manifolds._common import MAX_SAMPLES
from manifolds.study._plan import (
    Claim,
    Curve,
    Experiment,
    Key,
    Panel,
    Row,
    Section,
    Series,
    Settings,
)

# The title, the meaning of a size, and the sizes.
VIOLATIONS = {
    "boundary": (
        "A boundary",
        "share of the length within ε of an end",
        (0.0, 0.025, 0.05, 0.1, 0.2),
    ),
    "dependence": ("ψ depends on φ", "concentration κ of ψ about φ", (0.0, 0.5, 1.0, 2.0, 4.0)),
    "warp": ("Not a product", "δ in the fibre's radius 1 + δ cos φ", (0.0, 0.2, 0.4, 0.6, 0.8)),
    "noise": ("Noise off the manifold", "length of the noise over √t", (0.0, 0.5, 1.0, 2.0, 3.0)),
}
PRESETS: dict[str, Row] = {
    "smoke": {"samples": 300, "repeats": 2},
    "quick": {"samples": 1000, "repeats": 5},
    "full": {"samples": 2000, "repeats": 16},
}
KEYS = {
    "samples": Key("the number of samples m", 100, MAX_SAMPLES),
    "repeats": Key("repeats", 2, 1000),
}


def plan(settings: Settings, manifolds: Sequence[str]) -> list[Section]:
    (manifold,), title = manifolds, "Broken assumptions"
    points, panels, lines = [], [], []
    for violation, (name, meaning, sizes) in VIOLATIONS.items():
        where = {"manifold": manifold, "violation": violation}
        points += [where | {"m": settings["samples"], "size": size} for size in sizes]
        curves = [Curve(LABELS[x], Series(where, "size", x), fit=False) for x in ("values", "l2")]
        panels.append(Panel(name, manifold, meaning, "relative error", curves, "log-y"))
        lines += [
            Claim.measurement(
                f"{title}: {violation} of size {size:g}, {LABELS[error]}",
                manifold,
                Series(where | {"size": size}, "size", error),
            )
            for size in (sizes[0], sizes[-1])
            for error in ("values", "l2")
        ]
    statement = (
        "The papers predict nothing here, so there is no verdict. Each panel starts from the flat "
        f"torus, with m = {settings['samples']}, n = {VIEWS}, t = {BANDWIDTH} and α = 1, and shows "
        "the error of the first two modes against the signal factor's Laplacian. For the boundary "
        "the signal is an interval, and the truth is Neumann's. For the dependence ψ has a von "
        f"Mises law about φ. The noise is Gaussian in {AMBIENT} coordinates, drawn anew for each "
        "view. The diagonal of W is dropped, as noise would let it swamp the other weights."
    )
    sweep = repeated(
        "violations", points, settings["repeats"], violation_trial, "violation", "size"
    )
    return [Section("violations", title, "Wang section 6", statement, sweep, panels, lines)]


EXPERIMENT = Experiment(
    "assumptions",
    "Assumptions",
    __doc__,
    plan,
    PRESETS,
    KEYS,
    ["flat-torus"],
    why_fixed="it deforms the flat torus",
)

if __name__ == "__main__":
    main(EXPERIMENT.name)
