"""Plain rules for rules that compute, where their functions have few arguments.

A function is called on all that its cells can hold, and its answers are split into *cases*. In a
case each argument ranges freely over its own values, and each new value follows from one argument.
So a case is a plain rule: a toggle is one case, and a pour is one for nearly each pair of levels.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache, lru_cache
from itertools import product
from math import prod
from typing import Any, NamedTuple

from solver.errors import RuleError
from solver.rules.functions import Function, computes, tests_in, without_tests
from solver.rules.rule import Pattern, Recode, Row, Rule, choices, exactly, possible_values

_MOST_WORK = 40_000
"""In values passed to functions or written into rules. A call counts as eight at least."""
_FEW_RULES, _FEW_VALUES = 4096, 256
_LONGEST_VALUE = 200

Values = Sequence[Sequence[Any]]


class Origin(NamedTuple):
    """A value, as it follows from the old one in some place."""

    place: int
    table: Mapping[Any, Any]


class Case(NamedTuple):
    allowed: dict[int, Collection[Any]]
    """For each place that is read, the old values."""
    written: dict[int, Origin]


class Plain(NamedTuple):
    rules: tuple[Rule, ...]
    patterns: tuple[Pattern, ...]
    values: Sequence[set[Any]]
    """What each cell can hold. On those states, these are the same moves and goals."""


def tabulate(rules: Sequence[Rule], goals: Sequence[Rule], rows: Sequence[Row]) -> Plain | None:
    """For play from these rows. The goals are patterns, as the needs of rules."""
    tabulator, size = _Tabulator(), len(rows[0])
    held = [set(column) for column in zip(*rows, strict=True)]
    bare = [rule._replace(changes={}) for rule in rules]
    # Play may never meet the values that fail. A huge number has no `repr`, and fails in that.
    with suppress(OverflowError, RuleError, MemoryError, ValueError):
        while max(map(len, held)) <= _FEW_VALUES:
            for values, more in zip(held, possible_values(size, bare, rows), strict=True):
                values.update(more)
            # Sorted, so that every start with these values gets the same rules, and so one table.
            known = [tuple(sorted(values, key=repr)) for values in held]
            bare = tabulator.rules(rules, known)
            if all(map(set.issuperset, held, possible_values(size, bare, rows))):
                patterns = tuple(goal.needs for goal in tabulator.rules(goals, known))
                return Plain(tuple(bare), patterns, held)
    return None


class _Tabulator:
    def __init__(self) -> None:
        self._work = 0
        self._cases, self._remembering = cache(self._cases_of), cache(lru_cache(None, typed=True))

    def rules(self, rules: Sequence[Rule], values: Values) -> list[Rule]:
        self._spend(len(rules) // 8)
        plain = []
        for rule in rules:
            plain += self._plain(rule, values) if computes(rule) else [rule]
            if len(plain) > len(rules) + _FEW_RULES:
                raise OverflowError
        return plain

    def _plain(self, rule: Rule, values: Values) -> list[Rule]:
        allowed: dict[int, Collection[Any]] = {
            cell: [value for value in values[cell] if value in choices(want)]
            for cell, want in without_tests(rule.needs).items()
        }
        cases = [Case(allowed, {})] if all(allowed.values()) else []
        for cells, test in tests_in(rule.needs):
            cases = [after for case in cases for after in self._after(case, cells, test, values)]
        written = {c: Origin(c, dict.fromkeys(values[c], new)) for c, new in rule.sets.items()}
        written |= {cell: _unchanged(source, values) for cell, source in rule.copies.items()}
        cases = [case._replace(written=written) for case in cases]
        for cells, change in rule.changes.items():
            cases = [after for case in cases for after in self._after(case, cells, change, values)]
        return [_as_rule(rule.move, case, values) for case in cases]

    def _after(
        self, case: Case, cells: tuple[int, ...], function: Function, values: Values
    ) -> Iterator[Case]:
        """What is left of a rule's case after each case of one more function."""
        origins = [case.written.get(cell) or _unchanged(cell, values) for cell in cells]
        olds = {place: case.allowed.get(place, values[place]) for place, _ in origins}
        arguments = (tuple(dict.fromkeys(map(table.get, olds[at]))) for at, table in origins)
        cases = self._cases(function, *arguments)
        self._spend(1 + len(cases[1:]) * sum(map(len, olds.values())))
        for own in cases:
            allowed = case.allowed | olds
            for (place, table), fitting in zip(origins, own.allowed.values(), strict=True):
                allowed[place] = [old for old in allowed[place] if table[old] in fitting]
            written = dict(case.written)
            for cell, (argument, then) in zip(cells, own.written.values(), strict=False):
                place, table = origins[argument]
                written[cell] = Origin(place, {old: then[table[old]] for old in allowed[place]})
            if all(allowed.values()):
                yield Case(allowed, written)

    def _cases_of(self, function: Function, *arguments: Sequence[Any]) -> list[Case]:
        self._spend(prod(map(len, arguments)) * max(8, len(arguments)))
        ask = self._remembering(function)
        answers = ((old, ask(*old)) for old in product(*arguments))
        legal = [(old, new) for old, new in answers if new is not None]
        # Values that double in size each time would fill the memory long before they were many.
        if any(len(repr(v)) > _LONGEST_VALUE for v in {v for _, new in legal for v in new}):
            raise OverflowError
        return list(_split(legal)) if legal else []

    def _spend(self, work: int) -> None:
        self._work += work
        if self._work > _MOST_WORK:
            raise OverflowError


def _split(answers: list[tuple[Any, Any]]) -> Iterator[Case]:
    """One case if that will do, and otherwise those for each value of one argument."""
    olds, news = (list(zip(*side, strict=True)) for side in zip(*answers, strict=True))
    allowed: dict[int, Collection[Any]] = {at: dict.fromkeys(old) for at, old in enumerate(olds)}
    written = {at: origin for at, new in enumerate(news) if (origin := _origin(at, new, olds))}
    if len(written) == len(news) and len(answers) == prod(map(len, allowed.values())):
        yield Case(allowed, written)
        return
    place = next(at for at in allowed if len(allowed[at]) > 1)
    for value in allowed[place]:
        yield from _split([answer for answer in answers if answer[0][place] == value])


def _origin(own: int, new: Sequence[Any], olds: Values) -> Origin | None:
    for place in (own, *range(len(olds))):
        table = dict(zip(olds[place], new, strict=True))
        if tuple(map(table.get, olds[place])) == new:
            return Origin(place, table)
    return None


def _unchanged(cell: int, values: Values) -> Origin:
    return Origin(cell, {value: value for value in values[cell]})


def _as_rule(move: str, case: Case, values: Values) -> Rule:
    needs = {
        cell: exactly(*olds) if len(olds) == 1 else frozenset(olds)
        for cell, olds in case.allowed.items()
        if len(olds) < len(values[cell])
    }
    sets, copies, changes = {}, {}, {}
    for cell, (source, table) in case.written.items():
        table = {old: table[old] for old in case.allowed.get(source, values[source])}
        is_same = all(old == new for old, new in table.items())
        if source == cell and is_same:
            continue
        if len(news := set(table.values())) == 1:
            sets[cell] = news.pop()
            continue
        if source != cell:
            copies[cell] = source
        if not is_same:
            changes[cell,] = Recode({old: table.get(old, old) for old in values[source]})
    return Rule(move, needs, sets, copies, changes)
