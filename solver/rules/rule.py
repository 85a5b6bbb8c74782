"""A rule, and the values that rules can put in a cell."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import partial
from itertools import chain
from typing import Any, NamedTuple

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
