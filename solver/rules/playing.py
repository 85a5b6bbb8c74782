"""The rules played in plain Python. It shares nothing with the kernel, whose answers it replays.

An `index` files each rule under one of its needs: the value that is rarest at the start, such as a
gap. So a state costs one look at each of those cells, however many rules there are.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property
from operator import attrgetter
from typing import Any, NamedTuple

from solver.rules.rule import CHOICE, Pattern, Row, Rule, row_maker


class Filed:
    __slots__ = ("changes", "copies", "move", "number", "other_needs", "sets")

    def __init__(self, number: int, rule: Rule, other_needs: Pattern) -> None:
        self.number, self.move, self.other_needs = number, rule.move, other_needs
        self.sets, self.copies = (*rule.sets.items(),), (*rule.copies.items(),)
        self.changes = (*rule.changes.items(),)


_NUMBER = attrgetter("number")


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
        allowed = [rule for rule in rules if not rule.other_needs or fits(state, rule.other_needs)]
        allowed.sort(key=_NUMBER)
        return [
            (rule.move, after)
            for rule in allowed
            if (after := self._after(state, rule)) is not None
        ]

    def apply(self, state: Row, move: str) -> Row | None:
        """None if the move is not legal."""
        by_cell, unfiled = self._by_move.get(move) or self._index_move(move)
        for cell, filed in by_cell:
            if state[cell] in filed:
                for rule in filed[state[cell]]:
                    if rule.other_needs and not fits(state, rule.other_needs):
                        continue
                    if (after := self._after(state, rule)) is not None:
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
        for number, rule in enumerate(rules):
            needs, others, place = rule.needs, dict(rule.needs), unfiled
            if exact := [
                c for c in needs if type(c) is not tuple and not isinstance(needs[c], CHOICE)
            ]:
                _, cell = min((self._counts[needs[cell]], cell) for cell in exact)
                place = by_cell.setdefault(cell, {}).setdefault(others.pop(cell), [])
            place.append(Filed(number, rule, others))
        return Index(list(by_cell.items()), unfiled)
