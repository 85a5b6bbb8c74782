"""Which of a scheduler's workers may be given tasks, as they come and go."""

from collections import Counter
from concurrent.futures import Future
from time import monotonic
from uuid import uuid4

from pipeline.cluster import remote
from pipeline.cluster.link import Link, Worker, WorkerFailed, WorkerLost
from pipeline.cluster.messages import Order, Readiness
from pipeline.errors import CommandError
from pipeline.pool.executor import Job, TablePlan
from pipeline.terminal import say
from solver.sources import solver_hash


class Crew:
    def __init__(self, link: Link, job: Job, plan: TablePlan) -> None:
        self.ready: dict[Worker, Readiness] = {}
        self._link = link
        self._order = Order(uuid4().hex, solver_hash(), job, plan, sharers=1)
        self._enlisting: dict[Worker, Future[Readiness]] = {}
        self._refused: dict[Worker, str] = {}
        self._threads_by_host: Counter[str] = Counter()
        self._alone_since: float | None = None

    def order_for(self, worker: Worker) -> Order:
        return self._order._replace(sharers=self._threads_by_host[worker.host])

    def muster(self) -> None:
        """Catch up with the scheduler's list. Raises CommandError when waiting is of no use."""
        listed = self._link.workers()
        self._threads_by_host.clear()
        for worker in listed:
            self._threads_by_host[worker.host] += worker.threads
        for worker in {*self.ready, *self._enlisting, *self._refused} - listed:
            self._forget(worker)
        for worker in listed - {*self.ready, *self._enlisting, *self._refused}:
            key, order = f"enlist-{uuid4().hex}", self.order_for(worker)
            self._enlisting[worker] = self._link.call(key, worker, remote.enlist, order)
        for worker in [worker for worker, call in self._enlisting.items() if call.done()]:
            self._admit(worker)
        self._require_somebody()

    def refuse(self, worker: Worker, cause: str) -> None:
        if worker not in self._refused:
            self._forget(worker)
            self._refused[worker] = cause
            say(f"warning: refused the worker {worker}: {cause}")

    def _forget(self, worker: Worker) -> None:
        self.ready.pop(worker, None)
        self._refused.pop(worker, None)
        if call := self._enlisting.pop(worker, None):
            call.cancel()

    def _admit(self, worker: Worker) -> None:
        try:
            self.ready[worker] = self._enlisting.pop(worker).result()
        except WorkerFailed as error:
            self.refuse(worker, str(error))
        except WorkerLost:
            pass  # If it is still listed, it is asked again.
        else:
            if problem := self.ready[worker].kernel_problem:
                say(f"warning: the worker {worker} searches in plain Python: {problem}")

    def _require_somebody(self) -> None:
        address, patience = self._link.address, self._link.patience
        if self.ready or self._enlisting:
            self._alone_since = None
        elif self._alone_since is None:
            self._alone_since = monotonic()
            say(f"Waiting up to {patience:g} s for a worker to join {address}.")
        elif monotonic() - self._alone_since > patience:
            if self._refused:
                names = ", ".join(sorted(worker.name for worker in self._refused))
                raise CommandError(
                    f"every worker at {address} was refused ({names}); "
                    "give them this version of puzzle-pipeline and of its plugins"
                )
            raise CommandError(
                f"the scheduler at {address} has no workers; start one with `dask worker {address}`"
            )
