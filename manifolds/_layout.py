"""Where the built-in results are.

In a clone, the packages `analysis` and `experiments` stand beside the library. A wheel has them
inside it, so that installing adds one name to the import path. Stored trials and a cluster's
workers know a module by its name in a clone.
"""

import re
from pathlib import Path

LIBRARY = Path(__file__).resolve().parent
_BUILT_IN = ("analysis", "experiments")
_IS_WHEEL = (LIBRARY / _BUILT_IN[0]).is_dir()


def built_in_folders() -> list[Path]:
    return [(LIBRARY if _IS_WHEEL else LIBRARY.parent) / name for name in _BUILT_IN]


def as_in_clone(text: str) -> str:
    """A module's name or its source, as a clone has it."""
    return re.sub(rf"\bmanifolds\.(?={'|'.join(_BUILT_IN)})", "", text)


def as_installed(module: str) -> str:
    """A module's name from either layout, as this one has it."""
    name = as_in_clone(module)
    return f"manifolds.{name}" if _IS_WHEEL and name.partition(".")[0] in _BUILT_IN else name
