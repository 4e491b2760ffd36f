"""A change of parameters for a face that shrinks along a diagonal through a twisted side.

Euler's angles on S³ have one. Only waves are constant along such a diagonal, and a twisted side has
polynomials for its basis. If the twist is a mere shift, a shear makes the side periodic.
"""

from dataclasses import replace

import numpy as np

from manifolds._common import Array
from manifolds.geometry._box import Box
from manifolds.geometry._box_galerkin import BoxProblem, Forms
from manifolds.geometry._spectrum import Spectrum

_ZERO = 1e-6  # in the matrix of a seam


def solve_sheared(
    problem: BoxProblem, count: int, frequencies: Array, degrees: np.ndarray, time: float
) -> Spectrum:
    """As `BoxProblem.solve`, after a shear if the box needs one."""
    box = problem.box
    side = next((each for each in box.twisted if _needs_shear(box, each)), None)
    if side is None or not (closing := box.closing(side)):
        return problem.solve(count, frequencies, degrees, time)
    along = np.arange(box.dim) == side
    to_old = np.eye(box.dim) - np.outer(closing.shift - closing.shift.round(), along)  # of shares
    to_new = np.linalg.inv(to_old)
    seams = (
        seam._replace(matrix=to_new @ seam.matrix @ to_old, shift=to_new @ seam.shift)
        for seam in box.seams
        if seam.side != side
    )
    twisted = tuple(each for each in box.twisted if each != side)
    straight = replace(box, periodic=box.periodic | along, twisted=twisted, seams=tuple(seams))
    slopes = box.span[:, None] * to_new / box.span  # of the new parameters, in the old

    def moved(u: Array, matrix: Array) -> Array:
        return box.at((u - box.low) / box.span @ matrix.T)

    def forms(u: Array) -> Forms:
        old = problem.forms(moved(u, to_old))
        return old._replace(inverse_metric=slopes @ old.inverse_metric @ slopes.T)

    found = BoxProblem(straight, forms).solve(count, frequencies, degrees, time)
    return replace(found, functions=lambda u: found.functions(moved(box.inside(u), to_new)))


def _needs_shear(box: Box, side: int) -> bool:
    closing, others = box.closing(side), np.arange(box.dim) != side
    is_shift = closing is not None and np.allclose(closing.matrix, np.diag(others), atol=_ZERO)
    slides = (np.abs(seam.matrix[others, side]).max() for seam in box.seams if seam.collapses)
    return is_shift and max(slides, default=0) > _ZERO
