"""Which of a scheduler's workers may be given tasks, as they come and go.

Dask pauses a worker that is short of memory. It finishes the tasks that it has begun, begins no
others, and may stay so for ever. A worker that is busy with other people's tasks will come free, so
we wait for it as long as there is no other.
"""

from collections import Counter
from collections.abc import Iterable
from concurrent.futures import Future
from time import monotonic
from uuid import uuid4

from pipeline.errors import CommandError
from pipeline.output.terminal import say
from pipeline.workers.cluster import dask_tasks
from pipeline.workers.cluster.connection import (
    SchedulerConnection,
    Worker,
    WorkerFailed,
    WorkerLost,
)
from pipeline.workers.cluster.messages import Readiness, RunSpec
from pipeline.workers.executor import Job, TablePlan
from solver.sources import solver_hash

_BRIEF_SECONDS = 1  # A call that has just ended may seem to wait for a moment.


class Membership:
    def __init__(self, connection: SchedulerConnection, job: Job, plan: TablePlan) -> None:
        self.ready: dict[Worker, Readiness] = {}
        self._connection = connection
        self._spec = RunSpec(uuid4().hex, solver_hash(), job, plan, host_threads=1)
        self._joining: dict[Worker, Future[Readiness]] = {}
        self._refused: dict[Worker, str] = {}
        self._paused_since: dict[Worker, float] = {}
        self._busy: dict[Worker, float] = {}
        self._named_as_busy: set[Worker] = set()
        self._threads_by_host: Counter[str] = Counter()
        self._empty_since: float | None = None

    def assign(self, job: Job) -> None:
        self._spec = self._spec._replace(job=job)

    def spec_for(self, worker: Worker) -> RunSpec:
        job = self._spec.job._replace(threads=min(self._spec.job.threads, worker.threads))
        return self._spec._replace(job=job, host_threads=self._threads_by_host[worker.host])

    def available(self) -> list[Worker]:
        """Those that would begin a task."""
        return [worker for worker in self.ready if worker not in self._paused_since]

    def is_stalled(self, worker: Worker) -> bool:
        """Whether it has been paused for longer than we wait, or busy while another is not."""
        if self._busy.get(worker, 0) > self._connection.wait_seconds:
            return any(other not in self._busy for other in self.available())
        since = self._paused_since.get(worker)
        return since is not None and monotonic() - since > self._connection.wait_seconds

    def refresh(self) -> None:
        """Catch up with the scheduler's list. Raises CommandError when waiting is of no use."""
        listed = self._connection.workers()
        self._note_pauses([worker for worker, paused in listed.items() if paused])
        self._note_busy([worker for worker, paused in listed.items() if not paused])
        self._threads_by_host.clear()
        for worker in listed:
            self._threads_by_host[worker.host] += worker.threads
        for worker in {*self.ready, *self._joining, *self._refused} - listed.keys():
            self._forget(worker)
        for worker in listed.keys() - {*self.ready, *self._joining, *self._refused}:
            key, spec = f"set_up-{uuid4().hex}", self.spec_for(worker)
            self._joining[worker] = self._connection.call(key, worker, dask_tasks.set_up, spec)
        for worker in [worker for worker, call in self._joining.items() if call.done()]:
            self._admit(worker)
        self._require_a_worker()

    def refuse(self, worker: Worker, cause: str) -> None:
        if worker not in self._refused:
            self._forget(worker)
            self._refused[worker] = cause
            say(f"warning: refused the worker {worker}: {cause}")

    def _note_pauses(self, paused: list[Worker]) -> None:
        for worker in paused:
            if worker not in self._paused_since:
                say(f"warning: Dask has paused the worker {worker}, which is short of memory")
        self._paused_since = {one: self._paused_since.get(one, monotonic()) for one in paused}

    def _note_busy(self, running: list[Worker]) -> None:
        waits = {worker: self._connection.busy_seconds(worker) for worker in running}
        self._busy = {one: seconds for one, seconds in waits.items() if seconds > _BRIEF_SECONDS}
        for worker in self._busy.keys() - self._named_as_busy:
            say(f"warning: the worker {worker} is busy with other tasks, and ours wait their turn")
        self._named_as_busy.update(self._busy)
        for worker in filter(self.is_stalled, self._busy):
            self.ready.pop(worker, None)  # It joins again once it has a thread to spare.

    def _forget(self, worker: Worker) -> None:
        self.ready.pop(worker, None)
        self._refused.pop(worker, None)
        if call := self._joining.pop(worker, None):
            call.cancel()

    def _admit(self, worker: Worker) -> None:
        try:
            self.ready[worker] = self._joining.pop(worker).result()
        except WorkerFailed as error:
            self.refuse(worker, str(error))
        except WorkerLost:
            pass  # If it is still listed, it is asked again.
        else:
            if problem := self.ready[worker].kernel_problem:
                say(f"warning: the worker {worker} searches in plain Python: {problem}")

    def _require_a_worker(self) -> None:
        address, wait_seconds = self._connection.address, self._connection.wait_seconds
        if self.available():
            self._empty_since = None
        elif self._joining.keys() - self._paused_since.keys():
            pass  # Not a new start for the wait: a nanny restarts a dying worker without end.
        elif self._empty_since is None:
            self._empty_since = monotonic()
            say(f"Waiting up to {wait_seconds:g} s for a usable worker at {address}.")
        elif monotonic() - self._empty_since > wait_seconds:
            raise CommandError(self._why_no_worker(address))

    def _why_no_worker(self, address: str) -> str:
        if self._paused_since:
            return (
                f"the workers at {address} stay paused ({_names(self._paused_since)}); "
                "start them with a larger --memory-limit"
            )
        if self._refused:
            return (
                f"every worker at {address} was refused ({_names(self._refused)}); "
                "give them this version of puzzle-pipeline and of its plugins"
            )
        return (
            f"the scheduler at {address} has no workers; start one with `dask worker {address}`, "
            "or read the log of one that keeps ending"
        )


def _names(workers: Iterable[Worker]) -> str:
    return ", ".join(sorted(worker.name for worker in workers))
