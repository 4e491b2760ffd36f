"""One question, with all that it takes to answer it."""

import re
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, field

from manifolds.study._plan.claims import Claim, Series
from manifolds.study._plan.panels import Panel
from manifolds.study._plan.rate_claims import Rate, manifold_of
from manifolds.study._plan.sweep import Sweep


@dataclass(frozen=True)
class Section:
    """One question: its statement, the sweep that answers it, its figure and its claims.

    Parameters
    ----------
    name : str
        The stem of its files, and the `section` column of `claims.csv`. It has letters, digits,
        hyphens and underscores.
    title : str
        Its heading in the report.
    source : str
        Whose statement it tests, as in "Wang Theorem 3".
    statement : str
        What is predicted and how it is measured, in a few sentences.
    sweep : Sweep
        Its trials. A section with no points is left out.
    panels : list of Panel, optional
        Its figure.
    claims : list of Claim, optional
        What gets a verdict.
    columns : int, default 2
        Panels in a line of the figure.
    table : list of dict, optional
        A table of its own, a line at a time. A cell is text, a number or a `Series`. That stands
        for its mean and the mean's standard error or, with no x, for its first text.
    headline : bool, default False
        The command prints every claim, and not only those that do not hold.
    one_legend : bool, default False
        The legend of the panel with the most curves serves all.
    other_sweeps : list of Sweep, optional
        More trials that it needs, such as those that compute its predictions. Each of its series
        must then name its "sweep" in `where`.

    Examples
    --------
    >>> from manifolds.study import Claim, Section, Series, Sweep
    >>> def toss(rng):
    ...     return {"heads": rng.integers(2)}
    >>> sweep = Sweep("coins", toss, [{}], repeats=400)
    >>> fair = Claim("Half are heads", Series({}, "repeat", "heads"), 0.5, 0.1)
    >>> Section("coin", "A coin", "Folklore", "It is fair.", sweep, claims=[fair]).panels
    []
    """

    name: str
    title: str
    source: str
    statement: str
    sweep: Sweep
    panels: list[Panel] = field(default_factory=list)
    claims: list[Claim] = field(default_factory=list)
    _: KW_ONLY
    columns: int = 2
    table: list[dict[str, str | int | float | Series]] = field(default_factory=list)
    headline: bool = False
    one_legend: bool = False
    other_sweeps: list[Sweep] = field(default_factory=list)

    def __post_init__(self) -> None:
        if not re.fullmatch(r"[\w-]+", self.name) or self.name.lower() == "trials":
            raise ValueError(
                f"a section cannot be named {self.name!r}, as that names its files; use letters, "
                "digits and hyphens, and not 'trials'"
            )

    @classmethod
    def of_rates(
        cls,
        name: str,
        title: str,
        source: str,
        statement: str,
        sweep: Sweep,
        rates: Sequence[Rate],
        *,
        ylabel: str = "relative error",
        columns: int = 2,
    ) -> "Section":
        """A section whose claims are those of some rates, with a panel for each manifold.

        Parameters
        ----------
        name, title, source, statement, sweep, columns
            As for a `Section`.
        rates : sequence of Rate
            Those on one manifold share a panel.
        ylabel : str, default "relative error"
            Of every panel.

        Returns
        -------
        Section
            More claims can be appended to its `claims`.

        Examples
        --------
        >>> from manifolds.study import Rate, Section, Series, Sweep
        >>> def trial(rng, m):
        ...     return {"error": abs(rng.normal(size=m).mean())}
        >>> sweep = Sweep("means", trial, [{"m": m} for m in (10, 100, 1000)], repeats=200)
        >>> rate = Rate("mean", Series({}, "m", "error"), -0.5, tolerance=0.1)
        >>> section = Section.of_rates("clt", "Noise", "Laplace", "It falls.", sweep, [rate])
        >>> len(section.panels), section.claims[0].name
        (1, 'Noise: mean, slope')
        """
        panels = [
            Panel.of_rates(manifold, [x for x in rates if manifold_of(x) == manifold], ylabel)
            for manifold in dict.fromkeys(map(manifold_of, rates))
        ]
        claims = [claim for rate in rates for claim in rate.claims(title)]
        return cls(name, title, source, statement, sweep, panels, claims, columns=columns)


def sweeps_of(*sections: Section) -> list[Sweep]:
    """Each name once."""
    every = (sweep for each in sections for sweep in (each.sweep, *each.other_sweeps))
    return list({sweep.name: sweep for sweep in every}.values())
