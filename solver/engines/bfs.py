"""Breadth-first search: the reference that every other engine must agree with.

States leave the queue in the order of their paths, and moves are tried in the puzzle's order, so
the first path to reach a state is its first shortest one. Keeping one state of each symmetric set
loses nothing: whatever a later twin could reach, the earlier one reaches by an earlier path.
"""

from collections.abc import Hashable, Iterable, Iterator
from sys import intern
from typing import Generic

from solver.budget import Budget, Meter
from solver.puzzle import Puzzle, State


class Sweep(Generic[State]):
    """The states within some number of moves of the roots, grown a layer at a time."""

    def __init__(self, puzzle: Puzzle[State], roots: Iterable[State]) -> None:
        self.puzzle = puzzle
        self.layer = list(roots)
        self.depth = 0
        self.links: dict[Hashable, tuple[Hashable, str] | None] = dict.fromkeys(
            map(puzzle.canonical, self.layer)
        )
        """For each state seen, its parent and the move from there. States stand as canonical."""

    def advance(self) -> Iterator[State]:
        """Replace the layer with the next one, yielding each new state as it is stored."""
        moves, canonical, links = self.puzzle.moves, self.puzzle.canonical, self.links
        parents, self.layer = self.layer, []
        self.depth += 1
        for parent in parents:
            parent_key = canonical(parent)
            for move, child in moves(parent):
                key = canonical(child)
                if key not in links:
                    links[key] = parent_key, intern(move)
                    self.layer.append(child)
                    yield child

    def path_to(self, state: State) -> list[str]:
        path = []
        key = self.puzzle.canonical(state)
        while link := self.links[key]:
            key, move = link
            path.append(move)
        return path[::-1]


def search(puzzle: Puzzle[State], start: State, budget: Budget) -> list[str] | None:
    sweep, meter, countdown = Sweep(puzzle, [start]), Meter(budget), 1
    if puzzle.is_goal(start):
        meter.weigh(1, start)
        return []
    while sweep.layer:
        for state in sweep.advance():
            if puzzle.is_goal(state):
                meter.weigh(len(sweep.links), state)
                return sweep.path_to(state)
            countdown = countdown - 1 or meter.check(len(sweep.links), sweep.depth, state)
    meter.weigh(len(sweep.links), start)
    return None
