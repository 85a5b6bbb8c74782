"""Work that calls an author's functions, in a thread that can be left behind if one hangs."""

import sys
from collections.abc import Callable
from threading import Event, Thread
from typing import Any, TypeVar, cast

from solver.result import Status
from solver.rules.functions import Function
from solver.search.budget import Budget, LimitReached

_Found = TypeVar("_Found")
_POLL_SECONDS = 0.1


def watched(work: Callable[[], _Found], budget: Budget, asker: Callable[[], int] = int) -> _Found:
    """Raises LimitReached, with the rule's name, if a function still runs after the deadline.

    `asker` gives the id of any other thread that may be calling one.
    """
    outcome: dict[str, Any] = {}
    done, polls_late = Event(), 0

    def run() -> None:
        try:
            outcome["found"] = work()
        except BaseException as error:
            outcome["error"] = error
        finally:
            done.set()

    (thread := Thread(target=run, daemon=True)).start()
    try:
        while not done.wait(_POLL_SECONDS):
            polls_late += budget.is_late()
            if polls_late > 1 and (call := _call_in(asker()) or _call_in(thread.ident)):
                raise LimitReached(Status.TIMEOUT, f"{budget.exceeded(Status.TIMEOUT)}; {call}")
    except BaseException:
        _stop(asker() if _call_in(asker()) else thread.ident)
        raise
    if "error" in outcome:
        raise outcome.pop("error")
    return cast(_Found, outcome["found"])


def _call_in(thread: int | None) -> str | None:
    frame = sys._current_frames().get(thread or 0)
    while frame and frame.f_code is not Function.__call__.__code__:
        frame = frame.f_back
    return frame and str(frame.f_locals["self"].fault(frame.f_locals["values"], "had not returned"))


def _stop(thread: int | None) -> None:
    """As soon as it runs any Python. There is no other way to interrupt a thread."""
    from ctypes import c_ulong, py_object, pythonapi

    pythonapi.PyThreadState_SetAsyncExc(c_ulong(thread or 0), py_object(SystemExit))
