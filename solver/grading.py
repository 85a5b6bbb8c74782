"""How hard a chess board is.

Every solution has one capture fewer than the board has pieces, so length says nothing. What does
is the `chance` that a player wins who picks among the legal captures at random.
"""

from collections.abc import Hashable
from enum import StrEnum
from fractions import Fraction
from math import inf
from typing import NamedTuple

from solver.budget import Budget, LimitReached, Meter
from solver.limits import UNLIMITED, Limits
from solver.puzzles.chess import Chess, Position

Capture = tuple[str, str]
"""The names of the source and target squares."""


class Grade(StrEnum):
    BEGINNER = "beginner"
    INTERMEDIATE = "intermediate"
    ADVANCED = "advanced"
    EXPERT = "expert"


LEAST_CHANCE = {
    Grade.BEGINNER: Fraction(1, 12),
    Grade.INTERMEDIATE: Fraction(1, 60),
    Grade.ADVANCED: Fraction(1, 400),
    Grade.EXPERT: Fraction(0),
}
"""Where each grade's band ends. docs/teaching.md gives the method."""


class Odds(NamedTuple):
    chance: Fraction
    """That random legal play wins."""
    solutions: int
    """Sequences of moves that win."""
    distinct: int
    """Solutions, with reorderings of the same captures counted once."""
    grade: Grade | None
    """None for a board that cannot be solved."""


def chess_odds(puzzle: Chess, limits: Limits = UNLIMITED) -> Odds | None:
    """The exact odds of a board, or None if counting them would pass the limits.

    >>> odds = chess_odds(Chess(("R.R", "...", "..N")))
    >>> print(odds.chance, odds.solutions, odds.distinct, odds.grade)
    1/3 1 1 beginner
    """
    tree, start = GameTree(puzzle, limits), puzzle.start()
    try:
        chance, solutions = tree.wins(start)
        return Odds(chance, solutions, tree.distinct(start), grade_of(chance))
    except (LimitReached, MemoryError):
        return None


def grade_of(chance: Fraction) -> Grade | None:
    return next(grade for grade in Grade if chance >= LEAST_CHANCE[grade]) if chance else None


def band(grade: Grade) -> tuple[Fraction, Fraction]:
    """A grade's least chance, and the least that is too easy for it."""
    least = LEAST_CHANCE[grade]
    return least, min((edge for edge in LEAST_CHANCE.values() if edge > least), default=Fraction(2))


class GameTree:
    """Counts over every way to play a board. Raises LimitReached."""

    def __init__(self, puzzle: Chess, limits: Limits) -> None:
        self._puzzle = puzzle
        self._meter = Meter(Budget(limits))
        self._wins: dict[Hashable, tuple[Fraction, int]] = {}
        self._distinct: dict[Hashable, int] = {}
        self._dead: set[Hashable] = set()

    def wins(self, position: Position) -> tuple[Fraction, int]:
        """The chance that random play wins from here, and the sequences of moves that do."""
        key = self._puzzle.canonical(position)
        if key in self._dead:
            return _LOST
        if key in self._wins:
            return self._wins[key]
        if self._puzzle.is_goal(position):
            return _WON
        outcomes = list(map(self.wins, self._captures(position).values()))
        if not (won := [outcome for outcome in outcomes if outcome is not _LOST]):
            self._dead.add(key)
            return _LOST
        chances, counts = zip(*won, strict=True)
        self._wins[key] = Fraction(sum(chances), len(outcomes)), sum(counts)
        return self._wins[key]

    def distinct(
        self, position: Position, enough: float = inf, passed: frozenset[Capture] = frozenset()
    ) -> int:
        """The solutions from here that differ in who takes whom where. It may stop at `enough`.

        Captures on separate squares can be made in either order, so count only the order that comes
        first: once a capture is `passed` over, it is barred until one of its pieces is disturbed.
        """
        key = self._puzzle.canonical(position)
        if key in self._dead:
            return 0
        if (key, passed, enough) in self._distinct:
            return self._distinct[key, passed, enough]
        count, barred = int(self._puzzle.is_goal(position)), set(passed)
        for capture, after in self._captures(position).items():
            if count < enough and capture not in passed:
                undisturbed = frozenset(filter(set(capture).isdisjoint, barred))
                count += self.distinct(after, enough, undisturbed)
                barred.add(capture)
        self._distinct[key, passed, enough] = count
        return count

    def _captures(self, position: Position) -> dict[Capture, Position]:
        meter = self._meter
        meter.states += 1
        meter.countdown = meter.countdown - 1 or meter.check(position)
        return {_squares(move): after for move, after in self._puzzle.moves(position)}


_WON, _LOST = (Fraction(1), 1), (Fraction(0), 0)


def _squares(move: str) -> Capture:
    split = move.index("x", 2)  # `x` is also a column on the widest boards.
    return move[1:split], move[split + 1 :]
