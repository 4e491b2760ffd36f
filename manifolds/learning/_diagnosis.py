"""What one fit shows of itself, with no true spectrum to compare with."""

from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from manifolds._common import Array
from manifolds.learning._health import MANY, SPIKE, largest_shares, listing, spike_remedy
from manifolds.learning._repeats import repeated_coordinates

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_FEW_NEIGHBOURS = 3  # for the median sample; the papers' estimator then errs by a quarter
_UNSETTLED = 1.25  # the factor by which an eigenvalue may be in doubt; a convention

_nothing = partial(np.empty, 0)


@dataclass(frozen=True)
class Diagnosis:
    """The signs of a fit's health, as an estimator's `diagnose` gives them. Print it, or plot it.

    A sign that a fit does not show is empty, or NaN.

    Parameters
    ----------
    pieces : int
        Of the graph. For the papers' estimator, at most one more than there are modes.
    shares, holders : ndarray (N,)
        For each coordinate, the most of its sum of squares that one sample holds, and that sample.
    neighbours : ndarray
        Of the papers' estimator. For up to 1,000 of the samples, the weight to all others over that
        with itself.
    dimension : float
        Of the signal.
    bandwidths : ndarray (3,)
        Of the papers' estimator: half the fit's, its own, and twice that.
    spectra : ndarray (3, N)
        The eigenvalues after the first at each, or NaN where there is no fit.
    repeats : ndarray (N,) of bool
        Whether each coordinate is a function of earlier ones, and so shows no new direction.
    intervals : ndarray (N, 2)
        With `debias`, those at the level 0.95 for the eigenvalues after the first.
    outliers : ndarray
        With `debias`, the rows that lie off the manifold, and took no part in the fit.
    shows_manifold : bool
        False if `debias` found none, and took a walk to the nearest neighbours.
    n_samples : int
        The number of samples.

    Examples
    --------
    >>> from manifolds import Circle
    >>> from manifolds.learning import DiffusionMaps
    >>> found = DiffusionMaps().fit(Circle().sample(500, rng=0).views).diagnose()
    >>> found.pieces, round(found.dimension), found.advice
    (1, 1, [])
    """

    pieces: int
    shares: Array
    holders: np.ndarray
    neighbours: Array = field(default_factory=_nothing)
    dimension: float = np.nan
    bandwidths: Array = field(default_factory=_nothing)
    spectra: Array = field(default_factory=_nothing)
    repeats: np.ndarray = field(default_factory=_nothing)
    intervals: Array = field(default_factory=_nothing)
    outliers: np.ndarray = field(default_factory=_nothing)
    shows_manifold: bool = True
    n_samples: int = MANY

    @property
    def advice(self) -> list[str]:
        """What to try next.

        Returns
        -------
        list of str
            A sentence or two for each sign of trouble, and none if there is none.

        Examples
        --------
        >>> from manifolds import Sphere
        >>> from manifolds.learning import DiffusionMaps
        >>> model = DiffusionMaps(bandwidth=4.0).fit(Sphere().sample(300, rng=0).views)
        >>> model.diagnose().advice
        ['The eigenvalues depend on the bandwidth, ...']
        """
        shares, holders, found = self.shares, self.holders, []
        if self.pieces > 1:
            found.append(
                "The graph is in pieces. Ask for more coordinates, or fit each piece alone."
            )
        if shares.max() > SPIKE and self.n_samples >= MANY:
            found.append(f"Some modes describe single samples: {spike_remedy(shares, holders)}.")
        if self.neighbours.size and np.median(self.neighbours) < _FEW_NEIGHBOURS:
            found.append(
                "A sample's weight with itself rivals that to all others, which lowers the "
                "eigenvalues. Use debias=True, or a wider bandwidth."
            )
        if self._doubt > _UNSETTLED and self.spectra.size:
            found.append(
                "The eigenvalues depend on the bandwidth, so this one does not settle them. Try "
                "debias=True, another bandwidth, fewer components or more samples."
            )
        elif self._doubt > _UNSETTLED:
            found.append(
                "These samples do not settle the eigenvalues; see eigenvalue_intervals. Try fewer "
                "components or more samples."
            )
        return found

    def plot(self) -> "Figure":
        """Draw the spikes, the neighbours, and how far the eigenvalues are settled.

        Returns
        -------
        matplotlib.figure.Figure
            A new one of pyplot's, with a panel for each of these that the fit shows.

        Examples
        --------
        >>> from manifolds import Circle
        >>> from manifolds.learning import DiffusionMaps
        >>> model = DiffusionMaps(bandwidth=0.1).fit(Circle().sample(500, rng=0).views)
        >>> len(model.diagnose().plot().axes)
        3
        """
        from matplotlib import pyplot

        panels = [self._draw_spikes]
        panels += [self._draw_neighbours] if self.neighbours.size else []
        panels += [self._draw_spectra] if self.spectra.size else []
        panels += [self._draw_intervals] if self.intervals.size and self.shows_manifold else []
        figure = pyplot.figure(figsize=(3.4 * len(panels), 3), layout="constrained")
        for place, draw in enumerate(panels, start=1):
            draw(figure.add_subplot(1, len(panels), place))
        return figure

    def __str__(self) -> str:
        shares, holders, worst = self.shares, self.holders, self.shares.argmax()
        is_bound = self.spectra.size and self.pieces > len(shares)
        lines = {
            "Pieces": f"at least {self.pieces}" if is_bound else str(self.pieces),
            "Spikes": f"at most {shares[worst]:.1%} of a coordinate, on sample {holders[worst]}",
            "Repeats": "none",
        }
        if self.repeats.any():
            repeating, new = np.flatnonzero(self.repeats), np.flatnonzero(~self.repeats)
            lines["Repeats"] = (
                f"columns {listing(repeating)} of the embedding are functions of earlier ones; "
                f"new directions are in {listing(new)}"
            )
        if self.outliers.size:
            lines["Outliers"] = (
                f"{len(self.outliers)} left out of the fit: rows {listing(self.outliers)}"
            )
        if self.neighbours.size:
            low, middle = np.quantile(self.neighbours, [0.05, 0.5])
            lines["Neighbours"] = f"{middle:.3g} for the median sample; 5% have under {low:.3g}"
        if np.isfinite(self.dimension):
            lines["Dimension"] = f"{self.dimension:.2g}"
        if not self.shows_manifold:
            lines["Stability"] = (
                "the samples show no manifold of up to four dimensions, so the modes are those "
                "of a walk to the nearest neighbours, and the eigenvalues only rough"
            )
        elif self.spectra.size and not np.isnan(self._doubt):
            lines["Stability"] = (
                f"an eigenvalue moves by a factor of up to {self._doubt:.3g} at half or twice the "
                f"bandwidth, {self.bandwidths[1]:.3g}"
            )
        elif not np.isnan(self._doubt):
            lines["Stability"] = f"each eigenvalue is known within a factor of {self._doubt:.4g}"
        table = [f"{name:11} {words}" for name, words in lines.items()]
        advice = self.advice or ["None of these signs speaks against the fit."]
        return "\n".join([*table, "", *advice])

    @property
    def _doubt(self) -> float:
        """The largest factor by which an eigenvalue is in doubt, or NaN. A piece's 0 is in none."""
        joined = slice(self.pieces - 1, None)
        with np.errstate(divide="ignore", invalid="ignore"):
            if self.spectra.size:
                logs = np.abs(np.log(self.spectra[[0, 2], joined] / self.spectra[1, joined]))
            elif self.intervals.size and self.shows_manifold:
                logs = np.diff(np.log(self.intervals[joined])) / 2
            else:
                return np.nan
        return float(np.exp(np.fmax.reduce(logs, axis=None, initial=np.nan)))

    def _draw_spikes(self, axes: "Axes") -> None:
        axes.bar(np.arange(len(self.shares)), self.shares)
        axes.axhline(SPIKE, color="0.4", linestyle="--")
        axes.set(title="Spikes", xlabel="column", ylabel="share on one sample", ylim=(0, 1))
        axes.locator_params(axis="x", integer=True)

    def _draw_neighbours(self, axes: "Axes") -> None:
        axes.ecdf(np.maximum(self.neighbours, 1e-3))
        axes.axvline(_FEW_NEIGHBOURS, color="0.4", linestyle="--")
        axes.set(
            title="Neighbours",
            xlabel="neighbours",
            ylabel="share of samples with fewer",
            xscale="log",
        )

    def _draw_spectra(self, axes: "Axes") -> None:
        axes.semilogx(self.bandwidths, self.spectra, marker="o", color="C0")
        axes.set(title="Stability", xlabel="bandwidth t", ylabel="eigenvalue", ylim=(0, None))
        axes.set_xticks(self.bandwidths, [f"{t:.3g}" for t in self.bandwidths])
        axes.minorticks_off()

    def _draw_intervals(self, axes: "Axes") -> None:
        columns = np.arange(len(self.intervals))
        axes.plot([columns, columns], self.intervals.T, marker="_", color="C0")
        axes.set(title="95% intervals", xlabel="column", ylabel="eigenvalue", ylim=(0, None))
        axes.locator_params(axis="x", integer=True)


def diagnosis_of(
    vectors: Array, stationary: Array, rows: np.ndarray, pieces: int, **signs: Any
) -> Diagnosis:
    """From the modes at the samples, which are these `rows` of X, and a fit's other `signs`."""
    shares, holders = largest_shares(vectors, stationary)
    repeats = repeated_coordinates(vectors)
    return Diagnosis(pieces, shares, rows[holders], repeats=repeats, n_samples=len(rows), **signs)
