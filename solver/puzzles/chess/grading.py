"""How hard a chess board is.

Every solution has one capture fewer than the board has pieces, so length says nothing. What does
is the `chance` that a player wins who picks among the legal captures at random.
"""

from enum import StrEnum
from fractions import Fraction
from math import inf
from typing import NamedTuple

from solver.limits import UNLIMITED, Limits
from solver.puzzles.chess.men import Capture, Men, captures, starting_men
from solver.puzzles.chess.rules import Chess
from solver.search.budget import Budget, LimitReached, Meter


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


class Wins(NamedTuple):
    chance: Fraction
    solutions: int


_WON, _LOST = Wins(Fraction(1), 1), Wins(Fraction(0), 0)


def chess_odds(puzzle: Chess, limits: Limits = UNLIMITED) -> Odds | None:
    """The exact odds of a board, or None if counting them would pass the limits.

    >>> odds = chess_odds(Chess(("R.R", "...", "..N")))
    >>> print(odds.chance, odds.solutions, odds.distinct, odds.grade)
    1/3 1 1 beginner
    """
    tree, start = GameTree(limits), starting_men(puzzle)
    try:
        chance, solutions = tree.wins(start)
        return Odds(chance, solutions, tree.distinct(start), grade_of(chance))
    except (LimitReached, MemoryError):
        return None


def chess_grade(puzzle: Chess, limits: Limits = UNLIMITED) -> Grade | None:
    """The grade alone, which takes less counting. None without a solution, or past the limits."""
    try:
        return grade_of(GameTree(limits).wins(starting_men(puzzle)).chance)
    except (LimitReached, MemoryError):
        return None


def grade_of(chance: Fraction) -> Grade | None:
    return next(grade for grade in Grade if chance >= LEAST_CHANCE[grade]) if chance else None


def band(grade: Grade) -> tuple[Fraction, Fraction]:
    """A grade's least chance, and the least that is too easy for it."""
    least = LEAST_CHANCE[grade]
    return least, min((edge for edge in LEAST_CHANCE.values() if edge > least), default=Fraction(2))


class GameTree:
    """Counts over every way to play, remembering each position. Raises LimitReached."""

    def __init__(self, limits: Limits) -> None:
        self._meter = Meter(Budget(limits))
        self._wins: dict[Men, Wins] = {}
        self._distinct: dict[tuple[Men, frozenset[Capture], float], int] = {}

    def wins(self, men: Men) -> Wins:
        if len(men) == 1:
            return _WON
        legal, won = self._captures(men), []
        for capture in legal:
            after = men ^ capture.change
            if (outcome := self._wins.get(after) or self.wins(after)) is not _LOST:
                won.append(outcome)
        outcome = _LOST
        if won:
            chances, counts = zip(*won, strict=True)
            outcome = Wins(Fraction(sum(chances), len(legal)), sum(counts))
        self._wins[men] = outcome
        return outcome

    def distinct(
        self, men: Men, enough: float = inf, passed: frozenset[Capture] = frozenset()
    ) -> int:
        """The solutions that differ in who takes whom where. It may stop on reaching `enough`.

        Captures on separate squares can be made in either order, so count only one order: once a
        capture is `passed` over, it is barred until one of its two pieces is disturbed.
        """
        if self._wins.get(men) is _LOST:
            return 0
        if (known := self._distinct.get((men, passed, enough))) is not None:
            return known
        count, barred = int(len(men) == 1), set(passed)
        for capture in self._captures(men):
            if count < enough and capture not in passed:
                apart = [other for other in barred if other.ends.isdisjoint(capture.ends)]
                count += self.distinct(men ^ capture.change, enough, frozenset(apart))
                barred.add(capture)
        self._distinct[men, passed, enough] = count
        return count

    def _captures(self, men: Men) -> list[Capture]:
        meter = self._meter
        meter.states += 1
        meter.countdown = meter.countdown - 1 or meter.check(men)
        return captures(men)
