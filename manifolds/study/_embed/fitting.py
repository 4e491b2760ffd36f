"""From a file to the files of its embedding."""

import re
import sys
import warnings
from decimal import Decimal
from pathlib import Path

import numpy as np
import pandas as pd
from joblib import cpu_count
from threadpoolctl import threadpool_limits

from manifolds._common import ManifoldWarning
from manifolds.learning import Diagnosis, DiffusionMaps
from manifolds.learning._progress import showing_progress
from manifolds.study._embed.array_files import read_arrays
from manifolds.study._embed.csv_files import read_csv
from manifolds.study._embed.page import page
from manifolds.study._embed.table import Options, Table, listed
from manifolds.study._plan import UsageError
from manifolds.study._store.locking import locked
from manifolds.study._store.sheets import to_csv
from manifolds.study._store.writing import Writer

MAX_COMPONENTS = 200
_READERS = {
    **dict.fromkeys((".csv", ".tsv", ".txt"), read_csv),
    **dict.fromkeys((".npy", ".npz"), read_arrays),
}
_NAMES = "embedding.csv", "eigenvalues.csv", "embedding.html"


def embed_file(file: Path, folder: Path, components: int, options: Options) -> int:
    """The exit status. All that can be refused without a fit is refused before it."""
    outputs = [folder / name for name in _NAMES]
    if components > MAX_COMPONENTS:
        raise UsageError(f"--components may be {MAX_COMPONENTS} at most")
    if file.resolve() in [each.resolve() for each in outputs]:
        raise UsageError(f"{file} would be replaced by its own embedding; choose another --out")
    Writer(folder, _say).check(outputs)
    table = _read(file, options)
    with locked(folder):
        model, diagnosis, doubts = _fit(file, table, components)
        spectrum = pd.DataFrame({"mode": range(components + 1), "eigenvalue": model.eigenvalues_})
        spectrum[["low", "high"]] = np.vstack([[0, 0], diagnosis.intervals])
        contents = (
            to_csv(_with_coordinates(table.carried, model.embedding_)),
            to_csv(spectrum.astype(object)),
            page(file.name, table, model.embedding_, spectrum, diagnosis, doubts, options.colour),
        )
        Writer(folder, _say).write({x: y.encode() for x, y in zip(outputs, contents, strict=True)})
    print(diagnosis, *doubts, f"page: {outputs[-1]}", sep="\n")
    return 0


def _read(file: Path, options: Options) -> Table:
    if not file.is_file():
        raise UsageError(f"there is no file {file}")
    if not (reader := _READERS.get(file.suffix.lower())):
        raise UsageError(f"{file} is none of {', '.join(_READERS)}; save it as CSV UTF-8")
    if file.stat().st_size > 10_000_000:  # which takes seconds
        _say(f"reading {file}")
    try:
        table = reader(file, options)
        table = table if options.views is None else table.grouped(options.views)
    except ValueError as error:
        raise UsageError(f"{file}: {error}") from error
    return table


def _fit(file: Path, table: Table, components: int) -> tuple[DiffusionMaps, Diagnosis, list[str]]:
    """With the fit's warnings. A bar shows on a terminal, and a log gets a line for each stage."""
    _say(f"fitting {len(table.numbers):,} samples, from {table.fitted}")
    for line in (f"carried through: {listed(list(table.carried))}", *table.notes):
        _say(line)
    with (
        threadpool_limits(limits=cpu_count()),
        warnings.catch_warnings(record=True, action="always", category=ManifoldWarning) as caught,
    ):
        try:
            model = DiffusionMaps(components, verbose=sys.stderr.isatty()).fit(table.numbers)
        except ValueError as error:
            raise UsageError(f"{file}: {error}") from error
        _say("finding the eigenvalues' intervals")
        with showing_progress(sys.stderr.isatty(), "intervals"):
            diagnosis = model.diagnose()
    return model, diagnosis, list(dict.fromkeys(f"Warning: {each.message}." for each in caught))


def _with_coordinates(carried: pd.DataFrame, embedding: np.ndarray) -> pd.DataFrame:
    names = [f"coordinate_{k + 1}" for k in range(embedding.shape[1])]
    # Text that begins with a minus gets a guard against spreadsheets, which a number does not need.
    is_negative = re.compile(r"-(0|[1-9]\d*)(\.\d+)?", re.ASCII).fullmatch
    cells = carried.map(lambda cell: Decimal(cell) if is_negative(cell) else cell)
    return pd.concat([cells.reset_index(drop=True), pd.DataFrame(embedding, columns=names)], axis=1)


def _say(line: str) -> None:
    print(line, file=sys.stderr, flush=True)
