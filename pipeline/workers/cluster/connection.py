"""The connection to a scheduler.

Dask's blocking calls can wait for ever on a worker that has died. So its client runs on a thread
of its own, and the batch sees only plain futures that it can poll and cancel.
"""

import asyncio
import logging
import pickle
import re
import threading
from collections import deque
from collections.abc import Callable, Coroutine, Mapping
from concurrent.futures import Future, wait
from contextlib import suppress
from math import inf
from time import monotonic
from typing import Any, NamedTuple, TypeVar

import distributed

from pipeline.errors import CommandError
from pipeline.output.terminal import say
from pipeline.workers.cluster.messages import TOPIC

_ADDRESS = re.compile(r"([a-z]+://)?([\w.-]+|\[[\w:.%]+\]):(?P<port>[0-9]{1,5})/?")
_LISTING_SECONDS = 0.5
_QUIET_SECONDS = 2

_Answer = TypeVar("_Answer")


class Worker(NamedTuple):
    """A Dask worker, as the scheduler lists it."""

    address: str
    name: str
    host: str
    threads: int

    def __str__(self) -> str:
        return self.address if self.name == self.address else f"{self.name} ({self.address})"


class WorkerFailed(Exception):
    """The call raised on the worker."""


class WorkerLost(Exception):
    """The call's answer will never come."""


