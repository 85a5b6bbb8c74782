"""The supervised pool of workers on this machine.

`multiprocess.Pool` cannot stop a task, and waits for ever for a worker that was killed. So here the
parent owns a pipe to each worker, enforces the limits that a worker did not, and replaces the dead.
"""

import os
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import islice
from math import ceil
from time import monotonic, sleep

import multiprocess
from multiprocess.connection import wait

from models.records import Outcome
from pipeline.errors import CommandError
from pipeline.pool.attempt import Attempter, failure
from pipeline.pool.executor import Job, TablePlan, Task
from pipeline.pool.gauge import Reading
from pipeline.pool.handle import WorkerHandle
from pipeline.pool.shelf import TableShelf
from pipeline.pool.worker import COURIER_SECONDS
from solver import Status
from solver.budget import limit_message

_POLL_SECONDS = 0.05
_CHUNK_SECONDS = 0.06
_SECONDS_AROUND_A_SEARCH = 20e-6
_LARGEST_CHUNK = 2000
_MEMORY_SLACK = 48 * 2**20
_START_SECONDS = 120
_SUSPENDED_SECONDS = 2
_STARTS_A_TURN = 16  # So that a big pool starts without going deaf to Ctrl-C.
_MOST_FAILED_STARTS = 5


class LocalPool:
    """An Executor. Workers start when there is work, and stay from one `run` to the next."""

    def __init__(
        self,
        job: Job,
        workers: int,
        start_method: str | None = None,
        attempter: type[Attempter] = Attempter,
    ) -> None:
        self.job, self.workers = job, workers
        self._context = multiprocess.get_context(start_method or _start_method())
        # A spawned interpreter would look first in the current folder, among the user's own code.
        os.environ.setdefault("PYTHONSAFEPATH", "1")
        self._attempter = attempter
        self._tables = TableShelf()
        self._handles: list[WorkerHandle] = []
        self._queue: deque[Task] = deque()
        self._suspects: set[Task] = set()
        self._chunk_size = 1
        self._failed_starts = 0

    def anticipate(self, plan: TablePlan) -> None:
        self._tables.order(plan)

    def prepare(self, plan: TablePlan, pulse: Callable[[], None]) -> float:
        self._tables.order(plan)
        return self._tables.wait(pulse)

    def run(self, tasks: Iterable[Task], stop: Callable[[], bool]) -> Iterator[list[Outcome]]:
        remaining = iter(tasks)
        while not stop():
            wanted = 2 * self.workers * self._chunk_size - len(self._queue)
            self._queue.extend(islice(remaining, max(0, wanted)))
            if not (self._queue or any(handle.tasks for handle in self._handles)):
                return
            self._hand_out()
            self._await_news()
            outcomes = [outcome for handle in self._handles for outcome in self._collect(handle)]
            try:
                if not stop():  # A signal to the whole group kills workers through no task's fault.
                    outcomes += self._supervise()
                    self._hand_out()  # Before the caller takes its time over the outcomes.
            except CommandError:
                yield outcomes
                raise
            yield outcomes
        sleep(1.5 * COURIER_SECONDS)
        yield [outcome for handle in self._handles for outcome in self._collect(handle)]
        self._dismiss_workers()

    def withdraw(self) -> list[Task]:
        """In the middle of a `run`, give up the tasks that wait behind another."""
        kept = 0 if any(handle.tasks for handle in self._handles) else 1
        return [self._queue.pop() for _ in range(len(self._queue) - kept)][::-1]

    def close(self) -> None:
        self._dismiss_workers()
        self._tables.close()

    def _dismiss_workers(self) -> None:
        for handle in self._handles:
            handle.process.kill()  # All first, so that they free their memory side by side.
        while self._handles:
            self._handles.pop().close()
        self._queue.clear()

    def _await_news(self) -> None:
        started = monotonic()
        wait([handle.pipe for handle in self._handles], _POLL_SECONDS)
        if monotonic() - started > _SUSPENDED_SECONDS:
            # After Ctrl-Z the searches in hand would be charged for the pause, so they start over.
            tasks = [*(task for handle in self._handles for task in handle.tasks), *self._queue]
            self._dismiss_workers()
            self._queue.extend(tasks)

    def _hand_out(self) -> None:
        for handle in self._handles:
            if self._queue and handle.ready and not handle.tasks:
                size = min(self._chunk_size, ceil(len(self._queue) / self.workers))
                handle.send([self._queue.popleft() for _ in range(size)])
        starting = sum(not handle.ready for handle in self._handles)
        missing = min(self.workers - len(self._handles), len(self._queue) - starting)
        for _ in range(min(missing, _STARTS_A_TURN)):
            make_attempter = partial(self._attempter, self.job, self._tables.folders)
            try:
                self._handles.append(WorkerHandle(self._context, make_attempter))
            except OSError as error:
                if not self._handles:
                    raise CommandError(f"the workers cannot start: {error}") from error
                self.workers = len(self._handles)  # The machine allows no more.
                break

    def _collect(self, handle: WorkerHandle) -> list[Outcome]:
        was_ready = handle.ready
        outcomes, returned = handle.receive()
        self._queue.extendleft(reversed(returned))
        if handle.ready and not was_ready:
            self._failed_starts = 0
        if outcomes or returned:
            self._chunk_size = 1 if returned else next_chunk_size(self._chunk_size, outcomes)
        return outcomes

    def _supervise(self) -> list[Outcome]:
        outcomes = []
        for handle in list(self._handles):
            reading = handle.gauge.read()
            stuck = not handle.ready and monotonic() - handle.born > _START_SECONDS
            if handle.hung_up or stuck or not handle.process.is_alive():
                outcomes += self._replace(handle, Status.CRASHED, None)
            elif reading.overdue:
                outcomes += self._replace(handle, Status.TIMEOUT, reading)
            elif self._over_memory(handle, reading):
                grown = reading._replace(peak=handle.growth())
                outcomes += self._replace(handle, Status.OUT_OF_MEMORY, grown)
        return outcomes

    def _over_memory(self, handle: WorkerHandle, reading: Reading) -> bool:
        memory = self.job.limits.memory
        if memory is None or not reading.searching or reading.seconds < _POLL_SECONDS:
            return False
        return handle.growth() > 1.1 * memory + _MEMORY_SLACK

    def _replace(self, handle: WorkerHandle, status: Status, at: Reading | None) -> list[Outcome]:
        """End a worker. The task in its hands takes the blame, and the others go back in line."""
        if handle.hung_up:
            handle.process.join(1)  # It is on its way out, and its own exit code says why.
        handle.process.kill()
        handle.process.join()
        outcomes = self._collect(handle)
        reading, death = at or handle.gauge.read(), handle.cause_of_death()
        culprit = handle.take_task_at(reading)
        self._queue.extendleft(reversed(handle.tasks))
        self._handles.remove(handle)
        handle.close()

        self._failed_starts += not handle.ready
        if self._failed_starts >= _MOST_FAILED_STARTS * self.workers:
            raise CommandError(f"the workers cannot start: each ends at once ({death})")
        if culprit is None:
            return outcomes
        if status is not Status.CRASHED:
            cause = limit_message(status, self.job.limits, reading.states, reading.depth)
        elif culprit in self._suspects:
            cause = f"its worker died twice, the second time {death.replace('exit', 'with exit')}"
        else:
            self._suspects.add(culprit)
            self._queue.appendleft(culprit)
            return outcomes
        return [*outcomes, failure(self.job, culprit, status, cause, reading)]


def next_chunk_size(size: int, outcomes: list[Outcome]) -> int:
    """Enough tasks like these to be worth a message, reached by steps in case they were flukes."""
    seconds = sum(outcome.seconds or 0 for outcome in outcomes) / len(outcomes)
    ideal = int(_CHUNK_SECONDS / (seconds + _SECONDS_AROUND_A_SEARCH))
    return max(1, min(ideal, 4 * size, _LARGEST_CHUNK))


def _start_method() -> str:
    method = os.environ.get("PIPELINE_START_METHOD") or (
        "fork" if sys.platform == "linux" else "spawn"
    )
    if method not in (known := multiprocess.get_all_start_methods()):
        raise CommandError(f"PIPELINE_START_METHOD must be one of {', '.join(known)}")
    return method
