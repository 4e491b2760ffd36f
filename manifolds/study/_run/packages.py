"""Whose code a module is, and how to tell that a package which is not followed has changed."""

import re
import sys
from contextlib import suppress
from functools import cache
from hashlib import sha256
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from manifolds._user_files import is_users


class Package(NamedTuple):
    name: str
    version: str
    digest: str


def is_followed(module: str) -> bool:
    """Whether its functions are read one by one: those of this package, and the user's own."""
    name = module.partition(".")[0]
    if name in ("manifolds", "__main__"):
        return True
    if name in sys.stdlib_module_names:
        return False
    return is_users(name, next(map(str, _places(name)), ""))


def foreign_package(module: str) -> Package | None:
    """None for Python's own, whose version is in the code that it compiles."""
    name = module.partition(".")[0]
    if name in sys.stdlib_module_names:
        return None
    if is_followed(module):  # compiled code of the user's
        file = getattr(sys.modules.get(module), "__file__", None) or ""
        is_compiled = Path(file).suffix in (".so", ".pyd")
        return Package(module, "", _hash([Path(file)])) if is_compiled else None
    return _installed(name)


@cache
def _installed(name: str) -> Package:
    """By its Python files, since a package under development may be installed anew with the same
    version, and by the versions of all that it requires."""
    files = [x for place in _places(name) for x in sorted(place.rglob("*.py")) or [place]]
    names, versions = list(_distributions().get(name, ())), []
    for each in names:  # which grows
        with suppress(metadata.PackageNotFoundError):
            found = metadata.distribution(each)
            versions.append(found.version)
            needed = (re.split(r"[^\w.-]", x)[0] for x in found.requires or () if "extra" not in x)
            names += [x for x in needed if x not in names]
    return Package(name, "".join(versions[:1]), f"{versions} {_hash(files)}")


def _places(name: str) -> list[Path]:
    """A top-level package's folders, or a module's file. It imports nothing."""
    module = sys.modules.get(name)
    if not (spec := getattr(module, "__spec__", None) if module else find_spec(name)):
        return []
    return [Path(each) for each in spec.submodule_search_locations or [spec.origin or ""]]


def _hash(files: list[Path]) -> str:
    found = sha256()
    for file in filter(Path.is_file, files):
        found.update(file.read_bytes())
    return found.hexdigest()


_distributions = cache(metadata.packages_distributions)
