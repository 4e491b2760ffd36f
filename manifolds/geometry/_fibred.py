"""A shape whose last parameters are a nuisance, with any embedding and any joint density.

Let p be the density in the volume of the whole shape, and q its mean over the views of a signal.
The walk on many views then has the forms

    energy(g) = ∫ |∇g|² p² q^(-2α) dvol,      mass(g) = ∫ g² p² q^(-2α) dvol,

over the functions g of the signal alone, as `docs/mathematics.md` derives. Integrating over each
fibre leaves a problem on the box of the signal, in which |∇g|² takes the signal's block of the
inverse metric. The signal's volume is the one that the kernel measures: its element is 1 over the
mean of √det of that block, under the squared density on the fibre.

With n ≥ 2 views a sample's degree is proportional to z, the mean of p over its own views. A step
leaves by one of them and the next most likely by another, so the modes are still functions of the
signal. But q^(-α) becomes c(x) = E[z^(-α) | one view is x]. With δ = p/q - 1 and v its variance,

    c = q^(-α) (1 - α δ / n + α (α + 1) v / 2n + O(1/n²)).

The code takes c itself, from z^(-α) Γ(α) = ∫ s^(α-1) exp(-sz) ds, in which the other views give a
power.
"""

import math
from functools import cached_property, partial

import numpy as np
from scipy.interpolate import CubicSpline
from scipy.special import rgamma

from manifolds._common import Array
from manifolds.geometry._base import Manifold
from manifolds.geometry._box import Box, Seam, grid
from manifolds.geometry._box_galerkin import BoxProblem, Forms
from manifolds.geometry._counting import MAX_VIEWS, SPACING, check_size
from manifolds.geometry._shape import Shape
from manifolds.geometry._solved import Solved
from manifolds.geometry._spectrum import Spectrum

MAX_FIBRE_NODES = 20_000
_SETTLED = 1e-8  # the relative change of the integrals over a fibre, in their last refinement
_ZERO = 1e-6  # in the matrix of a seam
_HELD = 2**14  # points of the whole shape, at once
_FINE = 6  # nodes for each degree of a density, of which a spline then gives the quantiles
# Of a fibre's mean density over its least, as far as views are added for it. Weights go with the
# density's square, so a part that is thinner still, as at a pole, adds under a hundredth.
_THINNEST = 10
_LOG_STEP = 0.4  # of the trapezoidal rule in Euler's integral, which then errs by exp(-π² / step)


