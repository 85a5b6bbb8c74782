"""The process that holds a local cluster. It answers with one pickle, and ends with its input.

Dask runs any code for whoever connects, so every port asks for a key that is made here, and that
only the command is told.
"""

import asyncio
import logging
import pickle
import sys
from contextlib import AsyncExitStack
from tempfile import TemporaryDirectory
from typing import IO, Any

import dask
from distributed import Nanny, Scheduler, Security, Worker

from pipeline.workers.program import take_standard_streams

_LOOPBACK = "127.0.0.1"


class _WithoutHttp:
    """Even with no dashboard, Dask would serve its logs and metrics to anybody."""

    def start_http_server(self, *arguments: Any, **options: Any) -> None:
        pass


class _Scheduler(_WithoutHttp, Scheduler):
    pass


class _Worker(_WithoutHttp, Worker):
    pass


async def _serve(workers: int, threads: int, orders: IO[bytes], answer: IO[bytes]) -> None:
    async with AsyncExitStack() as stack:
        with answer:
            try:
                pickle.dump(await _start(stack, workers, threads), answer)
            except Exception as error:
                pickle.dump(str(error.__cause__ or error), answer)
                return
        await asyncio.to_thread(orders.read)


async def _start(stack: AsyncExitStack, workers: int, threads: int) -> tuple[str, Security]:
    # Dask imports from its scratch folder, which is by default one that all users can write to.
    dask.config.set(temporary_directory=stack.enter_context(TemporaryDirectory()))
    security = Security.temporary()  # type: ignore[no-untyped-call]
    private = {"host": _LOOPBACK, "protocol": "tls", "security": security, "dashboard": False}
    scheduler = await stack.enter_async_context(_Scheduler(port=0, **private))
    options = {"nthreads": threads, "memory_limit": 0, "silence_logs": logging.CRITICAL}
    nannies = [
        Nanny(scheduler.address, worker_class=_Worker, **options, **private) for _ in range(workers)
    ]
    stack.push_async_callback(lambda: asyncio.gather(*(nanny.close() for nanny in nannies)))
    await asyncio.gather(*nannies)
    return scheduler.address, security


if __name__ == "__main__":
    logging.disable()
    asyncio.run(_serve(int(sys.argv[1]), int(sys.argv[2]), *take_standard_streams()))
