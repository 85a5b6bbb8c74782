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
    def with_nothing_to_lose(self) -> Iterator[None]:
        """Work that may get stuck, on a pipe or in a plugin, and is cut short if it does."""
        if not hasattr(signal, "setitimer"):  # On Windows that takes a second Ctrl-C.
            yield
            return
        before = signal.signal(signal.SIGALRM, lambda *_: self.check())
        self._abrupt = True
        try:
            self.check()
            yield
        finally:
            self._abrupt = False
            signal.setitimer(signal.ITIMER_REAL, 0)
            signal.signal(signal.SIGALRM, before)

    def _handle(self, number: int, frame: FrameType | None) -> None:
        if self._asked_at is None:
            self._asked_at = monotonic()
            if self._abrupt:
                signal.setitimer(signal.ITIMER_REAL, _SECONDS_TO_STOP / 2)
        elif monotonic() - self._asked_at > 2 * _SECONDS_TO_STOP:
            raise Interrupted  # Asked again, and we seem to be stuck.
