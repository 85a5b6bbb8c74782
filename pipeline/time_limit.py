"""A limit on a plugin's code where it runs in the command's own process, as `parse` does."""

import atexit
import signal
import threading
from math import inf
from time import monotonic
from types import FrameType
from typing import Any

from solver.reading.entries import TooSlow

_TICK_SECONDS = 0.1


class _Overdue(BaseException):
    """Like KeyboardInterrupt, it passes through a plugin's `except Exception`."""


class TimeLimit:
    """Makes a block that takes too long raise TooSlow. It takes a signal, and so the main thread.

    A batch enters it for every instance, so that only reads the clock. A timer ticks meanwhile.
    """

    def __init__(self, seconds: float) -> None:
        self._seconds, self._deadline, self._depth = seconds, inf, 0
        self._ticks_until = 0.0
        self._outer_handler: Any = None

    def __enter__(self) -> None:
        self._depth += 1
        if self._depth == 1:
            now = monotonic()
            self._deadline = now + self._seconds
            if now >= self._ticks_until:
                self._set_timer()

    def __exit__(self, kind: type[BaseException] | None, *details: object) -> None:
        self._depth -= 1
        if not self._depth:
            self._deadline = inf
            if kind is _Overdue:
                cause = f"the plugin passed the timeout of {self._seconds:g} s while reading this"
                raise TooSlow(cause) from None

    def _set_timer(self) -> None:
        if hasattr(signal, "setitimer") and threading.current_thread() is threading.main_thread():
            if (outer := signal.signal(signal.SIGALRM, self._tick)) != self._tick:
                self._outer_handler = outer
                atexit.register(signal.setitimer, signal.ITIMER_REAL, 0)
            self._ticks_until = monotonic() + _TICK_SECONDS
            signal.setitimer(signal.ITIMER_REAL, _TICK_SECONDS)

    def _tick(self, number: int, frame: FrameType | None) -> None:
        if callable(self._outer_handler):
            self._outer_handler(number, frame)  # Ctrl-C uses this timer too, and comes first.
        if self._depth:
            self._set_timer()
            if monotonic() > self._deadline and frame and frame.f_globals is not globals():
                raise _Overdue
