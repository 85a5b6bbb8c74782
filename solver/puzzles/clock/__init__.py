"""Clock. `rules` opens with the idea."""

from solver.puzzles.clock.rules import Clock

__all__ = ["Clock"]
