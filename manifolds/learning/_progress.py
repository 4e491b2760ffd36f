"""A progress bar for a fit that takes more than a moment."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskID, TextColumn, TimeElapsedColumn

_SHOWN: ContextVar[tuple[Progress, TaskID] | None] = ContextVar("progress", default=None)


@contextmanager
def showing_progress(is_wanted: bool, name: str) -> Iterator[None]:
    """Meanwhile `report` draws on the standard error stream."""
    if not is_wanted:
        yield
        return
    columns = TextColumn("{task.description}"), BarColumn(), TimeElapsedColumn()
    with Progress(*columns, console=Console(stderr=True), redirect_stdout=False) as bar:
        token = _SHOWN.set((bar, bar.add_task(name, total=1)))
        try:
            yield
            report(f"{name}: done", 1)
        finally:
            _SHOWN.reset(token)


def report(stage: str, share: float = 0.0) -> None:
    """That a fit has done about that `share` of one stage."""
    if shown := _SHOWN.get():
        shown[0].update(shown[1], description=stage, completed=share)
