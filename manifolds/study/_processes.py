"""Worker processes, for trials and for figures."""

import os
import signal
import threading
import time
import warnings
from contextlib import suppress

import psutil
from joblib import Parallel, parallel_config


def pool(jobs: int, run: str, most: int | None = None, in_order: bool = False) -> Parallel:
    """Results come one by one as they end, so that each can be stored at once. At `most` so many
    tasks are in flight. Each `run` gets new workers, since old ones would keep old modules."""
    # loky replaces a worker that has grown, and loses nothing by it.
    warnings.filterwarnings("ignore", "A worker stopped while some jobs were given")
    with parallel_config("loky", initializer=serve, initargs=(os.getpid(), run)):
        ahead = most if most and most < jobs else 2 * jobs
        returned = "generator" if in_order else "generator_unordered"
        return Parallel(jobs, batch_size=1, pre_dispatch=ahead, return_as=returned)


def serve(parent: int, run: str) -> None:
    """Leave Ctrl-C to the parent, and do not outlive it if it is killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def watch() -> None:
        # On Windows an orphan keeps its parent's number, so that cannot be watched instead.
        with suppress(psutil.NoSuchProcess):
            process = psutil.Process(parent)
            while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.2)
        os._exit(1)

    threading.Thread(target=watch, name=run, daemon=True).start()
