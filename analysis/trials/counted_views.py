"""Any number of views, by counting how many of each sample's fall on each node of the fibre.

On a product the kernel is the signal's times the fibre's. So for the shares C of the views, W is
the signal's kernel times C K Cᵀ, entry by entry, and the estimator takes it as precomputed.
"""

import numpy as np
from scipy import sparse

from manifolds import OutOfReach, Product
from manifolds.analysis.cases import with_views
from manifolds.analysis.common import Array, Row, brief, with_constant
from manifolds.analysis.schedules import LARGEST
from manifolds.analysis.trials.counted import SOLVER_TOLERANCE, scaled_to
from manifolds.convergence import eigenspace_error, eigenvalue_error
from manifolds.learning import DiffusionMaps, integrated_kernel
from manifolds.study import Case

_ROWS = 500  # of W, at once


def with_countable_views(case: Case) -> Product:
    space = with_views(case)
    if not isinstance(space, Product) or space.nuisance.dim > 1 or space.whole.has_boundary:
        raise OutOfReach("views are counted only on a closed product whose fibre is a curve")
    return space


def weights_of_counted_views(
    rng: np.random.Generator, space: Product, signal: Array, n: int, t: float
) -> sparse.csr_array:
    """Without the weights that rounding would lose in any sum, since those are most."""
    fibre = space.nuisance.sample_counts(LARGEST, t, rng)  # so many show each node's chance
    shares = rng.multinomial(n, fibre.counts / LARGEST, size=len(signal)) / n
    points, smoothed, blocks = space.embed(signal), shares @ integrated_kernel(fibre.views, t), []
    for rows in np.array_split(np.arange(len(signal)), 1 + len(signal) // _ROWS):
        along = integrated_kernel(points[rows], t, others=points)
        along[along < np.finfo(float).eps] = 0
        blocks.append(sparse.csr_array(along * (smoothed[rows] @ shares.T)))
    return sparse.vstack(blocks, format="csr")


def term_in_views_trial(
    rng: np.random.Generator, manifold: Case, n: int, t: float, modes: int
) -> Row:
    """The error against the signal factor's spectrum, from 10¹⁸ samples of n views. The samples on
    one node share their views, which can only add to the noise."""
    space = with_countable_views(manifold)
    sample = space.sample_counts(LARGEST, t, rng)
    model = DiffusionMaps(modes - 1, bandwidth=t, affinity="precomputed", tol=SOLVER_TOLERANCE)
    weights = weights_of_counted_views(rng, space, sample.signal, n, t)
    model.fit(weights, sample_weight=sample.counts)
    spectrum, truth = space.eigenvalues(modes + 1), space.eigenfunctions(sample.signal, modes)
    vectors = scaled_to(with_constant(model.embedding_), truth, spectrum, sample.counts / LARGEST)
    values = eigenvalue_error(model.eigenvalues_, spectrum[:-1])
    return brief({"values": values, "sup": eigenspace_error(vectors, truth, spectrum)})


def view_error_trial(
    rng: np.random.Generator, manifold: Case, m: int, n: int, t: float, modes: int
) -> Row:
    """From the eigenvalues of m real samples with unlimited views to those with n."""
    space = with_countable_views(manifold)
    signal = space.draw(m, rng)
    unlimited = DiffusionMaps(modes - 1, bandwidth=t).fit(space.embed(signal))
    model = DiffusionMaps(modes - 1, bandwidth=t, affinity="precomputed", solver="dense")
    model.fit(weights_of_counted_views(rng, space, signal, n, t))
    return brief({"values": eigenvalue_error(model.eigenvalues_, unlimited.eigenvalues_)})
