"""The instances that a run must solve. It holds only their ids, so a million take little room."""

from array import array
from collections import Counter
from collections.abc import Iterator, Sequence

from models.database import Store
from models.queries.instances import texts_of
from pipeline.batch.planner import Goal
from pipeline.workers.executor import Task
from solver import Status

_TASKS_A_QUERY = 2000
_STATUSES = [None, *Status]
_CODES: dict[str | None, int] = {status: code for code, status in enumerate(_STATUSES)}


class Backlog:
    def __init__(self, statuses: Counter[str]) -> None:
        """`statuses` counts each source once its instance is answered."""
        self.goals: dict[str, Goal] = {}
        self._statuses = statuses
        self._ids = array("q")
        self._given = 0
        self._held_from: int | None = None
        """The place of the first instance with a goal that is new since `release`."""
        self._sources, self._answers = array("I"), bytearray()
        """By instance id, how many of this run's sources hold it, and the code of its status."""

    def __len__(self) -> int:
        return len(self._ids)

    def __contains__(self, instance_id: int) -> bool:
        return instance_id < len(self._sources) and self._sources[instance_id] > 0

    def add(self, instance_id: int, text: str, goal: str | None) -> bool:
        """Note one source of an open instance. Returns whether it is the first."""
        if instance_id >= len(self._sources):
            room = bytes(instance_id + 4096 - len(self._sources))
            self._sources.extend(room)
            self._answers.extend(room)
        self._sources[instance_id] += 1
        if self._sources[instance_id] > 1:
            if status := _STATUSES[self._answers[instance_id]]:
                self._statuses[status] += 1
            return False
        if goal in self.goals:
            self.goals[goal].count += 1
        elif goal:
            self.goals[goal] = Goal(text)
            if self._held_from is None:
                self._held_from = len(self._ids)
        self._ids.append(instance_id)
        return True

    def answer(self, ids: Sequence[int], status: str) -> None:
        code = _CODES[status]
        for id in ids:
            self._answers[id] = code
        self._statuses[status] += sum(map(self._sources.__getitem__, ids))

    def is_waiting(self) -> bool:
        """Whether any instance has yet to be given out."""
        return self._given < len(self._ids)

    def is_held(self) -> bool:
        return self._given == self._held_from

    def release(self) -> None:
        """Every goal so far is planned for."""
        self._held_from = None

    def tasks(self, store: Store) -> Iterator[Task | None]:
        """In reading order, and without end: None stands for each time that there is no task."""
        while True:
            ids = self._next_ids()
            self._given += len(ids)
            yield from store.read(texts_of, ids) if ids else [None]

    def _next_ids(self) -> "array[int]":
        end = self._given + _TASKS_A_QUERY
        return self._ids[
            self._given : end if self._held_from is None else min(end, self._held_from)
        ]
