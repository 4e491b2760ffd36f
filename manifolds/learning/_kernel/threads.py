"""Threads for work that releases the GIL."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

from joblib import cpu_count

from manifolds._common import thread_pools

Item = TypeVar("Item")
Result = TypeVar("Result")


def in_threads(work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """`map`, on the threads that BLAS may use and gives up meanwhile. Results come in order, so a
    sum of them does not depend on the threads, and only a few are held at a time."""
    libraries = thread_pools().select(user_api="blas").info()
    count = min([cpu_count(), *(library["num_threads"] for library in libraries)])
    if count == 1:
        yield from map(work, items)
        return
    waiting: deque[Future[Result]] = deque()
    with thread_pools().limit(limits=1), ThreadPoolExecutor(count) as pool:
        for item in items:
            waiting.append(pool.submit(work, item))
            if len(waiting) > 2 * count:
                yield waiting.popleft().result()
        yield from (each.result() for each in waiting)
