"""The goal states that fit some patterns, where the rules leave few.

Rules often keep the number of cells that hold a value. Sokoban's goal places all the boxes, so only
the keeper is left to place.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations, product
from math import comb, prod
from typing import Any

from solver.rules.rule import Pattern, Row, Rule, choices, made_or_lost, possible_values, row_maker

_MOST_GOALS = 4096

Allowed = dict[int, list[Any]]
"""For each cell that is still open, the values that it may hold."""


def goal_states(start: Row, rules: Sequence[Rule], patterns: Sequence[Pattern]) -> list[Row] | None:
    """They include every goal that the start can reach. None if they might be many."""
    values = possible_values(len(start), rules, [start])
    changed = {each for rule in rules for each in made_or_lost(rule)}
    loose = {v for each in changed for v in (each if isinstance(each, tuple) else values[each])}
    kept = {value: start.count(value) for held in values for value in held if value not in loose}
    found: dict[Row, None] = {}
    for pattern in patterns:
        wants = ((held, choices(pattern.get(c, list(held)))) for c, held in enumerate(values))
        allowed = [[value for value in held if value in want] for held, want in wants]
        fixed = {cell: held[0] for cell, held in enumerate(allowed) if len(held) == 1}
        free = {cell: held for cell, held in enumerate(allowed) if cell not in fixed}
        placed = Counter(fixed.values())
        left = sorted(((v, n - placed[v]) for v, n in kept.items()), key=lambda each: each[1])
        if left and left[0][1] < 0:
            continue
        if len(found) + _most_fillings(free, left, loose) > _MOST_GOALS:
            return None
        for filling in _fillings(free, left, loose):
            cells = fixed | filling
            found[row_maker(start)([cells[cell] for cell in range(len(start))])] = None
    return list(found)


def _most_fillings(free: Allowed, left: Sequence[tuple[Any, int]], loose: set[Any]) -> int:
    most, room = prod(len(loose.intersection(held)) or 1 for held in free.values()), len(free)
    for value, count in left:
        most *= max(1, comb(max(0, min(room, sum(value in held for held in free.values()))), count))
        room -= count
    return most


def _fillings(free: Allowed, left: Sequence[tuple[Any, int]], loose: set[Any]) -> Iterator[Any]:
    """Place the values whose number is kept, the rarest first, and then any of the others."""
    if not (left := [each for each in left if each[1]]):
        for rest in product(*([v for v in held if v in loose] for held in free.values())):
            yield dict(zip(free, rest, strict=True))
        return
    value, count = left[0]
    for cells in combinations([cell for cell, held in free.items() if value in held], count):
        chosen = dict.fromkeys(cells, value)
        others = {cell: held for cell, held in free.items() if cell not in chosen}
        yield from (chosen | filling for filling in _fillings(others, left[1:], loose))
