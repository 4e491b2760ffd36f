"""The `manifold-lab` command. It imports the numerical code late, so that `--help` is instant."""

import shlex
import sys
from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NoReturn

import typer

if TYPE_CHECKING:
    from manifolds.study import Result

PROGRAM = "manifold-lab"

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)

Jobs = Annotated[int | None, typer.Option(min=1, help="Worker processes. [default: all cores]")]


@app.callback()
def _about() -> None:
    """Check manifold-learning theory by simulation."""


@app.command("list")
def list_experiments(
    name: Annotated[str | None, typer.Argument()] = None,
    theorems: Annotated[
        bool, typer.Option("--theorems", help="List the single results instead.")
    ] = False,
) -> None:
    """List the experiments or, with a name, its results' --set keys and their defaults."""
    from manifolds.experiments import catalogue
    from manifolds.study._run.commands import exit_status

    def action() -> int:
        if name is not None:
            print(*map(_described, catalogue.get_results(name)), sep="\n\n")
        elif theorems:
            for each in (catalogue.results() | catalogue.pieces()).values():
                print(f"{each.name:25} {each.title if each.group == 'figures' else each.says}")
        else:
            for experiment, listing in catalogue.experiments().items():
                print(f"{experiment:17} {listing.question}")
        return 0

    raise typer.Exit(exit_status(PROGRAM, action))


def _described(result: "Result") -> str:
    others = f"no other, as {result.why_fixed}" if result.why_fixed else "any other by --manifold"
    lines = [f"{result.name}: {result.says}"]
    lines += [f"  manifolds: {', '.join(result.manifolds)}; {others}"] if result.manifolds else []
    lines += [f"  needs the extra: {result.extra}"] if result.extra else []
    for key in result.keys:
        lines.append(f"  {key}: {result.keys[key].meaning}")
        for preset, settings in result.presets.items():
            values = settings[key] if isinstance(settings[key], tuple) else [settings[key]]
            lines.append(f"    {preset:6} {key}={','.join(f'{each:g}' for each in values)}")
    return "\n".join(lines)


@app.command()
def run(
    context: typer.Context,
    names: Annotated[
        list[str] | None,
        typer.Argument(help="Of results or experiments. By default, all that need no extra."),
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
            help="Run this result in a folder of its own; may be repeated. See `list --theorems`.",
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
    kernel: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME|FILE.py:NAME",
            help="gaussian, indicator, epanechnikov, or your own profile; may be repeated.",
        ),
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
        typer.Option(
            metavar="DIR",
            help="Images in train/CLASS/ and test/CLASS/, or MNIST, STL-10 or ImageNet32.",
        ),
    ] = None,
) -> None:
    """Run results, or finish them, and write the report."""
    from manifolds.analysis.images.datasets import open_images
    from manifolds.experiments.catalogue import get_results
    from manifolds.study import UsageError
    from manifolds.study._run import own_objects as own
    from manifolds.study._run.assignments import split_assignments
    from manifolds.study._run.commands import console, exit_status, run_study, runnable
    from manifolds.study._run.planning import Request, plan_records, refuse_if_idle
    from manifolds.study._run.warm_up import warming_up
    from manifolds.study._store.record import Record

    def again(result: "Result", files: dict[str, str]) -> str:
        """The command for this result alone, with only the options that it takes."""
        options: dict[str, list] = {
            "--theorem": [files.get(result.name, result.name)],
            "--preset": [preset],
            "--seed": [seed],
            "--manifold": manifold or [],
            "--set": [x for x in assignments or [] if split_assignments([x]).keys() & result.keys],
            "--kernel": kernel or [],
            "--estimator": estimator or [] if result.takes == "estimators" else [],
            "--data": [data] if data and result.takes == "data" else [],
        }
        words = (word for name in options for x in options[name] for word in (name, str(x)))
        return shlex.join([PROGRAM, "run", *words])

    def planned() -> tuple[list[Record], Path]:
        files = {x: own.own_result(x) for x in theorem or [] if own.is_file(x)}
        built_in = [*(names or []), *(x for x in theorem or [] if x not in files)]
        if built_in or files:
            results = [*(get_results(*built_in) if built_in else []), *files.values()]
        elif estimator:
            results = get_results("beyond-comparison")
        elif kernel:
            results = [each for each in get_results() if each.takes_kernels]
        else:
            results = [*get_results(), *(get_results("neural") if data else [])]
        if not estimator:  # which an experiment's comparison waits for
            results = [x for x in results if x.takes != "estimators" or x.name in built_in]
        if kernel and not any(each.takes_kernels for each in results):
            raise UsageError(
                f"--kernel does not go with {', '.join(x.name for x in results)}, where the "
                "statement and its counted samples rest on the Gaussian; it goes with "
                + ", ".join(x.name for x in get_results() if x.takes_kernels)
            )
        for option, given, kind in (
            ("--estimator", estimator, "estimators"),
            ("--data", data, "data"),
        ):
            if given and not any(each.takes == kind for each in results):
                raise UsageError(f"none of {', '.join(x.name for x in results)} takes {option}")
        texts = dict.fromkeys(manifold or [])
        request = Request(
            preset,
            seed,
            [own.own_case(x) if own.is_file(x) else x for x in texts],
            split_assignments(assignments or []),
            [own.own_estimator(x) for x in dict.fromkeys(estimator or [])],
            open_images(data) if any(each.takes == "data" for each in results) else None,
            [own.own_kernel(x) for x in dict.fromkeys(kernel or [])],
            lambda result: again(result, {each.name: file for file, each in files.items()}),
        )
        users = [*files, *filter(own.is_file, [*texts, *(kernel or [])]), *request.estimators]
        with console.status("planning, which for a mesh takes about a minute"), own.blaming(users):
            records = plan_records(results, request)
        for name in [*built_in, *(each.name for each in files.values())]:
            refuse_if_idle(name, [x for x in records if name in (x.name, *x.experiments)])
        alone = (files[x].name if x in files else x for x in theorem or [])
        return records, out or Path("results", "-".join([preset, *alone]))

    def action() -> int:
        with nullcontext() if jobs == 1 or scheduler else warming_up():
            records, folder = planned()
        command = shlex.join([PROGRAM, *context.obj])
        return int(not run_study(folder, runnable(records), command, jobs, scheduler).is_sound)

    raise typer.Exit(exit_status(PROGRAM, action))


