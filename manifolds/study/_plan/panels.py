"""What to draw."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, field

from manifolds._common import check_choice
from manifolds.study._plan.claims import Series
from manifolds.study._plan.rate_claims import Rate, manifold_of

MEANS, POINTS = ("log-log", "log-y", "linear"), ("picture", "scatter")  # the kinds of panel
MAX_PANELS = 60  # that a report's figure shows
AXES = {
    "m": "samples m",
    "m_over_log_m": "m / log m",
    "n": "views n",
    "t": "bandwidth t",
    "epsilon": "bandwidth ε",
    "s": "labels s",
    "index": "index of the eigenvalue",
    "tau": "time τ",
}


@dataclass(frozen=True)
class Curve:
    """A series in a panel.

    Parameters
    ----------
    label : str
        Its entry in the legend.
    series : Series
        What is drawn: at each x, the mean of y with its 95% interval.
    fit : bool, default True
        Draw the fitted power and the local slopes. Otherwise the means are joined.
    references : dict of str to float, optional
        Slopes to draw beside it, by their labels.
    guide : bool, default False
        It is no measurement but the truth or a prediction, and is drawn as a bare line.
    least : bool, default False
        Its legend names the x at which its mean is least.

    Examples
    --------
    >>> from manifolds.study import Curve, Series
    >>> Curve("eigenvalues", Series({}, "m", "error"), references={"theory": -0.5}).fit
    True
    """

    label: str
    series: Series
    _: KW_ONLY
    fit: bool = True
    references: dict[str, float] = field(default_factory=dict)
    guide: bool = False
    least: bool = False


@dataclass(frozen=True)
class Panel:
    """One pair of axes.

    Parameters
    ----------
    title : str
        Stands above the axes.
    manifold : str
        Its curves take shades of this manifold's hue or, if it is empty, each a hue of its own.
    xlabel, ylabel : str
        The labels of the axes. A picture or a scatter with no `xlabel` shows no axes.
    curves : list of Curve
        What is drawn.
    kind : {"log-log", "log-y", "linear", "picture", "scatter"}, default "log-log"
        The first three draw means. A "picture" shows the column `colour_by` over the first curve's
        x and y. A "scatter" draws each curve as a layer of dots; the first is grey, or shows
        `colour_by`.
    colour_by : str, optional
        A column, for the last two kinds.
    scale_by : str, optional
        The column whose values a picture's colours span. Without it they centre on zero.
    palette : str, default "viridis"
        The colours of a scatter, by their name in seaborn.

    Examples
    --------
    >>> from manifolds.study import Curve, Panel, Series
    >>> curve = Curve("error", Series({}, "alpha", "error"), fit=False)
    >>> Panel("Density", "circle", "α", "error", [curve], kind="linear").kind
    'linear'
    """

    title: str
    manifold: str
    xlabel: str
    ylabel: str
    curves: list[Curve]
    kind: str = "log-log"
    _: KW_ONLY
    colour_by: str = ""
    scale_by: str = ""
    palette: str = "viridis"

    def __post_init__(self) -> None:
        check_choice("kind of panel", self.kind, (*MEANS, *POINTS))

    @classmethod
    def of_rates(cls, title: str, rates: Sequence[Rate], ylabel: str = "relative error") -> "Panel":
        """The curves of some rates, with a reference line for each distinct slope.

        Parameters
        ----------
        title, ylabel : str
            As for a `Panel`.
        rates : sequence of Rate
            On one manifold, and against one x.

        Returns
        -------
        Panel
            On log-log axes.

        Examples
        --------
        >>> from manifolds.study import Panel, Rate, Series
        >>> rate = Rate("eigenvalues", Series({}, "m", "error"), -0.25, kind="bound")
        >>> Panel.of_rates("circle", [rate]).curves[0].references
        {'bound': -0.25}
        """
        curves = []
        for place, rate in enumerate(rates):
            references = {}
            if rate.slope is not None and rate.slope not in [x.slope for x in rates[:place]]:
                references["bound" if rate.kind == "bound" else "theory"] = rate.slope
            fit = rate.slope is not None
            curves.append(Curve(rate.label, rate.series, fit=fit, references=references))
        x = rates[0].series.x
        return cls(title, manifold_of(rates[0]), AXES.get(x, x), ylabel, curves)


def shows_means(panel: Panel) -> bool:
    return panel.kind in MEANS


def has_rates(panel: Panel) -> bool:
    return panel.kind == "log-log" and any(x.fit and not x.guide for x in panel.curves)
