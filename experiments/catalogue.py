"""Every result, found by its place, and the names by which results are asked for.

Each file in a folder of this package, unless its name starts with an underscore, defines `RESULT`.
The file `wang/theorem_3.py` gives the name `wang-3`, and `wang/lemma_4.py` the name `wang-lemma-4`.
An experiment is a list of results: a script beside this file, a folder, or all that need an extra.
"""

import re
from dataclasses import replace
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

from manifolds.study import Result, UsageError

ROOT = Path(__file__).parent


class Listing(NamedTuple):
    """An experiment: what it asks, and the names of its results."""

    question: str
    names: list[str]


def get_results(*names: str) -> list[Result]:
    """Built-in results, for `manifolds.study.run_results`.

    Parameters
    ----------
    *names : str
        Each names a result, one of its tables or figures, or an experiment, as `manifold-lab list`
        shows them. With none, it gives those of the default run.

    Returns
    -------
    list of Result
        Each once.

    Examples
    --------
    >>> from manifolds.experiments import get_results
    >>> [each.title for each in get_results("dww-2", "wang-table-1")]
    ['DWW, Theorem 2', 'Wang, Table 1']
    """
    known, lists, chosen = results() | pieces(), experiments(), {}
    for name in names:
        if name not in known and name not in lists:
            raise UsageError(f"unknown name {name!r}; choose from {', '.join([*lists, *known])}")
        for each in (known[x] for x in (lists[name].names if name in lists else [name])):
            in_lists = [x for x in lists if each.name in lists[x].names]
            asked_first = sorted(in_lists, key=lambda x: x not in names)
            chosen[each.name] = replace(each, experiments=asked_first)
    default = (name for name, each in results().items() if not (each.extra or each.takes))
    return list(chosen.values()) if names else get_results(*default)


@cache
def files() -> dict[str, Path]:
    """Of each result, by its name."""
    found: dict[str, Path] = {}
    for file in sorted(ROOT.glob("[!_.]*/**/[!_.]*.py")):
        *folders, stem = file.relative_to(ROOT).with_suffix("").parts
        name = "-".join([*folders, stem.removeprefix("theorem_")]).replace("_", "-")
        if found.setdefault(name, file) != file:
            raise UsageError(f"{found[name]} and {file} both give the name {name}")
    return found


@cache
def results() -> dict[str, Result]:
    found = {}
    for name, file in files().items():
        if not isinstance(result := _names_in(file).get("RESULT"), Result):
            raise UsageError(
                f"{file} must define RESULT, a manifolds.study.Result; if it only serves other "
                "files, start its name with an underscore"
            )
        group: Any = _folder_of(name)
        if group not in ("errata", "beyond"):
            group = "theorems" if file.name.startswith("theorem_") else "papers"
        found[name] = replace(result, name=name, group=group)
    return found


def pieces() -> dict[str, Result]:
    """A part that is named like `table_1` or `figure_s2` can be asked for alone."""
    found = {}
    for whole in results().values():
        for part in whole.parts:
            if re.fullmatch(r"(table|figure)_s?\d+", stem := getattr(part, "__name__", "")):
                name = f"{_folder_of(whole.name)}-{stem.replace('_', '-')}"
                title = f"{whole.title.partition(',')[0]}, {stem.replace('_', ' ').title()}"
                found[name] = replace(whole, name=name, title=title, parts=[part], group="figures")
    return found


@cache
def experiments() -> dict[str, Listing]:
    found = {}
    for file in sorted(ROOT.glob("[!_.]*.py")):
        if "RESULTS" in (script := _names_in(file)):
            found[file.stem.replace("_", "-")] = Listing(script["__doc__"], script["RESULTS"])
    for name, each in results().items():
        about = f"All the results in experiments/{_folder_of(name)}, but for those of an extra."
        about = f"All the results that need the extra {each.extra}." if each.extra else about
        found.setdefault(each.extra or _folder_of(name), Listing(about, [])).names.append(name)
    return found


def _folder_of(name: str) -> str:
    return files()[name].relative_to(ROOT).parts[0].replace("_", "-")


def _names_in(file: Path) -> dict[str, Any]:
    return vars(
        import_module(".".join([__package__, *file.relative_to(ROOT).with_suffix("").parts]))
    )
