"""Water jugs. `rules` opens with the idea."""

from solver.puzzles.water.rules import Water

__all__ = ["Water"]
