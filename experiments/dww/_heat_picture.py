"""A figure for Theorem 3 that carries no claim: the kernel itself, from real samples."""

import numpy as np

from analysis.common import FIT_KEYS, Names, Row, Settings
from analysis.theory.derived import leave_out, settings_for, suited_to_bounds
from analysis.trials.heat import fitted
from analysis.trials.spectral import brief
from manifolds import get_manifold
from manifolds.study import Curve, Panel, Section, Series, Sweep

# Of a picture, by the signal's dimension and its number of coordinates.
_AXES = {(1, 1): ("φ", "φ′"), (2, 2): ("u₁", "u₂"), (2, 3): ("", "")}


def picture(settings: Settings, manifolds: Names) -> Section:
    title, m = "The kernel, its estimate and their difference", max(settings["m"])
    points, panels = [], []
    for each in suited_to_bounds(title, manifolds, "main", settings["m"]):
        space, known = get_manifold(each), settings_for(each)
        signal = space.sample(8, rng=0).signal
        has_map = signal.shape[1] < 3 or np.allclose(np.linalg.norm(signal, axis=1), 1)
        if not (has_map and (axes := _AXES.get((space.signal_dim, signal.shape[1])))):
            leave_out(title, each, "only a curve, a sphere or a surface of two parameters is drawn")
            continue
        points.append(known.heat.point(each, m, time=known.heat_time))
        pixels = [Curve("", Series({"manifold": each}, "x", "y"))]
        panels += [
            Panel(
                f"{each}, true", each, *axes, pixels, "picture", colour_by="true", scale_by="true"
            ),
            Panel(
                "estimate", each, *axes, pixels, "picture", colour_by="estimate", scale_by="true"
            ),
            Panel("estimate − true", each, *axes, pixels, "picture", colour_by="difference"),
        ]
    statement = (
        f"One draw of m = {m} samples. Where the signal factor is a curve, the picture is "
        "H(φ, φ′). On a surface it is the heat from one sample, over the parameters or, for the "
        "sphere, on an equal-area map whose rim is the antipode. The difference has its own "
        "colour scale."
    )
    sweep = Sweep("picture", picture_trial, points, 1, same_sample=FIT_KEYS)
    return Section("picture", title, "DWW equation (11)", statement, sweep, panels, columns=3)


def picture_trial(
    rng: np.random.Generator, manifold: str, m: int, n: int, t: float, modes: int, time: float
) -> list[Row]:
    """Pixels: on a curve H(φ, φ') at 32 spread samples; on a surface H(source, ·) as a map."""
    space, sample, model = fitted(rng, manifold, m, n, t, modes)
    signal = sample.signal
    if space.signal_dim == 1:
        rows = np.argsort(signal[:, 0])[np.unique(np.linspace(0, m - 1, 32).astype(int))]
        columns = rows
        x, y = np.meshgrid(signal[rows, 0], signal[rows, 0])
    elif signal.shape[1] == 2:
        off_centre = np.abs(signal - np.median(signal, axis=0)) / np.ptp(signal, axis=0)
        rows, columns = (
            off_centre.sum(axis=1, keepdims=True).argmin(axis=0),
            np.arange(min(m, 1400)),
        )
        x, y = signal[columns].T
    else:
        rows, columns = signal[:, :1].argmax(axis=0), np.arange(min(m, 1400))
        toward, x, y = signal[columns].T
        x, y = np.sqrt(2 / (1 + toward)) * (x, y)  # Lambert's azimuthal projection
    truth = space.heat_kernel(signal[rows], signal[columns], time)
    estimate = model.heat_kernel(time, space.signal_dim, rows=rows)[:, columns]
    pixels = np.column_stack([each.ravel() for each in (x, y, truth, estimate, estimate - truth)])
    names = ("x", "y", "true", "estimate", "difference")
    return [brief(dict(zip(names, pixel, strict=True))) for pixel in pixels]
