"""A progress bar on a terminal, and nothing at all in a pipe."""

import sys
from contextlib import suppress
from time import monotonic
from typing import TYPE_CHECKING, Self

if TYPE_CHECKING:
    from rich.progress import Progress

_SECONDS_A_FRAME = 0.1


class ProgressBar:
    def __init__(self, *, shown: bool | None = None) -> None:
        """If told to, it draws in a pipe too, which is what a notebook's cell looks like."""
        self._bar = _rich_bar() if (sys.stderr.isatty() if shown is None else shown) else None
        self._stage = ""
        self._drawn_at = 0.0

    def __enter__(self) -> Self:
        if self._bar:
            self._bar.start()
        return self

    def __exit__(self, *exception: object) -> None:
        if self._bar:
            with suppress(OSError):
                self._bar.stop()

    def show(self, stage: str, done: int = 0, total: int | None = None, detail: str = "") -> None:
        if not self._bar or (
            stage == self._stage and monotonic() < self._drawn_at + _SECONDS_A_FRAME
        ):
            return
        count = f"{done:,}/{total:,}" if total else f"{done:,}" if done else ""
        count = f"{count} {detail}".strip()
        try:
            if stage != self._stage:
                for task in self._bar.task_ids:
                    self._bar.remove_task(task)
                self._bar.add_task(stage, total=total, count="")
            self._bar.update(
                self._bar.task_ids[0], completed=done, total=total, count=count, refresh=True
            )
        except OSError:  # The terminal was closed, which is no reason for the work to fail.
            self._bar = None
        self._stage, self._drawn_at = stage, monotonic()


def _rich_bar() -> "Progress":
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TimeElapsedColumn, TimeRemainingColumn

    # No thread of its own, and no hold on the standard streams: workers are forked beside it.
    return Progress(
        "{task.description}",
        BarColumn(),
        "{task.fields[count]}",
        TimeElapsedColumn(),
        TimeRemainingColumn(),
        console=Console(
            stderr=True, force_terminal=None if sys.stderr.isatty() else True, force_jupyter=False
        ),
        auto_refresh=False,
        transient=True,
        redirect_stdout=False,
        redirect_stderr=False,
    )
