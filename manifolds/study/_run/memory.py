"""How many trials of a size this machine can hold at once."""

import os
from functools import cache
from pathlib import Path

from manifolds._common import MAX_SAMPLES
from manifolds.study._run.trials import Trial

_PROCESS = 3e8  # bytes of an interpreter with the libraries
_GROUP_LIMIT = Path("/sys/fs/cgroup/memory.max")  # as in a container


def at_once(trial: Trial, jobs: int) -> int:
    """Judged by the samples `m` and the views `n` of its point. A dense fit holds 8m² bytes and an
    error of the heat kernel twice that; the other solvers hold a few GB."""
    m, n = (x if isinstance(x := trial.point.get(key), int) else 1 for key in "mn")
    needed = _PROCESS + (16 * m**2 if m <= MAX_SAMPLES else 2e9 + 1500 * m * n)
    return max(1, min(jobs, int(0.8 * total_memory() / needed)))


@cache
def total_memory() -> float:
    physical = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")
    limit = _GROUP_LIMIT.read_text().strip() if _GROUP_LIMIT.exists() else "max"
    return physical if limit == "max" else min(physical, int(limit))
