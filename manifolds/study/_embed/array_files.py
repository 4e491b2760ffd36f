"""A table from NumPy's files."""

import zlib
from pathlib import Path
from zipfile import BadZipFile

import numpy as np
import pandas as pd

from manifolds.study._embed.table import Options, Table, check_names, check_size, listed


def read_arrays(file: Path, options: Options) -> Table:
    """An NPZ's other arrays are carried through if they have one value for each row."""
    arrays, unread = _loaded(file)
    tables = [name for name, each in arrays.items() if each.ndim > 1 and each.shape[1] > 1]
    name = options.array or (tables[0] if len(tables) == 1 else "X")
    if name not in arrays:
        shapes = ", ".join(f"{name} {each.shape}" for name, each in arrays.items())
        raise ValueError(
            "it must hold one array with a row for each sample, or --array must name one; it has "
            f"{shapes or 'none but of Python objects, which are not safe to load'}"
        )
    data = arrays.pop(name)
    if data.ndim not in (2, 3) or data.dtype.kind not in "biuf" or not data.size:
        raise ValueError(
            "its array must hold real numbers, in the shape (samples, columns) or (samples, views, "
            f"columns); it holds {data.dtype} in the shape {data.shape}"
        )
    check_size(data.size // data.shape[-1], data.size)
    if (bad := np.argwhere(~np.isfinite(data))).size:
        raise ValueError(f"its array holds {data[tuple(bad[0])]} at {bad[0].tolist()}")
    shapes_of_columns = (len(data),), (len(data), 1)
    columns = {k: _as_text(x) for k, x in arrays.items() if x.shape in shapes_of_columns}
    check_names([*options.carried, *options.numbers], list(columns))
    if options.numbers:
        raise ValueError("--numbers is for CSV; of arrays only one is fitted")
    unread += [each for each in arrays if each not in columns]
    notes = [f"These arrays are left out, as they are no plain column: {listed(unread)}."]
    return Table(
        np.asarray(data, float),
        f"the array {name!r} of shape {data.shape}" + ", as views" * (data.ndim == 3),
        pd.DataFrame(columns, index=range(len(data))),
        notes if unread else [],
    )


def _loaded(file: Path) -> tuple[dict[str, np.ndarray], list[str]]:
    """By name, and the names of those that cannot be read. Nothing is unpickled, since that can
    run any code, and nothing is read before its size is known."""
    try:
        stored = np.load(file, mmap_mode="r", allow_pickle=False)
    except (ValueError, EOFError, BadZipFile) as error:
        raise ValueError(
            "it is cut short, holds Python objects, or is no file of NumPy's"
        ) from error
    if isinstance(stored, np.ndarray):
        return {file.stem: stored}, []
    arrays, unread = {}, []
    with stored:
        # Ten bytes for each number leave room for other columns beside the doubles.
        check_size(0, sum(each.file_size for each in stored.zip.infolist()) // 10)
        for name in stored.files:
            try:
                arrays[name] = np.asarray(stored[name])
            except ValueError:
                unread.append(name)
            except (BadZipFile, zlib.error, EOFError, MemoryError) as error:
                raise ValueError(f"its array {name!r} is damaged: {error}") from error
    return arrays, unread


def _as_text(column: np.ndarray) -> np.ndarray:
    cells = column.ravel()
    return (
        np.strings.decode(cells, "utf-8", "replace")
        if cells.dtype.kind == "S"
        else cells.astype(str)
    )
