"""Running a batch's searches on Dask Distributed.

Dask can neither time a task out nor survive one that crashes, so it only carries chunks of tasks.
On the far side each chunk goes to the same supervised pool that a single machine uses.
"""

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from importlib.util import find_spec

from pipeline.errors import CommandError
from pipeline.workers.executor import Executor, Job

LOCAL = "local"


@contextmanager
def open_cluster(
    address: str, job: Job, workers: int | None, wait_seconds: float
) -> Iterator[Executor]:
    """An executor on the scheduler at this address, or on a cluster of its own for LOCAL.

    It runs at most `workers` searches at once, and waits `wait_seconds` for a scheduler that
    is silent or has no usable worker. A job without a memory limit gets each worker's share.
    """
    if not find_spec("distributed") or (address == LOCAL and not find_spec("cryptography")):
        raise CommandError(
            "--cluster needs the dask extra: install dask[distributed] and cryptography with pip"
        )
    from pipeline.workers.cluster.loopback import LoopbackCluster

    with ExitStack() as stack:
        loopback = None
        if address == LOCAL:  # Started first, so that the two processes import Dask side by side.
            # A big exploration can have only the threads of one Dask worker.
            shape = (1, workers or 1) if job.question else (workers or 1, 1)
            loopback = stack.enter_context(closing(LoopbackCluster(*shape)))
        from pipeline.workers.cluster.connection import SchedulerConnection
        from pipeline.workers.cluster.pool import ClusterPool

        address, security = loopback.access() if loopback else (address, None)
        connection = stack.enter_context(closing(SchedulerConnection(address, wait_seconds)))
        connection.connect(security)
        yield stack.enter_context(closing(ClusterPool(connection, job, workers)))
