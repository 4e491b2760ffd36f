"""An experiment as data: what to run, what is predicted and what to draw.

All of it but the trial function is stored with a run, so that a report needs no trial and no
experiment's code.
"""

import math
import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

from manifolds._common import check_choice
from manifolds.convergence._verdicts import LAST_BITS

Row = dict[str, Any]
Settings = Mapping[str, Any]


class UsageError(ValueError):
    """A request or a folder that cannot be used. The message is one line, and says why."""


class LeftOut(UserWarning):
    """A plan warns with this to say what it leaves out, and why."""


def notice(text: str) -> None:
    warnings.warn(text, LeftOut, stacklevel=2)


@dataclass(frozen=True)
class Sweep:
    """Calls `trial(rng, **point)`, which returns rows of scalars, `repeats` times for each point.

    The keys in `method` are left out of the seed, so that methods see the same sample. The trials
    of a `slow` sweep start first, or the other cores would wait for its last.

    A repeat is the independent unit, however many rows it gives. Only a sweep that runs each
    trial once may hold several draws in one.
    """

    name: str
    points: list[Row]
    repeats: list[int]
    method: Sequence[str] = ()
    trial: Callable[..., list[Row]] | None = None
    slow: bool = False

    def __post_init__(self) -> None:
        if len(self.points) != len(self.repeats):
            raise ValueError(f"the sweep {self.name} needs a number of repeats for each point")

    @property
    def is_repeated(self) -> bool:
        return any(count > 1 for count in self.repeats)


@dataclass(frozen=True)
class Series:
    """Column `y` against column `x`, over the rows that match `where`.

    With `baseline`, it is compared in pairs with the rows that match that: its slope is then the
    difference in slope, and its value the ratio.
    """

    where: Row
    x: str
    y: str
    baseline: Row | None = None


@dataclass(frozen=True)
class Claim:
    """A prediction for the slope of a series ("bound", "sharp") or for its mean ("value").

    One that predicts None is a measurement, and gets no verdict. An empty `source` means its
    section's.
    """

    name: str
    manifold: str
    kind: str
    predicted: float | None
    tolerance: float | None
    series: Series
    note: str = ""
    expected: str = "holds"
    source: str = ""

    @classmethod
    def measurement(
        cls, name: str, manifold: str, series: Series, note: str = "", kind: str = "value"
    ) -> "Claim":
        return cls(name, manifold, kind, None, None, series, note, expected="")

    def __post_init__(self) -> None:
        if self.predicted is None or self.tolerance is None:
            check_choice("expected", self.expected, ("",))
            return
        if not (math.isfinite(self.predicted) and 0 <= self.tolerance < math.inf):
            raise ValueError(
                f"{self.name}: a prediction must be finite, and its tolerance finite and not "
                f"negative; got {self.predicted:g} ± {self.tolerance:g}"
            )
        size = abs(self.predicted)
        widest = {"bound": size / 3, "sharp": max(0.15, size / 10), "value": float("inf")}
        check_choice("kind", self.kind, widest)
        check_choice("expected", self.expected, ("holds", "fails"))
        if self.tolerance > widest[self.kind] * (1 + LAST_BITS):
            raise ValueError(
                f"{self.name}: a tolerance of {self.tolerance:g} could not fail; "
                f"the most for this {self.kind} claim is {widest[self.kind]:g}"
            )
        if self.expected == "fails" and not self.note:
            raise ValueError(f"{self.name}: a claim that is expected to fail needs its reason")


@dataclass(frozen=True)
class Curve:
    """A series, with its fitted slope and the named slopes to draw beside it.

    A `guide` is no measurement but the truth or a prediction, and is drawn as a bare line.
    """

    label: str
    series: Series
    fit: bool = True
    references: dict[str, float] = field(default_factory=dict)
    guide: bool = False


@dataclass(frozen=True)
class Panel:
    """One pair of axes. Its `kind` says how the curves are drawn.

    "log-log", "log-y", "linear": as means with their intervals, in shades of the manifold's hue
        or, with no manifold, each in its own.
    "picture": the column `colour_by` over the first curve's x and y. The colours span the values
        of `scale_by`, or if that is empty centre on zero.
    "scatter": as layers of dots. The first is grey, or shows `colour_by` in `palette`.
    """

    title: str
    manifold: str
    xlabel: str
    ylabel: str
    curves: list[Curve]
    kind: str = "log-log"
    colour_by: str = ""
    scale_by: str = ""
    palette: str = "viridis"

    @property
    def shows_means(self) -> bool:
        return self.kind not in ("picture", "scatter")


@dataclass(frozen=True)
class Section:
    """One question: its statement in words, the sweep that answers it, its claims and figure.

    `table` lays out a table of its own, a line at a time. A cell is text, a number, or a series,
    which stands for its mean and that mean's standard error, or with no x for its first
    text. The command prints every line of a `headline` section. With `one_legend` the first
    panel's serves all.
    """

    name: str
    title: str
    source: str
    statement: str
    sweep: Sweep
    panels: list[Panel]
    claims: list[Claim] = field(default_factory=list)
    columns: int = 2
    table: list[dict[str, str | float | Series]] = field(default_factory=list)
    headline: bool = False
    one_legend: bool = False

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

        def cell(item: Any) -> Any:
            return Series(**item) if isinstance(item, dict) else item

        parts: Row = {
            "sweep": Sweep(**data["sweep"]),
            "panels": [panel(item) for item in data["panels"]],
            "claims": [Claim(**with_series(item)) for item in data["claims"]],
            "table": [{name: cell(item) for name, item in line.items()} for line in data["table"]],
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
    """`plan(settings, manifolds)` gives its sections, for the settings of one of `presets`.

    `manifolds` are its defaults, and the only ones if it says `why_fixed`. One that `compares`
    reads the users' estimators from `settings["estimators"]`. One with no manifolds reads the
    images in `settings["data"]`. It runs only where its `extra` is installed.
    """

    name: str
    title: str
    question: str
    plan: Callable[[Settings, Sequence[str]], list[Section]]
    presets: Mapping[str, Settings]
    keys: Mapping[str, Key]
    manifolds: Sequence[str]
    why_fixed: str = ""
    compares: bool = False
    extra: str = ""
