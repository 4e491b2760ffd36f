"""A stored run's rows, for users."""

from pathlib import Path

import pandas as pd

from manifolds.study._plan import Section, UsageError
from manifolds.study._store.folder import Folder, existing_folders
from manifolds.study._store.record import Record
from manifolds.study._store.rows import select


def load_run(
    folder: str | Path, experiment: str | None = None, section: str | None = None
) -> pd.DataFrame:
    """Read the rows of a run's trials.

    Parameters
    ----------
    folder : str or Path
        One that `manifold-lab run` or `run_experiment` wrote.
    experiment : str, optional
        By default all.
    section : str, optional
        Keep the rows of this section's main sweep, and the columns that they fill. It needs the
        `experiment` only if several have a section of that name. Any predictions for it are
        among the experiment's rows, in a sweep whose name ends in "-theory".

    Returns
    -------
    DataFrame
        Each row has its `experiment`, its `sweep`, its settings, its `repeat` and its results.

    Examples
    --------
    >>> from manifolds.study import load_run
    >>> rows = load_run("results/full", "eigenvalues", section="bias")
    >>> rows.groupby("manifold").size().to_dict()
    {'sphere-circle': 4, 'swiss-roll-1': 4, 'swiss-roll-2': 4, 'torus': 4}
    """
    if section is None:
        found = {record.name: x.read_rows(record) for x, record in _experiments(folder, experiment)}
    else:
        place, record, chosen = find_section(folder, experiment, section)
        rows = select(place.read_rows(record), {"sweep": chosen.sweep.name})
        found = {record.name: rows.dropna(axis="columns", how="all")}
    # The copy joins the many columns into few blocks, or pandas warns as it adds one.
    table = pd.concat(found, names=["experiment"]).copy()
    return table.reset_index("experiment").reset_index(drop=True)


def find_section(
    folder: str | Path, experiment: str | None, name: str
) -> tuple[Folder, Record, Section]:
    known = {
        f"{record.name}/{section.name}": (place, record, section)
        for place, record in _experiments(folder, experiment)
        for section in record.drawn_sections()
    }
    matching = [key for key, (_, _, section) in known.items() if name in (section.name, key)]
    if not matching:
        raise UsageError(f"{folder} has no section {name!r}; choose from {', '.join(known)}")
    if len(matching) > 1:
        raise UsageError(f"{folder} has {' and '.join(matching)}; name the experiment")
    return known[matching[0]]


def _experiments(folder: str | Path, name: str | None) -> list[tuple[Folder, Record]]:
    found = [(each, each.read_record()) for each in existing_folders(Path(folder))]
    if chosen := [(place, record) for place, record in found if name in (None, record.name)]:
        return chosen
    names = ", ".join(record.name for _, record in found)
    raise UsageError(f"{folder} has no {name!r}; choose from {names}")
