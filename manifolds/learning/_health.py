"""Signs in a graph and its spectrum that a fit means nothing, or less than it seems to."""

from collections.abc import Callable

import numpy as np
from scipy.special import gammaincc, gammainccinv

from manifolds._common import Array, OutOfReach, warn
from manifolds.learning._constants import NOTHING
from manifolds.learning._normalisation import Walk

SPIKE = 0.3  # of a coordinate, on one sample; a pair of outliers holds a half each
MANY = 100  # samples; among fewer, a smooth mode may rest on a few
_DIM = 1e-2  # of a full weight; a sample with less to all others together is dimmed or isolated
_SEVERAL = 2.5  # weights of about one size; a point on a curve has two from a narrow kernel
_FADED = 1e-3  # the weight of the first coordinate, below which all have faded
# Shares of the heat kernel's peak: too much to lose, and little enough.
_LEFT_OUT, _AIM = 0.05, 0.01


def dimmed_unit(walk: Walk, full_weight: float) -> float:
    """The weight between two close samples, for a walk with no diagonal.

    Noise in many coordinates adds about the same to every squared distance. That scales all weights
    by one factor, however small, which cancels in P. It differs from a kernel that is too narrow
    in that most samples still have several weights of about one size.
    """
    m = len(walk.own)
    if not NOTHING < np.median(walk.to_others) / full_weight < _DIM:
        return full_weight
    # The mean square of a row's sum under random signs is its sum of squares.
    signs = np.random.default_rng(0).choice([-1.0, 1.0], (m, 32))
    typical = np.mean((walk.weights @ signs) ** 2, axis=1) / np.maximum(walk.to_others, 1e-300)
    is_several = np.median(walk.to_others / np.maximum(typical, 1e-300)) > _SEVERAL
    return float(np.median(typical)) if is_several else full_weight


def check_density(walk: Walk, solver: str) -> None:
    """An approximate weight may be below 0, and a heavy sample's can then outweigh the rest."""
    if walk.masses and (walk.density(walk.loops).min() < 0 or walk.reached.min() < 0):
        raise OutOfReach(
            f"sample_weight varies too much for solver={solver!r}, whose small errors at heavy "
            "rows swamp the light ones; use solver='sparse' or 'dense'"
        )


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
            f"use a larger one{', or self_loops=True' if needs_all else ''}"
        )


def warn_of_spectrum(
    values: Array, t: float, resolution: float, count_pieces: Callable[[], int]
) -> None:
    """`values` are the eigenvalues of P after the first. Each further piece of the graph gives one
    of 1, so the pieces need counting only if all are."""
    if cuts := int(np.sum(1 - values < resolution)):
        pieces = count_pieces() if cuts == len(values) else cuts + 1
        number = str(pieces) if pieces > cuts else f"at least {cuts + 1}"
        warn(
            f"the graph falls into {number} components at bandwidth={t:g}; use a larger one, or "
            "fit each component alone"
        )
    if lost := int(np.sum(values < resolution)):
        warn(
            f"the last {lost} of {len(values)} modes are not resolved at bandwidth={t:g}: their "
            "eigenvalue of P is negative or lost in rounding; use fewer components or a smaller "
            "bandwidth"
        )


def largest_shares(vectors: Array, stationary: Array) -> tuple[Array, np.ndarray]:
    """For each column, the most of its sum of squares that one sample holds, and that sample. The
    sum is plain or, if that gives more, weighted as in the walk: α = 1 makes an outlier heavy."""
    squares = vectors**2
    plain = squares / np.maximum(squares.sum(axis=0), 1e-300)
    shares = np.maximum(plain, stationary[:, None] * squares)
    return shares.max(axis=0), shares.argmax(axis=0)


def spike_remedy(shares: Array, holders: np.ndarray) -> str:
    samples = np.array(list(dict.fromkeys(holders[shares > SPIKE])))
    return (
        f"outliers hold up to {shares.max():.0%} of a coordinate each (rows {listing(samples)}). "
        "Remove them, or leave the bandwidth automatic"
    )


def listing(numbers: np.ndarray) -> str:
    """The first few."""
    return ", ".join(map(str, numbers[:8])) + (", …" if len(numbers) > 8 else "")


def warn_of_spikes(
    values: Array, vectors: Array, stationary: Array, resolution: float, rows: np.ndarray
) -> None:
    """For eigenpairs of P after the first, at samples that are these `rows` of X. Pieces and lost
    modes have their own warnings."""
    if len(vectors) >= MANY and resolution <= values.min() and values.max() <= 1 - resolution:
        shares, holders = largest_shares(vectors, stationary)
        if spikes := int(np.sum(shares > SPIKE)):
            remedy = spike_remedy(shares, rows[holders])
            warn(f"{spikes} of {len(values)} modes describe single samples: {remedy}")


def warn_of_fading(eigenvalues: Array, time: float, t: float) -> None:
    """For coordinates weighted by exp(-time · μ), and the μ that are not 0."""
    weights = np.exp(-time * eigenvalues)
    if len(weights) and (weights[0] < _FADED or weights[-1] == 0):
        warn(
            f"diffusion_time={time:g} scales the coordinates by {weights[0]:.2g} down to "
            f"{weights[-1]:.2g}. It is a time, in the squared units of X, and not a number of "
            f"steps: a step takes bandwidth / 4 = {t / 4:.2g}, and the first mode fades in about "
            f"{1 / eigenvalues[0]:.2g}"
        )


def warn_of_truncation(eigenvalues: Array, used: int, time: float, dim: int) -> None:
    """For a heat kernel from the first `used` of the `eigenvalues`, which begin with 0.

    By Weyl's law the number of modes below λ grows like λ^(dim/2). So those beyond an edge hold the
    share Q(dim/2, edge · time) of the peak, for the incomplete gamma function Q.
    """
    # The edge lies in the gap after the last eigenvalue, and the same law ties it to their mean.
    edge = max(eigenvalues[-1], eigenvalues.mean() * (1 + 2 / dim))
    reach = time * edge * (used / len(eigenvalues)) ** (2 / dim)
    if reach > 0 and (share := gammaincc(dim / 2, reach)) > _LEFT_OUT:
        enough = gammainccinv(dim / 2, _AIM) / reach
        with np.errstate(over="ignore"):
            needed = float(f"{np.ceil(used * enough ** (dim / 2)):.2g}")
        warn(
            f"at time={time:g}, {used} modes leave out about {share:.0%} of the heat kernel's "
            f"peak; that time needs about {needed:,.0f} modes, and these suit a time from "
            f"{time * enough:.2g}"
        )
