"""The parent's hold on one worker."""

from collections import deque
from collections.abc import Callable
from functools import partial
from time import monotonic
from typing import Any

from models.records import Outcome
from pipeline.errors import CommandError
from pipeline.workers.attempt import Attempter
from pipeline.workers.child import Child
from pipeline.workers.executor import Task
from pipeline.workers.gauge import Gauge, Snapshot
from pipeline.workers.worker import serve

_STALL_SECONDS = 5


class WorkerHandle(Child):
    def __init__(self, context: Any, make_attempter: Callable[[Gauge], Attempter]) -> None:
        self.gauge = Gauge(context)
        self.tasks: deque[Task] = deque()
        """Sent, and neither answered nor given back."""
        self.ready = False
        self.started_at = monotonic()
        self._answered = self._idle_size = 0
        super().__init__(context, serve, partial(make_attempter, self.gauge))
        self.limit_waits(_STALL_SECONDS)

    def give(self, chunk: list[Task]) -> None:
        """Only for an idle worker, which is reading: so neither end can block the other."""
        self.tasks.extend(chunk)
        self._idle_size = self.size()
        self.gauge.expect(_STALL_SECONDS)
        self.send(chunk)

    def receive(self) -> tuple[list[Outcome], list[Task]]:
        """The outcomes that have arrived, and the tasks that the worker gave back."""
        outcomes: list[Outcome] = []
        returned: list[Task] = []
        for message in () if self.hung_up else self.messages():
            if isinstance(message, str):
                raise CommandError(f"the workers cannot start: {message}")
            if message is None:
                self.ready = True
                continue
            rows, given_back = message
            outcomes += map(Outcome._make, rows)
            self._answered += len(rows)
            for _ in rows:
                self.tasks.popleft()
            returned[:0] = [self.tasks.pop() for _ in range(given_back)][::-1]
        return outcomes, returned

    def take_task_at(self, snapshot: Snapshot) -> Task | None:
        """Remove the task that was in hand at this snapshot, unless it has been answered since."""
        place = snapshot.begun - self._answered - 1
        if place < 0:
            return None
        task = self.tasks[place]
        del self.tasks[place]
        return task

    def growth(self) -> int:
        """The bytes that the process has gained since it was last idle."""
        return self.size() - self._idle_size
