"""The migration of format 1. It happens as a run is read, and changes no file.

That format has a folder for each experiment, whose `experiment.json` gives each result a share of
its sections. Here each result's shares in one experiment become a record, and so does what is left.
"""

import shlex
from collections.abc import Iterable
from hashlib import sha256
from pathlib import Path

import pandas as pd

from manifolds.study._plan import Row, UsageError
from manifolds.study._store.record import ROWS, Record, opened, record_from
from manifolds.study._store.sheets import first_text, read_rows

RECORD = "experiment.json"
FILES = [RECORD, "journal.jsonl"]
_OUTSIDE = "Outside the paper's hypotheses: "  # in a note, before those that are broken
_OF_THE_RUN = ("preset", "judged", "seed", "environment")
_OF_A_RESULT = (
    *("name", "group", "title", "says"),
    *("caveat", "lead", "proves_rate", "has_hypotheses"),
)


def records(files: Iterable[Path]) -> list[tuple[Path, Record]]:
    """Each with its file. A result's come in the order of its parts."""
    found = []
    for file in files:
        with opened(file) as experiment:
            pieces = _pieces(experiment)
            found += [(part, experiment["position"], file, record_from(x)) for part, x in pieces]
    return [each[2:] for each in sorted(found, key=lambda each: each[:2])]


def rows(file: Path, record: Record) -> pd.DataFrame:
    """The first release stored no hash of its rows, so only their number and types are checked."""
    with opened(file) as experiment:
        written = experiment.get("outline", {}).get("sha256")
    table = read_rows(sheet := file.with_name(ROWS), sheet.read_bytes(), record.outline)
    is_changed = written and written != sha256(sheet.read_text("utf-8").encode()).hexdigest()
    points = [point for section in record.sections for point in section.sweep.points]
    numerical = {key for x in points for key, cell in x.items() if not isinstance(cell, str)}
    numerical -= {key for x in points for key, cell in x.items() if isinstance(cell, str)}
    numerical -= set(record.outline.text_columns)
    if is_changed or any(first_text(table[name]) for name in numerical & set(table)):
        raise UsageError(f"{sheet} has changed since the run wrote it; restore the file")
    return table.reindex(columns=list(dict.fromkeys([*table, "repeat"])))


def _pieces(experiment: Row) -> list[tuple[int, Row]]:
    """Records as data, each after the place of its first part in its result."""
    sections = {each["name"]: _section(each) for each in experiment["sections"]}
    left, pieces = dict(sections), []
    for result in experiment.get("results", []):
        shares, own = sorted(result["shares"], key=lambda share: share["part"]), []
        for share in shares:
            own.append(_share(whole := sections[share["section"]], share, result["name"]))
            if own[-1] is whole:
                del left[whole["name"]]
            else:  # the figure that two results shared keeps its name, and they keep the claims
                left[whole["name"]] = whole | {"claims": []}
        about = {key: result[key] for key in _OF_A_RESULT}
        names = {new["name"]: share["section"] for new, share in zip(own, shares, strict=True)}
        pieces.append((shares[0]["part"], about | {"sections": own, "listed_as": names}))
    if left:
        about = {"name": experiment["name"], "title": experiment["title"]}
        pieces.append((0, about | {"sections": list(left.values())}))
    outline = experiment.get("outline", {})
    texts = [*outline.get("text_columns", ()), *outline.get("texts", ())]
    shared = {key: experiment[key] for key in _OF_THE_RUN} | {
        "experiments": [experiment["name"]],
        "outline": {"rows": outline.get("rows"), "columns": ["sweep"], "text_columns": texts},
        "crashes": experiment.get("crashes", {}),
        "command": _command(experiment),
    }
    pieces[0][1]["notices"] = experiment.get("notices", [])
    return [(part, piece | shared) for part, piece in pieces]


def _command(experiment: Row) -> str:
    name, preset, seed = (str(experiment[key]) for key in ("name", "preset", "seed"))
    if preset == "own":
        return shlex.join(["python", f"{name}.py", "--seed", seed])
    words = shlex.join(["manifold-lab", "run", name, "--preset", preset, "--seed", seed])
    return f"{words}\n# Add any --set, --manifold or --data of the run; format 1 did not keep them."


def _share(whole: Row, share: Row, result: str) -> Row:
    picked = {key: [whole[key][place] for place in share[key]] for key in ("panels", "claims")}
    if all(len(picked[key]) == len(whole[key]) for key in picked):
        return whole
    words = {key: share[key] for key in ("source", "statement")}
    return whole | picked | words | {"name": f"{whole['name']}-{result}"}


def _section(old: Row) -> Row:
    return old | {
        "sweep": _sweep(old["sweep"]),
        "other_sweeps": list(map(_sweep, old.get("other_sweeps", []))),
        "claims": list(map(_claim, old["claims"])),
    }


def _sweep(old: Row) -> Row:
    added = {"trial": None, "same_sample": old.get("method", []), "slow": False, "counted": False}
    return added | old


def _claim(old: Row) -> Row:
    note, found, broken = old["note"].partition(_OUTSIDE)
    if not (found and broken.endswith(".")) or (old["expected"] == "fails" and not note):
        return old
    return old | {"note": note.strip(), "outside": broken.removesuffix(".").split("; ")}
