"""The whole space of an instance: every position, counted by its distance."""

from solver.search.exploring.exploration import Exploration, ExplorationStatus, Origin
from solver.search.exploring.explorer import exact_kernel, explore_with
from solver.search.exploring.listing import positions

__all__ = [
    "Exploration",
    "ExplorationStatus",
    "Origin",
    "exact_kernel",
    "explore_with",
    "positions",
]
