"""A Gaussian process whose covariance is a finite sum over modes, and its marginal likelihood.

The labels are y = Σₖ aₖ φₖ + noise. The aₖ are independent, with the variances
amplitude · exp(-μₖ time). The likelihood has the amplitude in closed form, and one singular value
decomposition serves every level of noise. Labels of unequal precision come scaled, with their rows
of the modes, to one level of noise.
"""

from typing import NamedTuple

import numpy as np

from manifolds._common import Array

_TIMES = 24  # that are tried; the likelihood is flat between neighbours so close
_RATIOS = np.geomspace(1e-8, 1e3, 111)  # of the noise's variance to the function's
_LAST_FADING = 6.0  # μ · time of the first mode, at the longest time that is tried


class Process(NamedTuple):
    """Given the labels, the coefficients are `mean` plus `spread` times standard normal numbers."""

    log_likelihood: float
    time: float
    noise: float
    mean: Array
    spread: Array


def most_likely(
    modes: Array, rates: Array, y: Array, shortest: float, time: float | None, noise: float | None
) -> Process:
    """From the `modes` (labels, K) with mean square 1 over the manifold, and their `rates` μ. A
    `time` or a `noise` of None is chosen; the time from `shortest` up."""
    longest = _LAST_FADING / rates[rates > 1e-9 * rates.max()].min(initial=_LAST_FADING / shortest)
    times = [time] if time else np.geomspace(shortest, max(longest, shortest), _TIMES)
    found = (_at_time(modes, rates, y, float(each), noise) for each in times)
    return max(found, key=lambda each: each.log_likelihood)


def _at_time(modes: Array, rates: Array, y: Array, time: float, noise: float | None) -> Process:
    prior = np.exp(-rates * time / 2)
    prior /= np.linalg.norm(prior)  # so that the function's mean variance is the amplitude
    labels, count = modes.shape
    left, singular, right = np.linalg.svd(modes * prior, full_matrices=labels < count)
    seen = left.T @ y
    unseen = max(y @ y - seen @ seen, 0.0)  # what no combination of the modes can fit
    variances = singular**2 + _RATIOS[:, None]
    misfit = np.sum(seen**2 / variances, axis=1) + unseen / _RATIOS
    amplitudes = noise**2 / _RATIOS if noise else np.maximum(misfit / labels, 1e-300)
    log_volumes = np.log(variances).sum(axis=1) + (labels - len(singular)) * np.log(_RATIOS)
    likelihoods = -(misfit / amplitudes + log_volumes + labels * np.log(2 * np.pi * amplitudes)) / 2
    best = int(likelihoods.argmax())
    ratio, amplitude, axes = _RATIOS[best], amplitudes[best], prior[:, None] * right.T
    left_over = ratio / (np.pad(singular, (0, count - len(singular))) ** 2 + ratio)
    return Process(
        float(likelihoods[best]),
        time,
        float(np.sqrt(ratio * amplitude)),
        mean=axes[:, : len(singular)] @ (singular * seen / variances[best]),
        spread=axes * np.sqrt(amplitude * left_over),
    )
