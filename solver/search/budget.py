"""The account that one search keeps of its time and memory."""

import os
import sys
from collections.abc import Callable
from math import inf
from time import perf_counter

from solver.limits import MAX_MOVES, TOO_MANY_MOVES, Limits, format_bytes
from solver.result import Status

Watcher = Callable[[int, int, int], None]
"""Told the states, the depth and the peak bytes many times a second. It may raise to cancel."""
Threads = int | Callable[[], int]
"""How many cores a search may use, or what tells that while it changes."""

_SECONDS_BETWEEN_CHECKS = 0.005
BYTES_A_DICT_ENTRY = 100  # Its slot at the usual load, its link to its parent, its place in line.


class LimitReached(Exception):
    def __init__(self, status: Status, cause: str) -> None:
        super().__init__(cause)
        self.status = status


def limit_message(status: Status, limits: Limits, states: int, depth: int) -> str:
    """What a search that ran out of time or memory has to report."""
    return f"{limit_cause(status, limits)}; reached {states:,} states at depth {depth:,}"


def limit_cause(status: Status, limits: Limits) -> str:
    if status is Status.TIMEOUT:
        return f"no answer within {limits.seconds:g} s"
    if limits.memory is None:
        return "the machine ran out of memory"
    return f"no answer within {format_bytes(limits.memory)} of memory"


class Budget:
    """Engines report here as they go, and are stopped by LimitReached."""

    def __init__(
        self, limits: Limits, watcher: Watcher | None = None, threads: Threads = 1
    ) -> None:
        self.limits, self._threads = limits, threads
        self.states = self.depth = self.held = self.peak = 0
        self.derived: str | None = None
        self.started = perf_counter()
        self._deadline = inf if limits.seconds is None else self.started + limits.seconds
        self._watcher = watcher

    @property
    def threads(self) -> int:
        return self._threads() if callable(self._threads) else self._threads

    def left(self) -> Limits:
        """The limits, less the time that has passed."""
        seconds = None if self._deadline == inf else max(0.0, self._deadline - perf_counter())
        return self.limits._replace(seconds=seconds)

    def check(self, states: int, depth: int) -> None:
        self.states, self.depth = states, depth
        if self._watcher:
            self._watcher(states, depth, self.peak)
        if depth > MAX_MOVES:
            raise LimitReached(Status.INVALID, TOO_MANY_MOVES)
        if self.is_late():
            raise self.exceeded(Status.TIMEOUT)

    def is_late(self) -> bool:
        return perf_counter() > self._deadline

    def claim(self, size: int) -> None:
        """Take this many bytes more, or give some back."""
        if size > 0 and size > self.room():
            raise self.exceeded(Status.OUT_OF_MEMORY)
        self.held += size
        if self.held > self.peak:
            self.peak = self.held

    def room(self) -> int:
        """The bytes that may still be claimed."""
        return sys.maxsize if self.limits.memory is None else self.limits.memory - self.held

    def held_by_rivals(self) -> int:
        """The bytes of other searches that share its process and its limit."""
        return 0

    def exceeded(self, status: Status) -> LimitReached:
        return LimitReached(status, limit_message(status, self.limits, self.states, self.depth))


class Meter:
    """Keeps a Python engine within its budget, which it cannot count to the byte.

    The engine keeps `states` and `depth` up to date, and counts `countdown` down by one for each
    move that it tries. Memory is estimated from a sample state, unless the resident size grew more.
    """

    def __init__(self, budget: Budget) -> None:
        self.states = self.depth = 0
        self.dropped = 0
        """How many of the states counted take no memory."""
        self.countdown = self._stride = 1
        self.budget = budget
        self._checked_at = budget.started
        self._first_resident = 0

    def tick(self, sample: object) -> None:
        """Count down by one, where the cost of a call does not matter."""
        self.countdown = self.countdown - 1 or self.check(sample)

    def check(self, sample: object) -> int:
        """Report progress, or raise at a limit. Returns the next countdown."""
        budget = self.budget
        budget.check(self.states, self.depth)
        budget.claim(max(0, self._estimate(sample) - budget.held))
        now = perf_counter()
        if now - self._checked_at < _SECONDS_BETWEEN_CHECKS:
            self._stride *= 2
        else:
            self._stride = max(1, self._stride // 2)
        if now - budget.started > _SECONDS_BETWEEN_CHECKS:
            resident = _resident_bytes()
            self._first_resident = self._first_resident or resident
            grown = resident - self._first_resident - budget.held_by_rivals()
            budget.claim(max(0, grown - budget.held))
        self._checked_at = now
        return self._stride

    def close(self, sample: object) -> None:
        """Record the final count. An answer in hand is kept, however late it is."""
        self.budget.states = self.states
        self.budget.peak = max(self.budget.peak, self._estimate(sample))

    def _estimate(self, sample: object) -> int:
        return (self.states - self.dropped) * (BYTES_A_DICT_ENTRY + _own_size(sample))


def _own_size(state: object) -> int:
    """A state's bytes, taking most of its parts to be shared with its parent."""
    size = sys.getsizeof(state)
    if isinstance(state, tuple) and state:
        size += sys.getsizeof(state[0])
    return size


def _resident_bytes() -> int:
    """The size of this process in memory, or 0 where the system does not tell."""
    try:
        with open("/proc/self/statm", "rb") as statm:
            return int(statm.read().split()[1]) * os.sysconf("SC_PAGE_SIZE")
    except OSError:
        return 0