@app.command()
def report(folder: Path, jobs: Jobs = None) -> None:
    """Judge and redraw a run from its stored rows, computing no trial."""
    from manifolds.study._run.commands import exit_status, report_study

    raise typer.Exit(exit_status(PROGRAM, lambda: report_study(folder, jobs)))


@app.command()
def embed(
    file: Annotated[Path, typer.Argument(help="CSV, NPY or NPZ, with a row for each sample.")],
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="[default: results/NAME, for NAME.csv]")
    ] = None,
    components: Annotated[int, typer.Option(min=1, help="How many coordinates to find.")] = 2,
    colour: Annotated[
        str | None,
        typer.Option(
            "--colour",
            "--color",
            metavar="COLUMN",
            help="Colour the picture by this. [default: the first text column of 2 to 20 classes]",
        ),
    ] = None,
    views: Annotated[
        str | None,
        typer.Option(metavar="COLUMN", help="Rows that agree in this are views of one sample."),
    ] = None,
    text: Annotated[
        list[str] | None,
        typer.Option(
            metavar="COLUMN", help="Carry this through, and do not fit it; may be repeated."
        ),
    ] = None,
    numbers: Annotated[
        list[str] | None,
        typer.Option(metavar="COLUMN", help="Fit this, whatever it seems to be; may be repeated."),
    ] = None,
    header: Annotated[
        bool | None,
        typer.Option("--header/--no-header", help="Whether a first row of numbers is the header."),
    ] = None,
    skip: Annotated[int, typer.Option(min=0, help="Lines above the header, such as a title.")] = 0,
    separator: Annotated[
        str | None, typer.Option(help="Between cells. [default: what pandas finds in the header]")
    ] = None,
    decimal: Annotated[str, typer.Option(help="The decimal mark: . or ,")] = ".",
    array: Annotated[
        str | None, typer.Option(metavar="NAME", help="The array to fit, of several in an NPZ.")
    ] = None,
) -> None:
    """Fit the default estimator to a table, and write its coordinates, eigenvalues and a page."""
    from manifolds.study._embed.fitting import embed_file
    from manifolds.study._embed.table import Options
    from manifolds.study._run.commands import exit_status

    options = Options(
        colour, views, text or [], numbers or [], header, skip, separator, decimal, array
    )
    folder = out or Path("results", file.stem)
    raise typer.Exit(exit_status(PROGRAM, lambda: embed_file(file, folder, components, options)))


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
