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
from pathlib import Path
from tempfile import TemporaryDirectory

from joblib.externals.loky import ProcessPoolExecutor

from manifolds._user_files import search_last
from manifolds.study._processes import serve
from manifolds.study._run.trials import Outcome, execute

_IDLE = 60  # seconds, after which a child exits
_thread = threading.local()


@dataclass(frozen=True)
class Visit:
    """A run: its `name`, and users' modules by their relative paths."""

    name: str
    files: dict[str, bytes]

    def run(self, key: str, trial: bytes) -> Outcome:
        for _ in range(2):
            if getattr(_thread, "name", None) != self.name:
                self._start()
            try:
                return _thread.child.submit(_execute, trial).result()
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


def _prepare(parent: int, folder: str) -> None:
    serve(parent, folder)
    search_last([folder])


def _execute(trial: bytes) -> Outcome:
    return execute(pickle.loads(trial))
