"""What produced a run: its commit, its machine and the packages under it."""

import platform
import subprocess
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

from llvmlite.binding import get_host_cpu_name

_CLONE = Path(__file__).resolve().parents[3]
_PACKAGES = (
    *("numpy", "scipy", "numba", "scikit-learn", "pyamg"),
    *("manifold-lab", "pandas", "matplotlib", "seaborn", "joblib"),
)


@dataclass(frozen=True)
class Environment:
    commit: str | None
    versions: dict[str, str]
    processor: str = ""
    device: str = ""  # PyTorch's, where the result uses it


def environment(with_torch: bool) -> Environment:
    packages = (*_PACKAGES, "torch") if with_torch else _PACKAGES
    return Environment(
        _commit(),
        {"python": platform.python_version()} | {name: version(name) for name in packages},
        f"{platform.machine()} {get_host_cpu_name()}",
        device_name() if with_torch else "",
    )


def device_name() -> str:
    from manifolds.neural._device import default_device_name

    return default_device_name()


def _commit() -> str | None:
    """None outside a checkout, even where the environment lies in another repository."""
    if not (_CLONE / ".git").exists():
        return None
    command = ["git", "describe", "--always", "--dirty", "--abbrev=40", "--exclude=*"]
    try:
        return subprocess.check_output(
            command, cwd=_CLONE, text=True, stderr=subprocess.DEVNULL
        ).strip()
    except (OSError, subprocess.CalledProcessError):
        return None