class Fibred(Solved):
    """The signal of a `shape`, as the estimator finds it from `n_views` of each sample.

    Its volume is the one that the kernel measures. That is Riemann's wherever the fibres keep an
    even distance from each other, as on a product or a surface of revolution.
    """

    def __init__(self, shape: Shape, nuisance: int, n_views: float = math.inf) -> None:
        super().__init__()
        self._shape, self._n_views, self._cut = shape, n_views, shape.dim - nuisance
        box, cut = shape._patch.box, self._cut
        self._box = _signal_box(box, cut)
        self._fibre = Box(box.low[cut:], box.high[cut:], box.periodic[cut:])
        self._degrees = np.maximum(shape._degrees, shape._density_degrees)

    def with_views(self, n_views: int) -> "Fibred":
        """The limit from so many views, two or more, as the bandwidth falls."""
        return Fibred(self._shape, self._fibre.dim, n_views)

    @property
    def dim(self) -> int:
        return self._shape.dim

    @property
    def signal_dim(self) -> int:
        return self._cut

    @cached_property
    def volume(self) -> float:
        nodes, weights = self._box.rule(3 * self._degrees[: self._cut] + 8)
        return float(weights @ self._forms(1.0, nodes).element)

    @property
    def has_boundary(self) -> bool:
        return self._box.has_boundary

    @property
    def whole(self) -> Manifold:
        return self._shape

    @property
    def _columns(self) -> int:
        return self._cut

    def _draw(self, m: int, rng: np.random.Generator) -> Array:
        return self._shape._draw(m, rng)[:, : self._cut]

    def _draw_nuisance(self, signals: Array, rng: np.random.Generator) -> Array:
        """By rejection. A rare signal rejects most proposals, so those that are left get more."""
        found, waiting = np.empty((len(signals), self._fibre.dim)), np.arange(len(signals))
        while len(waiting):
            owners = np.repeat(waiting, max(1, min(len(signals) // 2, 4096) // len(waiting)))
            proposals = self._fibre.at(rng.random((len(owners), self._fibre.dim)))
            accepted = self._shape._accepts(np.hstack([signals[owners], proposals]), rng)
            served, first = np.unique(owners[accepted], return_index=True)
            found[served], waiting = proposals[accepted][first], np.setdiff1d(waiting, served)
        return found

    def _embed(self, points: Array) -> Array:
        """The view in the middle of each fibre."""
        middle = self._fibre.at(np.full((1, self._fibre.dim), 0.5))
        return self._shape._embed(_paired(points, middle))

    def _contains(self, points: Array) -> bool:
        return self._box.contains(points)

    def _shifted(self, points: Array, step: Array) -> Array:
        return points + step * self._box.span

    def _density(self, points: Array) -> Array:
        points = self._off_the_faces(points)
        nodes, weights = self._fibre_nodes
        chances = self._shape._unscaled_chance(_paired(points, nodes)).reshape(len(points), -1)
        mass, _ = self._shape._mass_and_peak
        return chances @ weights / mass / self._forms(1.0, points).element

    def _weight(self, points: Array, alpha: float) -> Array:
        return self._forms(alpha, self._off_the_faces(points)).weight

    def _quadrature(self, order: int) -> tuple[Array, Array]:
        """The nodes are close enough for the view that moves fastest with the signal."""
        spacing = self.volume ** (1 / self._cut) / order
        counts = np.round(self._room[: self._cut] / spacing)
        nodes, weights = self._box.rule(np.maximum(counts, max(2, order // 2)))
        return nodes, weights * self._forms(1.0, nodes).element

    def _fibre_rule(self, signals: Array, spacing: float) -> tuple[Array, Array]:
        counts = (self._room / spacing + self._degrees / 2 + 2)[self._cut :]
        nodes, weights = self._fibre.rule(counts)
        chances = self._shape._unscaled_chance(_paired(signals, nodes)).reshape(len(signals), -1)
        return nodes, chances * weights / (chances @ weights)[:, None]

    def _even_nuisance(self, signals: Array, t: float) -> Array:
        """Quantiles of each parameter in turn, given those before it. On a side that closes they
        are a spectrally accurate rule. On another they are the midpoint rule, so twice as many are
        taken, which leaves about 2% of the small share of a weight that the ends cut off."""
        fibre, cut, points = self._fibre, self._cut, signals
        rules = [fibre.axis(side, _FINE * (x + 4)) for side, x in enumerate(self._degrees[cut:])]
        for side, (nodes, weights) in enumerate(rules):
            steps = self._shape._lengths[cut + side] / (SPACING * math.sqrt(t)) + 8
            steps *= 1 if fibre.periodic[side] else 2
            check_size(len(points) * steps, t, MAX_VIEWS, "views")
            chances = self._shape._unscaled_chance(
                _paired(points, grid([each for each, _ in rules[side:]]))
            ).reshape(len(points), *(len(each) for each, _ in rules[side:]))
            for _, later in rules[:side:-1]:
                chances = chances @ later
            # Quantiles lie the wider apart the lower the density is.
            thinning = np.max(chances @ weights / fibre.span[side] / chances.min(axis=1))
            count = math.ceil(steps * min(thinning, _THINNEST))
            check_size(len(points) * count, t, MAX_VIEWS, "views")
            quantiles = _quantiles(fibre, side, nodes, chances, count)
            points = np.column_stack([np.repeat(points, count, axis=0), quantiles.ravel()])
        return points[:, cut:].reshape(len(signals), -1, fibre.dim)

    def _distinct_alpha(self, alpha: float) -> float:
        return self._shape._distinct_alpha(alpha)

    def _solve(self, count: int, alpha: float, time: float) -> Spectrum:
        wavenumber = (np.pi * count / self.volume) ** (1 / self._cut) * self._cut
        problem = BoxProblem(self._box, partial(self._forms, alpha))
        return problem.solve(count, wavenumber * self._lengths, self._degrees[: self._cut], time)

    @cached_property
    def _lengths(self) -> Array:
        """For each side of the signal, its length if it ran at its greatest speed throughout."""
        inverse = self._forms(1.0, self._box.rule([16] * self._cut)[0]).inverse_metric
        speeds = np.sqrt(np.linalg.inv(inverse).diagonal(axis1=1, axis2=2))
        return speeds.max(axis=0) * self._box.span

    @property
    def _room(self) -> Array:
        """For each side of the shape, the nodes that keep a spacing of 1 everywhere. Gauss's are
        π/2 times as far apart in the middle as even ones."""
        return np.where(self._shape._patch.box.periodic, 1, np.pi / 2) * self._shape._lengths

    @cached_property
    def _fibre_nodes(self) -> tuple[Array, Array]:
        """Refined until the forms settle, at some signals."""
        probes = self._box.at(np.random.default_rng(0).uniform(0.02, 0.98, (24, self._cut)))
        counts, coarse = self._degrees[self._cut :] + 4, np.zeros(())
        while counts.prod() <= MAX_FIBRE_NODES:
            rule = self._fibre.rule(counts)
            inverse, element, weight = self._integrated(probes, 1.0, *rule)
            fine = np.stack([np.linalg.det(inverse), inverse[:, 0, 0], element, weight])
            if np.abs(coarse / fine - 1).max() < _SETTLED:
                return rule
            counts, coarse = counts + 2 + counts // 3, fine
        raise ValueError(
            f"integrals over the nuisance do not converge within {MAX_FIBRE_NODES} nodes; smooth "
            "the shape's corners and its density"
        )

    def _forms(self, alpha: float, signals: Array) -> Forms:
        nodes, weights = self._fibre_nodes
        blocks = np.array_split(signals, min(1 + len(signals) * len(nodes) // _HELD, len(signals)))
        parts = [self._integrated(each, alpha, nodes, weights) for each in blocks]
        return Forms(*map(np.concatenate, zip(*parts, strict=True)))

    def _integrated(self, signals: Array, alpha: float, nodes: Array, weights: Array) -> Forms:
        """Each array inside has a row for each signal, and a column for each node of its fibre."""
        points, shape, cut = _paired(signals, nodes), (len(signals), len(nodes)), self._cut
        metric = self._shape._patch.metric(points)
        across = np.linalg.inv(metric)[:, :cut, :cut].reshape(*shape, cut, cut)
        areas = np.sqrt(np.linalg.det(metric))
        volumes = areas.reshape(shape) * weights
        p = self._shape.density_given(points, areas).reshape(shape)
        chances = p * volumes / np.sum(p * volumes, axis=1, keepdims=True)
        q = np.sum(chances * p, axis=1, keepdims=True)
        measure = (p * q**-alpha * _balance(p / q, chances, alpha, self._n_views)) ** 2 * volumes
        mass = measure.sum(axis=1)
        # Two views of one signal meet with a chance in proportion to the square of their density
        # on the fibre. The kernel takes its volume from such pairs.
        spacings = np.linalg.det(across) ** -0.5
        meetings = p**2 * volumes * spacings
        element = meetings.sum(axis=1) / np.sum(meetings / spacings, axis=1)
        inverse = np.einsum("sf,sfij->sij", measure / mass[:, None], across)
        return Forms(inverse, element, mass / element)

    def _off_the_faces(self, points: Array) -> Array:
        """Where a fibre may have shrunk to a point."""
        margin = 1e-6 * self._box.span
        return np.clip(self._box.inside(points), self._box.low + margin, self._box.high - margin)


def _balance(relative: Array, chances: Array, alpha: float, n_views: float) -> Array:
    """The mean of z^(-α), where z is the mean `relative` density of a sample's views, one of which
    is at the node. Euler's integral for z^(-α) turns the other views into a power."""
    if math.isinf(n_views):
        return np.ones_like(relative)
    s = np.exp(np.arange(-20, 12, _LOG_STEP))
    decays = np.exp(-relative[..., None] * s / n_views)
    others = np.einsum("sf,sfk->sk", chances, decays)[:, None] ** (n_views - 1)
    return 1 + rgamma(alpha) * _LOG_STEP * (decays * others - np.exp(-s)) @ s**alpha


def _quantiles(box: Box, side: int, nodes: Array, densities: Array, count: int) -> Array:
    """For each row of `densities` at the `nodes` of a side, the middles of so many equal shares."""
    edges = np.linspace(box.low[side], box.high[side], 16 * len(nodes))
    shares = CubicSpline(nodes, densities, axis=1).antiderivative()(edges)
    shares = (shares - shares[:, :1]) / np.ptp(shares, axis=1, keepdims=True)
    middles = (np.arange(count) + 0.5) / count
    return np.array([np.interp(middles, each, edges) for each in shares])


def _paired(signals: Array, nodes: Array) -> Array:
    return np.hstack([np.repeat(signals, len(nodes), axis=0), np.tile(nodes, (len(signals), 1))])


def _signal_box(box: Box, cut: int) -> Box:
    """With what the seams do to the signal. They must keep it a function of the point."""
    seams = []
    for seam in box.seams:
        nodes = box.face(seam.side, seam.end, 3)
        moves = (seam.partners(nodes) - nodes)[:, :cut]
        if np.abs(moves - np.round(moves) * box.periodic[:cut]).max() < _ZERO:
            continue
        if seam.side >= cut or np.abs(seam.matrix[:cut, cut:]).max() > _ZERO:
            raise ValueError(
                f"the nuisance joins different signals: at the {('low', 'high')[seam.end]} end of "
                f"side {seam.side}, one point lies on the fibres of several. Put the nuisance's "
                "parameters last, or keep that end out of the bounds"
            )
        seams.append(
            Seam(seam.side, seam.end, seam.matrix[:cut, :cut], seam.shift[:cut], seam.collapses)
        )
    twisted = tuple(side for side in box.twisted if side < cut)
    return Box(box.low[:cut], box.high[:cut], box.periodic[:cut], twisted, tuple(seams))
