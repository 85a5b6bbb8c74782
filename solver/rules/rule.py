"""A rule, and what makes one wrong."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import chain
from types import FunctionType
from typing import Any, NamedTuple

from solver.errors import InvalidInstance

Pattern = Mapping[int, Any]
"""From a cell to the value that it must hold, or to a CHOICE of the values that it may hold."""
Row = Any
"""A state: a `str`, or a tuple of hashable values."""

CHOICE = set, frozenset, range, list


class Rule(NamedTuple):
    """One move in one place. Cells count from 0, and all reads come before all writes.

    >>> Rule("swap", needs={0: "o"}, sets={1: "o"}, copies={0: 1}).move
    'swap'
    """

    move: str
    needs: Mapping[int, Any] = {}
    sets: Mapping[int, Any] = {}
    """From a cell to its new value."""
    copies: Mapping[int, int] = {}
    """From a cell to the cell whose old value it takes."""


def row_maker(like: Row) -> Callable[[list[Any]], Row]:
    """What makes a row of this one's type from its values."""
    if isinstance(like, str):
        return "".join
    return tuple if type(like) is tuple else partial(tuple.__new__, type(like))


def choices(want: Any) -> Collection[Any]:
    """The values that a pattern allows in one cell."""
    return want if isinstance(want, CHOICE) else (want,)


def possible_values(size: int, rules: Sequence[Rule], rows: Iterable[Row]) -> list[dict[Any, int]]:
    """What each cell can come to hold in play from these rows, numbered as they are met.

    Cells that are joined by copies share one table.
    """
    groups = [[cell] for cell in range(size)]
    for rule in rules:
        for cell, source in rule.copies.items():
            if groups[cell] is not groups[source]:
                small, large = sorted((groups[cell], groups[source]), key=len)
                large += small
                for member in small:
                    groups[member] = large
    tables: dict[int, dict[Any, int]] = {}
    values = [tables.setdefault(group[0], {}) for group in groups]
    for cell, value in chain(*map(enumerate, rows), *(rule.sets.items() for rule in rules)):
        if value not in values[cell]:
            values[cell][value] = len(values[cell])
    return values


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
    for number, rule in enumerate(every, start=1):
        for want in rule.needs.values():
            if not isinstance(want, CHOICE) and want not in held and _is_meant_as_test(want, held):
                raise refuse(number, f"needs {want!r}, which no cell holds; a choice is a set")


def _is_meant_as_test(want: Any, held: set[Any]) -> bool:
    """A level may lack a value that its rules ask for, but `(1, 2)` among numbers is a slip."""
    if isinstance(want, str):
        longest = max((len(value) for value in held if isinstance(value, str)), default=0)
        return longest == 1 < len(want) and held.issuperset(want)
    if any(type(value) is type(want) for value in held):
        return False
    if isinstance(want, tuple):
        return not held.isdisjoint(want)
    return isinstance(want, Iterator | FunctionType)


def _fault(rule: Rule, cells: frozenset[int], start: Row) -> str | None:
    move, needs, sets, copies = rule
    if not (isinstance(move, str) and move.isprintable() and move and " " not in move):
        return "has a move that is not one printable word"
    try:
        named = [*needs.keys(), *sets.keys(), *copies.keys(), *copies.values()]
        is_inside = cells.issuperset(named) and type(sum(named)) is int
    except (AttributeError, TypeError):
        return "must map cells to values, as in {0: 'o'}, and to cells for its copies"
    if not is_inside:
        cell = next(cell for cell in named if cell not in cells or not isinstance(cell, int))
        return f"names the cell {cell!r}, but the cells are 0 to {len(cells) - 1}"
    if copies and (both := sets.keys() & copies.keys()):
        return f"both sets and copies to the cell {min(both)}"
    if not _bad_value([*needs.values(), *sets.values()], start):
        return None
    cause = _bad_value([*chain(*map(choices, needs.values())), *sets.values()], start)
    return cause and f"has {cause}"


def _bad_value(values: Iterable[Any], row: Row) -> str | None:
    """Quick when all is well, since a puzzle may have tens of thousands of rules."""
    try:
        values = set(values)
    except TypeError as error:
        return f"a value that cannot be in a cell ({error})"
    for value in values if isinstance(row, str) else ():
        if not (isinstance(value, str) and len(value) == 1):
            return f"the value {value!r}, but each cell of a str is one character"
    return None
