"""A puzzle as a search sees it: with only those shortcuts that hold for its rules."""

from collections.abc import Callable, Iterable
from types import MethodType
from typing import Any, cast

from solver.puzzle import Kind, Puzzle
from solver.variants import MAY_BE_NAMESAKES


def trusted(puzzle: Kind) -> Kind:
    """The puzzle itself, unless it has outdated shortcuts or namesakes. See `variants`."""
    own, untrusted = vars(puzzle), puzzle._untrusted
    if not own.keys().isdisjoint(MAY_BE_NAMESAKES):  # A field shows only on the instance.
        untrusted |= {name for name in MAY_BE_NAMESAKES if name in own and not callable(own[name])}
    return cast(Kind, _TrustedView(puzzle, untrusted)) if untrusted else puzzle


def is_given(shortcut: Callable[..., object]) -> bool:
    """Whether this method of a trusted puzzle is other than `Puzzle`'s, which says nothing."""
    return getattr(shortcut, "__func__", shortcut) not in vars(Puzzle).values()


class _TrustedView:
    """Answers as `Puzzle` does for some shortcuts. The rules still see the puzzle's own."""

    _untrusted: frozenset[str] = frozenset()
    """So that a view is trusted as it is."""

    def __init__(self, puzzle: Puzzle[Any], shortcuts: Iterable[str]) -> None:
        self._puzzle, self.moves, self.is_goal = puzzle, puzzle.moves, puzzle.is_goal
        vars(self).update({name: MethodType(vars(Puzzle)[name], puzzle) for name in shortcuts})

    def __getattr__(self, name: str) -> Any:
        return getattr(self._puzzle, name)

    def __str__(self) -> str:
        return str(self._puzzle)
