"""The supervised pool of workers on this machine.

`multiprocess.Pool` cannot stop a task, and waits for ever for a worker that was killed. So here the
parent owns a pipe to each worker, enforces the limits that a worker did not, and replaces the dead.
"""

from collections.abc import Callable
from functools import partial
from time import monotonic

from models.records import Outcome
from pipeline.errors import CommandError
from pipeline.workers import machine
from pipeline.workers.attempt import Attempter, failure
from pipeline.workers.child import process_context, wait_for_any
from pipeline.workers.executor import POLL_SECONDS, Executor, Job, Setup, TablePlan, Task
from pipeline.workers.explorer import SpaceAttempter
from pipeline.workers.gauge import Snapshot
from pipeline.workers.handle import WorkerHandle
from pipeline.workers.table_builder import TableBuilder
from pipeline.workers.worker import DELIVERY_SECONDS
from solver import Status
from solver.search.budget import limit_message

_SECONDS_AROUND_A_SEARCH = 20e-6
_MEMORY_SLACK = 48 * 2**20
_START_SECONDS = 120
_SUSPENDED_SECONDS = 2
_STARTS_A_TURN = 16  # So that a big pool starts without going deaf to Ctrl-C.
_MOST_FAILED_STARTS = 5


class LocalPool(Executor):
    """Workers start when there is work, and stay from one `run` to the next."""

    chunk_seconds = 0.15  # Enough to last while the parent writes to the store.
    report_seconds = DELIVERY_SECONDS

    def __init__(
        self,
        job: Job,
        workers: int,
        start_method: str | None = None,
        attempter: type[Attempter] | None = None,
    ) -> None:
        super().__init__(job, workers)
        self._context = process_context(start_method)
        self._attempter = attempter or (SpaceAttempter if job.question else Attempter)
        self._tables = TableBuilder(job, workers)
        self.setup = Setup()
        self._handles: list[WorkerHandle] = []
        self._suspects: set[Task] = set()
        self._failed_starts = 0

    def anticipate(self, plan: TablePlan) -> None:
        self._tables.start(plan)

    def prepare(self, plan: TablePlan, pulse: Callable[[], None]) -> Setup:
        self._cancel()  # A worker loads its tables as it starts.
        self._tables.start(plan)
        self.setup = self._tables.wait(pulse)
        return self.setup

    def assign(self, job: Job) -> None:
        """A job without a memory limit gets its threads' share of the machine."""
        memory = job.limits.memory or machine.memory_share(self.workers // job.threads)
        super().assign(job._replace(limits=job.limits._replace(memory=memory)))

    def most_threads(self) -> int:
        return self.workers

    def progress(self) -> Snapshot | None:
        snapshots = (handle.gauge.read() for handle in self._handles if handle.tasks)
        in_hand = (snapshot for snapshot in snapshots if snapshot.searching)
        return max(in_hand, key=lambda snapshot: snapshot.seconds, default=self._tables.progress)

    def note_pause(self, seconds: float) -> None:
        """After Ctrl-Z the searches in hand would be charged for the pause, so they start over."""
        if seconds > _SUSPENDED_SECONDS:
            self._put_back([task for handle in self._handles for task in handle.tasks])
            self._cancel()

    def close(self) -> None:
        super().close()
        self._tables.close()

    def _cancel(self) -> None:
        for handle in self._handles:
            handle.kill()  # All first, so that they free their memory side by side.
        while self._handles:
            self._handles.pop().close()

    def _busy(self) -> bool:
        return any(handle.tasks for handle in self._handles)

    def _hand_out(self) -> None:
        for handle in self._handles:
            if self._queue and handle.ready and not handle.tasks:
                handle.give(self._next_chunk())
        busy = [handle for handle in self._handles if handle.tasks]
        for handle in busy:  # The last instances, or a lone one, get the idle workers' cores.
            handle.gauge.cores.value = 1 if self._queue else self.workers // len(busy)
        starting = sum(not handle.ready for handle in self._handles)
        wanted = max(1, self.workers // self.job.threads)
        missing = min(wanted - len(self._handles), len(self._queue) - starting)
        for _ in range(min(missing, _STARTS_A_TURN)):
            make_attempter = partial(self._attempter, self.job, self._tables.folders)
            try:
                self._handles.append(WorkerHandle(self._context, make_attempter))
            except OSError as error:
                if not self._handles:
                    raise CommandError(f"the workers cannot start: {error}") from error
                self.workers = len(self._handles)  # The machine allows no more.
                break

    def _collect(self) -> list[Outcome]:
        started = monotonic()
        wait_for_any(self._handles, POLL_SECONDS)
        self.note_pause(monotonic() - started)
        return [outcome for handle in self._handles for outcome in self._receive(handle)]

    def _receive(self, handle: WorkerHandle) -> list[Outcome]:
        was_ready = handle.ready
        outcomes, returned = handle.receive()
        if handle.ready and not was_ready:
            self._failed_starts = 0
        if returned:
            self._put_back(returned)
            self._chunk_size = 1
        elif outcomes:
            seconds = sum(outcome.seconds or 0 for outcome in outcomes)
            self._resize_chunks(len(outcomes), seconds + len(outcomes) * _SECONDS_AROUND_A_SEARCH)
        return outcomes

    def _supervise(self) -> list[Outcome]:
        outcomes = []
        for handle in list(self._handles):
            snapshot = handle.gauge.read()
            stuck = not handle.ready and monotonic() - handle.started_at > _START_SECONDS
            if stuck or handle.is_gone():
                outcomes += self._replace(handle, Status.CRASHED, None)
            elif snapshot.overdue:
                outcomes += self._replace(handle, Status.TIMEOUT, snapshot)
            elif self._over_memory(handle, snapshot):
                grown = snapshot._replace(peak=handle.growth())
                outcomes += self._replace(handle, Status.OUT_OF_MEMORY, grown)
        return outcomes

    def _over_memory(self, handle: WorkerHandle, snapshot: Snapshot) -> bool:
        memory = self.job.limits.memory
        if memory is None or not snapshot.searching or snapshot.seconds < POLL_SECONDS:
            return False
        return handle.growth() > 1.1 * memory + _MEMORY_SLACK

    def _replace(self, handle: WorkerHandle, status: Status, at: Snapshot | None) -> list[Outcome]:
        """End a worker. The task in its hands takes the blame, and the others go back in line."""
        death = handle.end()
        outcomes = self._receive(handle)
        snapshot = at or handle.gauge.read()
        culprit = handle.take_task_at(snapshot)
        self._put_back(handle.tasks)
        self._handles.remove(handle)
        handle.close()

        self._failed_starts += not handle.ready
        if self._failed_starts >= _MOST_FAILED_STARTS * self.workers:
            raise CommandError(f"the workers cannot start: each ends at once ({death})")
        if culprit is None:
            return outcomes
        if status is not Status.CRASHED:
            cause = limit_message(status, self.job.limits, snapshot.states, snapshot.depth)
        elif culprit in self._suspects:
            cause = f"its worker died twice, the second time {death.replace('exit', 'with exit')}"
        else:
            self._suspects.add(culprit)
            self._put_back([culprit])
            return outcomes
        return [*outcomes, failure(self.job, culprit, status, cause, snapshot)]
