"""What is predicted for a fit with no diagonal, where there is no expansion of the exact operator.

The mean walk gives the bias at the fit's own bandwidth. Around it there is room for the sampling
error, by the ceilings of `ceilings.py`, and for what the walk knows of n views only to the leading
order. Each function gives rows as `sizes.py` describes them.
"""

import math

import numpy as np

from analysis.common import QUERIES, Array, Row
from analysis.theory.ceilings import mean_weights, sampling_ceiling
from analysis.theory.hand_settings import GAP, FitSettings, significant
from analysis.theory.mean_walk import MeanWalk, Nodes, noise_of
from analysis.theory.sizes import WIDEST
from manifolds import Manifold
from manifolds.convergence import eigenspace_error, eigenvalue_error, heat_kernel_error
from manifolds.convergence._exact.quadrature import TooManyNodes
from manifolds.geometry._noisy import without_noise
from manifolds.geometry._parametric import fibred

_SWAMPED = "the noise widens the kernel by more than itself"
_LEAST = 0.01  # of a tolerance for a sampled eigenvalue, for the orders that nothing here has
_QUADRATURE, _MOST_UNSETTLED = 1e-3, 0.03  # the least and the most tolerance of an extrapolation


def bias_in_views(space: Manifold, n: int, modes: int) -> Array:
    """The share by which n views move each eigenvalue of the limit, after the constant's."""
    if n == 1 or not (shape := fibred(without_noise(space))):
        return np.zeros(modes - 1)
    return shape.with_views(n).eigenvalues(modes)[1:] / shape.eigenvalues(modes)[1:] - 1


def steady_neighbours(space: Manifold, fit: FitSettings, reached: float) -> float:
    """One over the relative variance of a degree, where so many samples are within reach.

    A Gaussian's square has 2^(-d/2) of its mass. The fibre's share of the variance falls like 1/n².
    The product of two views' noises has the variance D σ⁴, and enters the exponent times 2/t.
    """
    (t, n, _), (variances, coordinates) = fit, noise_of(space)
    of_fibre = max(1.0, 2 ** ((space.signal_dim - space.dim) / 2) / mean_weights(t, space)[1])
    of_noise = math.exp(min(4 * coordinates * variances.max() ** 2 / t**2, 100))
    return reached * 2 ** (space.signal_dim / 2) / (1 + (of_fibre * of_noise - 1) / n**2)


