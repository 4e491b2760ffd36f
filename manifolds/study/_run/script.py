"""A user's own experiment in one file or one cell: a grid, a trial function and its claims."""

import inspect
import shlex
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np

from manifolds._common import check_choice, check_count
from manifolds.study._plan import (
    Claim,
    Curve,
    Panel,
    Result,
    Row,
    Section,
    Series,
    Sweep,
    UsageError,
)
from manifolds.study._plan.result import as_name
from manifolds.study._report.summary import Report
from manifolds.study._run.calls import run_in_program
from manifolds.study._run.commands import exit_status, run_study
from manifolds.study._run.parcels import name_of
from manifolds.study._run.planning import Request, plan_records

MAX_TRIALS = 1_000_000
_CURVES = 8  # in a panel, as many as have a marker of their own
_RESERVED = ("rng", "sweep", "repeat", "warning")


@dataclass(frozen=True)
class Slope:
    """For `run_experiment`: the mean of a column follows a power of a key of the grid.

    Parameters
    ----------
    column : str
        One that the trial returns.
    against : str
        A key of the grid, with three or more positive values.
    predicted, tolerance : float
        The power, and by how much the fitted one may differ.
    kind : {"sharp", "bound"}, default "sharp"
        A "bound" also allows any faster decay.
    where : dict, optional
        Picks rows. The claim is made for each value of the keys that it leaves free.

    Examples
    --------
    >>> from manifolds.study import Slope
    >>> Slope("error", against="m", predicted=-0.5, tolerance=0.1).kind
    'sharp'
    """

    column: str
    against: str
    predicted: float
    tolerance: float
    kind: str = "sharp"
    where: Row = field(default_factory=dict)


@dataclass(frozen=True)
class Value:
    """For `run_experiment`: the mean of a column has a predicted value.

    Parameters
    ----------
    column : str
        One that the trial returns.
    predicted, tolerance : float
        The mean, and by how much it may differ.
    where : dict, optional
        Picks rows. The claim is made for each value of the keys that it leaves free.

    Examples
    --------
    >>> from manifolds.study import Value
    >>> Value("error", predicted=0.0, tolerance=0.05, where={"m": 1000}).where
    {'m': 1000}
    """

    column: str
    predicted: float
    tolerance: float
    where: Row = field(default_factory=dict)


def run_experiment(
    trial: Callable[..., Any],
    *,
    grid: Mapping[str, Iterable[Any]],
    repeats: int,
    claims: Sequence[Slope | Value],
    same_sample: Sequence[str] = (),
    out: str | Path | None = None,
    jobs: int | None = None,
    seed: int = 0,
    scheduler: str | None = None,
) -> Report:
    """Sweep a grid in parallel, or finish it, judge the claims and write the report.

    In a notebook or at Python's prompt it returns. In a script it is the command: it takes --out,
    --jobs, --seed and --scheduler, and exits, with status 0 if no claim is contradicted.

    Parameters
    ----------
    trial : function
        `trial(rng, **point)` returns a dict of numbers and text, or a list of them.
    grid : dict of str to iterable
        Each combination of these values is a point. There may be a million trials at most.
    repeats : int
        Calls at each point; at least 2.
    claims : sequence of Slope and Value
        What gets a verdict.
    same_sample : sequence of str, optional
        Points that differ only in these keys get the same `rng`.
    out : str or Path, optional
        By default `results/NAME`, for the name of the script or else of the trial.
    jobs, seed, scheduler
        As in `run_results`. In a script, these four are the defaults of its options.

    Returns
    -------
    Report
        Its verdicts and figures.

    Examples
    --------
    >>> import pathlib, subprocess, sys, tempfile
    >>> script = '''
    ... from manifolds.study import Slope, run_experiment
    ... def trial(rng, m):
    ...     return {"error": abs(rng.normal(size=(50, m)).mean(axis=1)).mean()}
    ... claims = [Slope("error", "m", -0.5, 0.1)]
    ... run_experiment(trial, grid={"m": [10, 100, 1000]}, repeats=10, claims=claims)
    ... '''
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     _ = pathlib.Path(folder, "means.py").write_text(script)
    ...     words = [sys.executable, "means.py", "--jobs", "1"]
    ...     done = subprocess.run(words, cwd=folder, capture_output=True, text=True)
    >>> done.returncode, "means: 1 hold" in done.stdout
    (0, True)
    """
    if not callable(trial):
        raise TypeError(f"trial must be a function, got {trial!r}")

    def study(name: str) -> Result:
        try:
            section = _section(trial, _checked_grid(grid), repeats, claims, same_sample)
        except (TypeError, ValueError) as error:
            raise UsageError(str(error)) from error
        return Result(name, "", [lambda *_: section], presets={"own": {}}, name=name, group="other")

    if not (script := _running_script()):
        result = study(as_name(name_of(trial)))
        call = f"run_experiment({name_of(trial)}, ..., seed={seed})  # with its grid and its claims"
        folder = Path(out or Path("results", result.name))
        request = Request("own", seed, command=lambda _: call)
        return run_in_program([result], request, folder, jobs, scheduler)
    options = _options(Path(out or Path("results", script.stem)), jobs, seed, scheduler)

    def action() -> int:
        again = shlex.join(["python", script.name, "--seed", str(options.seed)])
        request = Request("own", options.seed, command=lambda _: again)
        records = plan_records([study(script.stem)], request)
        command = shlex.join(["python", script.name, *sys.argv[1:]])
        report = run_study(options.out, records, command, options.jobs, options.scheduler)
        return int(not report.is_sound)

    sys.exit(exit_status(script.name, action))


