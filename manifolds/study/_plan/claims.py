"""What is predicted."""

import math
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass

from manifolds._common import check_choice
from manifolds.convergence._verdicts import LAST_BITS
from manifolds.study._plan.sweep import Row

SLACK = 0.3  # a bound's tolerance, as a share of its slope, so that an error that stays flat fails


@dataclass(frozen=True)
class Series:
    """One column of a sweep's rows against another.

    Parameters
    ----------
    where : dict
        The rows that count are those with these values.
    x, y : str
        The two columns.
    baseline : dict, optional
        Other rows, to compare with in pairs. The series' slope is then the difference in slope,
        and its value the ratio.
    start : float, optional
        A slope is fitted from this x on, for a rate that sets in late. A figure still shows the
        rows before it.

    Examples
    --------
    >>> from manifolds.study import Series
    >>> Series({"manifold": "torus"}, x="m", y="error").where
    {'manifold': 'torus'}
    """

    where: Row
    x: str
    y: str
    baseline: Row | None = None
    start: float | None = None


@dataclass(frozen=True)
class Claim:
    """A prediction for a series, which gets a verdict and a line of `claims.csv`.

    Parameters
    ----------
    name : str
        What is claimed. A table of one section leaves out what comes before a colon.
    series : Series
        What is measured.
    predicted, tolerance : float, or Series
        What is allowed. A tolerance so wide that a slope could not fail is refused. For a value,
        each may be a series of one row, from a sweep that computes predictions. If that row lacks
        it, the claim is only measured, and its note takes the row's `reason`; so it does for a 0.
    kind : {"value", "sharp", "bound"}, default "value"
        A "value" predicts the mean of the series, and "sharp" its slope on log-log axes. A "bound"
        also allows any faster decay.
    note : str, optional
        Shown beside the verdict.
    expected : {"holds", "fails"}, default "holds"
        A misprint or a deliberate control is expected to fail, and needs a `note` on why.
    manifold : str, optional
        By default the one that the series names.
    source : str, optional
        Who claims it; by default as for its section.
    outside : sequence of str, optional
        How the hypotheses are broken where it is measured. Its result's `hypotheses` add to these.

    Examples
    --------
    >>> from manifolds.study import Claim, Series
    >>> errors = Series({"manifold": "circle"}, "m", "error")
    >>> Claim("The error falls like m^(-1/2)", errors, -0.5, 0.1, kind="sharp").manifold
    'circle'
    """

    name: str
    series: Series
    predicted: float | Series | None
    tolerance: float | Series | None
    _: KW_ONLY
    kind: str = "value"
    note: str = ""
    expected: str = "holds"
    manifold: str = ""
    source: str = ""
    outside: Sequence[str] = ()

    @classmethod
    def bound(
        cls, name: str, series: Series, slope: float, *, note: str = "", source: str = ""
    ) -> "Claim":
        """A proved rate, with a tolerance of 30% of it, so that an error that stays flat fails.

        Parameters
        ----------
        name, series, note, source
            As for a `Claim`.
        slope : float
            The slowest decay that the proof allows.

        Returns
        -------
        Claim
            Of the kind "bound".

        Examples
        --------
        >>> from manifolds.study import Claim, Series
        >>> Claim.bound("At least the proved rate", Series({}, "m", "error"), -0.5).tolerance
        0.15
        """
        return cls(name, series, slope, SLACK * abs(slope), kind="bound", note=note, source=source)

    @classmethod
    def measurement(
        cls, name: str, series: Series, *, kind: str = "value", note: str = "", manifold: str = ""
    ) -> "Claim":
        """A number to report with its interval, where nothing is predicted.

        Parameters
        ----------
        name, series, note, manifold
            As for a `Claim`.
        kind : {"value", "sharp"}, default "value"
            Whether to report the mean or the slope.

        Returns
        -------
        Claim
            One that gets no verdict.

        Examples
        --------
        >>> from manifolds.study import Claim, Series
        >>> print(Claim.measurement("The best bandwidth", Series({}, "m", "t")).predicted)
        None
        """
        return cls(name, series, None, None, kind=kind, note=note, expected="", manifold=manifold)

    def __post_init__(self) -> None:
        if self.manifold == "":
            vars(self)["manifold"] = str(self.series.where.get("manifold", ""))
        if self.predicted is None or self.tolerance is None:
            check_choice("expected", self.expected, ("",))
            return
        check_choice("expected", self.expected, ("holds", "fails"))
        if self.expected == "fails" and not self.note:
            raise ValueError(f"{self.name}: a claim that is expected to fail needs its reason")
        if isinstance(self.predicted, Series) or isinstance(self.tolerance, Series):
            check_choice("kind of a claim with a computed prediction", self.kind, ("value",))
            return
        if not (math.isfinite(self.predicted) and 0 <= self.tolerance < math.inf):
            raise ValueError(
                f"{self.name}: a prediction must be finite, and its tolerance finite and not "
                f"negative; got {self.predicted:g} ± {self.tolerance:g}"
            )
        size = abs(self.predicted)
        widest = {"bound": size / 3, "sharp": max(0.15, size / 10), "value": float("inf")}
        check_choice("kind", self.kind, widest)
        if self.tolerance > widest[self.kind] * (1 + LAST_BITS):
            raise ValueError(
                f"{self.name}: a tolerance of {self.tolerance:g} could not fail; "
                f"the most for this {self.kind} claim is {widest[self.kind]:g}"
            )


def series_of(claim: Claim) -> list[Series]:
    """All that it reads."""
    return [x for x in (claim.series, claim.predicted, claim.tolerance) if isinstance(x, Series)]
