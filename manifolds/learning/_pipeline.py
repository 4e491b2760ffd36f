"""One fit, from a kernel through its normalisation and its solver to a spectrum."""

from contextlib import nullcontext
from dataclasses import dataclass, replace

import numpy as np

from manifolds._common import Array, OutOfReach, warn
from manifolds.learning._boundary import Boundary
from manifolds.learning._debias import extrapolate
from manifolds.learning._health import (
    check_density,
    check_graph,
    dimmed_unit,
    warn_of_spectrum,
    warn_of_spikes,
)
from manifolds.learning._intervals import Debiasing
from manifolds.learning._kernel.interface import Form, Kernel
from manifolds.learning._kernel.threads import threads_kept
from manifolds.learning._normalisation import ByDensity, Normalisation, Walk
from manifolds.learning._progress import report
from manifolds.learning._quadrature import Crowding, even_out, made_even
from manifolds.learning._solvers.accuracy import shortfall
from manifolds.learning._solvers.interface import Eigenpairs, Method
from manifolds.learning._solvers.symmetric import CUT
from manifolds.learning._spectrum import Spectrum, as_printed, debiased, spare_modes
from manifolds.learning._volume import Volume, mass
from manifolds.learning._weighting import Weighting


@dataclass(frozen=True)
class SolveSettings:
    """`count` is the number of modes after the constant. The rest are as in `DiffusionMaps`."""

    count: int
    normalisation: Normalisation
    self_loops: bool
    debias: bool
    tol: float
    weighting: Weighting

    @property
    def resolution(self) -> float:
        """The least number that keeps `tol` relative accuracy beside a weight of 1."""
        return 10 * float(np.finfo(float).eps) / self.tol


@dataclass(frozen=True)
class Solution:
    """What one `method` found. `unit` is the weight between two close samples, and `shortfall` the
    error of its modes over the tolerance."""

    method: Method
    spectrum: Spectrum
    balance: Array
    stationary: Array
    volume: Volume
    unit: float
    shortfall: float
    debiasing: Debiasing | None = None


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
    kernel, count, resolution = method.kernel, settings.count, settings.resolution
    t, normalisation, masses = kernel.bandwidth, settings.normalisation, settings.weighting.masses
    wide_kernel = kernel.doubled() if settings.debias else None

    has_loops = settings.self_loops and not wide_kernel
    report("weights")
    walk = Walk(kernel.weights(), normalisation, has_loops, masses)
    check_density(walk, method.solver.name)
    unit = kernel.full_weight if has_loops else dimmed_unit(walk, kernel.full_weight)
    check_graph(walk, unit, t, resolution, not (settings.self_loops or wide_kernel))
    m, least_weight = len(walk.own), resolution * unit
    typical = kernel.typical_weight(masses) if wide_kernel else 0.0
    own_mass = mass(walk, kernel.view_counts, least_weight, typical)
    is_dimmed = unit < kernel.full_weight and np.allclose(walk.own, kernel.full_weight)
    volume = Volume(t, m, resolution, own_mass, is_dimmed=is_dimmed)

    is_even = False
    if wide_kernel:
        crowding, count = Crowding.of(walk, typical), count + spare_modes(count, m)
        if normalisation == ByDensity(1) and crowding.is_dense:
            is_even = made_even(walk, crowding.diagonal_share)
    report("modes")
    pairs = method.solver.eigenpairs(walk, count)
    wanted = Eigenpairs(pairs.values[: settings.count], pairs.vectors[:, : settings.count])
    missed = shortfall(walk, kernel.exact_sums, wanted, settings.tol) if kernel.exact_sums else 0.0
    walk.release_weights()  # before those at 2t are built
    _settle_light_samples(walk, kernel, pairs, resolution)
    if not wide_kernel:
        spectrum = as_printed(pairs, t, resolution)
        return Solution(method, spectrum, walk.balance, walk.stationary, volume, unit, missed)

    report("weights at twice the bandwidth")
    wide = Walk(wide_kernel.weights(), normalisation, self_loops=False, masses=masses)
    typical = wide_kernel.typical_weight(masses)
    wide_mass = mass(wide, kernel.view_counts, least_weight, typical)
    if is_even:
        even_out(wide, Crowding.of(wide, typical).diagonal_share)
    boundary = Boundary.of(walk, wide, normalisation, is_even)
    extrapolation = extrapolate(*pairs, t, wide, boundary)
    walk.stationary = boundary.stationary
    spectrum = debiased(pairs, walk, extrapolation, settings.count, resolution)
    volume = replace(volume, wide_mass=wide_mass, boundary_excess=boundary.volume_excess)
    record = Debiasing(pairs.vectors.astype(np.float32), extrapolation, crowding, is_even)
    return Solution(method, spectrum, walk.balance, walk.stationary, volume, unit, missed, record)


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
