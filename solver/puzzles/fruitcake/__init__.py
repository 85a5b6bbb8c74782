"""Tower of Fruitcake. `rules` opens with the idea."""

from solver.puzzles.fruitcake.rules import Fruitcake

__all__ = ["Fruitcake"]
