"""The rules played in plain Python. It shares nothing with the kernel, whose answers it replays.

An `index` files each rule under one of its needs: the value that is rarest at the start, such as a
gap. So a state costs one look at each of those cells, however many rules there are.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from solver.rules.rule import CHOICE, Pattern, Row, Rule, row_maker


class Filed(NamedTuple):
    number: int
    move: str
    other_needs: Pattern
    sets: tuple[tuple[int, Any], ...]
    copies: tuple[tuple[int, int], ...]
    changes: tuple[tuple[tuple[int, ...], Any], ...]


class Index(NamedTuple):
    by_cell: list[tuple[int, dict[Any, list[Filed]]]]
    unfiled: list[Filed]
    """The rules that need no one value anywhere."""


def fits(state: Row, pattern: Pattern) -> bool:
    for cell, want in pattern.items():
        if type(cell) is tuple:
            if want(*[state[each] for each in cell]) is None:
                return False
        elif state[cell] not in want if isinstance(want, CHOICE) else state[cell] != want:
            return False
    return True


class Player:
    def __init__(self, rules: Sequence[Rule], start: Row) -> None:
        self._rules = rules
        self._counts: Counter[Any] = Counter(start)
        self._as_row = row_maker(start)
        self._by_move: dict[str, Index] = {}

    def moves(self, state: Row) -> list[tuple[str, Row]]:
        by_cell, unfiled = self._all
        rules = [rule for cell, filed in by_cell for rule in filed.get(state[cell], ())] + unfiled
        allowed = sorted(rule for rule in rules if fits(state, rule.other_needs))
        moves = ((rule.move, self._after(state, rule)) for rule in allowed)
        return [move for move in moves if move[1] is not None]

    def apply(self, state: Row, move: str) -> Row | None:
        """None if the move is not legal."""
        by_cell, unfiled = self._by_move.get(move) or self._index_move(move)
        for cell, filed in by_cell:
            if state[cell] in filed:
                for rule in filed[state[cell]]:
                    is_allowed = not rule.other_needs or fits(state, rule.other_needs)
                    if is_allowed and (after := self._after(state, rule)) is not None:
                        return after
        for rule in unfiled:
            if fits(state, rule.other_needs) and (after := self._after(state, rule)) is not None:
                return after
        return None

    def _after(self, state: Row, rule: Filed) -> Row | None:
        cells = list(state)
        for cell, value in rule.sets:
            cells[cell] = value
        for cell, source in rule.copies:
            cells[cell] = state[source]
        for changed, function in rule.changes:
            if (values := function(*[cells[cell] for cell in changed])) is None:
                return None
            for cell, value in zip(changed, values, strict=True):
                cells[cell] = value
        return self._as_row(cells)

    @cached_property
    def _all(self) -> Index:
        return self._index(self._rules)

    @cached_property
    def _named(self) -> dict[str, list[Rule]]:
        named: dict[str, list[Rule]] = {}
        for rule in self._rules:
            named.setdefault(rule.move, []).append(rule)
        return named

    def _index_move(self, move: str) -> Index:
        if move not in self._named:
            return Index([], [])
        return self._by_move.setdefault(move, self._index(self._named[move]))

    def _index(self, rules: Iterable[Rule]) -> Index:
        by_cell: dict[int, dict[Any, list[Filed]]] = {}
        unfiled: list[Filed] = []
        for number, (move, needs, sets, copies, changes) in enumerate(rules):
            others, place = dict(needs), unfiled
            if exact := [
                c for c in needs if type(c) is not tuple and not isinstance(needs[c], CHOICE)
            ]:
                _, cell = min((self._counts[needs[cell]], cell) for cell in exact)
                place = by_cell.setdefault(cell, {}).setdefault(others.pop(cell), [])
            writes = (*sets.items(),), (*copies.items(),), (*changes.items(),)
            place.append(Filed(number, move, others, *writes))
        return Index(list(by_cell.items()), unfiled)
