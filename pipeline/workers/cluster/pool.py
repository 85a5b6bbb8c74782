"""The executor whose workers are a Dask cluster's.

Each of their threads serves at most one chunk in flight, sent to that worker by name.
"""

import pickle
from collections import Counter
from collections.abc import Callable, Iterable
from concurrent.futures import FIRST_COMPLETED, Future, wait
from time import sleep
from typing import NamedTuple
from uuid import uuid4

from models.records import Outcome, storable
from pipeline.workers.attempt import failure
from pipeline.workers.cluster import dask_tasks
from pipeline.workers.cluster.connection import (
    SchedulerConnection,
    Worker,
    WorkerFailed,
    WorkerLost,
)
from pipeline.workers.cluster.membership import Membership
from pipeline.workers.cluster.messages import REPORT_SECONDS, Report
from pipeline.workers.executor import POLL_SECONDS, Executor, Job, Setup, TablePlan, Task
from pipeline.workers.gauge import Snapshot
from solver import Status

_MOST_LOSSES = 3
_NO_SNAPSHOT = Snapshot(0, 0.0, False, False, None, 0, 0, 0)


class _Chunk(NamedTuple):
    worker: Worker
    threads: int
    unanswered: dict[int, str]
    call: Future[Report]
    progress: Snapshot | None = None


class ClusterPool(Executor):
    """`prepare` must come before `run`."""

    chunk_seconds = REPORT_SECONDS / 2
    report_seconds = REPORT_SECONDS

    def __init__(
        self, connection: SchedulerConnection, job: Job, most_at_once: int | None = None
    ) -> None:
        self._connection, self._most_at_once = connection, most_at_once
        super().__init__(job, self._capacity(connection.workers()))
        self._chunks: dict[str, _Chunk] = {}
        self._losses: Counter[Task] = Counter()

    def anticipate(self, plan: TablePlan) -> None:
        """Workers are told the plan once, whole."""

    def prepare(self, plan: TablePlan, pulse: Callable[[], None]) -> Setup:
        """Returns once one worker is ready. The others join in as they are."""
        self._members = Membership(self._connection, self.job, plan)
        while not self._members.ready:
            pulse()
            sleep(POLL_SECONDS)
            self._members.refresh()
        setups = (readiness.setup for readiness in self._members.ready.values())
        return max(setups, key=lambda setup: (bool(setup.failure), setup.seconds))

    def assign(self, job: Job) -> None:
        super().assign(job)
        self._members.assign(job)

    def most_threads(self) -> int:
        return max((self._capacity([worker]) for worker in self._members.ready), default=1)

    def progress(self) -> Snapshot | None:
        return next((chunk.progress for chunk in self._chunks.values() if chunk.progress), None)

    def _cancel(self) -> None:
        """Cancelling a chunk ends its search. The cluster itself stays up."""
        while self._chunks:
            self._chunks.popitem()[1].call.cancel()

    def _busy(self) -> bool:
        return bool(self._chunks)

    def _supervise(self) -> list[Outcome]:
        self._members.refresh()
        for key, chunk in list(self._chunks.items()):
            # Through no fault of its tasks, which may never have begun.
            if self._members.is_stalled(chunk.worker) and chunk.call.cancel():
                self._take_back(self._chunks.pop(key), list(chunk.unanswered))
        ready = self._members.ready
        lost = [key for key, chunk in self._chunks.items() if chunk.worker not in ready]
        return [outcome for key in lost for outcome in self._finish(self._chunks.pop(key))]

    def _capacity(self, workers: Iterable[Worker]) -> int:
        threads = sum(worker.threads for worker in workers)
        return max(1, min(threads, self._most_at_once or threads))

    def _hand_out(self) -> None:
        ready = self._members.available()
        self.workers = self._capacity(ready)
        busy: Counter[Worker] = Counter()
        for chunk in self._chunks.values():
            busy[chunk.worker] += chunk.threads
        for worker in sorted(ready, key=lambda worker: -worker.threads):
            spec = self._members.spec_for(worker)
            threads = spec.job.threads
            free = min(worker.threads - busy[worker], self.workers - busy.total())
            for _ in range(min(free // threads, len(self._queue))):
                if tasks := self._next_chunk():
                    key = f"solve-{uuid4().hex}"
                    call = self._connection.call(key, worker, dask_tasks.solve_chunk, spec, tasks)
                    self._chunks[key] = _Chunk(worker, threads, dict(tasks), call)
                    busy[worker] += threads

    def _collect(self) -> list[Outcome]:
        if self._chunks:
            wait([chunk.call for chunk in self._chunks.values()], POLL_SECONDS, FIRST_COMPLETED)
        else:
            sleep(POLL_SECONDS)
        outcomes = []
        while self._connection.reports:
            key, pickled = self._connection.reports.popleft()
            if chunk := self._chunks.get(key):
                report = pickle.loads(pickled)
                self._chunks[key] = chunk._replace(progress=report.progress)
                outcomes += self._accept(chunk, report)
        for key, chunk in list(self._chunks.items()):
            if chunk.call.done():
                outcomes += self._finish(self._chunks.pop(key))
        return outcomes

    def _accept(self, chunk: _Chunk, report: Report) -> list[Outcome]:
        self._resize_chunks(len(report.outcomes), report.seconds)
        self._take_back(chunk, report.returned)
        news = (row for row in report.outcomes if chunk.unanswered.pop(row[0], None))
        return list(map(Outcome._make, news))

    def _finish(self, chunk: _Chunk) -> list[Outcome]:
        """A chunk is over, one way or another, and what it has not answered goes back in line."""
        outcomes = []
        try:
            lost = chunk.call.cancel()
            outcomes = self._blame(chunk) if lost else self._accept(chunk, chunk.call.result())
        except WorkerFailed as error:
            self._members.refuse(chunk.worker, str(error))
        except WorkerLost:
            outcomes = self._blame(chunk)
        self._take_back(chunk, list(chunk.unanswered))
        return outcomes

    def _blame(self, chunk: _Chunk) -> list[Outcome]:
        """Give up on a task that is in hand whenever a worker dies, or the run would never end."""
        self._chunk_size = 1
        if len(chunk.unanswered) != 1:
            return []
        (task,) = chunk.unanswered.items()
        self._losses[task] += 1
        if self._losses[task] < _MOST_LOSSES:
            return []
        chunk.unanswered.clear()
        cause = f"{_MOST_LOSSES} Dask workers were lost while they had it, the last {chunk.worker}"
        outcome = failure(self.job, task, Status.CRASHED, cause, _NO_SNAPSHOT)
        host = storable(chunk.worker.host)
        return [outcome._replace(host=host, seconds=None, states=None, peak_memory=None)]

    def _take_back(self, chunk: _Chunk, ids: list[int]) -> None:
        self._put_back([(id, chunk.unanswered.pop(id)) for id in ids if id in chunk.unanswered])
