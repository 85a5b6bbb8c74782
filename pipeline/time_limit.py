"""A limit on a plugin's code where it runs in the command's own process, as `parse` does."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType

from solver.reading.entries import TooSlow

_AGAIN_SECONDS = 0.1
_LONGEST_SECONDS = 1e8


class _Overdue(BaseException):
    """Like KeyboardInterrupt, it passes through a plugin's `except Exception`."""


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """Raise TooSlow if the block takes longer. It takes a timer signal, and so a main thread."""
    if not _timer_is_free():
        yield
        return

    def expire(number: int, frame: FrameType | None) -> None:
        if callable(before):
            before(number, frame)  # Ctrl-C sets this timer too, and comes first.
        raise _Overdue

    before = signal.signal(signal.SIGALRM, expire)
    try:
        try:
            signal.setitimer(signal.ITIMER_REAL, min(seconds, _LONGEST_SECONDS), _AGAIN_SECONDS)
            yield
        finally:
            if signal.getitimer(signal.ITIMER_REAL)[1]:  # Only ours repeats.
                signal.setitimer(signal.ITIMER_REAL, 0)
            signal.signal(signal.SIGALRM, before)
    except _Overdue:
        raise TooSlow(f"the plugin passed the timeout of {seconds:g} s in reading this") from None


def _timer_is_free() -> bool:
    """An outer limit, or a Ctrl-C, may be using it."""
    can_signal = threading.current_thread() is threading.main_thread()
    return (
        can_signal and hasattr(signal, "setitimer") and not signal.getitimer(signal.ITIMER_REAL)[0]
    )
