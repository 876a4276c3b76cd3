"""Progress on standard error: bars on a terminal, and an occasional line in a log."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from amble.progress import Progress

_SECONDS_BETWEEN_LINES = 10.0


@contextmanager
def progress_bars() -> Iterator[Progress]:
    if not sys.stderr.isatty():
        yield _ProgressLines()
        return

    from rich import progress as rich
    from rich.console import Console

    columns = (rich.TextColumn("{task.description}", markup=False), rich.BarColumn(), rich.TimeRemainingColumn())
    with rich.Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bars:
        rows: dict[str, rich.TaskID] = {}

        def show(task: str, done: float, total: float) -> None:
            if task not in rows:
                rows[task] = bars.add_task(task)
            bars.update(rows[task], completed=done, total=total)

        yield show


class _ProgressLines:
    def __init__(self) -> None:
        self._task = ""
        self._began = self._shown = self._done_at_start = 0.0

    def __call__(self, task: str, done: float, total: float) -> None:
        now = time.monotonic()
        if task != self._task:
            self._task, self._began, self._shown, self._done_at_start = task, now, now, done
            print(f"{task}...", file=sys.stderr)
        elif now - self._shown > _SECONDS_BETWEEN_LINES and self._done_at_start < done < total:
            self._shown = now
            left = (now - self._began) * (total - done) / (done - self._done_at_start)
            print(f"{task}: {done / total:.0%}, {left // 60:.0f}:{int(left % 60):02} left", file=sys.stderr)
