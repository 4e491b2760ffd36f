"""Every result and every experiment, and the choice among them that a command makes.

A result is found by its place. Each file in a folder of this package, unless its name starts with
an underscore, defines `RESULT`. The file `wang/theorem_3.py` gives the name `wang-3`, and
`wang/lemma_4.py` the name `wang-lemma-4`.
"""

from collections.abc import Sequence
from dataclasses import replace
from importlib import import_module
from pathlib import Path

from manifolds._user_files import Reference
from manifolds.study import Experiment, Result, UsageError
from manifolds.study._plan import Listed, Part, natural_order
from manifolds.study._run.own_objects import own_result
from manifolds.study._run.request import Selection

# The scripts beside this file, in the order of `claims.csv`. A new result needs no place here.
SCRIPTS = (
    *("eigenvalues", "eigenvectors", "knn-risk", "heat-kernel", "pointwise", "views"),
    *("error-split", "learned-knn", "paper-tables", "embeddings", "nystrom", "assumptions"),
    *("bandwidth", "errata", "sensitivity"),
    *("neural-manifolds", "image-cost", "image-methods", "image-tuning"),
    "laplacians",
)
ROOT = Path(__file__).parent
_PRESETS = ("smoke", "quick", "full")


def results_in(folder: str) -> list[Listed]:
    """By their titles."""
    found = []
    for file in (ROOT / folder).rglob("[!_.]*.py"):
        place = file.relative_to(ROOT).with_suffix("").parts
        result = vars(import_module(".".join([__package__, *place]))).get("RESULT")
        if not isinstance(result, Result):
            raise UsageError(
                f"{file} must define RESULT, a manifolds.study.Result; if it only serves other "
                "files, start its name with an underscore"
            )
        name = "-".join([*place[:-1], place[-1].removeprefix("theorem_")]).replace("_", "-")
        group = folder if folder in ("errata", "beyond") else "papers"
        is_theorem = group == "papers" and file.name.startswith("theorem_")
        found.append(Listed(name, "theorems" if is_theorem else group, result, file))
    return sorted(found, key=lambda each: natural_order(each.result.title))


def scripts() -> list[Experiment]:
    modules = (import_module(f"{__package__}.{name.replace('-', '_')}") for name in SCRIPTS)
    return [module.EXPERIMENT for module in modules]


def results() -> list[Listed]:
    folders = sorted(each.name for each in ROOT.glob("[!_.]*") if each.is_dir())
    return [each for folder in folders for each in results_in(folder)]


def everything(own: Sequence[Listed] = ()) -> Selection:
    """The parts of a result that no script lists make an experiment of that result's name."""
    experiments, listed = scripts(), [*results(), *own]
    in_scripts = {part for each in experiments for part in each.parts}
    for place, each in enumerate(listed):
        if twin := next((x for x in listed[:place] if x.name == each.name), None):
            raise UsageError(f"{twin.file} and {each.file} both give the name {each.name}")
        if parts := [part for part in each.result.parts if part not in in_scripts]:
            if each.name in SCRIPTS:
                raise UsageError(f"{each.file} gives the name of an experiment; rename it")
            experiments.append(_alone(each, parts))
        names = (x.name for x in experiments if not set(x.parts).isdisjoint(each.result.parts))
        listed[place] = each._replace(experiments=tuple(names))
    return Selection(dict(enumerate(experiments)), listed)


def select(names: Sequence[str], theorems: Sequence[str], with_extras: bool) -> Selection:
    """The experiments `names`, cut down to the parts of the results `theorems`.

    With neither, it is every experiment but those that need an extra, unless `with_extras`.
    """
    files = [own_result(x) for x in dict.fromkeys(theorems) if ":" in x or x.endswith(".py")]
    homes: dict[str, Reference] = {listed.name: home for listed, home in files}
    known = everything([listed for listed, _ in files])
    named = [*(x for x in theorems if ":" not in x and not x.endswith(".py")), *homes]
    _check_names(known, names, named)
    chosen = {
        place: each
        for place, each in known.experiments.items()
        if (each.name in names if names else named or with_extras or not each.extra)
    }
    if not named:
        return replace(known, experiments=chosen)
    wanted = [each for each in known.results if each.name in named]
    others = {part for x in known.results if x.name not in named for part in x.result.parts}
    chosen = {
        place: replace(each, parts=[part for part in each.parts if part not in others])
        for place, each in chosen.items()
        if any(each.name in result.experiments for result in wanted)
    }
    for result in wanted:
        if names and set(names).isdisjoint(result.experiments):
            raise UsageError(f"{result.name} is tested in {', '.join(result.experiments)} only")
    return Selection(chosen, wanted, named, homes)


def _check_names(known: Selection, experiments: Sequence[str], results: Sequence[str]) -> None:
    of_experiments = [each.name for each in known.experiments.values()]
    of_results = [each.name for each in known.results]
    for name in experiments:
        if name in of_results and name not in of_experiments:
            raise UsageError(f"{name} is a result, not an experiment; use --theorem {name}")
        if name not in of_experiments:
            raise UsageError(
                f"unknown experiment {name!r}; choose from {', '.join(of_experiments)}"
            )
    for name in results:
        if name not in of_results:
            raise UsageError(f"unknown theorem {name!r}; choose from {', '.join(of_results)}")


def _alone(listed: Listed, parts: list[Part]) -> Experiment:
    result = listed.result
    presets = result.presets or {name: {} for name in _PRESETS}
    return Experiment(
        listed.name, result.title, result.says, parts, presets, result.keys, result.manifolds
    )