def _running_script() -> Path | None:
    """A notebook's kernel is a script too, but not the one that is running a cell."""
    if not (script := Path(sys.argv[0])).is_file():
        return None
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    running = getattr(sys.modules["__main__"], "__file__", "")
    return None if shell and Path(running).name != script.name else script


def _options(out: Path, jobs: int | None, seed: int, scheduler: str | None) -> Namespace:
    parser = ArgumentParser(description="Run this experiment, or finish it, and write its report.")
    parser.add_argument("--out", type=Path, default=out)
    parser.add_argument("--jobs", type=int, default=jobs, help="worker processes, or all cores")
    parser.add_argument("--seed", type=int, default=seed)
    parser.add_argument("--scheduler", metavar="ADDRESS", default=scheduler, help="a Dask cluster")
    options = parser.parse_args()
    if options.seed < 0 or (options.jobs is not None and options.jobs < 1):
        parser.error("--seed must be at least 0, and --jobs at least 1")
    return options


def _checked_grid(grid: Mapping[str, Iterable[Any]]) -> dict[str, list[Any]]:
    axes = {}
    for key, given in grid.items():
        listed = given if isinstance(given, Iterable) and not isinstance(given, str) else [given]
        values = [each.item() if isinstance(each, np.generic) else each for each in listed]
        if key in _RESERVED:
            raise ValueError(f"the grid cannot have the key {key!r}, which the rows use")
        text = all(isinstance(each, str) for each in values)
        finite = all(isinstance(each, int | float) and np.isfinite(each) for each in values)
        if not values or not (text or finite):
            raise ValueError(f"grid[{key!r}] must list finite numbers, or names; got {given!r:.60}")
        axes[key] = list(dict.fromkeys(values))
    return axes


def _section(
    trial: Callable[..., Any],
    axes: dict[str, list[Any]],
    repeats: int,
    wanted: Sequence[Slope | Value],
    same_sample: Sequence[str],
) -> Section:
    count = check_count("repeats", repeats, least=2) * np.prod(
        [*map(len, axes.values())], dtype=float
    )
    if count > MAX_TRIALS:
        raise ValueError(f"the grid has {count:.0f} trials, and the limit is {MAX_TRIALS}")
    for key in same_sample:
        check_choice("same_sample key", key, axes)
    try:
        inspect.signature(trial).bind(None, **axes)
    except TypeError as error:
        raise TypeError(f"the trial must take (rng, {', '.join(axes)}): {error}") from error
    claims: list[Claim] = []
    panels: dict[tuple[str, ...], list[Panel]] = {}
    for each in wanted:
        for label, claim in _claims(each, axes):
            claims.append(claim)
            if isinstance(each, Slope):
                x, y = each.against, each.column
                alike = panels.setdefault((x, y, claim.manifold), [])
                if not alike or len(alike[-1].curves) == _CURVES:
                    alike.append(Panel(claim.manifold, claim.manifold, x, y, []))
                panel = alike[-1]
                drawn = [slope for curve in panel.curves for slope in curve.references.values()]
                references = {} if each.predicted in drawn else {"predicted": each.predicted}
                panel.curves.append(Curve(label or y, claim.series, references=references))
    points = _points(axes)
    sweep = Sweep("trials", trial, points, [repeats] * len(points), tuple(same_sample))
    about = "claims", "Claims", name_of(trial), inspect.getdoc(trial) or ""
    figure = [panel for alike in panels.values() for panel in alike]
    return Section(*about, sweep, figure, claims, headline=True)


def _claims(wanted: Slope | Value, axes: dict[str, list[Any]]) -> Iterator[tuple[str, Claim]]:
    """Each with the label of its curve."""
    if not isinstance(wanted, Slope | Value):
        raise TypeError(f"claims must list Slope and Value objects, got {wanted!r:.60}")
    for key, value in wanted.where.items():
        if key in axes and value not in axes[key]:
            raise ValueError(f"a claim needs {key} = {value!r}, and the grid has {axes[key]}")
    x, kind, what = "repeat", "value", "mean"
    if isinstance(wanted, Slope):
        x, kind, what = wanted.against, wanted.kind, f"slope in {wanted.against}"
        check_choice("kind", kind, ("sharp", "bound"))
        check_choice("against", x, axes)
        if (
            len(axes[x]) < 3
            or isinstance(axes[x][0], str)
            or min(axes[x]) <= 0
            or x in wanted.where
        ):
            raise ValueError(f"a slope needs three or more positive values of {x}")
    fixed = {k: v.item() if isinstance(v, np.generic) else v for k, v in wanted.where.items()}
    for free in _points({k: v for k, v in axes.items() if k != x and k not in fixed}):
        where = fixed | free
        shown = {k: v for k, v in where.items() if k != "manifold" and axes.get(k) != [v]}
        label = ", ".join(f"{key} = {value}" for key, value in shown.items())
        name = f"{wanted.column}, {what} at {label}" if label else f"{wanted.column}, {what}"
        series = Series(where, x, wanted.column)
        yield (
            label,
            Claim(name, series, float(wanted.predicted), float(wanted.tolerance), kind=kind),
        )


def _points(axes: dict[str, list[Any]]) -> list[Row]:
    return [dict(zip(axes, values, strict=True)) for values in product(*axes.values())]
