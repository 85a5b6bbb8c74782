"""A puzzle as a search sees it: with only those shortcuts that hold for its rules."""

from collections.abc import Callable, Collection
from types import MethodType
from typing import Any, cast

from solver.puzzle import AnyPuzzle, Kind, Puzzle
from solver.variants import CLAIMS


def trusted(puzzle: Kind) -> Kind:
    """The puzzle itself, unless it has outdated shortcuts. See `variants`."""
    return without(puzzle, ()) if puzzle._outdated else puzzle


def without(puzzle: Kind, shortcuts: Collection[str] = CLAIMS) -> Kind:
    """A view that also lacks these shortcuts. By default, it is left with its bare rules."""
    return cast(Kind, _View(puzzle, puzzle._outdated.union(shortcuts)))


def is_given(shortcut: Callable[..., object]) -> bool:
    """Whether this method of a trusted puzzle is other than `Puzzle`'s, which says nothing."""
    return getattr(shortcut, "__func__", shortcut) not in vars(Puzzle).values()


class _View:
    """Answers as `Puzzle` does for some shortcuts. The rules still see the puzzle's own."""

    _outdated: frozenset[str] = frozenset()

    def __init__(self, puzzle: AnyPuzzle, shortcuts: frozenset[str]) -> None:
        self._puzzle, self.moves, self.is_goal = puzzle, puzzle.moves, puzzle.is_goal
        self._claims = puzzle._claims - shortcuts
        for name in shortcuts:
            member = vars(Puzzle)[name]
            setattr(self, name, MethodType(member, puzzle) if callable(member) else member)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._puzzle, name)

    def __str__(self) -> str:
        return str(self._puzzle)
