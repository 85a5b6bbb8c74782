"""Work that calls an author's functions, in a thread that can be left behind if one hangs."""

import sys
from collections.abc import Callable
from math import inf
from threading import Event, Thread
from types import FrameType
from typing import Any, TypeVar, cast

from solver.result import Status
from solver.rules.functions import Function
from solver.search.budget import Budget, LimitReached

_Found = TypeVar("_Found")
_POLL_SECONDS = 0.1


def watched(
    work: Callable[[], _Found], budget: Budget, asker: Callable[[], int] = int, longest: float = inf
) -> _Found:
    """Raises LimitReached, naming the rule, if a call outlasts the deadline or `longest` seconds.

    `asker` gives the id of any other thread that may be calling a function.
    """
    outcome: dict[str, Any] = {}
    done, call, polls_late, polls_stuck = Event(), None, 0, 0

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
            before, call = call, _call_in(asker()) or _call_in(thread.ident)
            polls_late += budget.is_late()
            polls_stuck = polls_stuck + 1 if call is before else 0
            if call and (polls_late > 1 or polls_stuck * _POLL_SECONDS >= longest):
                cause = call.f_locals["self"].fault(call.f_locals["values"], "had not returned")
                raise LimitReached(Status.TIMEOUT, f"{budget.exceeded(Status.TIMEOUT)}; {cause}")
    except BaseException:
        _stop(asker() if _call_in(asker()) else thread.ident)
        raise
    if "error" in outcome:
        raise outcome.pop("error")
    return cast(_Found, outcome["found"])


def _call_in(thread: int | None) -> FrameType | None:
    frame = sys._current_frames().get(thread or 0)
    while frame and frame.f_code is not Function.__call__.__code__:
        frame = frame.f_back
    return frame


def _stop(thread: int | None) -> None:
    """As soon as it runs any Python. There is no other way to interrupt a thread."""
    from ctypes import c_ulong, py_object, pythonapi

    pythonapi.PyThreadState_SetAsyncExc(c_ulong(thread or 0), py_object(SystemExit))
