"""Breadth-first search from both ends, for puzzles with known goals and a way back from them.

The sweep with the smaller layer grows. The first shortest path runs through the earliest forward
state that lies in a complete backward layer, and from there takes the first move that gets closer.
So when the backward sweep touches the forward one, it stops, and the forward one finishes.
"""

from collections.abc import Container, Hashable, Sequence
from itertools import filterfalse
from typing import Any

from solver.errors import FalseClaim
from solver.puzzle import AnyPuzzle, Backwards, Moves, Puzzle, State
from solver.search.algorithm import NO_WAY_BACK, Algorithm, Problem, Search
from solver.search.budget import Meter
from solver.search.python import Sweep


class Bidirectional(Algorithm):
    preference = 20

    def objection(self, problem: Problem) -> str | None:
        puzzle, kernel = problem.puzzle, problem.kernel
        if self.compiled(problem) if kernel else puzzle.backward_rules(problem.start):
            return None
        if not puzzle.goals():
            return "the puzzle lists no goal states to start from, and none can be worked out"
        return None if puzzle.reversible and not kernel else NO_WAY_BACK

    def pays(self, problem: Problem) -> bool:
        """A kernel with no way back of its own gets one only if the instance proves hard."""
        return problem.puzzle.fans_out and (not problem.kernel or bool(problem.kernel.backwards()))

    def compiled(self, problem: Problem) -> Search | None:
        if not problem.kernel or problem.kernel.backwards():
            return super().compiled(problem)
        analysis = problem.puzzle.rule_analysis(problem.start)
        return analysis.from_both_ends(problem.start) if analysis else None

    def in_python(self, problem: Problem, meter: Meter) -> list[str] | None:
        puzzle, start = problem.puzzle, problem.start
        if backwards := puzzle.backward_rules(start):
            return search(puzzle, start, puzzle.moves, backwards, meter)
        goals = tuple(puzzle.goals())
        doubting = Doubting(puzzle, goals)
        return search(
            puzzle,
            start,
            doubting.moves,
            Backwards(goals, doubting.moves),
            meter,
            may_give_up=False,
        )


class Doubting:
    """The moves of a puzzle that says it is `reversible` and lists all its `goals`.

    A move's reverse is *owed* from when one of its two states is expanded until the other is.
    """

    def __init__(self, puzzle: AnyPuzzle, goals: Sequence[Any]) -> None:
        self._puzzle, self._goals = puzzle, set(map(puzzle.canonical, goals))
        self._expanded: set[Hashable] = set()
        self._owed: dict[Hashable, set[Hashable]] = {}
        for goal in filterfalse(puzzle.is_goal, goals):
            raise FalseClaim(f"`goals` lists {goal!r}, which is no goal")

    def moves(self, state: Any) -> list[tuple[str, Any]]:
        """Raises FalseClaim."""
        puzzle, moves = self._puzzle, list(self._puzzle.moves(state))
        if (key := puzzle.canonical(state)) in self._expanded:
            return moves
        if puzzle.is_goal(state) and key not in self._goals:
            raise FalseClaim(f"`goals` leaves out {state!r}")
        children = {puzzle.canonical(child) for _, child in moves}
        if one_way := (children & self._expanded) ^ self._owed.pop(key, set()):
            raise irreversible(state, one_way.pop())
        for child in children - self._expanded - {key}:
            self._owed.setdefault(child, set()).add(key)
        self._expanded.add(key)
        return moves


def irreversible(one: object, other: object) -> FalseClaim:
    return FalseClaim(f"`reversible` is false: a move joins {one!r} and {other!r} one way only")


def search(
    puzzle: Puzzle[State],
    start: State,
    moves: Moves,
    backwards: Backwards,
    meter: Meter,
    *,
    may_give_up: bool = True,
) -> list[str] | None:
    """A backward sweep that runs dry is proof of no solution only if its moves are derived."""
    forward = Sweep(puzzle, moves, [start], meter)
    backward = Sweep(puzzle, backwards.moves, backwards.goals, meter)
    distances = dict.fromkeys(backward.links, 0)  # Complete layers only.
    if puzzle.is_goal(start):
        return []
    met = False
    while not met and forward.layer and (backward.layer or not may_give_up):
        if 0 < len(backward.layer) < len(forward.layer) and not _meets(backward, forward.links):
            distances.update(dict.fromkeys(map(puzzle.canonical, backward.layer), backward.depth))
        else:
            met = _meets(forward, distances)
    if not met:
        return None

    state = forward.layer[-1]
    path = forward.path_to(state)
    for distance in reversed(range(distances[puzzle.canonical(state)])):
        move, state = next(
            (move, child)
            for move, child in moves(state)
            if distances.get(puzzle.canonical(child)) == distance
        )
        path.append(move)
    return path


def _meets(sweep: Sweep[State], other: Container[Hashable]) -> bool:
    """Grow the sweep by a layer, or only as far as its first state that the other has."""
    return any(sweep.puzzle.canonical(state) in other for state in sweep.advance())
