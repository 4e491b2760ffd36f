"""One application, worked through: projections of a molecule, as in cryo-electron microscopy.

The viewing angle is the signal, and turning an image in its own plane is the augmentation. These
images make no product. How fast one changes as it is turned depends on the view, and a change of
view partly looks like a turn.
"""

from functools import partial

import numpy as np

from manifolds import Parametric
from manifolds.analysis.common import (
    REPEATS,
    SAMPLES,
    Array,
    Cases,
    Row,
    Settings,
    brief,
    significant,
)
from manifolds.analysis.compared import Compared
from manifolds.analysis.outside import METHOD, limit_panel, outside_trial, size_claims
from manifolds.analysis.theory.outside import predicted_errors, towards_the_limit
from manifolds.experiments.beyond import assumptions
from manifolds.experiments.beyond._shapes import TURN, of_angles
from manifolds.learning import DiffusionMaps
from manifolds.study import Case, Curve, Panel, Result, Section, Series, Sweep

# Images from different sides of the molecule come within 0.45 of each other, and the kernel must
# not join them.
FIT = assumptions.FIT._replace(t=0.03)
_SHOWN = 400  # samples in the embedding
PIXELS = np.linspace(-1.8, 1.8, 10)  # along each side of an image
# The molecule is a sum of round Gaussians, with these centres and masses. They are placed so that
# no view looks much like a distant one, or like its own mirror image, which is the opposite view.
_CENTRES = np.array([[0.2, 0.1, -0.3], [0.6, 0.9, -0.3], [-0.3, 0.0, -0.4], [-0.7, -0.1, 0.3]])
_MASSES = np.array([1.0, 0.8, 0.6, 0.4])
_WIDTH = 0.45


def projections(viewing: Array, in_plane: Array) -> Array:
    """(k, 100): the molecule is turned about the upright axis by the `viewing` angle, and summed
    along the beam. The image is then turned in its own plane.

    A round Gaussian projects to a round Gaussian, which is a product over rows and columns.
    """
    x, y, z = _CENTRES.T
    across = np.outer(np.cos(viewing), x) + np.outer(np.sin(viewing), z)
    places = (across + 1j * y) * np.exp(1j * in_plane)[:, None]
    rows, columns = (
        np.exp(-((PIXELS - each[..., None]) ** 2) / (2 * _WIDTH**2))
        for each in (places.imag, places.real)
    )
    return (rows.swapaxes(1, 2) * _MASSES @ columns).reshape(len(viewing), -1) / 2


def example(settings: Settings, cases: Cases) -> Section:
    (case,), title, m = cases, "Projections of a molecule", settings["samples"]
    upright = Parametric(lambda angle: projections(angle[:, 0], 0 * angle[:, 0]), [TURN], [True])
    where, product = {"manifold": case}, {"as_product": significant(upright.eigenvalues(2)[1], 6)}
    sweep = Sweep("fit", outside_trial, [FIT.point(case, m, **product)], settings["repeats"])
    both, name = Compared.of(sweep, predicted_errors), f"{title}: the estimate,"
    walk = [where | product | {"t": settings["walk_t"], "modes": FIT.modes}]
    limit = Sweep("limit", towards_the_limit, walk, repeats=1, slow=True)
    drawn = Sweep("picture", picture_trial, [where], repeats=1)
    claims = [
        *assumptions.limit_and_control("projections", where | {"sweep": limit.name}),
        *size_claims(both, name, where, {"m": m}, "values", "mean", "l2"),
        assumptions.product_control(both, name, where, {"m": m}),
    ]
    pixels, dots = (
        [Curve(label, Series({"sweep": drawn.name, "row": row}, "x", "y"))]
        for label, row in (("", "pixel"), ("φ", "sample"))
    )
    panels = [
        Panel(
            "Three views, each turned", case, "", "", pixels, "picture", colour_by="z", scale_by="z"
        ),
        Panel(
            "The embedding", case, "v₁", "v₂", dots, "scatter", colour_by="z", palette="twilight"
        ),
        limit_panel("The walk", where | {"sweep": limit.name}, "limit", "product"),
    ]
    statement = (
        "A molecule of four Gaussians is turned about one axis by the viewing angle φ, projected "
        f"to {len(PIXELS)} × {len(PIXELS)} pixels, and turned in the image's plane by ψ. Both "
        "angles are uniform. In the sheet of images φ changes across and ψ upwards. From "
        f"{FIT.n} turned copies of each of {_SHOWN} images, the first two modes order them by "
        "φ. Their eigenvalues are the restricted Laplacian's, and not those of the curve of "
        f"upright images, which is the product formula. The fit that is judged has m = {m} "
        f"and t = {FIT.t}. {METHOD}"
    )
    others = [both.theory, limit, drawn]
    source = assumptions.SOURCE
    return Section("cryo-em", title, source, statement, sweep, panels, claims, other_sweeps=others)


def picture_trial(rng: np.random.Generator, manifold: Case) -> list[Row]:
    """A sheet of three by three images, and one embedding."""
    side, angles = len(PIXELS), 2 * np.pi * np.arange(3) / 5
    images = projections(np.tile(angles, 3), np.repeat(angles, 3)).reshape(3, 3, side, side)
    sheet = images.swapaxes(1, 2).reshape(3 * side, -1)
    pixels = [
        {"row": "pixel", "x": x, "y": y, "z": round(z, 3)} for (y, x), z in np.ndenumerate(sheet)
    ]
    sample = manifold.load().sample(_SHOWN, FIT.n, rng)
    found = DiffusionMaps(2, bandwidth=FIT.t, self_loops=False).fit_transform(sample.views)
    dots = (dict(zip("xyz", each, strict=True)) for each in np.hstack([found, sample.signal]))
    return pixels + [{"row": "sample", **brief(each)} for each in dots]


RESULT = Result(
    "Cryo-EM projections",
    "Averaging over turns in the image's plane recovers the viewing angle, with the spectrum of "
    "the restricted Laplacian.",
    parts=[example],
    lead={"row": "sample"},
    caveat="by a formal expansion",
    proves_rate=False,
    manifolds=[Case("cryo-em", partial(of_angles, projections))],
    why_fixed="it builds shapes of its own",
    presets={
        "smoke": {"samples": 300, "repeats": 2, "walk_t": 0.12},
        "quick": {"samples": 1000, "repeats": 4, "walk_t": 0.06},
        "full": {"samples": 2000, "repeats": 16, "walk_t": FIT.t},
    },
    keys={"samples": SAMPLES, "repeats": REPEATS},
)
