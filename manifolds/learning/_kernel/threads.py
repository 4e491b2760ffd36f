"""Threads for work that releases the GIL."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

from joblib import cpu_count

from manifolds._common import thread_pools

Item = TypeVar("Item")
Result = TypeVar("Result")

_Team = tuple[ThreadPoolExecutor | None, int]
_KEPT: ContextVar[_Team | None] = ContextVar("threads", default=None)


def in_threads(work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """`map`, on the threads that BLAS may use and gives up meanwhile. Results come in order, so a
    sum of them does not depend on the threads, and only a few are held at a time."""
    with _team() as (pool, count):
        if pool is None:
            yield from map(work, items)
            return
        waiting: deque[Future[Result]] = deque()
        for item in items:
            waiting.append(pool.submit(work, item))
            if len(waiting) > 2 * count:
                yield waiting.popleft().result()
        yield from (each.result() for each in waiting)


@contextmanager
def threads_kept() -> Iterator[None]:
    """For many short calls of `in_threads`. Between them BLAS would wake its own threads, which
    then spin on the cores that ours need."""
    with _team() as team:
        token = _KEPT.set(team)
        try:
            yield
        finally:
            _KEPT.reset(token)


@contextmanager
def _team() -> Iterator[_Team]:
    if kept := _KEPT.get():
        yield kept
        return
    libraries = thread_pools().select(user_api="blas").info()
    count = min((library["num_threads"] for library in libraries), default=cpu_count())
    if count == 1 or (count := min(count, cpu_count())) == 1:
        yield None, 1
        return
    with thread_pools().limit(limits=1), ThreadPoolExecutor(count) as pool:
        yield pool, count
