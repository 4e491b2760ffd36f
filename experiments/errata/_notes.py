"""The form that the notes share, and the trials that several of them read."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from manifolds.analysis.common import (
    FIT_KEYS,
    GAP,
    SAMPLES,
    Cases,
    Fit,
    Row,
    Settings,
    with_constant,
)
from manifolds.analysis.theory import printed
from manifolds.analysis.trials.pointwise import operator_trial
from manifolds.analysis.trials.tables import printed_weights
from manifolds.convergence import eigenspace_error
from manifolds.learning import DiffusionMaps
from manifolds.study import Case, Claim, Key, Result, Section, Series, Sweep

FLAT = Fit(t=0.1, n=4, modes=5)
OUT_OF_SCOPE = ["it prints nothing on this"]
_PRESETS = {
    "smoke": {"samples": 300, "repeats": 2},
    "quick": {"samples": 1000, "repeats": 8},
    "full": {"samples": 2000, "repeats": 16},
}
_Trials = Callable[[Settings], Sweep]


class Reading(NamedTuple):
    """One reading of a statement: its words, and the mean that it predicts for a column."""

    words: str
    predicted: float
    column: str
    where: Row | None = None


def note(
    title: str,
    says: str,
    manifold: str,
    *parts: Callable[[Settings, Cases], Section],
    latex: str = "",
) -> Result:
    """On its one manifold."""
    keys = {"samples": SAMPLES, "repeats": Key("repeats; noisy measures take a multiple", 2, 1000)}
    why = "each note is measured where it shows"
    return Result(
        title,
        says,
        parts,
        latex=latex,
        presets=_PRESETS,
        keys=keys,
        manifolds=[manifold],
        why_fixed=why,
    )


def misprint(
    title: str,
    says: str,
    *,
    latex: str,
    place: str,
    reason: str,
    trials: _Trials,
    tolerance: float,
    as_printed: Reading,
    corrected: Reading,
) -> Result:
    """The printed reading must fail, and the corrected one hold, on the same `trials`."""
    manifold = trials(_PRESETS["smoke"]).points[0]["manifold"]

    def claim(kind: str, reading: Reading) -> Claim:
        series = Series({"manifold": manifold, **(reading.where or {})}, "repeat", reading.column)
        return Claim(
            f"{title}: {kind}, {reading.words}", series, float(reading.predicted), tolerance
        )

    def readings(settings: Settings, cases: Cases) -> Section:
        wrong = replace(claim("as printed", as_printed), expected="fails", note=reason)
        claims = [wrong, claim("corrected", corrected)]
        return Section("readings", title, place, reason, trials(settings), claims=claims)

    return note(title, says, manifold, readings, latex=latex)


def one_point(trial: Callable[..., Any], manifold: str, repeats: int, **point: float) -> Sweep:
    return Sweep("trials", trial, [{"manifold": Case(manifold), **point}], repeats, FIT_KEYS)


def formulas_on(manifold: str, n: int = FLAT.n, t: float = FLAT.t) -> _Trials:
    return lambda x: one_point(formula_trial, manifold, x["repeats"], m=x["samples"], n=n, t=t)


def on_varying_density(settings: Settings) -> Sweep:
    """A cheap, noisy measure, which takes four times the repeats."""
    m, repeats = settings["samples"], 4 * settings["repeats"]
    return one_point(operator_trial, "nonuniform-signal", repeats, m=m, n=3, t=0.1)


def formula_trial(rng: np.random.Generator, manifold: Case, m: int, n: int, t: float) -> Row:
    """Printed formulas beside their corrections. The signal is a circle, whose modes pair up."""
    space = manifold.load()
    sample = space.sample(m, n, rng)
    plain = DiffusionMaps(4, bandwidth=t).fit(sample.views)
    timed = DiffusionMaps(4, bandwidth=t, diffusion_time=printed.TIME).fit(sample.views)
    values, spectrum = plain.eigenvalues_, space.eigenvalues(6)
    walk = 1 - t * values[1:] / 4
    as_printed = printed_weights(plain)
    weights = np.linalg.norm(timed.embedding_, axis=0) / np.linalg.norm(plain.embedding_, axis=0)
    extended, size = plain.transform(sample.views), np.abs(plain.embedding_).max()
    vectors = with_constant(plain.embedding_)
    truth = space.eigenfunctions(sample.signal, 5) * np.sqrt(space.volume)
    apart = [eigenspace_error(vectors[:, [k]], truth[:, [k]], [0.0]) for k in range(1, 5)]
    return {
        "quarter": np.mean((1 - walk[:2]) / t / spectrum[1:3]),
        "split": values[2] / values[1],
        "printed_weights": as_printed[2:].mean() / as_printed[:2].mean(),
        "weights": weights[2:].mean() / weights[:2].mean(),
        "by_vector": max(apart),
        "by_space": eigenspace_error(vectors, truth, spectrum, gap=GAP),
        "printed_extension": np.abs(extended * walk / (1 - walk) - plain.embedding_).max() / size,
        "extension": np.abs(extended - plain.embedding_).max() / size,
    }
