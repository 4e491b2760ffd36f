"""Calder and García Trillos publish 100 trials on S² at each size. Ours repeat their protocol.

So these are errors of ours that are judged by numbers which we did not derive.
"""

import numpy as np
from scipy import stats

from manifolds.analysis.common import Cases, Row, Settings, brief, significant
from manifolds.analysis.compared import as_control
from manifolds.experiments.calder_trillos._graphs import (
    GRAPHS,
    density_power,
    fitted,
    lost_shares,
    neighbours,
)
from manifolds.experiments.calder_trillos._stored import COLUMNS, STORED, TRIALS
from manifolds.study import Case, Claim, Curve, Panel, Result, Section, Series, Sweep

STANDARD_ERRORS = 3  # of the difference of the two means; chance exceeds them once in 370
_LEVELS = {2: slice(1, 4), 6: slice(4, 9)}
_WORDS = {"values": "error of the eigenvalue {}", "lost": "share of the modes for {} that is lost"}


def tolerance(error: float, repeats: int) -> float:
    """For a stored mean with this standard `error`. A claim holds only if our own interval fits
    inside, so that is added; their trials say how wide it will be."""
    ours = error * np.sqrt(TRIALS / repeats)
    return STANDARD_ERRORS * np.hypot(error, ours) + stats.t.ppf(0.975, repeats - 1) * ours


def their_protocol(settings: Settings, cases: Cases) -> Section:
    title, (case,), claims, panels = "Their stored trials", cases, [], []
    repeats = settings["repeats_at"]
    points = [{"manifold": case, "graph": graph, "m": m} for graph in GRAPHS for m in repeats]

    def claim(point: Row, column: str, graph: str) -> Claim:
        (kind, level), m = column.split("_"), point["m"]
        mean, error = STORED[graph, m][COLUMNS.index(column)]
        name = f"{title}: {GRAPHS[point['graph']]}, m = {m}, {_WORDS[kind].format(level)}"
        name += f", beside their {GRAPHS[graph]}" * (graph != point["graph"])
        series = Series({"sweep": "ours"} | point, "m", column)
        return Claim(name, series, mean, significant(tolerance(error, repeats[m]), 2))

    for point in points:
        claims += [claim(point, column, point["graph"]) for column in COLUMNS]
    claims.append(as_control(claim(points[0], "values_6", "knn"), "the two graphs' errors differ"))
    for column in COLUMNS:
        kind, level = column.split("_")
        curves = [
            Curve(
                f"{name}, {sweep}",
                Series({"sweep": sweep, "graph": graph}, "m", column),
                fit=False,
                guide=sweep == "theirs",
            )
            for sweep in ("theirs", "ours")
            for graph, name in GRAPHS.items()
        ]
        label = "absolute error" if kind == "values" else "share outside the eigenspace"
        panels.append(
            Panel(
                f"{'eigenvalue' if kind == 'values' else 'modes of'} {level}",
                case,
                "samples m",
                label,
                curves,
            )
        )
    statement = (
        "On m uniform points of S², with k = ⌊m^(2/3)⌋ and the least ε within which any point has "
        "k, each mean error must be theirs within three standard errors of the difference. Theirs "
        "are the means of 100 trials, from their public error.csv."
    )
    ours = Sweep(
        "ours", protocol_trial, points, [repeats[x["m"]] for x in points], ["graph"], slow=True
    )
    theirs = Sweep("theirs", stored_means, points, repeats=1)
    source = "Calder and García Trillos, error.csv"
    return Section("stored", title, source, statement, ours, panels, claims, other_sweeps=[theirs])


def protocol_trial(rng: np.random.Generator, manifold: Case, graph: str, m: int) -> Row:
    """As in their script, the eigenvalues are scaled to the sphere's own."""
    space = manifold.load()
    sample, row = space.sample(m, rng=rng), {}
    model = fitted(sample.views[:, 0], graph, neighbours(m, 2), 2, 8, "indicator")
    values = model.eigenvalues_ * space.volume ** (density_power(graph, 2) - 1)
    vectors, truth = (
        np.pad(model.embedding_, ((0, 0), (1, 0))),
        space.eigenfunctions(sample.signal, 9),
    )
    for value, level in _LEVELS.items():
        row[f"values_{value}"] = np.abs(values[level] - value).mean()
        row[f"lost_{value}"] = lost_shares(vectors[:, level], truth[:, level]).mean()
    return brief(row)


def stored_means(rng: np.random.Generator, manifold: Case, graph: str, m: int) -> Row:
    return {column: mean for column, (mean, _) in zip(COLUMNS, STORED[graph, m], strict=True)}


RESULT = Result(
    "Calder and García Trillos, their trials",
    "On the sphere, both graphs have the mean errors that the authors' own trials have.",
    parts=[their_protocol],
    manifolds=["sphere"],
    why_fixed="their trials are on the sphere",
    presets={
        "smoke": {"repeats_at": {4096: 2}},
        "quick": {"repeats_at": {4096: 12, 8192: 6}},
        "full": {"repeats_at": {4096: 48, 8192: 32, 16384: 16, 32768: 10}},
    },
)
