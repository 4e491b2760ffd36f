"""Each recipe's settings: their defaults, their checks, and those that follow from the data."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import torch
from scipy.optimize import brentq

from manifolds._common import check_between, check_count, check_positive, quietly
from manifolds.learning import LaplacianEigenmaps, integrated_kernel
from manifolds.neural._samples import Samples

Settings = dict[str, Any]

_BUDGET: Settings = {"batch_size": 100, "epochs": 12, "learning_rate": 1e-2}
_KERNEL: Settings = {"bandwidth": "auto", "kernel_weight": 1.0}
# For images. All but the author's are the best of `image-methods --set search=1` on MNIST.
DEFAULTS: dict[str, Settings] = {
    "printed": _KERNEL | {"invariance": 1.0, "orthogonality": 0.3},
    "author": {"bandwidth": 0.05, "kernel_weight": 1.0, "invariance": 0.0, "orthogonality": 200.0}
    | {"batch_size": 50, "epochs": 50, "learning_rate": 1e-3},
    "graph": _KERNEL | {"invariance": 0.0, "orthogonality": "auto", "n_neighbors": 5},
    "simclr": {"temperature": 0.6, "learning_rate": 3e-3},
    "barlow-twins": {"orthogonality": 0.1},
    "moco": {"temperature": 0.6},
    "nnclr": {"temperature": 0.6},
}
# Photographs vary far more from view to view. These are the best for a linear probe, by the same
# search on CIFAR-10 with three epochs.
_IN_COLOUR: dict[str, Settings] = {
    "printed": {"orthogonality": 1.0},
    "simclr": {"temperature": 0.1, "learning_rate": 1e-2},
    "barlow-twins": {"orthogonality": 0.02},
    "moco": {"temperature": 0.05},
    "nnclr": {"temperature": 0.1, "learning_rate": 3e-3},
}
_BASELINES = ("simclr", "barlow-twins", "moco", "nnclr")
# For stored views. Empirical: on the named manifolds the error has levelled off by these steps.
_ON_VIEWS: Settings = {"batch_size": 500, "learning_rate": 3e-3}
_STEPS = 1600
_CHECKS: dict[str, Callable[[str, Any], float]] = {
    "bandwidth": check_positive,
    "kernel_weight": partial(check_between, low=0),
    "invariance": partial(check_between, low=0),
    "orthogonality": check_positive,
    "n_neighbors": check_count,
    "temperature": check_positive,
    "batch_size": partial(check_count, least=2),
    "epochs": partial(check_count, least=0),
    "learning_rate": check_positive,
}
_MEAN_WEIGHT = 0.01  # of a random pair at the automatic bandwidth: one close pair in a batch of 100


def settings_of(recipe: str, given: Settings, samples: Samples, n_components: int) -> Settings:
    """The recipe's settings, with those `given` that are not None in their place."""
    on_views = samples.augment is None and recipe != "author"
    settings = _BUDGET | DEFAULTS[recipe] | (_ON_VIEWS if on_views else {})
    if not on_views and len(samples.shape) == 3 and samples.shape[0] == 3:
        settings |= _IN_COLOUR.get(recipe, {})
    if recipe == "graph":
        del settings["n_neighbors" if on_views else "bandwidth"]
    chosen = {name: given[name] for name in _CHECKS if given[name] is not None}
    if recipe in _BASELINES and not on_views and "n_neighbors" in chosen:
        settings["n_neighbors"] = None  # a baseline has a graph only when it is asked for one
    for name, value in chosen.items():
        if name not in settings:
            raise ValueError(
                f"recipe={recipe!r} has no use here for {name}={value!r}; it takes "
                f"{', '.join(settings)}"
            )
        can_be_auto = name == "bandwidth" or settings[name] == "auto"
        settings[name] = value if can_be_auto and value == "auto" else _CHECKS[name](name, value)
    _check_pairs(recipe, settings, samples)
    settings["batch_size"] = min(settings["batch_size"], len(samples))
    if on_views:
        found: Settings = {"epochs": -(-_STEPS // (len(samples) // settings["batch_size"]))}
        if "bandwidth" in settings:
            found |= _scales(recipe, samples, settings["bandwidth"], n_components)
        settings |= {k: v for k, v in found.items() if chosen.get(k, "auto") == "auto"}
    elif settings.get("bandwidth") == "auto":
        settings["bandwidth"] = _wide_bandwidth(samples, per_value=recipe == "author")
    return settings


def _check_pairs(recipe: str, settings: Settings, samples: Samples) -> None:
    if samples.augment is None and samples.stored == 1 and not settings.get("kernel_weight"):
        raise ValueError(
            f"with no kernel term, recipe={recipe!r} needs two views of a sample: pass augment, or "
            "X of shape (m, n_views, D)"
        )
    if settings.get("n_neighbors", 0) >= len(samples):
        raise ValueError(
            f"n_neighbors={settings['n_neighbors']} must be less than the {len(samples)} samples"
        )


def _scales(recipe: str, samples: Samples, t: float | str, n_components: int) -> Settings:
    """t, λ₁ and λ₂ in proportion to the kernel term, from Algorithm 1 on some of the samples.

    A mode whose eigenvalue of P is 1 - g adds 2g to that term, times the mean weight w if the pairs
    are random. It survives while λ₂ is above half of that. A much larger λ₂ would let the noise of
    the Gram matrix drown the term, so the last mode keeps three quarters of its mean square.
    """
    pilot = samples.thinned(5000)
    count = max(1, min(n_components - 1, len(pilot) // 3))
    with quietly():
        model = LaplacianEigenmaps(count, bandwidth=t, debias=False).fit(pilot.points())
    t = model.bandwidth_
    gap = max(t * model.eigenvalues_[-1] / 4, 1e-4)  # it is 0 if each mode is a component
    if recipe == "graph":
        return {"bandwidth": t, "orthogonality": 4 * gap}
    w = integrated_kernel(pilot.thinned(500).points(), t).mean()
    return {"bandwidth": t, "invariance": w, "orthogonality": 4 * gap * w}


def _wide_bandwidth(samples: Samples, per_value: bool) -> float:
    """Images are too sparse for Algorithm 1's rule, so this fixes the mean weight of a pair."""
    some = samples.view(samples.thinned(300).plain(slice(None))).flatten(1)
    squares = torch.pdist(some.cpu().double()).square().numpy()
    squares = squares[squares > 0] / (some.shape[1] if per_value else 1)
    span = np.log(squares.min() / 10), np.log(squares.max())
    return np.exp(brentq(lambda u: np.exp(-squares / np.exp(u)).mean() - _MEAN_WEIGHT, *span))
