"""An experiment as data: what to run, what is predicted and what to draw.

All of it but the trial function is stored with a run, so that a report needs no trial and no
experiment's code.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

from manifolds._common import check_choice

Row = dict[str, Any]
Settings = Mapping[str, Any]


class UsageError(ValueError):
    """A request or a folder that cannot be used. The message is one line, and says why."""


@dataclass(frozen=True)
class Sweep:
    """Calls `trial(rng, **point)`, which returns rows of scalars, `repeats` times for each point.

    The keys in `method` are left out of the seed, so that methods see the same sample.
    """

    name: str
    points: list[Row]
    repeats: list[int]
    method: Sequence[str] = ()
    trial: Callable[..., list[Row]] | None = None


@dataclass(frozen=True)
class Series:
    """Column `y` against column `x`, over the rows that match `where`."""

    where: Row
    x: str
    y: str


@dataclass(frozen=True)
class Claim:
    """A prediction for the slope of a series ("bound", "sharp") or for its mean ("value")."""

    name: str
    manifold: str
    kind: str
    predicted: float
    tolerance: float
    series: Series
    note: str = ""
    expected: str = "holds"

    def __post_init__(self) -> None:
        size = abs(self.predicted)
        widest = {"bound": size / 3, "sharp": max(0.15, size / 10), "value": float("inf")}
        check_choice("kind", self.kind, widest)
        check_choice("expected", self.expected, ("holds", "fails"))
        if not 0 <= self.tolerance <= widest[self.kind]:
            raise ValueError(
                f"{self.name}: a tolerance of {self.tolerance:g} could not fail; "
                f"the most for this {self.kind} claim is {widest[self.kind]:g}"
            )
        if self.expected == "fails" and not self.note:
            raise ValueError(f"{self.name}: a claim that is expected to fail needs its reason")


@dataclass(frozen=True)
class Curve:
    """A series on log-log axes, with its fitted slope and a reference slope where they apply."""

    label: str
    series: Series
    fit: bool = True
    reference: float | None = None
    reference_label: str = "theory"


@dataclass(frozen=True)
class Panel:
    """Curves; or, with `colour_by`, a picture of that column over the first curve's x and y.

    A picture's colours span the values of `scale_by`, or if that is empty centre on zero.
    """

    title: str
    manifold: str
    xlabel: str
    ylabel: str
    curves: list[Curve]
    colour_by: str = ""
    scale_by: str = ""


@dataclass(frozen=True)
class Section:
    """One question: its statement in words, the sweep that answers it, its claims and figure."""

    name: str
    title: str
    source: str
    statement: str
    sweep: Sweep
    panels: list[Panel]
    claims: list[Claim] = field(default_factory=list)
    columns: int = 2

    def to_data(self) -> Row:
        data = asdict(self)
        del data["sweep"]["trial"]
        return data

    @classmethod
    def from_data(cls, data: Row) -> "Section":
        def with_series(item: Row) -> Row:
            return item | {"series": Series(**item["series"])}

        def panel(item: Row) -> Panel:
            curves: Row = {"curves": [Curve(**with_series(each)) for each in item["curves"]]}
            return Panel(**item | curves)

        parts: Row = {
            "sweep": Sweep(**data["sweep"]),
            "panels": [panel(item) for item in data["panels"]],
            "claims": [Claim(**with_series(item)) for item in data["claims"]],
        }
        return cls(**data | parts)


@dataclass(frozen=True)
class Key:
    """A setting that `--set` may change, and the range of its values."""

    meaning: str
    least: float
    most: float


@dataclass(frozen=True)
class Experiment:
    """`plan(settings, manifolds)` gives its sections, for the settings of one of `presets`."""

    name: str
    title: str
    question: str
    plan: Callable[[Settings, Sequence[str]], list[Section]]
    presets: Mapping[str, Settings]
    keys: Mapping[str, Key]
    manifolds: Sequence[str]
