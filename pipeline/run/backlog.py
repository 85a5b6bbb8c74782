"""The instances that a run has yet to give to its workers."""

from array import array
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from pipeline.workers.executor import Task


@dataclass(slots=True)
class Goal:
    """The open instances that share a goal key."""

    example: str
    count: int = 0


class Backlog:
    """Each parcel's tasks wait as one array and one string, so a million take little room."""

    def __init__(self) -> None:
        self.goals: dict[str, Goal] = {}
        self.total = 0
        """Of all the tasks that were ever added."""
        self._ready: deque[tuple[array[int], str]] = deque()
        self._held: list[tuple[array[int], str]] = []
        """From the first parcel with a goal that is new since `release`."""

    def add(self, tasks: Sequence[tuple[int, str, str | None]]) -> None:
        """Each is an instance's id, its one-line form and its goal key."""
        if not tasks:
            return
        ids, texts, keys = zip(*tasks, strict=True)
        known, examples = len(self.goals), dict(zip(keys[::-1], texts[::-1], strict=True))
        for key, count in Counter(filter(None, keys)).items():
            self.goals.setdefault(key, Goal(examples[key])).count += count
        line = self._held if self._held or len(self.goals) > known else self._ready
        line.append((array("q", ids), "\n".join(texts)))
        self.total += len(ids)

    def is_held(self) -> bool:
        """Whether the next task waits for its tables to be planned."""
        return bool(self._held and not self._ready)

    def release(self) -> None:
        """Every goal so far is planned for."""
        self._ready += self._held
        self._held = []

    def tasks(self) -> Iterator[Task | None]:
        """In reading order, and without end: None stands for each time that there is no task."""
        while True:
            while self._ready:
                ids, texts = self._ready.popleft()
                yield from zip(ids, texts.split("\n"), strict=True)
            yield None
