"""A rule, and the values that rules can put in a cell."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import partial
from itertools import chain
from typing import Any, NamedTuple

Pattern = Mapping[Any, Any]
"""From a cell to the value that it must hold, or to a CHOICE of the values that it may hold. Also
from a tuple of cells to a test of their values."""
Row = Any
"""A state: a `str`, or a tuple of hashable values."""

CHOICE = set, frozenset, range, list


class Rule(NamedTuple):
    """One move in one place. Cells count from 0.

    >>> Rule("swap", needs={0: "o"}, sets={1: "o"}, copies={0: 1}).move
    'swap'
    """

    move: str
    needs: Mapping[Any, Any] = {}
    sets: Mapping[int, Any] = {}
    """From a cell to its new value."""
    copies: Mapping[int, int] = {}
    """From a cell to the cell whose old value it takes."""
    changes: Mapping[Any, Any] = {}
    """From a tuple of cells to a function that gives their new values, or None if the move is
    illegal. Each sees what `sets`, `copies` and the entries before it wrote."""


class Recode:
    """A change of one cell by a table. A rule is *plain* if it has no other function."""

    def __init__(self, table: Mapping[Any, Any]) -> None:
        self.table = dict(table)

    def __call__(self, value: Any) -> tuple[Any]:
        return (self.table.get(value, value),)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Recode) and self.table == other.table

    def __hash__(self) -> int:
        return hash(frozenset(self.table.items()))

    def __repr__(self) -> str:
        return f"Recode({self.table})"


def row_maker(like: Row) -> Callable[[Sequence[Any]], Row]:
    """What makes a row of this one's type from its values."""
    if isinstance(like, str):
        return "".join
    return tuple if type(like) is tuple else partial(tuple.__new__, type(like))


def choices(want: Any) -> Collection[Any]:
    """The values that a pattern allows in one cell."""
    return want if isinstance(want, CHOICE) else (want,)


def exactly(value: Any) -> Any:
    """What a pattern says to allow just this value, which may itself look like a choice."""
    return frozenset([value]) if isinstance(value, CHOICE) else value


def pattern_of(row: Row) -> Pattern:
    """The pattern that only this state fits."""
    return dict(enumerate(map(exactly, row)))


def possible_values(size: int, rules: Sequence[Rule], rows: Iterable[Row]) -> list[dict[Any, int]]:
    """What each cell can come to hold by plain rules from these rows, numbered as they are met.

    Cells that are joined by copies share one table.
    """
    tables: dict[int, dict[Any, int]] = {}
    groups = joined(size, chain.from_iterable(rule.copies.items() for rule in rules))
    values = [tables.setdefault(group[0], {}) for group in groups]
    recoded = (
        (cell, value)
        for rule in rules
        for (cell,), recode in rule.changes.items()
        for value in (*recode.table, *recode.table.values())
    )
    written = chain(*(rule.sets.items() for rule in rules), recoded)
    for cell, value in chain(*map(enumerate, rows), written):
        if value not in values[cell]:
            values[cell][value] = len(values[cell])
    return values


def joined(size: int, pairs: Iterable[tuple[int, int]]) -> list[list[int]]:
    """For each cell, all those that the pairs link it to. They share the list."""
    groups = [[cell] for cell in range(size)]
    for one, other in pairs:
        if groups[one] is not groups[other]:
            small, large = sorted((groups[one], groups[other]), key=len)
            large += small
            for member in small:
                groups[member] = large
    return groups


def spelt_out(rule: Rule) -> tuple[dict[int, Any], dict[int, Any], dict[int, int]]:
    """The values that its needs leave no choice of, and the sets and copies that change a cell.

    A copy of such a value counts as a set.
    """
    wants = ((cell, choices(want)) for cell, want in rule.needs.items())
    known = {cell: value for cell, want in wants if len(want) == 1 for value in want}
    sets = {**rule.sets, **{cell: known[at] for cell, at in rule.copies.items() if at in known}}
    sets = {cell: new for cell, new in sets.items() if cell not in known or known[cell] != new}
    copies = {cell: at for cell, at in rule.copies.items() if at not in known and at != cell}
    return known, sets, copies


def made_or_lost(rule: Rule) -> list[Any]:
    """What it does not just rearrange: each as `(value,)` if that is known, or else as its cell."""
    known, sets, copies = spelt_out(rule)
    old: list[Any] = [(known[cell],) if cell in known else cell for cell in (*sets, *copies)]
    new: list[Any] = [*((value,) for value in sets.values()), *copies.values()]
    uneven = [each for each in (*old, *new) if old.count(each) != new.count(each)]
    return uneven + [cell for (cell,) in rule.changes]
