"""A run from a notebook or a program."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from manifolds._common import check_count
from manifolds._user_files import Source
from manifolds.study._plan import Result
from manifolds.study._report.summary import Report
from manifolds.study._run.commands import run_study, runnable
from manifolds.study._run.planning import Request, plan_records


def run_results(
    results: Result | Sequence[Result],
    *,
    preset: str = "quick",
    manifolds: Sequence[str] = (),
    settings: Mapping[str, Any] | None = None,
    data: Source | None = None,
    out: str | Path | None = None,
    jobs: int | None = None,
    seed: int = 0,
    scheduler: str | None = None,
) -> Report:
    """Run results in parallel, or finish them, as `manifold-lab run` does.

    Their trials and manifolds may be defined in a notebook's cell.

    Parameters
    ----------
    results : Result, or a sequence of them
        Your own, or those of `manifolds.experiments.get_results`.
    preset : str, default "quick"
        "smoke" judges nothing, and "full" has larger samples.
    manifolds : sequence of Case or str, optional
        Study these, in place of each result's own. A name is that of a built-in one.
    settings : dict, optional
        New values for some of the results' `keys`.
    data : Source, optional
        For a result that `takes` it.
    out : str or Path, optional
        The run's folder. By default it is `results/PRESET-NAME`, after the first result.
    jobs : int, optional
        Worker processes; by default, all cores.
    seed : int, default 0
        Another draws other samples.
    scheduler : str, optional
        The address of a Dask cluster, on which the trials then run.

    Returns
    -------
    Report
        Their verdicts and figures.

    Examples
    --------
    >>> import tempfile
    >>> from manifolds.study import Rate, Result, Section, Series, Sweep, run_results
    >>> def trial(rng, m):
    ...     return {"error": abs(rng.normal(size=(200, m)).mean(axis=1)).mean()}
    >>> def noise(settings, cases):
    ...     sweep = Sweep("means", trial, [{"m": m} for m in (10, 100, 1000)], repeats=5)
    ...     rate = Rate("mean", Series({}, "m", "error"), -0.5, tolerance=0.1)
    ...     return Section.of_rates("noise", "Noise", "Laplace", "It falls.", sweep, [rate])
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     report = run_results(Result("Means", "They converge.", [noise]), out=folder, jobs=1)
    15 trials: 0 reused, 15 to run...
    >>> report.verdicts, list(report.figures)
    ({'means': 'holds'}, ['means/noise'])
    """
    chosen = list(results) if isinstance(results, Sequence) else [results]
    if not chosen or not all(isinstance(each, Result) for each in chosen):
        raise TypeError(f"results must be a Result or a list of them; got {results!r:.60}")
    cases = [manifolds] if isinstance(manifolds, str) else manifolds
    if not isinstance(cases, Sequence) or not all(isinstance(each, str) for each in cases):
        raise TypeError("manifolds must list names, or cases such as Case('ring', Circle(2.0))")
    changes = {key: ",".join(map(str, np.ravel(x))) for key, x in (settings or {}).items()}

    def call(result: Result) -> str:
        given = {
            "manifolds": list(map(str, cases)),
            "settings": changes,
            "data": data and str(data),
        }
        named = {"preset": preset, "seed": seed} | {k: v for k, v in given.items() if v}
        own = f"get_results({result.name!r})" if result.experiments else "result"
        return f"run_results({own}, {', '.join(f'{k}={v!r}' for k, v in named.items())})"

    request = Request(preset, seed, cases, changes, data=data, command=call)
    folder = Path(out or Path("results", f"{preset}-{chosen[0].name}"))
    return run_in_program(chosen, request, folder, jobs, scheduler)


def run_in_program(
    results: list[Result], request: Request, folder: Path, jobs: int | None, scheduler: str | None
) -> Report:
    request = replace(request, seed=check_count("seed", request.seed, least=0))
    jobs = None if jobs is None else check_count("jobs", jobs)
    with threadpool_limits(limits=1):  # as the command plans, or its settings could differ
        records = runnable(plan_records(results, request))
        return run_study(folder.expanduser(), records, "run_results", jobs, scheduler)
