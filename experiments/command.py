"""The `manifold-lab` command. It imports the numerical code late, so that `--help` is instant."""

import shlex
import sys
from collections.abc import Sequence
from concurrent.futures import BrokenExecutor
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NoReturn

import typer
from rich.console import Console

if TYPE_CHECKING:
    from manifolds.study.plan import Experiment

NAMES = (
    *("eigenvalues", "eigenvectors", "knn-risk", "heat-kernel", "pointwise", "views"),
    *("error-split", "learned-knn", "paper-tables", "embeddings", "nystrom", "assumptions"),
    "errata",
)

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
console = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)

Jobs = Annotated[int | None, typer.Option(min=1, help="Worker processes. [default: all cores]")]


@app.callback()
def _about() -> None:
    """Check manifold-learning theory by simulation."""


@app.command("list")
def list_experiments(experiment: Annotated[str | None, typer.Argument()] = None) -> None:
    """List the experiments or, with a name, its --set keys and their defaults."""
    if experiment is None:
        for name in NAMES:
            console.print(f"{name:14}{load(name).question}")
        return
    chosen = load(experiment)
    console.print(f"{chosen.name}: {chosen.question}\nmanifolds: {', '.join(chosen.manifolds)}")
    for key in chosen.keys:
        console.print(f"\n{key}: {chosen.keys[key].meaning}")
        for preset, settings in chosen.presets.items():
            values = settings[key] if isinstance(settings[key], tuple) else [settings[key]]
            console.print(f"  {preset:6} {key}={','.join(f'{each:g}' for each in values)}")


@app.command()
def run(
    context: typer.Context,
    experiments: Annotated[list[str] | None, typer.Argument(help="By default, all.")] = None,
    preset: Annotated[str, typer.Option(help="smoke, quick or full.")] = "quick",
    out: Annotated[Path | None, typer.Option(help="[default: results/PRESET]")] = None,
    jobs: Jobs = None,
    seed: Annotated[int, typer.Option(min=0)] = 0,
    manifold: Annotated[
        list[str] | None, typer.Option(help="Run on this manifold alone; may be repeated.")
    ] = None,
    assignments: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="KEY=V1,V2", help="Change a setting; see `list NAME`."),
    ] = None,
) -> None:
    """Run experiments, or finish them, and write the report."""
    from manifolds.study.commands import run_study
    from manifolds.study.request import plan_records

    chosen = {NAMES.index(each.name): each for each in map(load, experiments or NAMES)}
    if manifold and not experiments:
        able = {place: each for place, each in chosen.items() if {*manifold} & {*each.manifolds}}
        if able and (others := [each.name for place, each in chosen.items() if place not in able]):
            console.print(f"left out, as they do not run on that manifold: {', '.join(others)}")
        chosen = able or chosen
    here = Path(__file__).resolve().parent
    sources = [here.with_name("analysis"), here]
    records = plan_records(chosen, preset, seed, manifold or [], assignments or [], sources)
    command = shlex.join(["manifold-lab", *context.obj])
    raise typer.Exit(run_study(out or Path("results", preset), records, command, jobs, console))


@app.command()
def report(folder: Path, jobs: Jobs = None) -> None:
    """Judge and redraw a run from its stored rows, computing no trial."""
    from manifolds.study.commands import report_study

    raise typer.Exit(report_study(folder, jobs, console))


def main(experiment: str | None = None) -> NoReturn:
    """Run the command or, given an experiment's name, `run` for it."""
    sys.exit(invoke([*(["run", experiment] if experiment else []), *sys.argv[1:]]))


def invoke(words: Sequence[str]) -> int:
    """The exit status: 1 for a contradicted claim or an unfinished run, 2 for bad usage and 130
    for Ctrl-C."""
    try:
        status = app(
            words or ["--help"], prog_name="manifold-lab", standalone_mode=False, obj=words
        )
    except typer.TyperException as error:
        return _refuse(error.format_message() + _choices(error), 2)
    except BrokenExecutor:
        return _refuse("a worker died while drawing; the same command finishes the rest", 1)
    except OSError as error:
        return _refuse(f"{error}; once that is mended, the same command finishes the rest", 1)
    except ValueError as error:
        from manifolds.study.plan import UsageError

        if not isinstance(error, UsageError):
            raise
        return _refuse(str(error), 2)
    if status == 130:
        return _refuse("interrupted; the same command finishes the rest", status)
    return status or 0


def _refuse(message: str, status: int) -> int:
    print("manifold-lab:", *message.splitlines(), file=sys.stderr)
    return status


def _choices(error: typer.TyperException) -> str:
    """The valid options or commands, after an unknown one."""
    command = getattr(error, "cmd", None)
    if command is None or not error.message.startswith("No such"):
        return ""
    options = [name for each in command.params for name in each.opts if name.startswith("-")]
    return f" - choose from {', '.join([*getattr(command, 'commands', []), *options])}"


def load(name: str) -> "Experiment":
    if name not in NAMES:
        raise typer.TyperException(f"unknown experiment {name!r}; choose from {', '.join(NAMES)}")
    return import_module(f"experiments.{name.replace('-', '_')}").EXPERIMENT
