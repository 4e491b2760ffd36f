"""One hue for each manifold, the same in every figure of every run."""

import colorsys
import zlib
from typing import Any

import numpy as np
from matplotlib.colors import to_hex, to_rgb

# The four of the main study have the most distinct hues of seaborn's colour-blind palette. The rest
# cannot all be told apart, so a panel is titled with its manifold, and its curves differ in marker.
HUES = {
    "torus": "#0173b2",
    "swiss-roll-1": "#de8f05",
    "swiss-roll-2": "#029e73",
    "sphere-circle": "#bb6ead",
    "circle": "#d55e00",
    "interval": "#6b7f8c",
    "sphere": "#5a4fcf",
    "nonuniform-circle": "#c2185b",
    "nonuniform-sphere": "#00a0b0",
    "flat-torus": "#7a8c00",
    "flat-torus-3-1": "#a0522d",
    "flat-torus-3-2": "#3f9be0",
    "flat-torus-5-1": "#8e24aa",
    "flat-torus-5-2": "#2e7d32",
    "sphere-3": "#9c8455",
    "nonuniform-signal": "#27408b",
    "nonuniform-fibre": "#e0605e",
    "so3": "#00695c",
    "sphere-sphere": "#6d4c41",
    "ellipsoid": "#c62828",
    "ellipsoid-circle": "#ad1457",
    "ellipsoid-sphere": "#bf360c",
    "nonuniform-ellipsoid": "#4527a0",
    "nonuniform-ellipsoid-circle": "#6a1b9a",
    "nonuniform-ellipsoid-sphere": "#283593",
    "cryo-em": "#37689c",
}
_METHODS = (0, 1, 2, 4, 3, 9, 5, 6, 7)  # of that palette: the most distinct first, no yellow


def hue(manifold: str) -> str:
    """A user's manifold has one by its name, dark enough for white paper."""
    if not manifold:
        return "#333333"
    own = colorsys.hls_to_rgb(zlib.crc32(manifold.encode()) / 2**32, 0.38, 0.7)
    return HUES.get(manifold, to_hex(own))


def shades(manifold: str, count: int) -> list[Any]:
    """A manifold's curves run from dark to light. With no manifold, each has its own hue."""
    if not manifold:
        import seaborn as sns  # it is slow to import, and a page needs only hues

        return [sns.color_palette("colorblind")[_METHODS[i % len(_METHODS)]] for i in range(count)]
    pure = np.array(to_rgb(hue(manifold)))
    steps = np.linspace(-0.55, 0.45 if count > 2 else 0.1, count) if count > 1 else [0.0]
    return [pure * (1 + step) if step < 0 else pure + step * (1 - pure) for step in steps]
