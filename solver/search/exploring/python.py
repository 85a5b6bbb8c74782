"""The reference for explorations: a sweep from the start, and one back along the same moves.

It takes no shortcut. `canonical` would merge positions that count apart.
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Generic

from solver.puzzle import Puzzle, State
from solver.search.budget import BYTES_A_DICT_ENTRY, Budget, Meter
from solver.search.exploring.exploration import SAMPLES, Origin, Survey, TooBig


def survey(puzzle: Puzzle[State], origin: Origin, wanted: int, budget: Budget) -> Survey:
    start, sweep = puzzle.start(), _Sweep(puzzle, origin, budget)
    sizes: list[int] = []
    last: dict[State, int] = {}
    length, solutions = None, 0 if origin is Origin.GOAL else None
    for last in sweep.layers():
        if origin is Origin.GOAL and start in last:
            length, solutions = len(sizes), last[start]
        sizes.append(len(last))
    farthest = list(islice(last, wanted))
    samples = [start, *sweep.goals[:SAMPLES], *farthest[:SAMPLES]]
    states = len(sweep.parents) if origin is Origin.GOAL else sum(sizes)
    return Survey(states, sizes, length, solutions, farthest, samples)


def positions(
    puzzle: Puzzle[State], origin: Origin, budget: Budget
) -> Iterator[tuple[State, int | None]]:
    sweep = _Sweep(puzzle, origin, budget)
    for distance, layer in reversed(list(enumerate(sweep.layers()))):
        for state in layer:
            sweep.parents.pop(state, None)
            yield state, distance
    yield from ((state, None) for state in sweep.parents)


class _Sweep(Generic[State]):
    def __init__(self, puzzle: Puzzle[State], origin: Origin, budget: Budget) -> None:
        count = puzzle.known_state_count() or 0
        if (least_size := count * BYTES_A_DICT_ENTRY) > budget.room():
            raise TooBig(f"its {count:,} positions", least_size, budget)
        self._puzzle, self._origin, self._meter = puzzle, origin, Meter(budget)
        self.parents: dict[State, list[State]] = {puzzle.start(): []}
        self.goals: list[State] = []

    def layers(self) -> Iterator[dict[State, int]]:
        onward = _layers({self._puzzle.start(): 0}, self._children, self._meter)
        if self._origin is Origin.START:
            return onward
        deque(onward, maxlen=0)
        return _layers(dict.fromkeys(self.goals, 1), self.parents.__getitem__, self._meter)

    def _children(self, state: State) -> Iterator[State]:
        if self._puzzle.is_goal(state):
            self.goals.append(state)
        # A move that is listed twice is one move.
        for _, child in dict.fromkeys((move, child) for move, child in self._puzzle.moves(state)):
            if self._origin is Origin.GOAL:
                self.parents.setdefault(child, []).append(state)
            yield child


def _layers(
    roots: dict[State, int], neighbours: Callable[[State], Iterable[State]], meter: Meter
) -> Iterator[dict[State, int]]:
    """The states at each distance from the roots, with the weight of the shortest ways there."""
    seen, layer = set(roots), roots
    meter.depth = 0
    while layer:
        yield layer
        meter.depth += 1
        earlier, layer = layer, {}
        for state, ways in earlier.items():
            meter.countdown = meter.countdown - 1 or meter.check(state)
            for neighbour in neighbours(state):
                meter.countdown = meter.countdown - 1 or meter.check(neighbour)
                if neighbour not in seen:
                    seen.add(neighbour)
                    layer[neighbour] = ways
                    meter.states = max(meter.states, len(seen))
                elif ways and neighbour in layer:
                    layer[neighbour] += ways
