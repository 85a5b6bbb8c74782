"""Which of a scheduler's workers may be given tasks, as they come and go."""

from collections import Counter
from concurrent.futures import Future
from time import monotonic
from uuid import uuid4

from pipeline.errors import CommandError
from pipeline.terminal import say
from pipeline.workers.cluster import dask_tasks
from pipeline.workers.cluster.connection import Connection, Worker, WorkerFailed, WorkerLost
from pipeline.workers.cluster.messages import Readiness, RunSpec
from pipeline.workers.executor import Job, TablePlan
from solver.sources import solver_hash


class Membership:
    def __init__(self, connection: Connection, job: Job, plan: TablePlan) -> None:
        self.ready: dict[Worker, Readiness] = {}
        self._connection = connection
        self._spec = RunSpec(uuid4().hex, solver_hash(), job, plan, host_threads=1)
        self._joining: dict[Worker, Future[Readiness]] = {}
        self._refused: dict[Worker, str] = {}
        self._threads_by_host: Counter[str] = Counter()
        self._empty_since: float | None = None

    def spec_for(self, worker: Worker) -> RunSpec:
        return self._spec._replace(host_threads=self._threads_by_host[worker.host])

    def refresh(self) -> None:
        """Catch up with the scheduler's list. Raises CommandError when waiting is of no use."""
        listed = self._connection.workers()
        self._threads_by_host.clear()
        for worker in listed:
            self._threads_by_host[worker.host] += worker.threads
        for worker in {*self.ready, *self._joining, *self._refused} - listed:
            self._forget(worker)
        for worker in listed - {*self.ready, *self._joining, *self._refused}:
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
        if self.ready or self._joining:
            self._empty_since = None
        elif self._empty_since is None:
            self._empty_since = monotonic()
            say(f"Waiting up to {wait_seconds:g} s for a worker to join {address}.")
        elif monotonic() - self._empty_since > wait_seconds:
            if self._refused:
                names = ", ".join(sorted(worker.name for worker in self._refused))
                raise CommandError(
                    f"every worker at {address} was refused ({names}); "
                    "give them this version of puzzle-pipeline and of its plugins"
                )
            raise CommandError(
                f"the scheduler at {address} has no workers; start one with `dask worker {address}`"
            )
