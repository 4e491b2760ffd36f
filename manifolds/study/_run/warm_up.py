"""Fill the caches of Python and Numba on a core that is idle while a run is planned.

After an installation they are empty, and each worker would spend seconds on the same compiling.
"""

import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module


@contextmanager
def warming_up() -> Iterator[None]:
    """It is stopped when the block ends, and keeps what it has done by then. Whatever goes wrong
    in it will go wrong in a trial too, and be reported there."""
    quiet = subprocess.DEVNULL
    words = [sys.executable, "-P", "-m", __name__]
    with subprocess.Popen(words, stdin=quiet, stdout=quiet, stderr=quiet) as process:
        try:
            yield
        finally:
            process.kill()


def _fit_and_draw() -> None:
    from manifolds import Circle, Product
    from manifolds.learning import DiffusionMaps

    for n_views in 1, 2:
        views = Product(Circle(), Circle()).sample(200, n_views, rng=0).views
        for solver in "dense", "sparse", "low-rank":
            DiffusionMaps(bandwidth=0.5, solver=solver).fit(views)
    import_module("manifolds.study._report.figures")


if __name__ == "__main__":
    _fit_and_draw()
