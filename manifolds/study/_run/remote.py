"""What a cluster's worker does with a trial.

Each of its threads runs trials in a child process that belongs to one run. Threads cannot then mix
their warnings and thread limits, a segfault costs no worker, and a worker that outlives a run keeps
none of its modules.
"""

import multiprocessing
import os
import pickle
import threading
from concurrent.futures import BrokenExecutor
from dataclasses import dataclass
from functools import cache
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

from joblib.externals.loky import ProcessPoolExecutor

from manifolds._layout import as_installed, built_in_folders
from manifolds._user_files import search_last
from manifolds.study._plan import UsageError
from manifolds.study._processes import serve
from manifolds.study._run.trials import Outcome, execute
from manifolds.study._store.provenance import fingerprint

_IDLE = 60  # seconds, after which a child exits
_thread = threading.local()


@dataclass(frozen=True)
class Visit:
    """A run: its `name`, the `code` that it expects, and users' modules by their relative paths."""

    name: str
    code: str
    files: dict[str, bytes]

    def run(self, key: str, trial: bytes) -> Outcome:
        for _ in range(2):
            if getattr(_thread, "name", None) != self.name:
                self._start()
            try:
                return _thread.child.submit(_execute, self.code, trial).result()
            except BrokenExecutor:
                _thread.name = None
        return Outcome(
            key, crash="its process on a worker died twice (out of memory, or a segfault)"
        )

    def _start(self) -> None:
        if hasattr(_thread, "child"):
            _thread.child.shutdown(kill_workers=True)
            _thread.folder.cleanup()
        _thread.name, _thread.folder = self.name, TemporaryDirectory()
        for name, source in self.files.items():
            (file := Path(_thread.folder.name, name)).parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(source)
        # A daemon may have no children, lest they outlive it. This one's watch it and exit.
        multiprocessing.current_process().daemon = False
        start = {"initializer": _prepare, "initargs": (os.getpid(), _thread.folder.name)}
        _thread.child = ProcessPoolExecutor(1, timeout=_IDLE, **start)


@cache
def installed_code() -> str:
    return fingerprint(built_in_folders())


def _prepare(parent: int, folder: str) -> None:
    serve(parent)
    search_last(sorted(map(str, Path(folder).iterdir())))


def _execute(code: str, trial: bytes) -> Outcome:
    if code != installed_code():
        raise UsageError(
            "a worker has another version of manifold-lab, NumPy, SciPy, Numba or scikit-learn; "
            "install the same on every machine"
        )
    return execute(_AcrossLayouts(BytesIO(trial)).load())


class _AcrossLayouts(pickle.Unpickler):
    """So that a run from a clone can use workers that have the wheel, and the reverse."""

    def find_class(self, module: str, name: str) -> object:
        return super().find_class(as_installed(module), name)
