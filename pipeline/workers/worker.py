"""The life of a worker process.

It receives a chunk of tasks and attempts them in order. Its first message is None once it is ready,
or the reason why it could not start. Every later one is a pair: the outcomes of its oldest tasks,
and how many of its newest it gives back unstarted.
"""

import gc
import os
import threading
import time
import traceback
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

import psutil

from models.records import Outcome
from pipeline.workers.attempt import Attempter
from pipeline.workers.child import Parent, own_size
from pipeline.workers.executor import Task

DELIVERY_SECONDS = 0.1
_GIVE_BACK_SECONDS = 0.4
_LARGE_SEARCH_BYTES = 16 * 2**20
_BLOAT_BYTES = 96 * 2**20

_Item = TypeVar("_Item")


def serve(parent: Parent, make_attempter: Callable[[], Attempter]) -> None:
    with suppress(OSError):  # If Linux runs out of memory, it should kill a worker, not the batch.
        Path("/proc/self/oom_score_adj").write_text("500")
    try:
        attempter = make_attempter()
    except (Exception, SystemExit):
        parent.send(traceback.format_exc().strip().rpartition("\n")[2])
        return
    gc.freeze()  # Collections would otherwise copy every page inherited from the parent.
    process = psutil.Process()
    largest_size = own_size(process) + _BLOAT_BYTES
    parent.send(None)
    mailbox = _Mailbox(parent)
    threading.Thread(target=mailbox.deliver_regularly, daemon=True).start()

    def deliver_and_check_memory() -> None:
        mailbox.deliver()
        if own_size(process) > largest_size:
            os._exit(0)  # Only exiting is sure to give memory back. The parent starts another.

    while True:
        mailbox.receive()
        for task in _draining(mailbox.tasks.popleft):
            mailbox.outcomes.append(outcome := attempter.attempt(task))
            if _may_have_grown(outcome):
                deliver_and_check_memory()
        deliver_and_check_memory()


class _Mailbox:
    """The worker's tasks and outcomes, shared by the thread that searches and one that delivers."""

    def __init__(self, parent: Parent) -> None:
        self.tasks: deque[Task] = deque()
        self.outcomes: deque[Outcome] = deque()
        self._parent = parent
        self._lock = threading.Lock()
        self._received_at = 0.0

    def receive(self) -> None:
        chunk = self._parent.receive()
        self._received_at = time.monotonic()
        self.tasks.extend(chunk)

    def deliver_regularly(self) -> None:
        """While a search is slow: deliver what is done, and free what waits."""
        while True:
            time.sleep(DELIVERY_SECONDS)
            self.deliver(give_back=time.monotonic() - self._received_at > _GIVE_BACK_SECONDS)

    def deliver(self, *, give_back: bool = False) -> None:
        with self._lock:
            given_back = len(list(_draining(self.tasks.pop))) if give_back else 0
            outcomes = list(_draining(self.outcomes.popleft))
            if outcomes or given_back:
                # Plain tuples pickle several times faster than named ones.
                self._parent.send((list(map(tuple, outcomes)), given_back))


def _draining(pop: Callable[[], _Item]) -> Iterator[_Item]:
    """Take from a deque until it is empty, which another thread may hasten."""
    with suppress(IndexError):
        while True:
            yield pop()


def _may_have_grown(outcome: Outcome) -> bool:
    slow = (outcome.seconds or 0) > DELIVERY_SECONDS
    return slow or (outcome.peak_memory or 0) > _LARGE_SEARCH_BYTES
