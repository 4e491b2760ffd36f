"""What is predicted for a fit with no diagonal, where there is no expansion of the exact operator.

That operator gives the bias at the fit's own bandwidth. Around it there is room for the sampling
error, by the ceilings of `ceilings.py`, and for what it knows of n views only to the leading order.

With n views only the share 1 - 1/n of the noise widens the kernel, as the rest just moves a sample
along the manifold, so noise raises eigenvalues by about 4σ² (1 - 1/n) / t. The tolerance is the
ceiling, 1%, the bias in n once more, and the terms of order σ²/n that are left out. These allow for
an order of size, and were checked on simulations.
"""

import math
from typing import Any

import numpy as np

from manifolds import Manifold, Noisy
from manifolds.analysis.common import GAP, QUERIES, Array, Fit, Row, heat_rows, significant
from manifolds.analysis.theory.ceilings import crowding, mean_weights, sampling_ceiling
from manifolds.analysis.theory.sizes import LOOSEST
from manifolds.convergence import (
    ExactOperator,
    eigenspace_error,
    eigenvalue_error,
    heat_kernel_error,
)
from manifolds.study import Case

_SWAMPED = "the noise widens the kernel by more than itself"
_LEAST = 0.01  # of a tolerance for a sampled eigenvalue, for the orders that nothing here has
_QUADRATURE, _MOST_UNSETTLED = 1e-3, 0.03  # the least and the most tolerance of an extrapolation


def noise_of(space: Manifold) -> tuple[float, int]:
    """The greatest variance of a coordinate, and the number of coordinates."""
    if not isinstance(space, Noisy):
        return 0.0, 0
    clean = space.manifold.sample(500, rng=0).views[:, 0]
    sigma = space.sigma(clean) if callable(space.sigma) else space.sigma
    return float(np.max(sigma)) ** 2, space.ambient or clean.shape[1]


def steady_neighbours(space: Manifold, fit: Fit, reached: float) -> float:
    """One over the relative variance of a degree, where so many samples are within reach.

    A Gaussian's square has 2^(-d/2) of its mass. The fibre's share of the variance falls like 1/n².
    The product of two views' noises has the variance D σ⁴, and enters the exponent times 2/t.
    """
    (t, n, _), (variance, coordinates) = fit, noise_of(space)
    of_fibre = max(1.0, 2 ** ((space.signal_dim - space.dim) / 2) / mean_weights(t, space)[1])
    of_noise = math.exp(min(4 * coordinates * variance**2 / t**2, 100))
    return reached * 2 ** (space.signal_dim / 2) / (1 + (of_fibre * of_noise - 1) / n**2)


