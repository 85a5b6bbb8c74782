"""Ctrl-C and SIGTERM as a request, so that a run stops between transactions and loses nothing."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager
from time import monotonic
from types import FrameType
from typing import Any, Self

_SECONDS_TO_STOP = 0.8


class Interrupted(BaseException):
    """The run was asked to stop. Like KeyboardInterrupt, it passes through `except Exception`."""


class Interruption:
    def __init__(self) -> None:
        self._asked_at: float | None = None
        self._abrupt = False
        self._before: dict[signal.Signals, Any] = {}

    def __enter__(self) -> Self:
        numbers = [signal.SIGINT, signal.SIGTERM]
        # A closed terminal stops the run too, except under nohup.
        if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) is not signal.SIG_IGN:
            numbers.append(signal.SIGHUP)
        self._before = {number: signal.signal(number, self._handle) for number in numbers}
        return self

    def __exit__(self, *exception: object) -> None:
        for number, handler in self._before.items():
            signal.signal(number, handler)

    def asked(self) -> bool:
        return self._asked_at is not None

    def can_wait(self) -> bool:
        """Whether there is still time to wait for something, such as a busy store."""
        return self._asked_at is None or monotonic() - self._asked_at < _SECONDS_TO_STOP

    def check(self) -> None:
        if self.asked():
            raise Interrupted

    @contextmanager
    def at_once(self) -> Iterator[None]:
        """For a wait that may never end, and that has nothing to lose."""
        self._abrupt = True
        try:
            self.check()
            yield
        finally:
            self._abrupt = False

    def _handle(self, number: int, frame: FrameType | None) -> None:
        self._asked_at = self._asked_at or monotonic()
        if self._abrupt or monotonic() - self._asked_at > 2 * _SECONDS_TO_STOP:
            raise Interrupted  # If asked again, we seem to be stuck.
