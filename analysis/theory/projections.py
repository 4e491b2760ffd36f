"""Images of a small molecule, as cryo-electron microscopy takes them, with no noise or blur."""

import numpy as np

from analysis.common import Array

PIXELS = np.linspace(-1.8, 1.8, 10)  # along each side of an image
# The molecule is a sum of round Gaussians, with these centres and masses. They are placed so that
# no view looks much like a distant one, or like its own mirror image, which is the opposite view.
_CENTRES = np.array([[0.2, 0.1, -0.3], [0.6, 0.9, -0.3], [-0.3, 0.0, -0.4], [-0.7, -0.1, 0.3]])
_MASSES = np.array([1.0, 0.8, 0.6, 0.4])
_WIDTH = 0.45


def projections(viewing: Array, in_plane: Array) -> Array:
    """(k, 100): the molecule is turned about the upright axis by the `viewing` angle, and summed
    along the beam. The image is then turned in its own plane.

    A round Gaussian projects to a round Gaussian, which is a product over rows and columns.
    """
    x, y, z = _CENTRES.T
    across = np.outer(np.cos(viewing), x) + np.outer(np.sin(viewing), z)
    places = (across + 1j * y) * np.exp(1j * in_plane)[:, None]
    rows, columns = (
        np.exp(-((PIXELS - each[..., None]) ** 2) / (2 * _WIDTH**2))
        for each in (places.imag, places.real)
    )
    return (rows.swapaxes(1, 2) * _MASSES @ columns).reshape(len(viewing), -1) / 2
