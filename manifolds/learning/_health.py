"""Signs in a graph and its spectrum that a fit means nothing, or less than it seems to."""

import numpy as np

from manifolds._common import Array, warn
from manifolds.learning._walk import Walk


def check_graph(walk: Walk, unit: float, t: float, resolution: float, needs_all: bool) -> None:
    """`unit` is what a full weight is, and `resolution` the least share of it that counts. If it
    `needs_all`, a sample's weight with itself does not save it."""
    to_others, m = walk.to_others / unit, len(walk.own)
    if to_others.min() > (m - 1) * (1 - resolution):
        raise ValueError(f"the kernel is flat at bandwidth={t:g}; use a smaller one")
    if np.median(to_others) < resolution:
        raise ValueError(
            f"bandwidth={t:g} connects nothing to most of the {m} samples; use a larger one"
        )
    if isolated := np.sum((to_others < resolution) & (needs_all | (walk.own == 0))):
        raise ValueError(
            f"bandwidth={t:g} leaves {isolated} of {m} samples with no neighbour; "
            "use a larger one" + ", or self_loops=True" * needs_all
        )


def warn_of_spectrum(values: Array, t: float, resolution: float) -> None:
    """`values` are the eigenvalues of P after the first."""
    if cuts := int(np.sum(1 - values < resolution)):
        warn(
            f"the graph falls into {'at least ' * (cuts == len(values))}{cuts + 1} components at "
            f"bandwidth={t:g}; use a larger one, or fit each component alone"
        )
    if lost := int(np.sum(values < resolution)):
        warn(
            f"the last {lost} of {len(values)} modes are not resolved at bandwidth={t:g}: their "
            "eigenvalue of P is negative or lost in rounding; use fewer components or a smaller "
            "bandwidth"
        )
