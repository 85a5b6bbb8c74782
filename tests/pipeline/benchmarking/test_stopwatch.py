from itertools import count
from time import thread_time

from pipeline.benchmarking.stopwatch import looped


def test_quick_work_is_looped_and_its_time_shared_out():
    started, calls = thread_time(), count(1)
    timing = looped(calls.__next__, 0.005, bool)
    assert timing.value > 1
    assert 0 < timing.cpu_seconds * timing.value <= thread_time() - started


def test_work_that_fills_the_time_or_fails_is_done_once():
    assert looped(count(1).__next__, 0, bool).value == 1
    assert looped(count(1).__next__, 60, lambda _: False).value == 1
