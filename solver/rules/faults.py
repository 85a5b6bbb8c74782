"""What makes a rule, a goal or a start wrong, in words that point at the fix."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain
from operator import index
from typing import Any

from solver.errors import InvalidInstance
from solver.rules.functions import computes, tests_in, without_tests
from solver.rules.rule import Pattern, Row, Rule, choices

_MOST_CHOICES = 10**6
"""They are gone through one by one, out of the reach of any limit."""
_ADVICE = (
    "a choice is one set of values, each of the type that the cells hold, "
    "and a test takes a tuple of cells, as in {(0,): test}"
)


def check_row(row: Row, what: str, like: Row = None) -> None:
    if not isinstance(row, str | tuple):
        raise InvalidInstance(f"{what} must be a str or a tuple, got {type(row).__name__}")
    if like is not None and (isinstance(row, str), len(row)) != (isinstance(like, str), len(like)):
        raise InvalidInstance(f"{what} {row!r} is not a row like the start, {like!r}")
    if cause := _bad_value(row, row):
        raise InvalidInstance(f"{what} holds {cause}")


def check_rules(rules: Sequence[Rule], patterns: Sequence[Pattern], start: Row) -> None:
    """Raise InvalidInstance, naming the rule or the goal pattern, unless each fits this row."""
    cells, every = frozenset(range(len(start))), [*rules, *(Rule("goal", p) for p in patterns)]

    def refuse(number: int, cause: str) -> InvalidInstance:
        if number > len(rules):
            return InvalidInstance(f"goal pattern {number - len(rules)} {cause}")
        return InvalidInstance(f"rule {number}, {rules[number - 1].move!r}, {cause}")

    for number, rule in enumerate(every, start=1):
        if not isinstance(rule, Rule):
            raise InvalidInstance(f"rule {number} is {rule!r}, which is not a solver.Rule")
        if cause := _fault(rule, cells, start):
            raise refuse(number, cause)
    if isinstance(start, str):  # Each of its values has been found to be one character.
        return
    held = {*start, *chain.from_iterable(rule.sets.values() for rule in rules)}
    is_slip = _is_test if any(rule.changes for rule in rules) else partial(_is_slip, held)
    for number, rule in enumerate(every, start=1):
        for cell, want in rule.needs.items():
            if type(want) is range and want[_MOST_CHOICES:]:
                raise refuse(number, f"needs a range of over {_MOST_CHOICES:,} values; {_ADVICE}")
            is_absent = type(cell) is not tuple and held.isdisjoint(choices(want))
            if is_absent and any(map(is_slip, choices(want))):
                raise refuse(number, f"needs {want!r}, which no cell holds; {_ADVICE}")


def _is_test(value: Any) -> bool:
    return isinstance(value, Iterator) or (callable(value) and not isinstance(value, type))


def _is_slip(held: set[Any], value: Any) -> bool:
    """A level may lack a value that its rules ask for, but `(1, 2)` among numbers is a slip."""
    alike = [other for other in held if type(other) is type(value)]
    if isinstance(value, str) and alike:  # Several values of one letter each, run together.
        return max(map(len, alike)) == 1 and len(held.intersection(value)) * 2 > max(2, len(value))
    if alike:
        return False
    if isinstance(value, tuple | range):
        return not held.isdisjoint(value)
    return _is_test(value) or str(value) in map(str, held)


def _fault(rule: Rule, cells: frozenset[int], start: Row) -> str | None:
    move, needs, sets, copies, changes = rule
    if not (isinstance(move, str) and move.isprintable() and move and " " not in move):
        return "has a move that is not one printable word"
    try:
        named = [*needs.keys(), *sets.keys(), *copies.keys(), *copies.values()]
        is_inside = cells.issuperset(named) and type(sum(named)) is int
        if changes or (not is_inside and computes(rule)):
            return _fault_in_functions(rule, cells, start)
    except (AttributeError, TypeError):
        return "must map cells to values, as in {0: 'o'}, and to cells for its copies"
    if not is_inside:
        cell = next(cell for cell in named if cell not in cells or not isinstance(cell, int))
        return f"names the cell {cell!r}, but the cells are 0 to {len(cells) - 1}"
    if copies and (both := sets.keys() & copies.keys()):
        return f"both sets and copies to the cell {min(both)}"
    if not _bad_value([*needs.values(), *sets.values()], start):
        return None
    wants = (want[:1] if type(want) is range else choices(want) for want in needs.values())
    cause = _bad_value([*chain(*wants), *sets.values()], start)
    return cause and f"has {cause}"


def _fault_in_functions(rule: Rule, cells: frozenset[int], start: Row) -> str | None:
    calls = [*tests_in(rule.needs), *rule.changes.items()]
    if not all(type(at) is tuple and callable(function) for at, function in calls):
        return "must map each tuple of cells to a function, as in {(0,): f, (1, 2): g}"
    if not all(0 < len(at) == len(set(at)) for at, _ in calls):
        return "gives a function no cell, or one cell twice"
    needs: dict[Any, Any] = {index(cell): [] for at, _ in calls for cell in at}
    needs |= without_tests(rule.needs)
    return _fault(rule._replace(needs=needs, changes={}), cells, start)


def _bad_value(values: Iterable[Any], row: Row) -> str | None:
    """Quick when all is well, since a puzzle may have tens of thousands of rules."""
    try:
        values = set(values)
    except TypeError as error:
        return f"a value that cannot be in a cell ({error})"
    for value in values if isinstance(row, str) else ():
        if not (isinstance(value, str) and len(value) == 1):
            advice = f"; {_ADVICE}" if callable(value) else ""
            return f"the value {value!r}, but each cell of a str is one character{advice}"
    return None
