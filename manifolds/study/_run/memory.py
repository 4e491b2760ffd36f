"""How many trials of a size this machine can hold at once."""

from functools import cache
from pathlib import Path

import psutil

from manifolds._common import MAX_SAMPLES
from manifolds.study._run.trials import Trial

_PROCESS = 3e8  # bytes of an interpreter with the libraries
GROUPS_OF_PROCESS, GROUPS = Path("/proc/self/cgroup"), Path("/sys/fs/cgroup")
# Where a limit is, under the versions 2 and 1 of Linux's control groups, by their controller.
_LIMITS = {"": "memory.max", "memory": "memory.limit_in_bytes"}


def at_once(trial: Trial, jobs: int) -> int:
    """Judged by the samples `m` and the views `n` of its point. A dense fit holds 8m² bytes and an
    error of the heat kernel twice that; the other solvers hold a few GB. An accelerator's memory
    is not known, so one trial at a time has it."""
    if trial.device not in ("", "cpu"):
        return 1
    sizes = {} if trial.counted else trial.point
    m, n = (x if isinstance(x := sizes.get(key), int) else 1 for key in "mn")
    needed = _PROCESS + (16 * m**2 if m <= MAX_SAMPLES else 2e9 + 1500 * m * n)
    return max(1, min(jobs, int(0.8 * total_memory() / needed)))


@cache
def total_memory() -> float:
    """The least of the machine's, and of the limits on this process's groups and their parents. A
    container has its limit at the root, and a job under Slurm further down."""
    limits = [psutil.virtual_memory().total]
    lines = GROUPS_OF_PROCESS.read_text("utf-8").splitlines() if GROUPS_OF_PROCESS.exists() else []
    for line in lines:
        _, controllers, path = line.split(":", 2)
        group = Path(path.lstrip("/"))
        for controller in _LIMITS.keys() & set(controllers.split(",")):
            files = (GROUPS / controller / x / _LIMITS[controller] for x in (group, *group.parents))
            texts = [file.read_text("ascii").strip() for file in files if file.exists()]
            limits += [int(text) for text in texts if text != "max"]
    return min(limits)
