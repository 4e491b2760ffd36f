"""The `manifold-lab` command. It imports the numerical code late, so that `--help` is instant."""

import shlex
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NoReturn

import typer
from rich.console import Console

if TYPE_CHECKING:
    from manifolds.study import Experiment

PROGRAM = "manifold-lab"

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
console = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)

Jobs = Annotated[int | None, typer.Option(min=1, help="Worker processes. [default: all cores]")]


@app.callback()
def _about() -> None:
    """Check manifold-learning theory by simulation."""


@app.command("list")
def list_experiments(
    experiment: Annotated[str | None, typer.Argument()] = None,
    theorems: Annotated[
        bool, typer.Option("--theorems", help="List the names for `run --theorem` instead.")
    ] = False,
) -> None:
    """List the experiments or, with a name, its --set keys and their defaults."""
    from experiments import catalogue
    from manifolds.study._run.commands import exit_status

    def action() -> int:
        if experiment is not None:
            _describe(*catalogue.select([experiment], [], with_extras=True).experiments.values())
        elif theorems:
            for result in catalogue.everything().results:
                console.print(f"{result.name:21} {result.result.says}")
        else:
            for each in catalogue.everything().experiments.values():
                console.print(f"{each.name:17} {each.question}")
        return 0

    raise typer.Exit(exit_status(PROGRAM, action))


def _describe(chosen: "Experiment") -> None:
    others = f"no other, as {chosen.why_fixed}" if chosen.why_fixed else "any other by --manifold"
    console.print(f"{chosen.name}: {chosen.question}")
    if chosen.reads_images:
        console.print("images: those in --data, or the bundled digits")
    elif chosen.manifolds:
        console.print(f"manifolds: {', '.join(chosen.manifolds)}; {others}")
    if chosen.extra:
        console.print(f"needs the extra: {chosen.extra}")
    for key in chosen.keys:
        console.print(f"\n{key}: {chosen.keys[key].meaning}")
        for preset, settings in chosen.presets.items():
            values = settings[key] if isinstance(settings[key], tuple) else [settings[key]]
            console.print(f"  {preset:6} {key}={','.join(f'{each:g}' for each in values)}")


@app.command()
def run(
    context: typer.Context,
    experiments: Annotated[
        list[str] | None,
        typer.Argument(help="By default, those that need no extra; with --data, all."),
    ] = None,
    preset: Annotated[str, typer.Option(help="smoke, quick or full.")] = "quick",
    out: Annotated[
        Path | None,
        typer.Option(help="[default: results/PRESET, or results/PRESET-NAME for a --theorem]"),
    ] = None,
    jobs: Jobs = None,
    seed: Annotated[int, typer.Option(min=0)] = 0,
    theorem: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME|FILE.py",
            help="Run only this result, as in wang-3; may be repeated. See `list --theorems`.",
        ),
    ] = None,
    manifold: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME|FILE.py:NAME|MESH",
            help="Run on this manifold, or on an OBJ, OFF, PLY or STL file; may be repeated.",
        ),
    ] = None,
    estimator: Annotated[
        list[str] | None,
        typer.Option(metavar="FILE.py:NAME", help="Compare this estimator; may be repeated."),
    ] = None,
    assignments: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="KEY=V1,V2", help="Change a setting; see `list NAME`."),
    ] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run the trials on this Dask cluster.")
    ] = None,
    data: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="The folder of MNIST, STL-10 or ImageNet32."),
    ] = None,
) -> None:
    """Run experiments, or finish them, and write the report."""
    from analysis.images.datasets import open_images
    from experiments import catalogue
    from manifolds.study import UsageError
    from manifolds.study._run.commands import exit_status, run_study
    from manifolds.study._run.request import plan_records

    def action() -> int:
        selection = catalogue.select(experiments or [], theorem or [], with_extras=bool(data))
        if data and not any(each.reads_images for each in selection.experiments.values()):
            raise UsageError("only image-cost, image-methods and image-tuning take --data")
        with console.status("planning, which for a mesh takes about a minute"):
            records = plan_records(
                selection,
                preset,
                seed,
                manifolds=manifold or [],
                assignments=assignments or [],
                estimators=estimator or [],
                leave_out=None if experiments else console.print,
                data=lambda: open_images(data),
            )
        command = shlex.join([PROGRAM, *context.obj])
        # One result has part of its experiments, and would displace the rest in a whole run.
        folder = out or Path("results", "-".join([preset, *selection.named]))
        return run_study(folder, records, command, jobs, console, scheduler)

    raise typer.Exit(exit_status(PROGRAM, action))


@app.command()
def report(folder: Path, jobs: Jobs = None) -> None:
    """Judge and redraw a run from its stored rows, computing no trial."""
    from manifolds.study._run.commands import exit_status, report_study

    raise typer.Exit(exit_status(PROGRAM, lambda: report_study(folder, jobs, console)))


def main(experiment: str | None = None) -> NoReturn:
    """Run the command or, given an experiment's name, `run` for it."""
    sys.exit(invoke([*(["run", experiment] if experiment else []), *sys.argv[1:]]))


def invoke(words: Sequence[str]) -> int:
    """The exit status: 1 for a contradicted claim or an unfinished run, 2 for bad usage and 130
    for Ctrl-C."""
    try:
        return app(words or ["--help"], prog_name=PROGRAM, standalone_mode=False, obj=words) or 0
    except typer.TyperException as error:
        print(f"{PROGRAM}:", *(error.format_message() + _choices(error)).split(), file=sys.stderr)
        return 2


def _choices(error: typer.TyperException) -> str:
    """The valid options or commands, after an unknown one."""
    command = getattr(error, "cmd", None)
    if command is None or not error.message.startswith("No such"):
        return ""
    options = [name for each in command.params for name in each.opts if name.startswith("-")]
    return f" - choose from {', '.join([*getattr(command, 'commands', []), *options])}"
