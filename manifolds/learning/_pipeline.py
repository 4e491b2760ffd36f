"""One fit, from a kernel through its normalisation and its solver to a spectrum."""

from dataclasses import dataclass

import numpy as np

from manifolds._common import Array, OutOfReach, warn
from manifolds.learning._health import check_graph, warn_of_spectrum, warn_of_spikes
from manifolds.learning._kernel.interface import Form
from manifolds.learning._normalisation import Normalisation, Walk
from manifolds.learning._solvers.accuracy import shortfall
from manifolds.learning._solvers.interface import Method
from manifolds.learning._solvers.symmetric import CUT
from manifolds.learning._spectrum import Spectrum, as_printed, debiased, spare_modes
from manifolds.learning._volume import Volume, mass


@dataclass(frozen=True)
class SolveSettings:
    """`count` is the number of modes after the constant. The rest are as in `DiffusionMaps`."""

    count: int
    normalisation: Normalisation
    self_loops: bool
    debias: bool
    tol: float

    @property
    def resolution(self) -> float:
        """The least number that keeps `tol` relative accuracy beside a weight of 1."""
        return 10 * float(np.finfo(float).eps) / self.tol


@dataclass(frozen=True)
class Solution:
    """What one `method` found. `shortfall` is the error of its modes over the tolerance."""

    method: Method
    spectrum: Spectrum
    balance: Array
    stationary: Array
    volume: Volume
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
        return kernel.weights().count_pieces(max(CUT, resolution) * kernel.full_weight)

    warn_of_spectrum(best.spectrum.walk_eigenvalues, kernel.bandwidth, resolution, count_pieces)
    spectrum = best.spectrum
    warn_of_spikes(spectrum.walk_eigenvalues, spectrum.vectors, best.stationary, resolution)
    return best


def _closest(methods: list[Method], settings: SolveSettings) -> Solution:
    best = None
    refusals: dict[str, str] = {}  # a solver that refuses one kernel would refuse a finer one
    for method in methods:
        if method.solver.name in refusals:
            continue
        try:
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
    kernel, count, resolution = method.kernel, settings.count, settings.resolution
    t, least_weight = kernel.bandwidth, resolution * kernel.full_weight
    wide_kernel = kernel.doubled() if settings.debias else None

    walk = Walk(kernel.weights(), settings.normalisation, settings.self_loops and not wide_kernel)
    check_graph(walk, kernel.full_weight, t, resolution, not (settings.self_loops or wide_kernel))
    m, own_mass = len(walk.own), mass(walk, kernel.view_counts, least_weight, settings.debias)

    pairs = method.solver.eigenpairs(walk, count + (spare_modes(count, m) if wide_kernel else 0))
    missed = shortfall(walk, kernel.exact_sums, pairs, settings.tol) if kernel.exact_sums else 0.0
    walk.release_weights()  # before those at 2t are built

    if wide_kernel:
        wide = Walk(wide_kernel.weights(), settings.normalisation, self_loops=False)
        spectrum = debiased(pairs, walk, wide, t, count, resolution)
        wide_mass = mass(wide, kernel.view_counts, least_weight, steady=True)
    else:
        spectrum, wide_mass = as_printed(pairs, t, resolution), None
    volume = Volume(t, m, resolution, own_mass, wide_mass)
    return Solution(method, spectrum, walk.balance, walk.stationary, volume, missed)
