"""Solitaire Chess. `rules` opens with the idea."""

from solver.puzzles.chess.rules import Chess, Position

__all__ = ["Chess", "Position"]
