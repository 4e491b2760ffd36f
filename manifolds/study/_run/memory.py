"""How many trials of a size this machine can hold at once."""

from functools import cache
from pathlib import Path

import psutil

from manifolds._common import MAX_SAMPLES
from manifolds.study._run.trials import Trial

_PROCESS = 3e8  # bytes of an interpreter with the libraries
# A container's limit, under the versions 2 and 1 of Linux's control groups.
GROUP_LIMITS = [Path("/sys/fs/cgroup", x) for x in ("memory.max", "memory/memory.limit_in_bytes")]


def at_once(trial: Trial, jobs: int) -> int:
    """Judged by the samples `m` and the views `n` of its point. A dense fit holds 8m² bytes and an
    error of the heat kernel twice that; the other solvers hold a few GB. An accelerator's memory
    is not known, so one trial at a time has it."""
    if trial.device not in ("", "cpu"):
        return 1
    m, n = (x if isinstance(x := trial.point.get(key), int) else 1 for key in "mn")
    needed = _PROCESS + (16 * m**2 if m <= MAX_SAMPLES else 2e9 + 1500 * m * n)
    return max(1, min(jobs, int(0.8 * total_memory() / needed)))


@cache
def total_memory() -> float:
    limits = [file.read_text("ascii").strip() for file in GROUP_LIMITS if file.exists()]
    return min([psutil.virtual_memory().total, *(int(each) for each in limits if each != "max")])
