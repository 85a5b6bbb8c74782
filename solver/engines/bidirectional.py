"""Breadth-first search from both ends, for puzzles with known goals and reversible moves.

The two sweeps grow by whole layers until they touch. The earliest forward state that the backward
sweep has seen starts the second half of the first shortest path, and from there it takes the first
move that gets closer.
"""

from solver.budget import Meter
from solver.engines.bfs import Sweep
from solver.puzzle import Puzzle, State


def search(puzzle: Puzzle[State], start: State, meter: Meter) -> list[str] | None:
    forward, backward = Sweep(puzzle, [start], meter), Sweep(puzzle, puzzle.goals(), meter)
    distances = dict.fromkeys(backward.links, 0)
    met = puzzle.is_goal(start)
    while not met and forward.layer and backward.layer:
        grown = forward if len(forward.layer) <= len(backward.layer) else backward
        other = backward if grown is forward else forward
        for state in grown.advance():
            key = puzzle.canonical(state)
            met = met or key in other.links
            if grown is backward:
                distances[key] = backward.depth
    if not met:
        return None

    state = next(state for state in forward.layer if puzzle.canonical(state) in distances)
    path = forward.path_to(state)
    for distance in reversed(range(backward.depth)):
        move, state = next(
            (move, child)
            for move, child in puzzle.moves(state)
            if distances.get(puzzle.canonical(child)) == distance
        )
        path.append(move)
    return path
