"""A curve with two claims: its slope, and its size at the converged end."""

import math
from dataclasses import KW_ONLY, dataclass, field, replace

from manifolds.study._plan.claims import SLACK, Claim, Series
from manifolds.study._plan.sweep import Row

_TOO_SMALL = "No size is claimed: theory gives none for so few samples."


@dataclass(frozen=True)
class Rate:
    """An error that follows a power of x, and has a predicted size where it has converged most.

    A wrong constant leaves a slope as it is, so it takes the size to catch it.

    Parameters
    ----------
    label : str
        Names the curve in a legend, and its claims.
    series : Series
        The error against x.
    slope : float or None
        The power of x. None claims the size alone.
    kind : {"sharp", "bound"}, default "sharp"
        A "bound" also allows any faster decay.
    tolerance : float, optional
        Of the slope. A sharp one needs it, and for a bound it is by default 30% of the slope.
    end : dict, optional
        Picks the rows whose mean is the size, as in `{"m": 2000}`.
    size, size_tolerance : float, optional
        That mean and its tolerance, each kept to three digits. With the default size of 0 the
        tolerance is a ceiling. With no tolerance only the slope is claimed, and an infinite one
        adds a note that theory gives no size there.
    control : bool, default False
        The estimate is wrong on purpose. There is one claim, and it is expected to fail.
    note, source : str, optional
        As for a `Claim`.

    Examples
    --------
    >>> from manifolds.study import Rate, Series
    >>> errors = Series({"manifold": "circle"}, "m", "error")
    >>> rate = Rate("eigenvalues", errors, -0.5, kind="bound", end={"m": 800}, size_tolerance=0.1)
    >>> [claim.name for claim in rate.claims("Noise")]
    ['Noise: eigenvalues, slope', 'Noise: eigenvalues, size at m = 800']
    """

    label: str
    series: Series
    slope: float | None
    _: KW_ONLY
    kind: str = "sharp"
    tolerance: float | None = None
    end: Row = field(default_factory=dict)
    size: float = 0.0
    size_tolerance: float | None = None
    control: bool = False
    note: str = ""
    source: str = ""

    def __post_init__(self) -> None:
        if self.slope is not None and self.kind == "sharp" and self.tolerance is None:
            raise ValueError(f"{self.label}: a sharp slope needs a tolerance")
        if self.size_tolerance is not None and not self.end:
            raise ValueError(f"{self.label}: a size needs the `end` at which it is claimed")

    def claims(self, title: str, slope_name: str = "slope") -> list[Claim]:
        """Its claims, for a section that is put together by hand.

        Parameters
        ----------
        title : str
            Begins each name; usually the section's.
        slope_name : str, default "slope"
            Ends the name of the slope's claim.

        Returns
        -------
        list of Claim
            The slope's and then the size's, of those that are claimed.

        Examples
        --------
        >>> from manifolds.study import Rate, Series
        >>> rate = Rate("bias", Series({}, "t", "error"), 1.0, tolerance=0.1)
        >>> [claim.name for claim in rate.claims("Exact operator", "slope in t")]
        ['Exact operator: bias, slope in t']
        """
        name, claims = f"{title}: {self.label}", []
        shared: Row = {"expected": "fails" if self.control else "holds", "source": self.source}
        too_small = self.size_tolerance == math.inf
        if self.slope is not None:
            note = f"{self.note} {_TOO_SMALL}".strip() if too_small else self.note
            tolerance = SLACK * abs(self.slope) if self.tolerance is None else self.tolerance
            named = f"{name}, {slope_name}"
            claims.append(
                Claim(
                    named, self.series, self.slope, tolerance, kind=self.kind, note=note, **shared
                )
            )
        if self.size_tolerance is not None and not (too_small or (self.control and claims)):
            at = ", ".join(f"{key} = {value:g}" for key, value in self.end.items())
            series = replace(self.series, where=self.series.where | self.end)
            size, tolerance = (float(f"{each:.3g}") for each in (self.size, self.size_tolerance))
            claims.append(
                Claim(f"{name}, size at {at}", series, size, tolerance, note=self.note, **shared)
            )
        return claims


def manifold_of(rate: Rate) -> str:
    return rate.series.where.get("manifold", "")
