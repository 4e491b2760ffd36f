"""That a theorem is tested on the estimator that it is about, to a hundredth of a percent.

A slope would forgive a small mistake. These claims do not, with `sample_weight` or without it.
"""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from manifolds.analysis.common import (
    ERROR_NAMES,
    Array,
    Cases,
    Row,
    has_nuisance,
    recovered,
    significant,
    with_constant,
)
from manifolds.analysis.hypotheses import why_outside
from manifolds.analysis.schedules import LARGEST
from manifolds.analysis.theory.plain import Answer, plain_estimate
from manifolds.analysis.trials.counted import given_volume
from manifolds.analysis.trials.spectral import few_modes_on_purpose
from manifolds.convergence import (
    ExactOperator,
    eigenspace_error,
    eigenvalue_error,
    heat_kernel_error,
)
from manifolds.learning import DiffusionMaps
from manifolds.study import Case, Claim, Section, Series, Sweep

# A fifth of the 0.05% that must be caught in an eigenvalue. An approximate solver gives the modes
# less accurately than their eigenvalues.
TOLERANCES = {"values": 1e-4, "sup": 1e-3, "heat": 1e-3}
MISTAKES = {
    "bandwidth": "a kernel 0.05% too wide",
    "alpha": "an α off by 0.01",
    "diagonal": "no diagonal in W",
    "view": "a view left out",
}
_SAMPLES = 500
_SOLVED, _FEWEST = 10, 4  # modes; those before the widest gap between these numbers are compared
_CLOSE = 0.01  # eigenvalues within this share of each other are compared as one eigenspace


def estimator_checks(
    source: str, errors: Sequence[str], cases: Cases, n: int = 1, alpha: float = 1.0
) -> Section:
    """For samples of n views. A theorem's own section gives the notice for what is left out."""
    name, views = ("one-view", "one view") if n == 1 else ("many-view", "several views")
    real: list[Row] = []
    counted: list[Row] = []
    for case in cases:
        if why_outside(space := recovered(case, n)) or (n > 1 and not has_nuisance(space)):
            continue
        # So wide that every sample has neighbours, and that the exact operator is cheap.
        t = significant(2 / space.eigenvalues(5)[-1], 2)
        real.append({"manifold": case, "t": t, "alpha": alpha, "m": _SAMPLES, "n": n})
        if space.is_smooth and space.signal_dim <= 2:
            counted.append(
                {"manifold": case, "t": t, "alpha": alpha} | ({"n": 1} if n == 1 else {})
            )
    sweeps = {
        "real": Sweep(f"{name}-real", against_the_plain_formula, real, repeats=1),
        "counted": Sweep(f"{name}-counted", against_the_exact_operator, counted, repeats=1),
    }
    title = f"The estimator itself, {views}"
    claims = [
        Claim(
            f"{title}: {ERROR_NAMES[error]}, on {kind} samples",
            Series({"sweep": sweep.name, "manifold": point["manifold"]}, "t", error),
            predicted=0.0,
            tolerance=TOLERANCES[error],
        )
        for kind, sweep in sweeps.items()
        for point in sweep.points
        for error in errors
    ]
    statement = (
        "On 10¹⁸ counted samples the estimate must be that of the exact operator, which a separate "
        f"quadrature gives. On {_SAMPLES} real samples, with no weights, it must be that of the "
        "papers' formula written out plainly, with each of the three solvers. Errors are relative."
    )
    about = f"{name}-estimator", title, source, statement
    return Section(*about, sweeps["real"], claims=claims, other_sweeps=[sweeps["counted"]])


def against_the_exact_operator(
    rng: np.random.Generator,
    manifold: Case,
    t: float,
    alpha: float,
    n: float = math.inf,
    mistake: str = "",
) -> Row:
    space = recovered(manifold, n)
    sample = space.sample_counts(LARGEST, t, rng)
    exact, volume = ExactOperator(space, t, _SOLVED, alpha=alpha), given_volume(space, sample)
    answer = Answer(exact.eigenvalues, exact.eigenvectors(sample.signal), volume or exact.volume)
    model, views = _estimator(sample.views, t, alpha, mistake)
    return _errors(model, views, answer, space.signal_dim, volume, sample_weight=sample.counts)


def against_the_plain_formula(
    rng: np.random.Generator,
    manifold: Case,
    m: int,
    n: int,
    t: float,
    alpha: float,
    mistake: str = "",
) -> Row:
    """The largest errors of any solver."""
    space = recovered(manifold, n)
    views = space.sample(m, n, rng).views
    answer = plain_estimate(views, t, alpha, _SOLVED, space.signal_dim)
    model, views = _estimator(views, t, alpha, mistake)
    found = [
        _errors(model.set_params(solver=solver), views, answer, space.signal_dim)
        for solver in ("dense", "sparse", "low-rank")
    ]
    return {name: max(each[name] for each in found) for name in found[0]}


def _estimator(views: Array, t: float, alpha: float, mistake: str) -> tuple[DiffusionMaps, Array]:
    """With its data, rightly or with one of the `MISTAKES`. A kernel that is too wide for its
    divisor t is the right one on smaller data."""
    alpha, self_loops = abs(alpha - 0.01 * (mistake == "alpha")), mistake != "diagonal"
    model = DiffusionMaps().set_params(bandwidth=t, alpha=alpha, self_loops=self_loops, tol=1e-7)
    return model, views[:, mistake == "view" :] / math.sqrt(1 + 5e-4 * (mistake == "bandwidth"))


def _errors(
    model: DiffusionMaps,
    views: Array,
    answer: Answer,
    dim: int,
    volume: float | None = None,
    **weights: Any,
) -> Row:
    spectrum = answer.eigenvalues
    modes = _FEWEST + int(np.argmax(spectrum[_FEWEST:] / spectrum[_FEWEST - 1 : -1]))
    model.set_params(n_components=modes - 1).fit(views, **weights)
    vectors, time = answer.vectors[:, :modes], 1 / spectrum[1]
    with few_modes_on_purpose():
        kernel = model.heat_kernel(time, dim, volume=volume)
    right_kernel = (vectors * np.exp(-time * spectrum[:modes])) @ vectors.T / answer.volume
    errors = {
        "values": eigenvalue_error(model.eigenvalues_, spectrum[:modes]),
        "sup": eigenspace_error(with_constant(model.embedding_), vectors, spectrum, gap=_CLOSE),
        "heat": heat_kernel_error(kernel, right_kernel),
    }
    return {name: significant(each, 3) for name, each in errors.items()}
