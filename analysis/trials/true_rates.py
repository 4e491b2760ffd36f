"""The error along t ∝ m^(-b), on counted samples."""

import numpy as np

from analysis.common import Row, eigenspaces
from analysis.theory.hand_settings import recovered, significant
from analysis.trials.counted import counted_fit
from manifolds.convergence import eigenspace_error

_STEPS = 3


def true_rate_trial(
    rng: np.random.Generator,
    manifold: str,
    n: int,
    alpha: float,
    b: float,
    first_m: int,
    first_t: float,
    last_t: float,
) -> list[Row]:
    """A row for each size, with the errors of the lowest modes, and one with their exponents.

    That of the eigenvalues is the mean of their errors' sizes. The largest would add the spread
    among them, of order 1 / (m t^(d/4)), which fades beside the term in the neighbours only like
    t^(d/4). The eigenvectors are scaled by the kernel's estimate of the volume, and compared in L².
    """
    space, rows = recovered(manifold, n), []
    spectrum = space.eigenvalues(12, alpha)
    modes = next(x.stop for x in eigenspaces(spectrum, 12) if x.stop > space.dim + 1)
    for t in np.geomspace(first_t, last_t, _STEPS):
        m = round(first_m * (first_t / t) ** (1 / b))
        sample, model = counted_fit(rng, space, m, float(t), modes, alpha)
        roots = np.sqrt(sample.counts / m)[:, None]
        ends = model.eigenfunctions(space.dim), space.eigenfunctions(sample.signal, modes, alpha)
        values = float(np.abs(model.eigenvalues_[1:] / spectrum[1:modes] - 1).mean())
        l2 = eigenspace_error(roots * ends[0], roots * ends[1], spectrum, norm="l2")
        rows.append(
            {"row": "size", "m": m, "values": significant(values, 4), "l2": significant(l2, 4)}
        )
    logs = np.log([[each["m"], each["values"], each["l2"]] for each in rows])
    values, l2 = np.round(-np.polyfit(logs[:, 0], logs[:, 1:], 1)[0], 4)
    return [*rows, {"row": "slope", "values": values, "l2": l2}]