def predicted_errors(space: Manifold, fit: FitSettings, m: int, repeats: int) -> Row:
    """For the columns of `errors_outside`."""
    (t, n, modes), spectrum = fit, space.eigenvalues(fit.modes + 1)
    walk, of_views = MeanWalk(space, t, modes, n=n), bias_in_views(space, n, modes)
    values = walk.eigenvalues * np.r_[1, 1 + of_views]
    truth = space.eigenfunctions(walk.nodes.signals, modes) * math.sqrt(space.volume)
    root = np.sqrt(walk.nodes.mass)[:, None]
    time = 1 / spectrum[1]
    kernels = heat_rows(values, walk.vectors, time), heat_rows(spectrum, truth, time)
    bias = {
        "values": eigenvalue_error(values, spectrum[:-1]),
        "mean": float(np.mean(values[1:] / spectrum[1:-1])),
        "l2": eigenspace_error(root * walk.vectors, root * truth, spectrum, norm="l2", gap=GAP),
        "heat": heat_kernel_error(*kernels),
    }
    # An uneven stationary law rests on fewer of the samples.
    samples = m / float(np.sum(walk.stationary**2 / walk.nodes.mass))
    neighbours = steady_neighbours(space, fit, m * walk.reached)
    ceilings = {
        x: sampling_ceiling(x, spectrum, fit, samples, neighbours) for x in ("values", "l2")
    }
    if fibred(without_noise(space)):  # the signal's speed varies from view to view, by up to itself
        ceilings["values"] += 1 / math.sqrt(m * n)
    variance, top = noise_of(space)[0].max(), spectrum[modes - 1]
    unknown = _LEAST + np.abs(of_views).max() + variance * (top + 4 * bias["values"] / t) / n
    if space.has_boundary:  # noise moves each end outwards, by about its deviation
        unknown += 4 / math.pi * math.sqrt(variance * spectrum[1] / n)
    # A sample's own views pull it off the function of its signal: by their noise, and by the drift
    # of one step where they happen to lie.
    scatter = math.sqrt(variance * top / n) + t * top / 4 / math.sqrt(n) * (n > 1)
    room = {
        "values": ceilings["values"] + unknown,
        "mean": ceilings["values"] / math.sqrt(repeats) + 1 / neighbours + unknown,
        "l2": ceilings["l2"] + unknown + scatter,
    }
    # The mean over so few new samples adds a spread of its own.
    bias["new_l2"], room["new_l2"] = bias["l2"], room["l2"] + 2 * bias["l2"] / math.sqrt(QUERIES)
    decay = np.exp(-spectrum[:-1] / spectrum[1])
    # The heat kernel's error is the largest at any sample, and the noise has normal tails.
    farthest = math.sqrt(variance * top / n * 2 * math.log(m))
    room["heat"] = (1 - 1 / decay.sum()) * (2 * max(room["l2"], farthest) + room["values"])
    row: Row = {"predicted": 1} | {name: round(each, 4) for name, each in bias.items()}
    for name, each in room.items():
        # The largest error at any node may lie where no sample falls, so it is only a ceiling.
        claimed, allowed = (0.0, bias[name] + each) if name == "heat" else (row[name], each)
        # The ceilings are shares of the walk's own eigenvalues, which a fold may have raised.
        allowed *= max(bias["mean"], 1) if name in ("values", "mean") else 1
        if max(allowed, 0 if name in ("values", "mean") else claimed) <= WIDEST:
            row |= {f"{name}_claimed": claimed, f"{name}_tolerance": significant(allowed, 2)}
    if 4 * variance > t:
        return {name: row[name] for name in ("predicted", *bias)} | {"reason": _SWAMPED}
    if bias["l2"] > WIDEST:
        return row | {"reason": "at this bandwidth the walk's modes are far from the manifold's"}
    reason = f"theory only bounds the sampling error, at {neighbours:.0f} effective neighbours"
    return row | {"reason": reason}


def heat_rows(values: Array, vectors: Array, time: float) -> Array:
    """The heat kernel of some modes, from about 200 of the points to all."""
    decay = np.exp(-values[: vectors.shape[1]] * time)
    return (vectors[:: 1 + len(vectors) // 200] * decay) @ vectors.T


def finest_bandwidths(space: Manifold, widest: float, most_views: int) -> list[float]:
    """Three that halve, from `widest` or under it, the last with at most so many nodes."""
    affordable = []
    for step in range(7):
        try:
            Nodes.of(space, t := significant(widest / 2**step, 6), most_views)
        except TooManyNodes:
            break
        affordable.append(t)
    return affordable[-3:] if len(affordable) >= 3 else []


def towards_the_limit(
    space: Manifold, t: float, modes: int, alpha: float, limits: dict[str, Array]
) -> list[Row]:
    """The mean walk's distance from each of some `limits` at t, t/2 and t/4, and extrapolated to 0.

    The bias is a series in t or, with a boundary, in √t. The tolerance is twice the step from the
    line through the last two to the parabola through all three. It owes nothing to a limit.
    The factor 2 is calibrated, not derived: on a thin fibre the step alone fell just short.
    """
    ts = t / np.array([1.0, 2.0, 4.0])
    found = np.array([MeanWalk(space, each, modes, alpha).eigenvalues for each in ts])
    x = (ts / t) ** (0.5 if space.whole.has_boundary else 1.0)
    line, parabola = (np.polyfit(x[-k - 1 :], found[-k - 1 :], k)[-1] for k in (1, 2))

    def distances(values: Array) -> Row:
        return {name: significant(eigenvalue_error(values, x), 4) for name, x in limits.items()}

    last: Row = {"row": "extrapolated", **distances(parabola)}
    if (unsettled := 2 * eigenvalue_error(line, parabola)) <= _MOST_UNSETTLED:
        last["tolerance"] = significant(max(unsettled, _QUADRATURE), 2)
    settled = "tolerance" in last
    last["reason"] = "the limit is exact" if settled else "the walk has not settled at this t"
    pairs = zip(ts, found, strict=True)
    return [*({"row": "walk", "at_t": each, **distances(values)} for each, values in pairs), last]
