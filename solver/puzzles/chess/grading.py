"""How hard a chess board is.

Every solution has one capture fewer than the board has pieces, so length says nothing. What does
is the `chance` that a player wins who picks among the legal captures at random.
"""

from fractions import Fraction

from solver.generation.grades import Grade
from solver.limits import UNLIMITED, Limits
from solver.puzzles.chess.men import Capture, Captures, Men, starting_men
from solver.puzzles.chess.rules import Chess
from solver.search.budget import Budget, LimitReached, Meter
from solver.search.counting import Solutions

LEAST_CHANCE = {
    Grade.BEGINNER: Fraction(1, 12),
    Grade.INTERMEDIATE: Fraction(1, 60),
    Grade.ADVANCED: Fraction(1, 400),
    Grade.EXPERT: Fraction(0),
}
"""Where each grade's band ends. docs/teaching.md gives the method."""


class GameTree(Solutions):
    """The solutions of one board after another, which share the positions that they have met."""

    def __init__(self, men: Men, limits: Limits) -> None:
        super().__init__(Captures(men), Meter(Budget(limits)))

    def may_swap(self, move: Capture, other: Capture) -> bool:
        """Two captures on one square differ, in either order, in who takes whom."""
        return move.ends.isdisjoint(other.ends)


def chess_grade(puzzle: Chess, limits: Limits = UNLIMITED) -> Grade | None:
    """None without a solution, or past the limits."""
    try:
        return grade_of(GameTree(starting_men(puzzle), limits).odds().chance)
    except (LimitReached, MemoryError):
        return None


def grade_of(chance: Fraction) -> Grade | None:
    return next(grade for grade in Grade if chance >= LEAST_CHANCE[grade]) if chance else None


def band(grade: Grade) -> tuple[Fraction, Fraction]:
    """A grade's least chance, and the least that is too easy for it."""
    least = LEAST_CHANCE[grade]
    return least, min((edge for edge in LEAST_CHANCE.values() if edge > least), default=Fraction(2))
