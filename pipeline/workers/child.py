"""Calling functions in a child process, since only killing stops code that will not return."""

import os
import pickle
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from math import ceil
from time import sleep
from typing import Any, TypeVar

import multiprocess
import psutil

from pipeline.workers.processes import leave_signals_to_parent, process_context, signals_held

_POLL_SECONDS = 0.05

_Answer = TypeVar("_Answer")


class Overdue(Exception):
    """The call did not return in time, and the child was killed."""


class Died(Exception):
    """The child ended in the middle of a call."""


class Child:
    """Starts at the first call, and again after one that ended it. `set_up` runs at each start."""

    def __init__(self, set_up: Callable[[], object]) -> None:
        self._set_up = set_up
        self._process: Any = None

    def call(self, seconds: float, function: Callable[..., _Answer], *arguments: object) -> _Answer:
        """Return or raise what `function(set_up(), *arguments)` does."""
        try:
            if self._process is None:
                self._start()
            self._pipe.send_bytes(pickle.dumps((function, arguments)))
            # Counting polls, not reading the clock, keeps a pause by Ctrl-Z out of the time.
            if not any(self._pipe.poll(_POLL_SECONDS) for _ in range(_polls(seconds))):
                self.close()
                raise Overdue
            answer: _Answer
            answer, error = pickle.loads(self._pipe.recv_bytes())
        except (EOFError, ConnectionError):
            self.close()
            raise Died from None
        if error:
            raise error
        return answer

    def close(self) -> None:
        if self._process is None:
            return
        with suppress(psutil.Error):
            child = psutil.Process(self._process.pid)
            for process in (child, *child.children(recursive=True)):
                with suppress(psutil.Error):
                    process.kill()
        self._process.join()
        self._pipe.close()
        self._process = None

    def _start(self) -> None:
        context = process_context()
        self._pipe, far_end = context.Pipe()
        process = context.Process(target=_serve, args=(far_end, self._set_up))
        with signals_held(context), far_end:
            process.start()
            self._process = process
        self._pipe.recv()  # Starting is not part of the first call's time.


def _polls(seconds: float) -> int:
    return ceil(min(seconds / _POLL_SECONDS, sys.maxsize))


def _serve(pipe: Any, set_up: Callable[[], object]) -> None:
    leave_signals_to_parent(die_with_thread=True)
    threading.Thread(target=_die_with_parent, daemon=True).start()
    sys.stdout = sys.stderr  # What the functions print is not the command's data.
    state = set_up()
    with suppress(EOFError, ConnectionError):
        pipe.send(None)
        while True:
            function, arguments = pickle.loads(pipe.recv_bytes())
            try:
                reply = pickle.dumps((function(state, *arguments), None))
            except Exception as error:
                reply = pickle.dumps((None, error))
            pipe.send_bytes(reply)


def _die_with_parent() -> None:
    while multiprocess.parent_process().is_alive():
        sleep(_POLL_SECONDS)
    os._exit(1)
