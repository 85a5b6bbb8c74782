"""What a batch asks of whatever runs its searches, and how their tasks are scheduled.

Tasks wait in one queue, and go to idle workers in chunks. A task leaves its chunk only by being
answered or by going back to the front of the queue, so none is lost or answered twice.
"""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import islice
from math import ceil, inf
from time import monotonic
from typing import NamedTuple

from models.records import Outcome, Question
from pipeline.errors import CommandError
from pipeline.inputs.plugin_hash import PluginHash
from pipeline.inputs.plugins import PluginFile
from pipeline.workers.gauge import Snapshot
from solver import Engine, Limits

POLL_SECONDS = 0.05
_LARGEST_CHUNK = 5000

Task = tuple[int, str]
"""An instance's id and its one-line form. A worker needs neither files nor the store."""


class Job(NamedTuple):
    """What holds for every task of a run."""

    engine: Engine
    limits: Limits
    plugin_files: tuple[PluginFile, ...]
    plugin_hashes: Mapping[str, PluginHash]
    question: Question | None = None
    """If given, each instance is explored instead of solved."""
    threads: int = 1
    """How many of the executor's cores one task takes, as far as its machine has them."""
    trial_seconds: float = inf
    """How long an exploration may go on here, if more threads would speed it up."""

    def stamp(self, puzzle: str) -> str | None:
        """The `plugin_hash` of a result that this process has just found."""
        return self.plugin_hashes[puzzle].stamp() if puzzle in self.plugin_hashes else None


class TablePlan(NamedTuple):
    """The distance tables to have ready before the first task."""

    needs: tuple[tuple[Engine, str], ...]
    """Each engine that needs tables, with one instance for each goal."""
    limits: Limits


class Setup(NamedTuple):
    """How the preparing of tables went."""

    seconds: float = 0.0
    failure: str | None = None
    """Why some of them are missing."""


class Executor(ABC):
    """The scheduler. A subclass carries the chunks to its own kind of worker."""

    chunk_seconds: float
    """How much work is worth a message."""
    report_seconds: float
    """How long a worker may keep an outcome to itself."""

    def __init__(self, job: Job, workers: int) -> None:
        self.job, self.workers = job, workers
        self._queue: deque[Task] = deque()
        self._chunk_size = 1

    @abstractmethod
    def anticipate(self, plan: TablePlan) -> None:
        """A part of the plan, while files are still being read. Work on it may start now."""

    @abstractmethod
    def prepare(self, plan: TablePlan, pulse: Callable[[], None]) -> Setup:
        """Load or build the tables. Only between runs.

        Calls `pulse` several times a second, and lets its exceptions through.
        """

    def run(
        self, tasks: Iterable[Task | None], stop: Callable[[], bool]
    ) -> Iterator[list[Outcome]]:
        """Yield one outcome for each task, in lists of any size, several lists a second.

        None among the tasks means that there are no more for now: this returns if all are answered.
        Once `stop` is true, yields what has already finished and returns.
        """
        remaining = iter(tasks)
        while not stop():
            wanted = 2 * self.workers * self._chunk_size - len(self._queue)
            self._queue.extend(islice(iter(partial(next, remaining, None), None), max(0, wanted)))
            if not (self._queue or self._busy()):
                return
            self._hand_out()
            outcomes = self._collect()
            try:
                if not stop():  # A signal to the whole group kills workers through no task's fault.
                    outcomes += self._supervise()
                    self._hand_out()  # Before the caller takes its time over the outcomes.
            except CommandError:
                yield outcomes
                raise
            yield outcomes
        deadline = monotonic() + 1.5 * self.report_seconds
        while self._busy() and monotonic() < deadline:
            yield self._collect()
        self._cancel()
        self._queue.clear()

    def assign(self, job: Job) -> None:
        """Between two runs, take on another job with the same plugins and tables."""
        self._cancel()
        self.job, self._chunk_size = job, 1

    @abstractmethod
    def most_threads(self) -> int:
        """How many cores one task could have."""

    @abstractmethod
    def progress(self) -> Snapshot | None:
        """How far the oldest task in hand has got, if that is known."""

    def note_pause(self, seconds: float) -> None:  # noqa: B027
        """In the middle of a `run`, something that should be quick took this long."""

    def withdraw(self) -> list[Task]:
        """In the middle of a `run`, give up the tasks that wait behind another."""
        kept = 0 if self._busy() else 1
        return [self._queue.pop() for _ in range(len(self._queue) - kept)][::-1]

    def close(self) -> None:
        """Leave no search running."""
        self._cancel()

    @abstractmethod
    def _busy(self) -> bool:
        """Whether any worker holds a chunk."""

    @abstractmethod
    def _hand_out(self) -> None:
        """Give each idle worker the next chunk."""

    @abstractmethod
    def _collect(self) -> list[Outcome]:
        """What has finished, after waiting up to POLL_SECONDS for it."""

    @abstractmethod
    def _supervise(self) -> list[Outcome]:
        """Deal with workers that came, went or broke a limit. Returns the failures that makes."""

    @abstractmethod
    def _cancel(self) -> None:
        """End the searches in hand."""

    def _next_chunk(self) -> list[Task]:
        size = min(self._chunk_size, ceil(len(self._queue) / self.workers))
        return [self._queue.popleft() for _ in range(size)]

    def _put_back(self, tasks: Sequence[Task]) -> None:
        self._queue.extendleft(reversed(tasks))

    def _resize_chunks(self, answered: int, seconds: float) -> None:
        """To `chunk_seconds` of tasks like these, reached by steps in case they were flukes."""
        ideal = int(answered * self.chunk_seconds / max(seconds, 1e-6))
        self._chunk_size = max(1, min(ideal, 4 * self._chunk_size, _LARGEST_CHUNK))
