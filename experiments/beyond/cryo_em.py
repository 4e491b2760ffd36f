"""One application, worked through: projections of a molecule, as in cryo-electron microscopy.

The viewing angle is the signal, and turning an image in its own plane is the augmentation. These
images make no product. How fast one changes as it is turned depends on the view, and a change of
view partly looks like a turn.
"""

import numpy as np

from analysis.common import Names, Row, Settings
from analysis.compared import Compared
from analysis.theory.broken import broken
from analysis.theory.projections import PIXELS, projections
from analysis.trials.broken import VIEWS, broken_theory, broken_trial
from analysis.trials.spectral import brief
from experiments._limit import limit_panel
from experiments._outside import METHOD
from experiments.beyond import assumptions
from manifolds.learning import DiffusionMaps
from manifolds.study import Curve, Panel, Result, Section, Series, Sweep

NAME = "cryo-em"
# Images from different sides of the molecule come within 0.45 of each other, and the kernel must
# not join them.
BANDWIDTH = 0.03
_SHOWN = 400  # samples in the embedding


def example(settings: Settings, manifolds: Names) -> Section:
    title, m = "Projections of a molecule", settings["samples"]
    where = {"manifold": NAME, "violation": NAME, "size": 0.0}
    sweep = Sweep(NAME, broken_trial, [where | {"m": m, "t": BANDWIDTH}], settings["repeats"])
    both = Compared.of(sweep, broken_theory, judged=lambda point: True)
    walk = [where | {"alpha": 1.0, "t": BANDWIDTH}]
    limit = Sweep(f"{NAME}-limit", assumptions.limit_trial, walk, repeats=1, slow=True)
    drawn = Sweep(f"{NAME}-picture", picture_trial, [{"manifold": NAME}], repeats=1)
    claims = [
        *assumptions.limit_and_control("projections", where | {"sweep": limit.name}),
        *assumptions.fit_claims(both, f"{title}: the estimate", where, {"m": m}),
        assumptions.product_control(both, f"{title}: the estimate", where, {"m": m}),
    ]
    pixels, dots = (
        [Curve(label, Series({"sweep": drawn.name, "row": row}, "x", "y"))]
        for label, row in (("", "pixel"), ("φ", "sample"))
    )
    panels = [
        Panel(
            "Three views, each turned", NAME, "", "", pixels, "picture", colour_by="z", scale_by="z"
        ),
        Panel(
            "The embedding", NAME, "v₁", "v₂", dots, "scatter", colour_by="z", palette="twilight"
        ),
        limit_panel("The walk", where | {"sweep": limit.name}, ["limit", "product"]),
    ]
    statement = (
        "A molecule of four Gaussians is turned about one axis by the viewing angle φ, projected "
        f"to {len(PIXELS)} × {len(PIXELS)} pixels, and turned in the image's plane by ψ. Both "
        "angles are uniform. In the sheet of images φ changes across and ψ upwards. From "
        f"{VIEWS} turned copies of each of {_SHOWN} images, the first two modes order them by "
        "φ. Their eigenvalues are the restricted Laplacian's, and not those of the curve of "
        f"upright images, which is the product formula. The fit that is judged has m = {m} "
        f"and t = {BANDWIDTH}. {METHOD}"
    )
    others = [both.theory, limit, drawn]
    source = assumptions.SOURCE
    return Section(NAME, title, source, statement, sweep, panels, claims, other_sweeps=others)


def picture_trial(rng: np.random.Generator, manifold: str) -> list[Row]:
    """A sheet of three by three images, and one embedding."""
    side, angles = len(PIXELS), 2 * np.pi * np.arange(3) / 5
    images = projections(np.tile(angles, 3), np.repeat(angles, 3)).reshape(3, 3, side, side)
    sheet = images.swapaxes(1, 2).reshape(3 * side, -1)
    pixels = [
        {"row": "pixel", "x": x, "y": y, "z": round(z, 3)} for (y, x), z in np.ndenumerate(sheet)
    ]
    sample = broken(NAME, 0.0).space.sample(_SHOWN, VIEWS, rng)
    found = DiffusionMaps(2, bandwidth=BANDWIDTH, self_loops=False).fit_transform(sample.views)
    dots = (dict(zip("xyz", each, strict=True)) for each in np.hstack([found, sample.signal]))
    return pixels + [{"row": "sample", **brief(each)} for each in dots]


RESULT = Result(
    "Cryo-EM projections",
    "Averaging over turns in the image's plane recovers the viewing angle, with the spectrum of "
    "the restricted Laplacian.",
    parts=[example],
    caveat="by a formal expansion",
    proves_rate=False,
)
