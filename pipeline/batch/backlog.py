"""The instances that a run must solve. It holds only their ids, so a million take little room."""

from array import array
from collections import Counter
from collections.abc import Iterator

from models.database import Store
from models.queries.instances import texts_of
from pipeline.workers.executor import Job, TablePlan, Task
from solver import Engine, Limits
from solver.distance_tables import worth_a_table
from solver.puzzle import AnyPuzzle
from solver.puzzles import BUILT_IN

_TASKS_A_QUERY = 2000
_LEAST_SECONDS_FOR_A_TABLE = 15


class Backlog:
    def __init__(self) -> None:
        self._ids = array("q")
        self._sources = array("I")
        """By instance id, how many of this run's sources hold it."""
        self._goal_counts: Counter[str] = Counter()
        self._goal_examples: dict[str, AnyPuzzle] = {}

    def __len__(self) -> int:
        return len(self._ids)

    def add(self, instance_id: int, puzzle: AnyPuzzle) -> None:
        """Note one source of an open instance."""
        if instance_id >= len(self._sources):
            self._sources.extend([0] * (instance_id + 4096 - len(self._sources)))
        self._sources[instance_id] += 1
        if self._sources[instance_id] == 1:
            self._ids.append(instance_id)
            # Tables are for compiled kernels, and a plugin's code must not be able to stop a run.
            if puzzle.name in BUILT_IN and (key := puzzle.goal_key()):
                self._goal_counts[key] += 1
                self._goal_examples.setdefault(key, puzzle)

    def sources_of(self, instance_id: int) -> int:
        return self._sources[instance_id]

    def tasks(self, store: Store) -> Iterator[Task]:
        for at in range(0, len(self._ids), _TASKS_A_QUERY):
            with store.reading() as connection:
                some = texts_of(connection, self._ids[at : at + _TASKS_A_QUERY])
            yield from some

    def table_plan(self, job: Job, workers: int) -> TablePlan:
        counts = {
            key: count
            for key, count in self._goal_counts.items()
            if job.engine is Engine.TABLE
            or (
                job.engine is Engine.AUTO
                and worth_a_table(self._goal_examples[key], count, workers)
            )
        }
        # A table may take as long as the searches that it replaces would have been allowed.
        seconds = job.limits.seconds and max(
            _LEAST_SECONDS_FOR_A_TABLE, job.limits.seconds * max(counts.values(), default=0)
        )
        instances = tuple(str(self._goal_examples[key]) for key in counts)
        return TablePlan(instances, Limits(seconds, job.limits.memory))
