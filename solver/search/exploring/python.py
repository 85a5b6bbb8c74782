"""The reference for explorations: a sweep from the start, and one back along the same moves.

It takes no shortcut. `canonical` would merge positions that count apart.
"""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice

from solver.puzzle import Puzzle, State
from solver.search.budget import BYTES_A_DICT_ENTRY, Budget, Meter
from solver.search.exploring.exploration import Origin, Survey, TooBig

_SAMPLES = 10


def survey(puzzle: Puzzle[State], origin: Origin, wanted: int, budget: Budget) -> Survey:
    count = puzzle.known_state_count() or 0
    if (least_size := count * BYTES_A_DICT_ENTRY) > budget.room():
        raise TooBig(f"its {count:,} positions", least_size, budget)
    start, meter = puzzle.start(), Meter(budget)
    parents: dict[State, list[State]] = {start: []}
    goals: list[State] = []

    def children(state: State) -> Iterator[State]:
        if puzzle.is_goal(state):
            goals.append(state)
        # A move that is listed twice is one move.
        for _, child in dict.fromkeys((move, child) for move, child in puzzle.moves(state)):
            if origin is Origin.GOAL:
                parents.setdefault(child, []).append(state)
            yield child

    sizes, last, length, solutions = [], {}, None, None
    for last in _layers({start: 0}, children, meter):
        sizes.append(len(last))
    states = sum(sizes)
    if origin is Origin.GOAL:
        sizes, last, solutions = [], {}, 0
        for last in _layers(dict.fromkeys(goals, 1), parents.__getitem__, meter):
            if start in last:
                length, solutions = len(sizes), last[start]
            sizes.append(len(last))
    farthest = list(islice(last, wanted))
    return Survey(
        states, sizes, length, solutions, farthest, [start, *goals[:_SAMPLES], *farthest[:_SAMPLES]]
    )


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
