"""What one fit shows of itself, with no true spectrum to compare with."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from manifolds._common import Array
from manifolds.learning._health import SPIKE, spike_remedy

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_FEW_NEIGHBOURS = 3  # for the median sample; the papers' estimator then errs by a quarter
_UNSETTLED = 0.2  # the relative change of an eigenvalue, at half or at twice the bandwidth
_HIGH_DIMENSION = 4


@dataclass(frozen=True)
class Diagnosis:
    """The signs of a fit's health, as `DiffusionMaps.diagnose` gives them. Print it, or plot it.

    Parameters
    ----------
    pieces : int
        Of the graph, as far as its modes show them: at most one more than there are modes.
    shares, holders : ndarray (N,)
        For each coordinate, the most of its sum of squares that one sample holds, and that sample.
    neighbours : ndarray
        For up to 1,000 of the samples, the weight to all others over that with itself. It is empty
        for a precomputed W, and for unequal `sample_weight`.
    dimension : float
        Twice the slope of the kernel's mass in the bandwidth, or NaN.
    bandwidths : ndarray (3,)
        Half the fit's, its own, and twice that.
    spectra : ndarray (3, N)
        The eigenvalues after the first at each, or NaN where there is no fit.

    Examples
    --------
    >>> from manifolds import Circle
    >>> from manifolds.learning import DiffusionMaps
    >>> found = DiffusionMaps(bandwidth=0.1).fit(Circle().sample(500, rng=0).views).diagnose()
    >>> found.pieces, round(found.dimension), found.advice
    (1, 1, [])
    """

    pieces: int
    shares: Array
    holders: np.ndarray
    neighbours: Array
    dimension: float
    bandwidths: Array
    spectra: Array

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
            found.append("The graph is in pieces. Widen the bandwidth, or fit each piece alone.")
        if shares.max() > SPIKE:
            found.append(f"Some modes describe single samples: {spike_remedy(shares, holders)}.")
        if self.neighbours.size and np.median(self.neighbours) < _FEW_NEIGHBOURS:
            found.append(
                "A sample's weight with itself rivals that to all others, which lowers the "
                "eigenvalues. Use debias=True, or a wider bandwidth."
            )
        if self.dimension > _HIGH_DIMENSION:
            found.append(
                "In so many dimensions one bandwidth seldom suits all samples. Try "
                "AdaptiveDiffusionMaps or, if they come of noise, BistochasticMaps."
            )
        if self._change > _UNSETTLED:
            found.append(
                "The eigenvalues depend on the bandwidth, so these samples do not settle them. Try "
                "debias=True, another bandwidth, fewer components or more samples."
            )
        return found

    def plot(self) -> "Figure":
        """Draw the spikes, the neighbours and the eigenvalues across bandwidths.

        Returns
        -------
        matplotlib.figure.Figure
            A new one of pyplot's, with three panels.

        Examples
        --------
        >>> from manifolds import Circle
        >>> from manifolds.learning import DiffusionMaps
        >>> model = DiffusionMaps(bandwidth=0.1).fit(Circle().sample(500, rng=0).views)
        >>> len(model.diagnose().plot().axes)
        3
        """
        from matplotlib import pyplot

        figure, (spikes, crowd, spectra) = pyplot.subplots(
            1, 3, figsize=(10, 3), layout="constrained"
        )
        spikes.bar(1 + np.arange(len(self.shares)), self.shares)
        spikes.axhline(SPIKE, color="0.4", linestyle="--")
        spikes.set(title="Spikes", xlabel="coordinate", ylabel="share on one sample", ylim=(0, 1))
        spikes.locator_params(axis="x", integer=True)
        crowd.set(title="Neighbours", xlabel="neighbours", ylabel="share of samples with fewer")
        if self.neighbours.size:
            crowd.ecdf(np.maximum(self.neighbours, 1e-3))
            crowd.axvline(_FEW_NEIGHBOURS, color="0.4", linestyle="--")
            crowd.set_xscale("log")
        spectra.semilogx(self.bandwidths, self.spectra, marker="o", color="C0")
        spectra.set(title="Stability", xlabel="bandwidth t", ylabel="eigenvalue", ylim=(0, None))
        spectra.set_xticks(self.bandwidths, [f"{t:.3g}" for t in self.bandwidths])
        spectra.minorticks_off()
        return figure

    def __str__(self) -> str:
        shares, holders = self.shares, self.holders
        worst, is_all = shares.argmax(), self.pieces > len(shares)
        lines = {
            "Pieces": f"at least {self.pieces}" if is_all else str(self.pieces),
            "Spikes": f"at most {shares[worst]:.1%} of a coordinate, on sample {holders[worst]}",
            "Neighbours": "not known",
            "Dimension": f"{self.dimension:.1f}" if np.isfinite(self.dimension) else "not known",
            "Stability": "not known",
        }
        if self.neighbours.size:
            low, middle = np.quantile(self.neighbours, [0.05, 0.5])
            lines["Neighbours"] = f"{middle:.3g} for the median sample; 5% have under {low:.3g}"
        if np.isfinite(self._change):
            lines["Stability"] = (
                f"an eigenvalue moves by up to {self._change:.0%} at half or twice the bandwidth, "
                f"{self.bandwidths[1]:.3g}"
            )
        table = [f"{name:11} {words}" for name, words in lines.items()]
        advice = self.advice or ["None of these signs speaks against the fit."]
        return "\n".join([*table, "", *advice])

    @property
    def _change(self) -> float:
        """Relative to the larger of two values, and NaN if there is no other fit."""
        own, others = self.spectra[1], self.spectra[[0, 2]]
        changes = np.abs(others - own) / np.maximum(np.maximum(others, own), 1e-300)
        return float(np.fmax.reduce(changes, axis=None))
