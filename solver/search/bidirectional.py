"""Breadth-first search from both ends, for puzzles with known goals and reversible moves.

The sweep with the smaller layer grows. The first shortest path runs through the earliest forward
state that lies in a complete backward layer, and from there takes the first move that gets closer.
So when the backward sweep touches the forward one, it stops, and the forward one finishes.
"""

from collections.abc import Container, Hashable

from solver.budget import Meter
from solver.puzzle import Puzzle, State
from solver.search.algorithm import Algorithm, Problem
from solver.search.python import Sweep


class Bidirectional(Algorithm):
    preference = 20

    def objection(self, problem: Problem) -> str | None:
        return None if problem.puzzle.goals() else "the puzzle lists no goal states to start from"

    def pays(self, problem: Problem) -> bool:
        return problem.puzzle.fans_out

    def in_python(self, problem: Problem, meter: Meter) -> list[str] | None:
        return search(problem.puzzle, problem.start, meter)


def search(puzzle: Puzzle[State], start: State, meter: Meter) -> list[str] | None:
    forward, backward = Sweep(puzzle, [start], meter), Sweep(puzzle, puzzle.goals(), meter)
    distances = dict.fromkeys(backward.links, 0)  # Complete layers only.
    met = puzzle.is_goal(start)
    while not met and forward.layer and backward.layer:
        if len(backward.layer) < len(forward.layer) and not _meets(backward, forward.links):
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
            for move, child in puzzle.moves(state)
            if distances.get(puzzle.canonical(child)) == distance
        )
        path.append(move)
    return path


def _meets(sweep: Sweep[State], other: Container[Hashable]) -> bool:
    """Grow the sweep by a layer, or only as far as its first state that the other has."""
    return any(sweep.puzzle.canonical(state) in other for state in sweep.advance())
