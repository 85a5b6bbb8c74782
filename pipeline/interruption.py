"""Ctrl-C and SIGTERM as a request, so that a run stops between transactions and loses nothing."""

import signal
from time import monotonic
from types import FrameType
from typing import Any, Self

_PATIENCE_SECONDS = 1.0


class Interrupted(Exception):
    """The run was asked to stop, and is at a point where it can."""


class Interruption:
    def __init__(self) -> None:
        self._asked_at: float | None = None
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

    def patient(self) -> bool:
        """Whether there is still time to wait for something, such as a busy store."""
        return self._asked_at is None or monotonic() - self._asked_at < _PATIENCE_SECONDS

    def check(self) -> None:
        if self.asked():
            raise Interrupted

    def _handle(self, number: int, frame: FrameType | None) -> None:
        if not self.patient():
            raise KeyboardInterrupt  # Asked again, and we seem to be stuck.
        self._asked_at = self._asked_at or monotonic()
