"""The papers' estimator, from a kernel through its normalisation and its solver to a spectrum."""

from contextlib import nullcontext
from dataclasses import dataclass

import numpy as np

from manifolds._common import Array, OutOfReach, warn
from manifolds.learning._health import (
    check_density,
    check_graph,
    dimmed_unit,
    warn_of_spectrum,
    warn_of_spikes,
)
from manifolds.learning._kernel.interface import Form, Kernel
from manifolds.learning._kernel.threads import threads_kept
from manifolds.learning._normalisation import Normalisation, Walk
from manifolds.learning._progress import report
from manifolds.learning._scale import Scale
from manifolds.learning._solvers.accuracy import shortfall
from manifolds.learning._solvers.interface import Eigenpairs, Method
from manifolds.learning._solvers.symmetric import CUT
from manifolds.learning._spectrum import Spectrum, as_printed
from manifolds.learning._volume import Volume, mass
from manifolds.learning._weighting import Weighting


@dataclass(frozen=True)
class SolveSettings:
    """`count` is the number of modes after the constant. If the walk `needs_neighbours`, a sample
    that has none is an error. The rest are as in `DiffusionMaps`."""

    count: int
    normalisation: Normalisation
    self_loops: bool
    needs_neighbours: bool
    tol: float
    weighting: Weighting
    scale: Scale

    @property
    def resolution(self) -> float:
        """The least number that keeps `tol` relative accuracy beside a weight of 1."""
        return 10 * float(np.finfo(float).eps) / self.tol


@dataclass(frozen=True)
class Solution:
    """What one `method` found. `unit` is the weight between two close samples, and `shortfall` the
    error of its modes over the tolerance. `to_others` and `own` are as in a `Walk`."""

    method: Method
    spectrum: Spectrum
    balance: Array
    stationary: Array
    to_others: Array
    own: Array
    volume: Volume
    unit: float
    shortfall: float


def solve(methods: list[Method], settings: SolveSettings) -> Solution:
    """By the first method that meets the tolerance, or else the closest, with a warning."""
    best = _closest(methods, settings)
    kernel, resolution = best.method.kernel, settings.resolution
    if best.shortfall > 1:
        warn(
            f"solver={best.method.solver.name!r} cannot meet tol={settings.tol:g}: its eigenvalues "
            f"may err by {best.shortfall * settings.tol:.1g}; use a larger tol, or another solver"
        )

    def count_pieces() -> int:  # W is built again, since a solver may overwrite it
        return kernel.weights().count_pieces(max(CUT, resolution) * best.unit)

    warn_of_spectrum(best.spectrum.walk_eigenvalues, kernel.bandwidth, resolution, count_pieces)
    spectrum = best.spectrum
    values, rows = spectrum.walk_eigenvalues, settings.weighting.rows
    warn_of_spikes(values, spectrum.vectors, best.stationary, resolution, rows)
    return best


def _closest(methods: list[Method], settings: SolveSettings) -> Solution:
    best = None
    refusals: dict[str, str] = {}  # a solver that refuses one kernel would refuse a finer one
    for method in methods:
        if method.solver.name in refusals:
            continue
        try:
            # The other solvers spend their time in BLAS, on its own threads.
            with threads_kept() if method.solver.name == "sparse" else nullcontext():
                found = _fit_with_solver(method, settings)
        except OutOfReach as error:
            refusals[method.solver.name] = str(error)
            continue
        if found.shortfall <= 1:
            return found
        best = best if best and best.shortfall <= found.shortfall else found
    if best is None:
        raise ValueError("; also, ".join(refusals.values()))
    return best


def _fit_with_solver(method: Method[Form], settings: SolveSettings) -> Solution:
    kernel, t, resolution = method.kernel, method.kernel.bandwidth, settings.resolution
    report("weights")
    masses = settings.weighting.masses
    walk = Walk(kernel.weights(), settings.normalisation, settings.self_loops, masses)
    check_density(walk, method.solver.name)
    unit = kernel.full_weight if settings.self_loops else dimmed_unit(walk, kernel.full_weight)
    check_graph(walk, unit, t, resolution, settings.needs_neighbours)
    own_mass = mass(walk, kernel.view_counts, resolution * unit)
    is_dimmed = unit < kernel.full_weight and np.allclose(walk.own, kernel.full_weight)
    volume = Volume(settings.scale, len(walk.own), resolution, own_mass, is_dimmed=is_dimmed)

    report("modes")
    pairs = method.solver.eigenpairs(walk, settings.count)
    missed = shortfall(walk, kernel.exact_sums, pairs, settings.tol) if kernel.exact_sums else 0.0
    walk.release_weights()
    _settle_light_samples(walk, kernel, pairs, resolution)
    spectrum = as_printed(pairs, settings.scale, resolution)
    return Solution(
        method,
        spectrum,
        walk.balance,
        walk.stationary,
        walk.to_others,
        walk.own,
        volume,
        unit,
        missed,
    )


def _settle_light_samples(
    walk: Walk[Form], kernel: Kernel[Form], pairs: Eigenpairs, resolution: float
) -> None:
    """A solver finds √π v, so it leaves v to rounding where a mass makes π tiny. Nyström's step
    reads v there from the neighbours. W is built again, since a solver may overwrite it."""
    light = np.flatnonzero(walk.stationary < resolution * walk.stationary.mean())
    if walk.masses and len(light):
        walk.weights, resolved = kernel.weights(), np.flatnonzero(pairs.values > resolution)
        walk.weights.set_diagonal(walk.loops)
        stepped = walk.step(pairs.vectors[:, resolved])[light]
        pairs.vectors[np.ix_(light, resolved)] = stepped / pairs.values[resolved]
        walk.release_weights()
