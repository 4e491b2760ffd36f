"""Builds a wheel or a source archive in which `manifolds` is the only top-level package.

A clone has `analysis` and `experiments` beside it. Those names are too common to put on a user's
import path, so a staged copy has them inside `manifolds`, with their imports rewritten, and
setuptools builds that. An editable install is the clone as it stands.
"""

import re
import shutil
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from setuptools import build_meta
from setuptools.build_meta import build_editable, get_requires_for_build_editable

__all__ = ["build_editable", "build_sdist", "build_wheel", "get_requires_for_build_editable"]

_MOVED = ("analysis", "experiments")
_IMPORT = re.compile(rf"^( *from )(?=(?:{'|'.join(_MOVED)})[. ])", re.MULTILINE)
_IN_PROJECT_FILE = {
    '"backend"\nbackend-path = [".packaging"]': '"setuptools.build_meta"',
    '"experiments.command:main"': '"manifolds.experiments.command:main"',
}


def build_wheel(
    wheel_directory: str, config_settings: dict | None = None, metadata_directory: str | None = None
) -> str:
    folder = str(Path(wheel_directory).resolve())
    with _staged():
        return build_meta.build_wheel(folder, config_settings)


def build_sdist(sdist_directory: str, config_settings: dict | None = None) -> str:
    folder = str(Path(sdist_directory).resolve())
    with _staged():
        return build_meta.build_sdist(folder, config_settings)


@contextmanager
def _staged() -> Iterator[None]:
    """Works in a temporary copy of the project, laid out as it is installed."""
    with TemporaryDirectory() as folder:
        stage, caches = Path(folder), shutil.ignore_patterns("__pycache__", ".*")
        shutil.copytree("manifolds", stage / "manifolds", ignore=caches)
        for name in _MOVED:
            moved = shutil.copytree(name, stage / "manifolds" / name, ignore=caches)
            for file in moved.rglob("*.py"):
                file.write_text(_IMPORT.sub(r"\1manifolds.", file.read_text("utf-8")), "utf-8")
        project = Path("pyproject.toml").read_text("utf-8")
        for old, new in _IN_PROJECT_FILE.items():
            project = project.replace(old, new)
        (stage / "pyproject.toml").write_text(project, "utf-8")
        shutil.copy("README.md", stage)
        with chdir(stage):
            yield
