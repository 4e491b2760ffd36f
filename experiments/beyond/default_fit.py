"""`DiffusionMaps` with no option, on shapes that played no part in setting its constants.

The targets here are ours.
"""

import numpy as np

from manifolds.analysis.common import REPEATS, Cases, Row, Settings, brief
from manifolds.analysis.compared import as_control
from manifolds.experiments.beyond._held_out import SIZE, held_out
from manifolds.experiments.beyond.intervals import FITS, coverage_claims, coverage_of
from manifolds.learning import DiffusionMaps
from manifolds.study import Claim, Result, Section, Series, Sweep

ERROR, SOLID_ERROR, VOLUME_ERROR = 0.05, 0.10, 0.15
CONTROL = "rectangle"


def accuracy(settings: Settings, cases: Cases) -> Section:
    title, claims = "The default fit", []
    names = list(held_out()) if settings["all_shapes"] else [CONTROL]
    for name in names:
        where = {"manifold": name}
        error, dimension, volume = (Series(where, "m", x) for x in ("error", "dimension", "volume"))
        most = SOLID_ERROR if held_out()[name].dimension > 2 else ERROR
        claims += [
            Claim(f"{title}: mean error of the eigenvalues", error, 0.0, most),
            Claim(f"{title}: share with the right dimension", dimension, 1.0, 0.1),
            Claim(f"{title}: error of the volume", volume, 0.0, VOLUME_ERROR),
            *coverage_claims(title, where, with_control=name == CONTROL),
        ]
    papers = Series({"manifold": CONTROL}, "m", "papers")
    control = Claim(f"{title}: mean error of the papers' estimator", papers, 0.0, ERROR)
    claims.append(as_control(control, "the papers' estimator has a bias at a boundary"))
    statement = (
        f"DiffusionMaps(8) on about {SIZE:,} points. The relative errors of its eigenvalues must "
        f"average under {ERROR:.0%}, or {SOLID_ERROR:.0%} on solids, and those of its volume under "
        f"{VOLUME_ERROR:.0%}. The intervals are judged as in the result on them. None of these "
        "shapes was used to set a constant."
    )
    points = [{"manifold": name, "m": SIZE, "fits": int(settings["fits"])} for name in names]
    sweep = Sweep("held-out", shape_trial, points, settings["repeats"])
    return Section("held-out", title, "Left open by both papers", statement, sweep, [], claims)


def shape_trial(rng: np.random.Generator, manifold: str, m: int, fits: int) -> Row:
    shape = held_out()[manifold]
    truth, samples = shape.spectrum[:9], [shape.draw(rng) for _ in range(fits)]
    models = [DiffusionMaps(len(truth) - 1).fit(each) for each in samples]
    volumes = np.array([each.eigenfunctions()[0, 0] ** -2 for each in models])
    row = {
        "error": np.mean([np.abs(each.eigenvalues_[1:] / truth[1:] - 1) for each in models]),
        "dimension": np.mean([each.dimension_ == shape.dimension for each in models]),
        "volume": np.mean(np.abs(volumes / shape.volume - 1)),
    }
    if manifold == CONTROL:
        plain = DiffusionMaps(len(truth) - 1, debias=False).fit(samples[0])
        row["papers"] = np.mean(np.abs(plain.eigenvalues_[1:] / truth[1:] - 1))
    return brief(row) | coverage_of(models, truth)


RESULT = Result(
    "The default fit",
    "With no option, the eigenvalues err by under 5%, or 10% on solids, and their intervals hold. "
    "That includes grids, dense patches, copies, outliers and noise.",
    parts=[accuracy],
    proves_rate=False,
    manifolds=[CONTROL],
    why_fixed="its shapes are those that were held out",
    presets={
        "smoke": {"all_shapes": 0, "repeats": 2, "fits": 1},
        "quick": {"all_shapes": 0, "repeats": 4, "fits": 2},
        "full": {"all_shapes": 1, "repeats": 5, "fits": 3},
    },
    keys={"repeats": REPEATS, "fits": FITS},
)
