"""The clock that says what a search cost, on all its threads."""

from time import perf_counter, process_time

# On Windows CPU time moves in steps of 15.6 ms, whatever `get_clock_info` says, and most
# searches would take none. Elapsed time is then the better measure.
_IS_FINE = len({process_time() for _ in range(100)}) > 3

cpu_time = process_time if _IS_FINE else perf_counter
