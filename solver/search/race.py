"""Several searches of one instance, each in a thread, until one has the answer.

Most instances are settled by a `glance` of the first, so only then are its rivals worked out. Each
reports the depth below which it has proved that there is no path, and the deepest is the `leader`.
The others sleep for most of the time at first, and then get enough time that none can be made to
take three times as long as it would alone.
"""

from collections.abc import Callable, Sequence
from functools import partial
from threading import Event, Lock, Thread
from time import perf_counter
from typing import NamedTuple

from solver.result import Engine, Status
from solver.search.algorithm import Search
from solver.search.budget import Budget, LimitReached

_NAP_SECONDS = 0.01
_FREE_SECONDS = 1.5
_LEAST_SHARE = 1 / 12
_RISING_SHARE = 1 / 2
"""For one that is deeper at each report, and so may soon lead."""
_LATER_SHARE = 0.7
"""Of the time after that. On a core that it shares with the leader, it gets half as much."""


class Entrant(NamedTuple):
    engine: Engine
    search: Search
    blocks_rivals: bool = False
    """It holds the GIL, which they need at every step. So it sleeps for half of the time."""


class Withdrawn(Exception):
    """The search leaves the race without an answer."""


class Runner(Budget):
    """An entrant's budget. They all draw on one memory, and the leader has first call on it."""

    def __init__(self, entrant: Entrant, race: "Race", whole: Budget) -> None:
        super().__init__(whole.limits, partial(race.watch, self), lambda: whole.threads)
        self.entrant, self._race, self._deadline = entrant, race, whole._deadline
        self.is_stopped, self.last_depth, self.asleep, self.bed = False, 0, 0.0, Lock()

    def room(self) -> int:
        return super().room() - self.held_by_rivals()

    def held_by_rivals(self) -> int:
        return sum(each.held for each in tuple(self._race.runners) if each is not self)

    def claim(self, size: int) -> None:
        if self.room() < size <= super().room() and self is self._race.leader():
            self._race.clear_for(self)
        super().claim(size)


class Race:
    def __init__(
        self,
        first: Entrant,
        field: Callable[[], Sequence[Entrant]],
        glance: int,
        *,
        is_favourite: bool = False,
    ) -> None:
        """The first goes on past so many states only if it is in the field."""
        self._first, self._glance, self._is_favourite = first, glance, is_favourite
        self._field: Callable[[], Sequence[Entrant]] | None = field
        self.runners: list[Runner] = []
        self._waiting: list[Entrant] = []
        self._threads: list[Thread] = []
        self._over = Event()
        self._ends: list[tuple[Runner, list[str] | BaseException | None]] = []
        self.winner = first
        """Or the leader, if a limit ended the race."""

    def search(self, budget: Budget) -> list[str] | None:
        self._budget = budget
        try:
            self._run(self._enter(self._first))
            while not self._over.is_set():
                self._go_on()
        finally:
            self._over.set()
            for thread in self._threads:
                thread.join()
            self.runners.clear()
        (runner, end), self._ends = self._ends[0], []
        self.winner, budget.derived = runner.entrant, runner.derived
        budget.states, budget.depth = runner.states, runner.depth
        budget.peak = max(budget.peak, runner.peak)
        if isinstance(end, BaseException):
            raise end
        return end

    def leader(self) -> Runner | None:
        return max(tuple(self.runners), key=lambda each: each.depth, default=None)

    def watch(self, runner: Runner, states: int, depth: int, peak: int) -> None:
        """Every report of a search comes here, and waits until it is that search's turn."""
        if states >= self._glance:
            self._open()
        with runner.bed:  # A search may have several threads.
            while not (self._over.is_set() or runner.is_stopped):
                leader = self.leader() or runner
                held = sum(each.held for each in tuple(self.runners))
                self._budget.peak = max(self._budget.peak, held)
                self._budget.check(leader.states, leader.depth)
                if self._is_due(runner, leader):
                    runner.last_depth = depth
                    return
                since = perf_counter()
                self._over.wait(_NAP_SECONDS)
                runner.asleep += perf_counter() - since
        raise Withdrawn

    def clear_for(self, leader: Runner) -> None:
        """Stop the others, which start again if it fails."""
        for other in tuple(self.runners):
            if other is not leader and not other.is_stopped:
                other.is_stopped = True
                self._waiting.append(other.entrant)
        while len(self.runners) > 1 and not (leader.is_stopped or self._over.wait(_NAP_SECONDS)):
            pass

    def _is_due(self, runner: Runner, leader: Runner) -> bool:
        now = perf_counter()
        elapsed, awake = now - self._budget.started, now - runner.started - runner.asleep
        if runner.entrant.blocks_rivals and len(self.runners) > 1 and awake > elapsed / 2:
            return False
        if runner is leader:
            return True
        least = _RISING_SHARE if runner.depth > runner.last_depth else _LEAST_SHARE
        share = max(least, (runner.depth / (leader.depth or 1)) ** 4)
        early = 0 if self._is_favourite and runner.entrant is not self._first else share * elapsed
        return awake + _NAP_SECONDS < max(early, _LATER_SHARE * (elapsed - _FREE_SECONDS))

    def _go_on(self) -> None:
        """The calling thread's own search has ended with no answer."""
        self._open()
        if self.runners:
            self._over.wait(_NAP_SECONDS)
        elif self._waiting:
            self._run(self._enter(self._waiting.pop()))
        elif not self._over.is_set():
            self._end(*self._last_failure)

    def _open(self) -> None:
        field, self._field = self._field, None
        if field is None:
            return
        entrants = field()
        for runner in self.runners:
            runner.is_stopped = runner.entrant not in entrants
        for runner in [self._enter(each) for each in entrants if each is not self._first]:
            thread = Thread(target=self._run, args=(runner,), daemon=True)
            thread.start()
            self._threads.append(thread)

    def _enter(self, entrant: Entrant) -> Runner:
        self.runners.append(runner := Runner(entrant, self, self._budget))
        return runner

    def _run(self, runner: Runner) -> None:
        try:
            runner.check(0, 0)
            self._end(runner, runner.entrant.search(runner))
        except Withdrawn:
            pass
        except (LimitReached, MemoryError) as limit:
            limit.__traceback__ = None  # Its frames hold the memory that the others are to have.
            if isinstance(limit, LimitReached) and limit.status is not Status.OUT_OF_MEMORY:
                self._end(self.leader() or runner, limit)
            elif runner.held_by_rivals():
                self._waiting.append(runner.entrant)  # It may do better alone.
            self._last_failure = runner, limit
        except BaseException as error:
            self._end(runner, error)
        finally:
            self.runners.remove(runner)

    def _end(self, runner: Runner, end: list[str] | BaseException | None) -> None:
        self._ends.append((runner, end))
        self._over.set()
