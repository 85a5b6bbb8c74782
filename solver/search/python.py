"""Breadth-first search: the reference that every other engine must agree with.

States leave the queue in the order of their paths, and moves are tried in the puzzle's order, so
the first path to reach a state is its first shortest one. Keeping one state of each symmetric set
loses nothing: whatever a later twin could reach, the earlier one reaches by an earlier path.
"""

from collections.abc import Hashable, Iterable, Iterator
from sys import intern
from typing import Generic

from solver.puzzle import Moves, Puzzle, State
from solver.search.algorithm import Algorithm, Problem
from solver.search.budget import Meter

Links = dict[Hashable, tuple[Hashable, str] | None]
"""For each state seen, its parent and the move from there. States stand as canonical."""


class Sweep(Generic[State]):
    """The states within some number of moves of the roots, grown a layer at a time."""

    def __init__(
        self, puzzle: Puzzle[State], moves: Moves, roots: Iterable[State], meter: Meter
    ) -> None:
        self.puzzle, self.moves, self.meter = puzzle, moves, meter
        distinct = {puzzle.canonical(root): root for root in roots}
        self.layer = list(distinct.values())
        self.depth = 0
        self.links: Links = dict.fromkeys(distinct)
        meter.states += len(distinct)

    def advance(self) -> Iterator[State]:
        """Replace the layer with the next one, yielding each new state as it is stored."""
        puzzle, moves, links, meter = self.puzzle, self.moves, self.links, self.meter
        parents, self.layer = self.layer, []
        self.depth += 1
        meter.depth += 1
        for parent in parents:
            parent_key = puzzle.canonical(parent)
            for move, child in moves(parent):
                meter.countdown = meter.countdown - 1 or meter.check(child)
                key = puzzle.canonical(child)
                if key not in links:
                    links[key] = parent_key, intern(move)
                    meter.states += 1
                    self.layer.append(child)
                    yield child

    def path_to(self, state: State) -> list[str]:
        return path_in(self.links, self.puzzle.canonical(state))


def path_in(links: Links, key: Hashable) -> list[str]:
    path = []
    while link := links[key]:
        key, move = link
        path.append(move)
    return path[::-1]


class PlainBreadthFirst(Algorithm):
    preference = 0

    def in_python(self, problem: Problem, meter: Meter) -> list[str] | None:
        puzzle = problem.puzzle
        sweep = Sweep(puzzle, puzzle.moves, [problem.start], meter)
        if puzzle.is_goal(problem.start):
            return []
        while sweep.layer:
            for state in sweep.advance():
                if puzzle.is_goal(state):
                    return sweep.path_to(state)
        return None
