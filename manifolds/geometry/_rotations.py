"""SO(3), whose eigenfunctions are the entries of Wigner's matrices."""

import numpy as np
from scipy.linalg import eigh_tridiagonal
from scipy.spatial.transform import Rotation

from manifolds._common import Array
from manifolds.geometry._closed_form import ClosedForm


class Rotations(ClosedForm):
    """Rotation matrices in R⁹, scaled so that distance is the angle of rotation. Points are
    Euler angles. Eigenvalues: k (k + 1), each (2k + 1)² times."""

    bounds = ((0, 2 * np.pi), (0, np.pi), (0, 2 * np.pi))

    def position(self, u: Array) -> Array:
        return Rotation.from_euler("ZYZ", u).as_matrix().reshape(-1, 9) / np.sqrt(2)

    def level(self, k: int, u: Array) -> tuple[float, Array]:
        first, tilt, last = u.T[..., None, None]
        orders = np.arange(-k, k + 1)
        # The tilt acts by exp(-i · tilt · J), and in the basis of the orders J is tridiagonal.
        ladder = np.sqrt(k * (k + 1) - orders[:-1] * orders[1:]) / 2
        spins, axes = eigh_tridiagonal(np.zeros(2 * k + 1), ladder)
        axes = axes * 1j ** orders[:, None]
        small_d = ((axes * np.exp(-1j * tilt * spins)) @ axes.conj().T).real
        turn = orders[:, None] * first + orders * last
        functions = small_d * (np.cos(turn) + np.sin(turn)) * np.sqrt((2 * k + 1) / (8 * np.pi**2))
        return k * (k + 1), functions.reshape(len(u), -1)
