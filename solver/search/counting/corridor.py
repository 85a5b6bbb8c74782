"""Where an instance's shortest solutions can run, once a search has found their length."""

from collections.abc import Hashable, Iterable
from functools import cache
from itertools import takewhile
from typing import Any

from solver import kernels
from solver.errors import FalseClaim
from solver.limits import Limits
from solver.puzzle import AnyPuzzle, Backwards, Moves
from solver.result import Engine, Result, Status
from solver.search import checked, search
from solver.search.budget import Budget, LimitReached, Meter, limit_cause
from solver.search.counting.solutions import Corridor, Solutions
from solver.search.exploring import exact_kernel
from solver.search.exploring.compiled import FEW_STATES
from solver.search.solving import tables_for
from solver.shortcuts import trusted

_COMPILED_SPEED = 200
_SEARCHES = 1000
"""About as many as it takes to try each move from each state of an instance's solutions."""


def shortest_solutions(puzzle: AnyPuzzle, limits: Limits) -> Solutions:
    """The limits hold for this and for all that is then asked. Raises LimitReached."""
    budget, start = Budget(limits), puzzle.start()
    tables = tables_for(puzzle, Engine.AUTO, limits, _SEARCHES)

    def searched(state: Any) -> Result:
        return search(puzzle, state, Engine.AUTO, budget.left(), tables)

    length = _length(first := checked(puzzle, start, searched(start), tables), limits)
    rules, meter = trusted(puzzle), Meter(budget)
    if length is None:
        return Solutions(rules, meter, lambda state, step: False)
    if tables or _meets_quickly(rules):  # Then even these searches beat one sweep in Python.
        distance = cache(lambda state: _length(searched(state), limits))
        return Solutions(rules, meter, lambda state, step: distance(state) == length - step)
    if rules.equal_lengths:
        return Solutions(rules, meter)
    corridor = _listed(puzzle, length, first.states, budget) or _swept(rules, length, meter)
    return Solutions(rules, meter, corridor)


def _meets_quickly(puzzle: AnyPuzzle) -> bool:
    """Where moves can be undone, a wrong one lengthens the compiled search by only two."""
    kernel = puzzle.kernel(puzzle.start())
    return bool(puzzle.fans_out and kernel and kernel.backwards() is kernel)


def _length(result: Result, limits: Limits) -> int | None:
    if result.status is Status.CRASHED:
        raise FalseClaim(result.message)
    if result.status is Status.TIMEOUT:
        raise LimitReached(result.status, limit_cause(result.status, limits))
    if not result.status.settled:
        raise LimitReached(result.status, str(result.message))
    return result.length


def _listed(puzzle: AnyPuzzle, length: int, searched: int, budget: Budget) -> Corridor | None:
    """By a compiled sweep from the start, unless that meets far more states than the search did."""

    def sweep(kernel: Any, budget: Budget) -> Any:
        space = kernels.module("directed").Directed(kernel, budget)
        most = FEW_STATES + _COMPILED_SPEED * searched
        return space if space.sweep_there_and_back(length, most) else None

    if not ((kernel := exact_kernel(puzzle)) and (space := kernel.run(sweep, budget))):
        return None
    alive = takewhile(lambda each: each[1] is not None, space.farthest_first())
    distances = {state: left for packed, left in alive for state in kernel.positions(packed)}
    return lambda state, step: distances.get(state) == length - step


def _swept(puzzle: AnyPuzzle, length: int, meter: Meter) -> Corridor:
    """Layers from the start and, if there is a way back, from the goals, until all steps have one.

    The two sides stop a move apart, so no state lies in both.
    """
    steps: dict[Hashable, int] = {}

    def layer(states: Iterable[Any], step: int) -> list[Any]:
        new = []
        for state in states:
            meter.tick(state)
            if (key := puzzle.canonical(state)) not in steps and may_be_at(state, step):
                steps[key] = step
                new.append(state)
                meter.states += 1
        return new

    def may_be_at(state: Any, step: int) -> bool:
        if step == length:
            return puzzle.is_goal(state)
        return puzzle.fewest_moves_left(state) <= length - step

    back, first, last = _way_back(puzzle), 0, length + 1
    ahead, behind = layer([puzzle.start()], first), []
    if back and length:
        behind = layer(back.goals, last := length)
    while last - first > 1:
        meter.depth += 1
        if back and len(behind) < len(ahead):
            behind = layer(_neighbours(behind, back.moves), last := last - 1)
        else:
            ahead = layer(_neighbours(ahead, puzzle.moves), first := first + 1)
    return lambda state, step: steps.get(puzzle.canonical(state)) == step


def _way_back(puzzle: AnyPuzzle) -> Backwards | None:
    if puzzle.reversible and puzzle.goals():
        return Backwards(puzzle.goals(), puzzle.moves)
    return puzzle.backward_rules(puzzle.start())


def _neighbours(states: list[Any], moves: Moves) -> Iterable[Any]:
    return (other for state in states for _, other in moves(state))
