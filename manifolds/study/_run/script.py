"""A user's own experiment in one file: a grid, a trial function and its claims."""

import ast
import inspect
import shlex
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import product
from pathlib import Path
from typing import Any, NoReturn

import numpy as np
from rich.console import Console

from manifolds._common import check_choice, check_count
from manifolds._user_files import hash_of, local_imports
from manifolds.study._plan import Claim, Curve, Panel, Row, Section, Series, Sweep, UsageError
from manifolds.study._run.commands import exit_status, run_study
from manifolds.study._store.provenance import environment, fingerprint
from manifolds.study._store.record import Record

MAX_TRIALS = 1_000_000
_LAST = 1000  # its place in a report that it shares with the built-in experiments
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
) -> NoReturn:
    """Be the script's command: sweep in parallel, resume, judge, write the report and exit.

    The script takes --out, --jobs, --seed and --scheduler.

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

    Returns
    -------
    NoReturn
        It exits, with status 0 if no claim is contradicted.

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
    if not inspect.isfunction(trial):
        raise TypeError(f"trial must be a function, got {trial!r}")
    script = Path(sys.argv[0]).absolute()
    options = _options(script)

    def action() -> int:
        try:
            section = _section(trial, _checked_grid(grid), repeats, claims, same_sample)
        except (TypeError, ValueError) as error:
            raise UsageError(str(error)) from error
        origin = options.seed, _code(script), environment()
        record = Record(script.stem, script.stem, _LAST, "own", True, *origin, [section])
        console = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)
        command = shlex.join(["python", script.name, *sys.argv[1:]])
        cluster = options.scheduler, [script]
        return run_study(options.out, [record], command, options.jobs, console, *cluster)

    sys.exit(exit_status(script.name, action))


def _options(script: Path) -> Namespace:
    parser = ArgumentParser(description="Run this experiment, or finish it, and write its report.")
    parser.add_argument("--out", type=Path, default=Path("results", script.stem))
    parser.add_argument("--jobs", type=int, help="worker processes; by default, all cores")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--scheduler", metavar="ADDRESS", help="run on this Dask cluster")
    options = parser.parse_args()
    if options.seed < 0 or (options.jobs is not None and options.jobs < 1):
        parser.error("--seed must be at least 0, and --jobs at least 1")
    if not script.is_file():
        parser.error("run_experiment must be called from a script, as in: python my_study.py")
    return options


def _code(script: Path) -> str:
    """Of the library, the script and what it imports. A grid or claims that stand in the call
    cannot change what a trial returns, so editing them keeps the stored trials."""
    tree = ast.parse(script.read_bytes())
    for node in ast.walk(tree):
        if isinstance(node, ast.Call) and ast.unparse(node.func).endswith("run_experiment"):
            node.keywords = [x for x in node.keywords if x.arg not in ("grid", "repeats", "claims")]
    others = map(Path.read_bytes, local_imports(script))
    return hash_of(fingerprint().encode(), ast.dump(tree).encode(), *others)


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
    panels: dict[tuple[str, ...], Panel] = {}
    for each in wanted:
        for label, claim in _claims(each, axes):
            claims.append(claim)
            if isinstance(each, Slope):
                x, y = each.against, each.column
                panel = panels.setdefault(
                    (x, y, claim.manifold), Panel(claim.manifold, claim.manifold, x, y, [])
                )
                drawn = [slope for curve in panel.curves for slope in curve.references.values()]
                references = {} if each.predicted in drawn else {"predicted": each.predicted}
                panel.curves.append(Curve(label or y, claim.series, references=references))
    points = _points(axes)
    sweep = Sweep("trials", trial, points, [repeats] * len(points), tuple(same_sample))
    about = "claims", "Claims", trial.__name__, inspect.getdoc(trial) or ""
    return Section(*about, sweep, list(panels.values()), claims, headline=True)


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
