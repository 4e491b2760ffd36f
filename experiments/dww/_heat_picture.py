"""A figure for section 2 that carries no claim: the heat kernel itself, from real samples."""

import numpy as np

from manifolds import OutOfReach
from manifolds.analysis.cases import heat_fit, suited
from manifolds.analysis.common import FIT_KEYS, Cases, Fit, Row, Settings, brief
from manifolds.learning import DiffusionMaps
from manifolds.study import Case, Curve, Panel, Section, Series, Sweep

# Of a picture, by the signal's dimension and its number of coordinates.
_AXES = {(1, 1): ("φ", "φ′"), (2, 2): ("u₁", "u₂"), (2, 3): ("", "")}


def picture(settings: Settings, cases: Cases) -> Section:
    title, m = "The kernel, its estimate and their difference", 2 * settings["samples"]
    points, panels = [], []
    for case, (axes, fit, time) in suited(title, cases, _drawable).items():
        points.append(fit.point(case, m, time=time))
        pixels = [Curve("", Series({"manifold": case}, "x", "y"))]
        for heading, column, scale in (
            (f"{case}, true", "true", "true"),
            ("estimate", "estimate", "true"),
            ("estimate − true", "difference", ""),
        ):
            panel = Panel(heading, case, *axes, pixels, "picture", colour_by=column, scale_by=scale)
            panels.append(panel)
    statement = (
        f"One draw of m = {m} samples. Where the signal factor is a curve, the picture is "
        "H(φ, φ′). On a surface it is the heat from one sample, over the parameters or, for the "
        "sphere, on an equal-area map whose rim is the antipode. The difference has its own "
        "colour scale."
    )
    sweep = Sweep("picture", picture_trial, points, 1, same_sample=FIT_KEYS)
    return Section("picture", title, "DWW equation (11)", statement, sweep, panels, columns=3)


def _drawable(case: Case) -> tuple[tuple[str, str], Fit, float]:
    signal = case.manifold.sample(8, rng=0).signal
    has_map = signal.shape[1] < 3 or np.allclose(np.linalg.norm(signal, axis=1), 1)
    if not (has_map and (axes := _AXES.get((case.manifold.signal_dim, signal.shape[1])))):
        raise OutOfReach("only a curve, a sphere or a surface of two parameters is drawn")
    return axes, *heat_fit(case)


def picture_trial(
    rng: np.random.Generator, manifold: Case, m: int, n: int, t: float, modes: int, time: float
) -> list[Row]:
    """Pixels: on a curve H(φ, φ') at 32 spread samples; on a surface H(source, ·) as a map."""
    sample = (space := manifold.load()).sample(m, n, rng)
    model, signal = DiffusionMaps(modes - 1, bandwidth=t).fit(sample.views), sample.signal
    columns = np.arange(min(m, 1400))
    if space.signal_dim == 1:
        rows = np.argsort(signal[:, 0])[np.unique(np.linspace(0, m - 1, 32).astype(int))]
        columns = rows
        x, y = np.meshgrid(signal[rows, 0], signal[rows, 0])
    elif signal.shape[1] == 2:
        off_centre = np.abs(signal - np.median(signal, axis=0)) / np.ptp(signal, axis=0)
        rows = off_centre.sum(axis=1, keepdims=True).argmin(axis=0)
        x, y = signal[columns].T
    else:
        rows = signal[:, :1].argmax(axis=0)
        toward, x, y = signal[columns].T
        x, y = np.sqrt(2 / (1 + toward)) * (x, y)  # Lambert's azimuthal projection
    truth = space.heat_kernel(signal[rows], signal[columns], time)
    estimate = model.heat_kernel(time, space.signal_dim, rows=rows)[:, columns]
    pixels = np.column_stack([each.ravel() for each in (x, y, truth, estimate, estimate - truth)])
    names = ("x", "y", "true", "estimate", "difference")
    return [brief(dict(zip(names, pixel, strict=True))) for pixel in pixels]
