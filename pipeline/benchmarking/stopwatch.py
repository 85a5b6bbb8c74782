"""Timing one piece of work, however quick it is."""

from collections.abc import Callable, Mapping
from pathlib import Path
from time import perf_counter
from typing import Generic, NamedTuple, TypeVar

from pipeline.workers.attempt import Attempter
from pipeline.workers.executor import Job
from pipeline.workers.gauge import Gauge
from solver import Result
from solver.puzzle import AnyPuzzle
from solver.search import search
from solver.search.timing import cpu_time
from solver.shortcuts import trusted

# Work that waits, or that seldom gets the processor, must not be looped past the pool's grace.
_LONGEST_LOOP_SECONDS = 0.25

_Value = TypeVar("_Value")


class Timing(NamedTuple, Generic[_Value]):
    value: _Value
    seconds: float
    cpu_seconds: float


def looped(
    work: Callable[[], _Value], least_seconds: float, succeeded: Callable[[_Value], bool]
) -> Timing[_Value]:
    """The last value and the mean times, from enough calls to fill this much CPU time."""
    started, cpu_started, calls = perf_counter(), cpu_time(), 0
    while True:
        value = work()
        calls += 1
        seconds, cpu_seconds = perf_counter() - started, cpu_time() - cpu_started
        if not succeeded(value):
            return Timing(value, seconds, cpu_seconds)
        if cpu_seconds >= least_seconds or seconds >= _LONGEST_LOOP_SECONDS:
            return Timing(value, seconds / calls, cpu_seconds / calls)


class Stopwatch(Attempter):
    """An attempter that warms up before each search, and loops the quick ones."""

    def __init__(
        self, least_seconds: float, job: Job, table_folders: Mapping[str, Path], gauge: Gauge
    ) -> None:
        super().__init__(job, table_folders, gauge)
        self._least_seconds = least_seconds

    def search(self, puzzle: AnyPuzzle) -> Result:
        self._warm_up(puzzle)
        analysis = trusted(puzzle).rule_analysis(puzzle.start())

        def once() -> Result:
            if analysis:
                analysis.start_afresh()
            return Attempter.search(self, puzzle)

        timing = looped(once, self._least_seconds, lambda last: last.status.settled)
        return timing.value._replace(seconds=timing.seconds, cpu_seconds=timing.cpu_seconds)

    def _warm_up(self, puzzle: AnyPuzzle) -> None:
        """The same search, cut short if it is long, since then a cold start is lost in it."""
        limits = self.job.limits._replace(seconds=self._least_seconds / 2)
        search(
            puzzle, puzzle.start(), self.job.engine, limits, self.tables, None, self.gauge.announce
        )
