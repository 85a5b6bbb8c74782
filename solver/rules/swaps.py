"""Cells that can be swapped freely, such as tubes, found by trying swaps on the rules.

A swap must turn each rule into a rule, whatever its name, and each goal pattern into one. States
that differ only by such swaps are then equally far from a goal.
"""

from collections.abc import Mapping, Sequence
from typing import Any

from solver.rules.rule import CHOICE, Rule, exactly

MOST_CELLS = 128


def frozen(rule: Rule) -> Rule:
    """With needs that can be hashed, and no choice of one."""

    def freeze(want: Any) -> Any:
        if not isinstance(want, CHOICE) or isinstance(want, range):
            return want
        return exactly(*want) if len(want) == 1 else frozenset(want)

    return rule._replace(needs={place: freeze(want) for place, want in rule.needs.items()})


def free_swaps(size: int, rules: Sequence[Rule], goals: Sequence[Rule]) -> list[list[int]]:
    """Lists of cells that may stand in any order. Choices must be frozen."""
    if size > MOST_CELLS:
        return []
    touching: list[list[tuple[bool, Rule]]] = [[] for _ in range(size)]
    for is_goal, rule in (*((False, rule) for rule in rules), *((True, goal) for goal in goals)):
        for cell in _cells_in(*rule.needs, *rule.sets, *rule.copies.items(), *rule.changes):
            touching[cell].append((is_goal, rule))
    known = [{(is_goal, _swapped(rule, {})) for is_goal, rule in some} for some in touching]

    def can_swap(a: int, b: int) -> bool:
        return len(known[a]) == len(known[b]) and all(
            (is_goal, _swapped(rule, {a: b, b: a})) in known[b] for is_goal, rule in touching[a]
        )

    swaps: list[list[int]] = []
    written = _cells_in(*(at for rule in rules for part in rule[2:] for at in part))
    for cell in sorted(written):
        if swap := next((swap for swap in swaps if can_swap(swap[0], cell)), None):
            swap.append(cell)
        else:
            swaps.append([cell])
    return [swap for swap in swaps if len(swap) > 1]


def _cells_in(*places: Any) -> set[int]:
    return {cell for place in places for cell in (place if type(place) is tuple else (place,))}


def _swapped(rule: Rule, swap: Mapping[int, int]) -> object:
    """All but its name. The order of changes matters only where they overlap."""

    def moved(place: Any) -> Any:
        return tuple(map(moved, place)) if type(place) is tuple else swap.get(place, place)

    needs, sets, changes = (
        [(moved(place), value) for place, value in part.items()]
        for part in (rule.needs, rule.sets, rule.changes)
    )
    overlap = len(changes) > 1 and len(_cells_in(*rule.changes)) < sum(map(len, rule.changes))
    copies = frozenset(map(moved, rule.copies.items()))
    return frozenset(needs), frozenset(sets), copies, (tuple if overlap else frozenset)(changes)
