"""The shortest solutions as a graph, which is found only as far as it is asked about.

A state is `alive` if one of them passes through it. All that do so pass at the same `step`.
"""

from collections.abc import Callable, Hashable, Iterator
from fractions import Fraction
from typing import Any, NamedTuple

from solver.puzzle import AnyPuzzle
from solver.search.budget import Meter

Corridor = Callable[[Any, int], bool]
"""Whether a state may be alive at a step. Any path that keeps to it is a shortest one."""


class Odds(NamedTuple):
    chance: Fraction
    """That uniformly random legal moves solve the instance in the fewest moves."""
    solutions: int


_WON, _LOST = Odds(Fraction(1), 1), Odds(Fraction(0), 0)


class Fork(NamedTuple):
    onward: dict[str, Any]
    """The moves that keep a state alive, in their order, with the states that they give."""
    legal: int
    """How many moves it has in all."""


class Solutions:
    """Whatever is asked of it may raise LimitReached."""

    def __init__(self, puzzle: AnyPuzzle, meter: Meter, corridor: Corridor | None = None) -> None:
        """A puzzle with `equal_lengths` needs no corridor, and then `start` may be changed."""
        self.puzzle, self.meter, self.start = puzzle, meter, puzzle.start()
        self._corridor = corridor
        self._alive: dict[Hashable, bool] = {}
        self._forks: dict[Any, Fork] = {}
        self._odds: dict[Any, Odds] = {}

    def __iter__(self) -> Iterator[list[str]]:
        """In move order."""
        path: list[str] = []
        waiting = [(0, "", self.start)] if self else []
        while waiting:
            step, move, state = waiting.pop()
            path[step:] = [move]
            onward = self.fork(state, step).onward
            waiting += [(step + 1, *each) for each in reversed(onward.items())]
            if not onward:
                yield path[1:]

    def __bool__(self) -> bool:
        return self._is_alive(self.start, 0)

    def may_swap(self, move: Any, other: Any) -> bool:
        """Whether these moves, where either order wins, are the same solution in both."""
        return True

    def odds(self) -> Odds:
        odds, waiting = self._odds, [(0, self.start)] if self else []
        while waiting:
            step, state = waiting[-1]
            onward, legal = self.fork(state, step)
            if unknown := [(step + 1, after) for after in onward.values() if after not in odds]:
                waiting += unknown
            elif waiting.pop()[1] not in odds:
                chances, counts = zip(*[odds[x] for x in onward.values()] or [_WON], strict=True)
                odds[state] = Odds(Fraction(sum(chances), legal), sum(counts))
        return odds.get(self.start, _LOST)

    def fork(self, state: Any, step: int) -> Fork:
        """For a state that is alive. Play ends at a goal."""
        self.meter.tick(state)
        if state not in self._forks:
            moves = {} if self.puzzle.is_goal(state) else dict(self.puzzle.moves(state))
            onward = {move: x for move, x in moves.items() if self._is_alive(x, step + 1)}
            self._forks[state] = Fork(onward, len(moves) or 1)
            self.meter.states += 2 + len(onward)
        return self._forks[state]

    def _is_alive(self, state: Any, step: int) -> bool:
        """Depth first. A state counts as dead until a goal is found beyond it."""
        puzzle, alive, corridor = self.puzzle, self._alive, self._corridor
        trail: list[Hashable] = []
        waiting = [(0, state)]
        while waiting:
            depth, state = waiting.pop()
            self.meter.tick(state)
            if corridor and not corridor(state, step + depth):
                continue
            if (known := alive.get(key := puzzle.canonical(state))) is False:
                continue
            trail[depth:] = [key]
            if known or puzzle.is_goal(state):
                alive.update(dict.fromkeys(trail, True))
                return True
            alive[key] = False
            self.meter.states += 1
            waiting += [(depth + 1, after) for _, after in puzzle.moves(state)]
        return False
