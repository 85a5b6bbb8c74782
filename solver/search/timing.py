"""The clock that says what a search cost."""

from time import perf_counter, thread_time

# On Windows a thread's time moves in steps of 15.6 ms, whatever `get_clock_info` says, and most
# searches would take none. Elapsed time is then the better measure.
_IS_FINE = len({thread_time() for _ in range(100)}) > 3

cpu_time = thread_time if _IS_FINE else perf_counter
