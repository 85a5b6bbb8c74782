"""The Dask tasks. They run in a Dask worker's threads, and leave each search to a child process."""

import pickle
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from time import monotonic
from typing import Any

from distributed import Status, get_worker

from pipeline.errors import CommandError
from pipeline.inputs.plugins import rulebook_of
from pipeline.workers import machine
from pipeline.workers.cluster.messages import REPORT_SECONDS, TOPIC, Readiness, Report, RunSpec
from pipeline.workers.executor import Task
from pipeline.workers.local import LocalPool
from solver import kernels
from solver.sources import solver_hash

_IDLE_SECONDS = 5
_SECONDS_A_PROGRESS_REPORT = 1


def set_up(spec: RunSpec) -> Readiness:
    """Check that this worker has the run's solver, and have the tables ready."""
    with _pool_for(spec) as pool:
        return Readiness(pool.setup, kernels.problem())


def solve_chunk(spec: RunSpec, chunk: list[Task]) -> Report:
    """Attempt a chunk. The last report repeats the earlier ones, which it may overtake."""
    worker = get_worker()
    outcomes: list[tuple[Any, ...]] = []
    remaining, published = iter(chunk), 0
    with _pool_for(spec) as pool:
        started = reported_at = monotonic()
        for finished in pool.run(remaining, _cancellation()):
            outcomes += map(tuple, finished)
            if (seconds := monotonic() - started) < REPORT_SECONDS:
                continue
            returned = [id for id, _ in (*pool.withdraw(), *remaining)]
            news = outcomes[published:] if len(chunk) > 1 else []
            due = monotonic() - reported_at > _SECONDS_A_PROGRESS_REPORT
            if news or returned or due:
                report = pickle.dumps(Report(news, returned, seconds, pool.progress()))
                worker.log_event(TOPIC, (worker.get_current_task(), report))
                published, reported_at = len(outcomes), monotonic()
    return Report(outcomes, [], monotonic() - started)


def _cancellation() -> Callable[[], bool]:
    """Whether the present task is no longer wanted: its batch or its worker has stopped."""
    worker = get_worker()
    task = worker.state.tasks[worker.get_current_task()]
    return lambda: task.state == "cancelled" or worker.status not in (Status.running, Status.paused)


class _IdlePools:
    """Pools between two chunks. One that nobody comes back for is closed, so none is left over."""

    def __init__(self) -> None:
        self._idle: dict[LocalPool, tuple[RunSpec, threading.Timer]] = {}
        self._lock = threading.Lock()

    def take(self, spec: RunSpec) -> LocalPool | None:
        with self._lock:
            pool = next((pool for pool, (its, _) in self._idle.items() if its == spec), None)
            if pool:
                self._idle.pop(pool)[1].cancel()
            return pool

    def put(self, spec: RunSpec, pool: LocalPool) -> None:
        timer = threading.Timer(_IDLE_SECONDS, self._expire, [pool])
        timer.daemon = True
        with self._lock:
            self._idle[pool] = spec, timer
            timer.start()

    def _expire(self, pool: LocalPool) -> None:
        with self._lock:
            if self._idle.pop(pool, None):
                pool.close()


_IDLE_POOLS = _IdlePools()
_SETTING_UP = threading.Lock()  # So that one thread builds a table, and the others load it.


@contextmanager
def _pool_for(spec: RunSpec) -> Iterator[LocalPool]:
    with ExitStack() as on_failure:
        if pool := _IDLE_POOLS.take(spec):
            on_failure.callback(pool.close)
        else:
            memory = spec.job.limits.memory or spec.job.threads * _memory_share(spec.host_threads)
            job = spec.job._replace(limits=spec.job.limits._replace(memory=memory))
            pool = LocalPool(job, 1, "spawn")  # Forking a process that has threads is unsafe.
            on_failure.callback(pool.close)
            _prepare(pool, spec)
        yield pool
        on_failure.pop_all()
    _IDLE_POOLS.put(spec, pool)


def _prepare(pool: LocalPool, spec: RunSpec) -> None:
    cancelled = _cancellation()

    def pulse() -> None:
        if cancelled():
            raise InterruptedError

    limits = spec.plan.limits._replace(memory=pool.job.limits.memory)
    with _SETTING_UP:
        _require_same_solver(spec)
        pool.prepare(spec.plan._replace(limits=limits), pulse)


def _memory_share(host_threads: int) -> int:
    """A thread's share of this machine, within any `dask worker --memory-limit`."""
    worker, share = get_worker(), machine.memory_share(host_threads)
    limit = worker.memory_manager.memory_limit
    return min(share, limit // worker.state.nthreads) if limit else share


def _require_same_solver(spec: RunSpec) -> None:
    on_disk = solver_hash.__wrapped__()  # Which is what a child will import.
    if on_disk != spec.solver_hash:
        raise CommandError(f"its solver hash is {on_disk}, and ours is {spec.solver_hash}")
    if solver_hash() != on_disk:
        raise CommandError("its solver has changed since it started; restart it")
    here = rulebook_of(spec.job.plugin_files, quiet=True).plugin_hashes
    for name, wanted in spec.job.plugin_hashes.items():
        if name not in here or here[name].source != wanted.source:
            state = "another version" if name in here else "not installed"
            raise CommandError(f"its solver hash differs: the plugin {name} is {state} there")
