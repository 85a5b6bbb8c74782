"""The clock that says what a search cost."""

from threading import local
from time import perf_counter, thread_time

# On Windows a thread's time moves in steps of 15.6 ms, whatever `get_clock_info` says, and most
# searches would take none. Elapsed time is then the better measure.
_IS_FINE = len({thread_time() for _ in range(100)}) > 3
_borrowed = local()


def cpu_time() -> float:
    return thread_time() + float(vars(_borrowed).get("seconds", 0)) if _IS_FINE else perf_counter()


def borrow(seconds: float) -> None:
    """Count as this thread's the time that another has spent working for it."""
    _borrowed.seconds = vars(_borrowed).get("seconds", 0) + seconds
