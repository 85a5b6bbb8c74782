"""Two searches of one instance in one thread, with equal time, until either has the answer.

The *host* runs as usual. Whenever it reports its progress, the *guest* catches up with it.
"""

from collections.abc import Callable, Generator
from time import perf_counter

from solver.result import Status
from solver.search.algorithm import Search
from solver.search.budget import Budget, LimitReached, Meter

Steps = Generator[None, None, list[str] | None]
"""A search that can wait between its steps."""

_HEAD_START_SECONDS = 0.001


class _GuestFinished(Exception):
    def __init__(self, path: list[str] | None) -> None:
        self.path = path


class Turns:
    def __init__(self, host: Search, guest: Callable[[Meter], Steps]) -> None:
        self._host, self._guest = host, guest
        self.guest_won = False

    def search(self, budget: Budget) -> list[str] | None:
        """One that runs out of memory leaves it all to the other."""
        self._budget, self._guest_seconds = budget, 0.0
        self._hosts, self._meter = budget.beside(self._take_turn), Meter(budget.beside())
        self._steps: Steps | None = self._guest(self._meter)
        try:
            return self._host(self._hosts)
        except _GuestFinished as finished:
            self.guest_won = True
            return finished.path
        except LimitReached as limit:
            if limit.status is not Status.OUT_OF_MEMORY:
                raise
        finally:
            self._steps = None
            budget.states = self._meter.states if self.guest_won else self._hosts.states
            budget.peak = max(self._hosts.peak, self._meter.budget.peak)
        self.guest_won = True
        path = finish(self._guest(meter := Meter(budget)))
        budget.states = meter.states
        return path

    def _take_turn(self, states: int, depth: int, peak: int) -> None:
        budget, started = self._budget, perf_counter()
        budget.check(states, depth)
        host_seconds = started - budget.started - self._guest_seconds - _HEAD_START_SECONDS
        until = started + host_seconds - self._guest_seconds
        try:
            while self._steps and perf_counter() < until:
                next(self._steps)
        except StopIteration as end:
            raise _GuestFinished(end.value) from None
        except LimitReached:
            self._steps = None
        self._guest_seconds += perf_counter() - started


def finish(steps: Steps) -> list[str] | None:
    while True:
        try:
            next(steps)
        except StopIteration as end:
            path: list[str] | None = end.value
            return path
