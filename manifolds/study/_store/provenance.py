"""What produced a run: the code, its commit and the packages under it."""

import platform
import subprocess
from collections.abc import Iterable
from importlib.metadata import version
from pathlib import Path
from typing import NotRequired, TypedDict

from llvmlite.binding import get_host_cpu_name

from manifolds._common import EXTRAS
from manifolds._layout import LIBRARY, as_in_clone, built_in_folders
from manifolds.convergence._seeds import digest

_NUMERICAL = ("numpy", "scipy", "numba", "scikit-learn", "pyamg")
_OTHERS = ("manifold-lab", "pandas", "matplotlib", "seaborn", "joblib")


class Environment(TypedDict):
    commit: str | None
    versions: dict[str, str]
    processor: NotRequired[str]
    device: NotRequired[str]  # PyTorch's, where the experiment uses it


def fingerprint(folders: Iterable[Path] = ()) -> str:
    """A hash of every Python file in the library and in `folders`, and of the numerical packages'
    versions. It takes in too much rather than let an edit go unseen. A clone and its wheel agree.
    """
    inner = [folder for folder in built_in_folders() if folder.parent == LIBRARY]
    files = [
        (file.relative_to(root).as_posix(), as_in_clone(file.read_text(encoding="utf-8")))
        for root in (LIBRARY, *folders)
        for file in sorted(root.rglob("[!.]*.py"))
        if root != LIBRARY or not any(map(file.is_relative_to, inner))
    ]
    return digest(files, [version(name) for name in _NUMERICAL]).hex()[:16]


def environment() -> Environment:
    versions = {name: version(name) for name in (*_NUMERICAL, *_OTHERS)}
    return {
        "commit": _commit(),
        "versions": {"python": platform.python_version(), **versions},
        "processor": f"{platform.machine()} {get_host_cpu_name()}",
    }


def device_name() -> str:
    from manifolds.neural._device import default_device_name

    return default_device_name()


def with_extra(extra: str, code: str, found: Environment) -> tuple[str, Environment]:
    """A fingerprint and an environment that take in an extra's package and device too. Installing
    it then leaves the rows of the experiments that do without it valid."""
    if not extra:
        return code, found
    added = {(name := EXTRAS[extra][1]): version(name)}
    found = found | {"versions": found["versions"] | added}
    if extra == "neural":
        found["device"] = device_name()
    return digest(code, added, found.get("device", "")).hex()[:16], found


def _commit() -> str | None:
    """None outside a checkout, even where the environment lies in another repository."""
    if not (LIBRARY.parent / ".git").exists():
        return None
    command = ["git", "describe", "--always", "--dirty", "--abbrev=40", "--exclude=*"]
    try:
        return subprocess.check_output(
            command, cwd=LIBRARY.parent, text=True, stderr=subprocess.DEVNULL
        ).strip()
    except (OSError, subprocess.CalledProcessError):
        return None