class SchedulerConnection:
    def __init__(self, address: str, wait_seconds: float) -> None:
        match = _ADDRESS.fullmatch(address)
        if not (match and 0 < int(match["port"]) < 2**16):
            # The text is not repeated, in case it holds a password.
            raise CommandError("--cluster takes `local`, or an address such as tcp://HOST:8786")
        self.address, self.wait_seconds = address.rstrip("/"), wait_seconds
        self.reports: deque[tuple[str, bytes]] = deque()
        """What calls that are still running have published, each with its call's key."""
        self._workers: dict[Worker, bool] = {}
        self._queued_since: dict[tuple[Worker, str], float] = {}
        """For each call in flight, since when it is known to wait for a thread. Else infinity."""
        self._client: Any = None
        self._loop = asyncio.new_event_loop()
        threading.Thread(target=self._loop.run_forever, daemon=True).start()
        _silence_dask()

    def connect(self, security: distributed.Security | None = None) -> None:
        """Without `security`, Dask's own settings apply."""
        connecting = self._start(asyncio.wait_for(self._connect(security), self.wait_seconds))
        if not wait([connecting], _QUIET_SECONDS).done and self.wait_seconds > _QUIET_SECONDS:
            say(f"Waiting up to {self.wait_seconds:g} s for the scheduler at {self.address}.")
        try:
            connecting.result()
        except Exception as error:
            raise CommandError(
                f"cannot reach the scheduler at {self.address}: {_cause(error)}; "
                "is `dask scheduler` running there, with the same TLS settings?"
            ) from error
        self._polling = self._start(self._poll_workers())

    def workers(self) -> Mapping[Worker, bool]:
        """Those last listed, and whether each is paused. CommandError if the scheduler is lost."""
        # The client would connect again by itself, but its tasks are gone.
        broken = self._client.status != "running" or self._client.scheduler_comm is not self._stream
        if broken or self._polling.done():
            raise CommandError(f"lost the scheduler at {self.address}")
        return self._workers

    def busy_seconds(self, worker: Worker) -> float:
        """How long others' tasks have kept all our calls on this worker from beginning."""
        times = [since for (its, _), since in self._queued_since.copy().items() if its == worker]
        return max(0, monotonic() - max(times, default=inf))

    def call(
        self, key: str, worker: Worker, function: Callable[..., _Answer], *arguments: object
    ) -> Future[_Answer]:
        """Run a function as a Dask task on one worker. Cancelling the future cancels the task."""
        return self._start(self._call(key, worker, pickle.dumps(_Call(function, arguments))))

    def close(self) -> None:
        wait([self._start(self._disconnect())], _QUIET_SECONDS)
        self._loop.call_soon_threadsafe(self._loop.stop)

    def _start(self, coroutine: Coroutine[Any, Any, _Answer]) -> Future[_Answer]:
        return asyncio.run_coroutine_threadsafe(coroutine, self._loop)

    async def _connect(self, security: distributed.Security | None) -> None:
        self._client = distributed.Client(  # type: ignore[no-untyped-call]
            self.address,
            timeout=0.9 * self.wait_seconds,  # Dask's own error names the cause, so it goes first.
            security=security,
            asynchronous=True,
            set_as_default=False,
            name="puzzle-pipeline",
        )
        await self._client
        self._stream = self._client.scheduler_comm
        self._client.subscribe_topic(TOPIC, lambda event: self.reports.append(event[1]))
        await self._list_workers()

    async def _poll_workers(self) -> None:
        """Ends when the scheduler fails to answer."""
        with suppress(Exception):
            while True:
                await asyncio.sleep(_LISTING_SECONDS)
                await asyncio.wait_for(self._list_workers(), self.wait_seconds)

    async def _list_workers(self) -> None:
        listed = (await self._client.scheduler.identity())["workers"]
        self._workers = {
            Worker(address, str(facts["name"]), facts["host"], facts["nthreads"]): (
                facts["status"] == "paused"
            )
            for address, facts in listed.items()
            if facts["status"] in ("running", "paused")
        }

    async def _call(self, key: str, worker: Worker, call: bytes) -> Any:
        task, self._queued_since[worker, key] = None, inf
        watching = asyncio.create_task(self._watch_queue(worker, key))
        try:
            task = self._client.submit(pickle.loads, call, key=key, workers=[worker.address])
            return await task
        except Exception as error:
            if task and task.status == "error" and not isinstance(error, distributed.KilledWorker):
                raise WorkerFailed(_explain(error)) from error
            raise WorkerLost from error
        finally:
            watching.cancel()
            del self._queued_since[worker, key]
            if task:
                task.release()

    async def _watch_queue(self, worker: Worker, key: str) -> None:
        """A task has a stack once it has begun. Most have ended before anyone asks."""
        await asyncio.sleep(_QUIET_SECONDS)
        asked = monotonic()
        with suppress(Exception):
            while not await self._client.call_stack(keys=[key]):
                self._queued_since[worker, key] = asked
                await asyncio.sleep(_LISTING_SECONDS)
        self._queued_since[worker, key] = inf

    async def _disconnect(self) -> None:
        for task in asyncio.all_tasks() - {asyncio.current_task()}:
            task.cancel()
        if self._client:
            await self._client._close(fast=True)


class _Call(NamedTuple):
    """Unpickling this makes the call.

    The scheduler then handles only bytes, and needs none of our code. On a worker that lacks it,
    the import fails inside the task, and not in the stream that keeps the worker alive.
    """

    function: Callable[..., object]
    arguments: tuple[object, ...]

    def __reduce__(self) -> tuple[Callable[..., object], tuple[object, ...]]:
        return self.function, self.arguments


def _silence_dask() -> None:
    """It logs a traceback for each failure that is put into words here."""
    for name in list(logging.root.manager.loggerDict):
        if name.partition(".")[0] in ("distributed", "tornado", "asyncio"):
            logging.getLogger(name).disabled = True


def _explain(error: Exception) -> str:
    if isinstance(error, ImportError):
        return f"this version of puzzle-pipeline is not installed there ({error})"
    return str(error) if isinstance(error, CommandError) else f"{type(error).__name__}: {error}"


def _cause(error: BaseException) -> str:
    """Dask wraps the error that matters in several of its own."""
    while error.__cause__:
        error = error.__cause__
    silent = isinstance(error, TimeoutError) or not str(error)
    return "it does not answer" if silent else str(error).partition("\n")[0]
