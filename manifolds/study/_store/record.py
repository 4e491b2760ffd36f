"""`result.json`: where a result's rows came from, and how to judge and draw them."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Annotated

from pydantic import Field, TypeAdapter, ValidationError

from manifolds.study._plan import Row, Section, UsageError
from manifolds.study._plan.result import Group
from manifolds.study._store.provenance import Environment
from manifolds.study._store.sheets import Outline

FORMAT = 2
RECORD, ROWS = "result.json", "trials.csv"


@dataclass(frozen=True, kw_only=True)
class Record:
    """A `Result` as one run planned it. `crashes` and `outline` are added when its trials end."""

    format: int = FORMAT
    name: str
    title: str
    says: str = ""
    group: Group = "other"
    experiments: list[str] = field(default_factory=list)
    caveat: str = ""
    lead: Row = field(default_factory=dict)
    proves_rate: bool = True
    place: str = ""
    latex: str = ""
    has_hypotheses: bool = False  # format 1 says only this of them
    hypotheses: dict[str, list[str]] = field(default_factory=dict)  # each with its breaches
    # The proved exponent in each dimension from 1 on, and then the dimension of each manifold.
    exponents: list[float] = field(default_factory=list)
    dimensions: dict[str, int] = field(default_factory=dict)
    preset: str
    judged: bool
    seed: int
    command: str = ""  # that makes this result again
    environment: Environment
    sections: list[Section]
    notices: list[str] = field(default_factory=list)
    crashes: dict[str, str] = field(default_factory=dict)
    outline: Outline = field(default_factory=Outline)
    # The name in `claims.csv` of a section whose files have another, as in a run of format 1.
    listed_as: Annotated[dict[str, str], Field(exclude=True)] = field(default_factory=dict)

    @property
    def experiment(self) -> str:
        """For the column of that name."""
        return self.experiments[0] if self.experiments else self.name

    @property
    def is_built_in(self) -> bool:
        """Format 1 has a user's script as an experiment too, with a preset of its own."""
        return bool(self.experiments) and self.preset != "own"


_ADAPTER = TypeAdapter(Record)


def without_trials(record: Record) -> Record:
    """As it is stored: with no function, and with each `Source` as its text."""
    sections = [
        replace(
            each,
            sweep=replace(each.sweep, trial=None),
            other_sweeps=[replace(sweep, trial=None) for sweep in each.other_sweeps],
        )
        for each in record.sections
    ]
    return record_from(json.loads(as_json(replace(record, sections=sections))))


def as_json(record: Record) -> bytes:
    """A user's plan may hold NumPy's numbers anywhere."""
    return _ADAPTER.dump_json(record, warnings=False, fallback=lambda array: array.tolist())


def record_from(data: Row) -> Record:
    return _ADAPTER.validate_python(data)


def result_files(record: Record) -> list[str]:
    """Its page, and its lead figure. No section's name has a dot."""
    return [f"{record.name}.{suffix}" for suffix in ("html", "lead.png", "lead.pdf")]


def drawn_files(record: Record) -> list[str]:
    """All that may be made from its rows."""
    return [*result_files(record), *(x for each in record.sections for x in _section_files(each))]


def _section_files(section: Section) -> list[str]:
    return [f"{section.name}.{suffix}" for suffix in ("pdf", "png", "csv", "md", "tex")]


@contextmanager
def opened(file: Path, remedy: str = "move its folder away") -> Iterator[Row]:
    """The content of one of a run's JSON files. What the caller then finds amiss is damage."""
    try:
        data = json.loads(file.read_bytes())
        if (found := data["format"]) <= FORMAT:
            yield data
            return
    except ValidationError as error:
        first = error.errors()[0]
        cause = f"{'.'.join(map(str, first['loc']))}: {first['msg']}"
        raise UsageError(f"{file} is damaged ({cause}); {remedy}") from error
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise UsageError(f"{file} is damaged ({error}); {remedy}") from error
    raise UsageError(
        f"{file} has format {found}, and this version reads up to {FORMAT}; update manifold-lab"
    )
