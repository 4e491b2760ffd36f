"""A stored run's rows, for users."""

from pathlib import Path

import pandas as pd

from manifolds.study._plan import Section, UsageError
from manifolds.study._store.reading import Stored, existing_results
from manifolds.study._store.rows import select


def load_run(
    folder: str | Path, experiment: str | None = None, section: str | None = None
) -> pd.DataFrame:
    """Read the rows of a run's trials.

    Parameters
    ----------
    folder : str or Path
        One that `manifold-lab run`, `run_results` or `run_experiment` wrote.
    experiment : str, optional
        The name of a result, or of a list of them. By default all.
    section : str, optional
        Keep the rows of this section's main sweep, and the columns that they fill. It needs the
        `experiment` only if several results have a section of that name. Any predictions for it
        are among the result's rows, in a sweep whose name ends in "-theory".

    Returns
    -------
    DataFrame
        Each row has its `experiment`, its `sweep`, its settings, its `repeat`, what it measured
        and the `result` whose folder it is from.

    Examples
    --------
    >>> from manifolds.study import load_run
    >>> rows = load_run("results/full", "beyond-bias-law", section="bias")
    >>> rows.groupby("manifold").size().to_dict()
    {'sphere-circle': 4, 'swiss-roll-1': 4, 'swiss-roll-2': 4, 'torus': 4}
    """
    if section is None:
        by_folder = {each.folder: each for each in _named(folder, experiment)}
        found = [(each, each.rows()) for each in by_folder.values()]
    else:
        stored, chosen = find_section(folder, experiment, section)
        rows = select(stored.rows(), {"sweep": chosen.sweep.name})
        found = [(stored, rows.dropna(axis="columns", how="all"))]
    tables = []
    for stored, rows in found:
        is_listed = experiment in stored.record.experiments
        added = {"experiment": experiment if is_listed else stored.record.experiment}
        added["result"] = stored.folder.name
        # A trial's own column of either name comes first.
        labels = pd.DataFrame({k: v for k, v in added.items() if k not in rows}, rows.index)
        tables.append(
            pd.concat([labels.filter(["experiment"]), rows, labels.filter(["result"])], axis=1)
        )
    return pd.concat(tables, ignore_index=True)


def find_section(folder: str | Path, experiment: str | None, name: str) -> tuple[Stored, Section]:
    known = {
        f"{stored.folder.name}/{section.name}": (stored, section)
        for stored in _named(folder, experiment)
        for section in stored.record.sections
    }
    matching = [key for key, (_, section) in known.items() if name in (section.name, key)]
    if not matching:
        raise UsageError(f"{folder} has no section {name!r}; choose from {', '.join(known)}")
    if len(matching) > 1:
        raise UsageError(f"{folder} has {' and '.join(matching)}; name the result")
    return known[matching[0]]


def _named(folder: str | Path, name: str | None) -> list[Stored]:
    found = existing_results(Path(folder))
    names = [(each.record.name, *each.record.experiments) for each in found]
    if chosen := [each for each, own in zip(found, names, strict=True) if name in (None, *own)]:
        return chosen
    known = ", ".join(sorted({each for own in names for each in own}))
    raise UsageError(f"{folder} has no {name!r}; choose from {known}")
