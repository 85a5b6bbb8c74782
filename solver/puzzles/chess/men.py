"""Chess captures again, for counting over many boards at once.

`Chess` numbers the posts of one board and names each move. Here a position is just a set of `men`,
so boards share the positions that they have in common, and a capture is one set operation.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import permutations, starmap
from typing import Any, NamedTuple

from solver.puzzle import Puzzle
from solver.puzzles.chess.board import Square, heading
from solver.puzzles.chess.rules import SOLO_CAPTURES, Chess


@dataclass(frozen=True, eq=False, slots=True)
class Man:
    """A piece on a square. Get one from `man`: comparing by identity is what makes this quick."""

    letter: str
    square: Square
    captures_left: int | None
    """None unless the rules are solo."""


Men = frozenset[Man]
man = cache(Man)


class Capture(NamedTuple):
    ends: frozenset[Square]
    path: frozenset[Square]
    """The squares between the ends, which must be empty."""
    change: Men
    """The two men that go, and the one that comes."""


def men_of(pieces: Iterable[tuple[Square, str]], rules: str) -> Men:
    left = SOLO_CAPTURES if rules == "solo" else None
    return frozenset(man(letter, square, left) for square, letter in pieces)


def starting_men(puzzle: Chess) -> Men:
    return men_of(zip(puzzle.posts, puzzle.start().pieces, strict=True), puzzle.rules)


@dataclass
class Captures(Puzzle[Men]):
    """Its moves are `Capture`s, in no particular order."""

    men: Men

    def start(self) -> Men:
        return self.men

    def moves(self, state: Men) -> list[tuple[Any, Men]]:
        occupied = {each.square for each in state}
        in_line = filter(None, starmap(_capture, permutations(state, 2)))
        return [(each, state ^ each.change) for each in in_line if occupied.isdisjoint(each.path)]

    def is_goal(self, state: Men) -> bool:
        return len(state) == 1


@lru_cache(maxsize=2**15)
def _capture(mover: Man, victim: Man) -> Capture | None:
    left, path = mover.captures_left, squares_between(mover.letter, mover.square, victim.square)
    if path is None or left == 0 or (left and victim.letter == "K"):
        return None
    # Once a piece has made its last capture, it matters only whether it is a king.
    letter = "P" if left == 1 and mover.letter != "K" else mover.letter
    after = man(letter, victim.square, left and left - 1)
    ends = frozenset({mover.square, victim.square})
    return Capture(ends, path, frozenset({mover, victim}) ^ {after})


@lru_cache(maxsize=2**15)
def squares_between(letter: str, source: Square, target: Square) -> frozenset[Square] | None:
    """What the piece crosses to capture on target. None if it does not capture that way.

    >>> squares_between("R", (0, 0), (0, 2)), squares_between("B", (0, 0), (0, 2))
    (frozenset({(0, 1)}), None)
    """
    if (step := heading(letter, source, target)) is None:
        return None
    crossed = []
    while (source := (source[0] + step[0], source[1] + step[1])) != target:
        crossed.append(source)
    return frozenset(crossed)