def predicted_errors(
    rng: np.random.Generator,
    manifold: Case,
    m: int,
    n: int,
    t: float,
    modes: int,
    of_repeats: int,
    **labels: Any,
) -> Row:
    """For the columns of `outside_trial`, as `sizes.py` describes it."""
    space, fit = manifold.load(), Fit(t, n, modes)
    walk, spectrum = ExactOperator(space, t, modes, n_views=n), space.eigenvalues(modes + 1)
    values, root = walk.eigenvalues * (1 + walk.view_shift), np.sqrt(walk.mass)[:, None]
    truth, time = space.eigenfunctions(walk.nodes, modes) * math.sqrt(space.volume), 1 / spectrum[1]
    kernels = heat_rows(values, walk.vectors, time), heat_rows(spectrum, truth, time)
    bias = {
        "values": eigenvalue_error(values, spectrum[:-1]),
        "mean": float(np.mean(values[1:] / spectrum[1:-1])),
        "l2": eigenspace_error(root * walk.vectors, root * truth, spectrum, norm="l2", gap=GAP),
        "heat": heat_kernel_error(*kernels),
    }
    # An uneven stationary law rests on fewer of the samples.
    samples = m / float(np.sum(walk.stationary**2 / walk.mass))
    neighbours = steady_neighbours(space, fit, m * walk.reached)
    ceilings = {
        x: sampling_ceiling(x, spectrum, fit, samples, neighbours) for x in ("values", "l2")
    }
    if walk.view_shift.any():  # the signal's speed varies from view to view, by up to itself
        ceilings["values"] += 1 / math.sqrt(m * n)
    (variance, coordinates), top = noise_of(space), spectrum[modes - 1]
    # The squared length of a view's noise dims all its weights alike, by a share whose variance is
    # 2Dσ⁴/t². That enters the estimate of the density and not the walk, so nothing cancels it.
    dimming = 4 * math.sqrt(math.expm1(min(2 * coordinates * variance**2 / t**2, 100)) / (m * n))
    ceilings["values"] += dimming
    ceilings["l2"] += dimming * crowding(spectrum, modes)
    unknown = _LEAST + np.abs(walk.view_shift).max() + variance * (top + 4 * bias["values"] / t) / n
    if space.has_boundary:  # noise moves each end outwards, by about its deviation
        unknown += 4 / math.pi * math.sqrt(variance * spectrum[1] / n)
    # A sample's own views pull it off the function of its signal: by their noise, and by the drift
    # of one step where they happen to lie.
    scatter = math.sqrt(variance * top / n) + t * top / 4 / math.sqrt(n) * (n > 1)
    room = {
        "values": ceilings["values"] + unknown,
        "mean": ceilings["values"] / math.sqrt(max(of_repeats, 1)) + 1 / neighbours + unknown,
        "l2": ceilings["l2"] + unknown + scatter,
    }
    # The mean over so few new samples adds a spread of its own.
    bias["new_l2"], room["new_l2"] = bias["l2"], room["l2"] + 2 * bias["l2"] / math.sqrt(QUERIES)
    decay = np.exp(-spectrum[:-1] / spectrum[1])
    # The heat kernel's error is the largest at any sample, and the noise has normal tails.
    farthest = math.sqrt(variance * top / n * 2 * math.log(m))
    room["heat"] = (1 - 1 / decay.sum()) * (2 * max(room["l2"], farthest) + room["values"])
    row: Row = {"predicted": 1} | {name: round(each, 4) for name, each in bias.items()}
    if 4 * variance > t:
        return row | {"reason": _SWAMPED}
    for name, each in room.items():
        # The largest error at any node may lie where no sample falls, so it is only a ceiling.
        claimed, allowed = (0.0, bias[name] + each) if name == "heat" else (row[name], each)
        # The ceilings are shares of the walk's own eigenvalues, which a fold may have raised.
        allowed *= max(bias["mean"], 1) if name in ("values", "mean") else 1
        if max(allowed, 0 if name in ("values", "mean") else claimed) <= LOOSEST:
            row |= {f"{name}_claimed": claimed, f"{name}_tolerance": significant(allowed, 2)}
    if bias["l2"] > LOOSEST:
        return row | {"reason": "at this bandwidth the walk's modes are far from the manifold's"}
    reason = f"theory only bounds the sampling error, at {neighbours:.0f} effective neighbours"
    return row | {"reason": reason}


def towards_the_limit(
    rng: np.random.Generator,
    manifold: Case,
    t: float,
    modes: int,
    alpha: float = 1.0,
    as_product: float = 0.0,
    **labels: Any,
) -> list[Row]:
    """The exact operator's distance from the manifold's `limit` at t, t/2 and t/4, and extrapolated
    to 0. `product` is that from the eigenvalue `as_product`, if one is given.

    The bias is a series in t or, with a boundary, in √t. The tolerance is twice the step from the
    line through the last two to the parabola through all three. It owes nothing to a limit.
    The factor 2 is calibrated, not derived: on a thin fibre the step alone fell just short.
    """
    space, ts = manifold.load(), t / np.array([1.0, 2.0, 4.0])
    found = np.array([ExactOperator(space, each, modes, alpha=alpha).eigenvalues for each in ts])
    x = (ts / t) ** (0.5 if space.whole.has_boundary else 1.0)
    line, parabola = (np.polyfit(x[-k - 1 :], found[-k - 1 :], k)[-1] for k in (1, 2))

    def distances(values: Array) -> Row:
        row = {"limit": eigenvalue_error(values, space.eigenvalues(modes, alpha))}
        row |= {"product": np.abs(values[1:] / as_product - 1).max()} if as_product else {}
        return {name: significant(each, 4) for name, each in row.items()}

    last: Row = {"row": "extrapolated", **distances(parabola)}
    if settled := (step := 2 * eigenvalue_error(line, parabola)) <= _MOST_UNSETTLED:
        last["tolerance"] = significant(max(step, _QUADRATURE), 2)
    last["reason"] = "the limit is exact" if settled else "the walk has not settled at this t"
    pairs = zip(ts, found, strict=True)
    return [*({"row": "walk", "at_t": each, **distances(values)} for each, values in pairs), last]
