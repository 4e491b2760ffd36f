"""The leading term of the bias, with its constant, from the limit's own eigenfunctions.

These are for α = 1, and owe nothing to the exact operator. Below, h = t/4.

On a sphere of radius r, P has the eigenvalues I(l + ν, 2r²/t) / I(ν, 2r²/t), with ν = (d - 1)/2.
Expanding these Bessel functions gives μ = λ - t λ (λ - 2/r²) / 8. The kernel's estimate of the
volume is too large by the share t d (d - 2) / 16r².

On a closed curve of curvature κ, 1 - p is the quotient of E = ½ ∬ k a(x) a(y) (v(x) - v(y))² and
M = ∬ k a(x) a(y) v(x)², where a is the weight of a step. A chord of arc r has the square
r² - κ²r⁴/12, and under the kernel r², r⁴ and r⁶ have the means 2h, 12h² and 120h³. So

    E / h = ∫ a² (v′² + h (5κ² v′² / 4 + 3 (log a)″ v′² / 2 + v′ v‴ / 2))
    M     = ∫ a² v² (1 + h (a″ / a + κ² / 4)).

A fibre may multiply the kernel by g(x) g(y). For the density f, a = (1 - h b) / g, with
b = (fg)″ / fg + κ²/4. E / M does not change to first order when v does, so the limit's own v gives
the term in t. The volume is too large by the share -h mean(b).

At εx from the end of an arc the kernel keeps the mass q(x) = Φ(x/√2). With k the normal density of
variance 2, the walk's stationary density differs from its inner value by a total of δε, where

    δ = ∫₀^∞ (∫₀^∞ k(x - y) / (q(x) q(y))^α dy - 1) dx.

δ is -0.564, -0.019 and 0.727 for α = 0, ½ and 1. A Neumann mode is flat at the end, so this changes
its norm and not its energy, and on the length L each eigenvalue moves by the share -4δε/L. The
volume is too large by the share 2ε ∫₀^∞ (1/q - 1) dx / L.
"""

import math
from functools import cache
from typing import NamedTuple

import numpy as np
from scipy.integrate import quad
from scipy.special import ive, ndtr

from manifolds import Circle, Manifold, Sphere, Torus
from manifolds.analysis.common import Array

_NODES = 128  # on a circle, for derivatives by Fourier series
_REACH = 15  # in units of ε, beyond which an end is not felt


class Bias(NamedTuple):
    """Relative, as multiples of t to the `power`."""

    power: float
    eigenvalues: Array
    """Of each mode after the constant."""
    volume: float


def leading_bias(space: Manifold, modes: int) -> Bias | None:
    """Of the signal factor, if that is a circle, a uniform sphere or an arc."""
    factor, *others = space.factors
    if others:
        return None
    if factor.signal_dim == 1 and factor.has_boundary:
        density, volume = boundary_excess()
        # Each of the two ends has φ² = 2 / length, and ε = √t / 2.
        return Bias(0.5, np.full(modes - 1, -2 * density / factor.volume), volume / factor.volume)
    if isinstance(factor, Sphere) and not factor.tilt:
        curvature, d = factor.radius**-2, factor.dim
        values = factor.eigenvalues(modes)[1:]
        return Bias(1.0, (2 * curvature - values) / 8, d * (d - 2) * curvature / 16)
    return _on_a_circle(factor, modes) if isinstance(factor, Circle) else None


def on_unit_sphere(dim: int, t: float, degree: int) -> float:
    """The exact operator's eigenvalue for the harmonics of one degree, under uniform sampling."""
    order = (dim - 1) / 2
    return float(4 * (1 - ive(degree + order, 2 / t) / ive(order, 2 / t)) / t)


@cache
def boundary_excess() -> tuple[float, float]:
    """At one end and in units of ε: of the stationary density, and of the estimated volume. At a
    distance x from the end, the kernel keeps the mass Φ(x / √2)."""

    def kept(x: float) -> float:
        return ndtr(x / math.sqrt(2))

    def density(x: float) -> float:
        pull = quad(lambda y: math.exp(-((x - y) ** 2) / 4) / kept(y), 0, x + _REACH)[0]
        return pull / math.sqrt(4 * math.pi) / kept(x)

    volume = quad(lambda x: 1 / kept(x) - 1, 0, _REACH)[0]
    return quad(lambda x: density(x) - 1, 0, _REACH)[0], volume


def _on_a_circle(circle: Circle, modes: int) -> Bias:
    """The first-order change of the Rayleigh quotient, in h = t / 4. On the torus in R³ the fibre
    multiplies the kernel by g(x) g(y), for g = (1 + h / 8ρ²) / √ρ."""
    points, _ = circle.quadrature(_NODES)
    wavenumbers = 1j * np.fft.rfftfreq(_NODES, 1 / _NODES)[:, None] / circle.radius

    def derivative(functions: Array, order: int) -> Array:
        return np.fft.irfft(wavenumbers**order * np.fft.rfft(functions, axis=0), axis=0)

    g = circle.embed(points)[:, :1] ** -0.5 if isinstance(circle, Torus) else np.ones((_NODES, 1))
    curvature, seen = circle.radius**-2, circle.density(points)[:, None] * g
    blur = derivative(seen, 2) / seen + curvature / 4  # the relative change of q, over h
    v, reach = circle.eigenfunctions(points, modes)[:, 1:], 1 / g
    slope, weight = derivative(v, 1), reach**2
    stretch = 5 * curvature / 4 + 3 * derivative(np.log(reach), 2) / 2 - 2 * blur
    energy = weight * (slope**2 * stretch + slope * derivative(v, 3) / 2)
    norm = weight * v**2 * (derivative(reach, 2) / reach + curvature / 4 - 2 * blur)
    change = energy.sum(0) / (weight * slope**2).sum(0) - norm.sum(0) / (weight * v**2).sum(0)
    return Bias(1.0, change / 4, -float(blur.mean()) / 4)
