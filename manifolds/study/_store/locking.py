"""One run at a time in a folder."""

import errno
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import BaseFileLock, FileLock, SoftFileLock, Timeout

from manifolds.study._plan import UsageError
from manifolds.study._store.reading import HIDDEN

_NO_LOCKS = (errno.ENOLCK, errno.ENOTSUP, errno.EOPNOTSUPP, errno.ENOSYS)


@contextmanager
def locked(run: Path) -> Iterator[None]:
    """The system drops a lock with its process. On a file system that has none, as some on
    clusters, a file is the lock, and may outlast a run that is killed."""
    try:
        (run / HIDDEN).mkdir(parents=True, exist_ok=True)
    except (FileExistsError, NotADirectoryError, PermissionError) as error:
        raise UsageError(f"cannot write in the folder {run}: {error.strerror}") from error
    try:
        lock = _acquired(FileLock(run / HIDDEN / "lock"), run)
    except OSError as error:
        if error.errno not in _NO_LOCKS:
            raise
        lock = _acquired(SoftFileLock(run / HIDDEN / "in-use"), run)
    try:
        yield
    finally:
        lock.release()


def _acquired(lock: BaseFileLock, run: Path) -> BaseFileLock:
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise UsageError(
            f"another run is using {run}; wait for it, or choose another. If none is, delete "
            f"{lock.lock_file}"
        ) from None
    return lock
