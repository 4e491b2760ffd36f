"""Trials on a Dask cluster, through joblib's backend."""

import logging
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import BrokenExecutor, CancelledError, Future
from contextlib import contextmanager
from dataclasses import dataclass, field
from importlib.metadata import version
from pathlib import Path
from typing import Any
from uuid import uuid4

import cloudpickle
from distributed import Client, KilledWorker
from joblib import Parallel, delayed
from joblib._dask import DaskDistributedBackend

from manifolds._user_files import Reference, UserFunction, local_imports
from manifolds.geometry._names import MeshFile
from manifolds.study._plan import UsageError
from manifolds.study._run.remote import Visit, installed_code
from manifolds.study._run.trials import Outcome, Trial
from manifolds.study._run.workers import surviving

_PATIENCE = 5  # seconds to wait for the scheduler


@dataclass
class Cluster:
    """The workers get what `scripts` import, and what the files that trials refer to do."""

    client: Client
    scripts: Sequence[Path] = field(default_factory=list)

    def __call__(self, trials: Sequence[Trial]) -> Generator[Outcome, None, None]:
        """One outcome for each trial, in any order."""
        references = [x for each in trials for x in each.point.values() if isinstance(x, Reference)]
        references = [x for x in references if not isinstance(x, MeshFile)]  # it imports nothing
        references += [x.function.home for x in trials if isinstance(x.function, UserFunction)]
        files = {
            f"{place}/{helper.relative_to(path.parent).as_posix()}": helper.read_bytes()
            for place, path in enumerate(sorted({*self.scripts, *(x.path for x in references)}))
            for helper in local_imports(path)
        }
        visit = Visit(uuid4().hex, installed_code(), files)

        def run(some: Iterator[Trial]) -> Iterator[Outcome]:
            if self.client.status != "running":
                raise ConnectionError("the connection to the scheduler was lost")
            backend = _Backend(client=self.client)
            parallel = Parallel(-1, backend, batch_size=1, return_as="generator_unordered")
            return parallel(delayed(visit.run)(x.key, cloudpickle.dumps(x)) for x in some)

        return surviving(run, trials)


@contextmanager
def connected(address: str, scripts: Sequence[Path] = ()) -> Iterator[Cluster]:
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
        yield Cluster(client, scripts)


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
