"""The whole space of an instance: every position, counted by its distance."""

from solver.search.exploring.exploration import Exploration, ExplorationStatus, Origin
from solver.search.exploring.explorer import explore

__all__ = ["Exploration", "ExplorationStatus", "Origin", "explore"]
