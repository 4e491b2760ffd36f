"""A fit to a shape that breaks an assumption, and what is predicted for it."""

import numpy as np

from analysis.common import Row
from analysis.theory.broken import broken
from analysis.theory.hand_settings import FitSettings
from analysis.theory.outside import predicted_errors
from analysis.trials.outside import errors_outside
from analysis.trials.spectral import brief
from manifolds.convergence import eigenvalue_error

VIEWS, MODES = 4, 3


def broken_trial(
    rng: np.random.Generator, manifold: str, violation: str, size: float, m: int, t: float
) -> Row:
    """The errors against the limit, and that of the eigenvalues against the `product` formula."""
    space, as_product = broken(violation, size)
    errors, values = errors_outside(rng, space, FitSettings(t, VIEWS, MODES), m)
    kept = {name: errors[name] for name in ("values", "mean", "l2")}
    return kept | brief({"product": eigenvalue_error(values, as_product.eigenvalues(MODES))})


def broken_theory(
    rng: np.random.Generator,
    manifold: str,
    violation: str,
    size: float,
    m: int,
    t: float,
    of_repeats: int,
) -> Row:
    fit = FitSettings(t, VIEWS, MODES)
    return predicted_errors(broken(violation, size).space, fit, m, of_repeats)
