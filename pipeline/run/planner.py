"""Which distance tables repay their building, for the goals of a batch."""

from collections.abc import Callable, Mapping
from contextlib import suppress

from pipeline.run.backlog import Goal
from pipeline.workers.executor import Executor, TablePlan
from pipeline.workers.sandbox import Died, Overdue, Sandbox
from solver import Engine, Limits, parse
from solver.puzzle import Catalog
from solver.puzzles import BUILT_IN
from solver.search.registry import needing_tables

_LEAST_SECONDS_FOR_A_TABLE = 15
_ANY_NUMBER = 10**9


class Planner:
    def __init__(self, executor: Executor, pulse: Callable[[], None]) -> None:
        """`pulse` is called while a plugin keeps it waiting."""
        self._job, self._workers = executor.job, executor.workers
        self._sandbox = Sandbox(self._job.plugin_files, pulse)

    def close(self) -> None:
        self._sandbox.close()

    def plan(self, goals: Mapping[str, Goal]) -> TablePlan:
        limits, needs, most = self._job.limits, [], 0
        for goal in goals.values():
            for engine in self._engines(goal.example, goal.count):
                needs.append((engine, goal.example))
                most = max(most, goal.count)
        # A table may take as long as the searches that it replaces would have been allowed.
        seconds = limits.seconds and max(_LEAST_SECONDS_FOR_A_TABLE, limits.seconds * most)
        return TablePlan(tuple(needs), Limits(seconds, limits.memory))

    def is_decided(self, goals: Mapping[str, Goal]) -> bool:
        """Whether no number of further instances with these goals would call for another table."""
        return all(
            self._engines(goal.example, goal.count) == self._engines(goal.example, _ANY_NUMBER)
            for goal in goals.values()
        )

    def _engines(self, line: str, count: int) -> list[Engine]:
        question = self._job.engine, line, count, self._workers
        if line.partition(" ")[0] in BUILT_IN:
            return _needing_tables(BUILT_IN, *question)
        # A plugin's fault must not stop the run. A worker will meet it too, and report it.
        with suppress(Died, Overdue):
            seconds = self._job.limits.seconds or _LEAST_SECONDS_FOR_A_TABLE
            return self._sandbox.call(seconds, _needing_tables, *question)
        return []


def _needing_tables(
    catalog: Catalog, engine: Engine, line: str, count: int, workers: int
) -> list[Engine]:
    with suppress(*() if catalog is BUILT_IN else (Exception, SystemExit)):
        return [
            each.engine for each in needing_tables(engine, parse(line, catalog), count, workers)
        ]
    return []
