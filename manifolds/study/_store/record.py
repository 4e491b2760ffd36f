"""`experiment.json`: where an experiment's rows came from, and how to judge and draw them."""

from dataclasses import asdict, dataclass, field, replace

from manifolds.study._plan import Claim, Curve, Panel, Row, Section, Series, Sweep
from manifolds.study._store.provenance import Environment
from manifolds.study._store.shapes import check_shape
from manifolds.study._store.sheets import Outline


@dataclass(frozen=True)
class Share:
    """What one `part` of a result, by its place there, gave to a section.

    That is all of it, unless sections were joined. `panels` and `claims` are places in the section.
    """

    section: str
    part: int
    source: str
    statement: str
    panels: list[int]
    claims: list[int]


@dataclass(frozen=True)
class StoredResult:
    """A `Result` less its code, with its `shares` in this one of its `experiments`."""

    name: str
    group: str
    title: str
    says: str
    caveat: str
    lead: Row
    proves_rate: bool
    has_hypotheses: bool
    experiments: list[str]
    shares: list[Share]


@dataclass(frozen=True)
class Record:
    name: str
    title: str
    position: int
    preset: str
    judged: bool
    seed: int
    code: str
    environment: Environment
    sections: list[Section]
    notices: list[str] = field(default_factory=list)
    files: dict[str, str] = field(default_factory=dict)  # the digest of each object of a user's
    crashes: dict[str, str] = field(default_factory=dict)
    outline: Outline = field(default_factory=Outline)  # of `trials.csv`
    results: list[StoredResult] = field(default_factory=list)

    def section(self, name: str) -> Section:
        return {each.name: each for each in self.sections}[name]

    def shown(self, result: StoredResult, share: Share) -> Section:
        """The section as that result's own. Part of one is drawn apart, under a longer name."""
        whole = self.section(share.section)
        if (len(share.panels), len(share.claims)) == (len(whole.panels), len(whole.claims)):
            return whole
        return replace(
            whole,
            name=f"{whole.name}-{result.name}",
            source=share.source,
            statement=share.statement,
            panels=[whole.panels[place] for place in share.panels],
            claims=[whole.claims[place] for place in share.claims],
        )

    def drawn_sections(self) -> list[Section]:
        """All that have files of their own."""
        shown = (self.shown(result, share) for result in self.results for share in result.shares)
        return list({each.name: each for each in (*self.sections, *shown)}.values())


def as_data(record: Record) -> Row:
    sections, results = map(section_data, record.sections), map(asdict, record.results)
    return vars(record) | {"sections": list(sections), "results": list(results)}


def record_from(data: Row) -> Record:
    """It raises where the data is not that of a record."""
    results = [
        StoredResult(**each | {"shares": [Share(**share) for share in each["shares"]]})
        for each in data.get("results", [])
    ]
    parts: Row = {"sections": list(map(section_from, data["sections"])), "results": results}
    check_shape(record := Record(**data | parts), Record, "the record")
    for result in results:
        if not result.shares:
            raise ValueError(f"{result.name} has no section")
        for share in result.shares:
            whole = record.section(share.section)
            for places, items in (share.panels, whole.panels), (share.claims, whole.claims):
                if not set(places) <= set(range(len(items))):
                    raise ValueError(f"{result.name} names what the section {whole.name} lacks")
    return record


def section_data(section: Section) -> Row:
    sweep, others = _sweep_data(section.sweep), list(map(_sweep_data, section.other_sweeps))
    bare = replace(section, sweep=replace(section.sweep, trial=None, points=[], repeats=[]))
    return asdict(replace(bare, other_sweeps=[])) | {"sweep": sweep, "other_sweeps": others}


def section_from(data: Row) -> Section:
    def with_series(item: Row, *names: str) -> Row:
        return item | {x: Series(**item[x]) for x in names if isinstance(item[x], dict)}

    def panel(item: Row) -> Panel:
        curves: Row = {"curves": [Curve(**with_series(x, "series")) for x in item["curves"]]}
        return Panel(**item | curves)

    parts: Row = {
        "sweep": _sweep_from(data["sweep"]),
        "other_sweeps": list(map(_sweep_from, data.get("other_sweeps", []))),
        "panels": [panel(item) for item in data["panels"]],
        "claims": [
            Claim(**with_series(item, "series", "predicted", "tolerance"))
            for item in data["claims"]
        ],
        "table": [with_series(cells, *cells) for cells in data["table"]],
    }
    return Section(**data | parts)


def _sweep_data(sweep: Sweep) -> Row:
    data = asdict(replace(sweep, trial=None))
    del data["trial"]
    data["method"] = list(data.pop("same_sample"))  # its name in format 1
    return data


def _sweep_from(data: Row) -> Sweep:
    data = dict(data)
    check_shape(data["repeats"], list[int], "repeats")
    return Sweep(trial=None, same_sample=data.pop("method", []), **data)
