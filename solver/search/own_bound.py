"""The `heuristic` engine in Python, under an author's `fewest_moves_left`.

Each round is breadth-first, which meets every state only once.
"""

from collections.abc import Hashable
from math import inf
from typing import Any

from solver.puzzle import AnyPuzzle
from solver.search.budget import Meter
from solver.search.python import Links, path_in


def has_own_bound(puzzle: AnyPuzzle) -> bool:
    return "fewest_moves_left" in puzzle._claims


def search(puzzle: AnyPuzzle, start: Any, meter: Meter) -> list[str] | None:
    if puzzle.is_goal(start):
        meter.states = 1
        return []
    least: float = max(1, puzzle.fewest_moves_left(start))
    slack = stored = 0
    while least < inf:
        meter.depth, meter.dropped = int(least), meter.states
        path, least = _round(puzzle, start, least + slack, meter)
        if path:
            return path
        # Too high a limit is harmless here, so rounds that hardly grow take longer strides.
        if meter.states - meter.dropped < 2 * stored:
            slack = 2 * slack + 1
        stored = meter.states - meter.dropped
    return None


def _round(puzzle: AnyPuzzle, start: Any, limit: float, meter: Meter) -> tuple[list[str], float]:
    """A path within the limit, or else the least length that a dropped state could lead to."""
    links: Links = {puzzle.canonical(start): None}
    layer, depth, least = [start], 0, inf
    while layer:
        parents, layer, depth = layer, [], depth + 1
        for parent in parents:
            parent_key: Hashable = puzzle.canonical(parent)
            for move, child in puzzle.moves(parent):
                meter.countdown = meter.countdown - 1 or meter.check(child)
                meter.states += 1
                meter.dropped += 1
                if (key := puzzle.canonical(child)) in links:
                    continue
                is_goal = puzzle.is_goal(child)
                length = depth + (0 if is_goal else max(1, puzzle.fewest_moves_left(child)))
                if length > limit:
                    least = min(least, length)
                    continue
                links[key] = parent_key, move
                meter.dropped -= 1
                if is_goal:
                    return path_in(links, key), length
                layer.append(child)
    return [], least
