"""Trials on a Dask cluster, through joblib's backend."""

import logging
import pickle
import sys
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import BrokenExecutor, CancelledError, Future
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any
from uuid import uuid4

from distributed import Client, KilledWorker
from joblib import Parallel, delayed
from joblib._dask import DaskDistributedBackend

from manifolds._user_files import is_users
from manifolds.study._plan import UsageError
from manifolds.study._run.remote import Visit
from manifolds.study._run.trials import Outcome, Trial
from manifolds.study._run.workers import pack, surviving

_PATIENCE = 5  # seconds to wait for the scheduler


@dataclass
class Cluster:
    client: Client

    def __call__(self, trials: Sequence[Trial]) -> Generator[Outcome, None, None]:
        """One outcome for each trial, in any order."""
        pack(trials)
        visit = Visit(uuid4().hex, _own_modules())

        def run(some: Iterator[Trial]) -> Iterator[Outcome]:
            if self.client.status != "running":
                raise ConnectionError("the connection to the scheduler was lost")
            backend = _Backend(client=self.client)
            parallel = Parallel(-1, backend, batch_size=1, return_as="generator_unordered")
            return parallel(delayed(visit.run)(x.key, pickle.dumps(x)) for x in some)

        return surviving(run, trials)


def _own_modules() -> dict[str, bytes]:
    """The source of each module of the user's that is loaded, by its path on a worker."""
    files = {}
    for name, module in list(sys.modules.items()):
        spec = getattr(module, "__spec__", None)
        origin = spec.origin if spec and spec.name == name and spec.origin else ""
        if origin.endswith(".py") and is_users(name, origin) and Path(origin).is_file():
            ending = "/__init__.py" if hasattr(module, "__path__") else ".py"
            files[name.replace(".", "/") + ending] = Path(origin).read_bytes()
    return files


@contextmanager
def connected(address: str) -> Iterator[Cluster]:
    """It checks that the scheduler answers, and that it and its workers have this package."""
    for name in ("distributed", "distributed.client"):  # each failure gets one line of ours
        logging.getLogger(name).setLevel(logging.CRITICAL + 1)
    try:
        client = Client(address, timeout=_PATIENCE, set_as_default=False)
    except (OSError, ValueError, RuntimeError) as error:
        raise UsageError(f"no Dask scheduler answers at {address}: {error}") from error
    with client:
        try:
            client.run_on_scheduler(version, "manifold-lab")
            client.run(version, "manifold-lab")
        except ImportError as error:
            message = f"install manifold-lab for the scheduler at {address} and for its workers"
            raise UsageError(message) from error
        yield Cluster(client)


class _Backend(DaskDistributedBackend):
    """joblib's own would wait forever on a task that Dask gives up or cancels, and would run the
    trials here if the cluster had one thread."""

    def effective_n_jobs(self, n_jobs: int) -> int:
        try:
            return max(2, super().effective_n_jobs(n_jobs))
        except TimeoutError as error:
            raise TimeoutError("the scheduler has no workers") from error

    def submit(self, func: Any, callback: Any = None) -> Future[Any]:
        future: Future[Any] = super().submit(func, callback)
        future.add_done_callback(lambda done: done.exception() and callback(done.exception()))
        return future

    def retrieve_result_callback(self, out: Any) -> Any:
        if isinstance(out, KilledWorker | CancelledError):
            raise BrokenExecutor(str(out))
        if isinstance(out, BaseException):
            raise out
        return super().retrieve_result_callback(out)
