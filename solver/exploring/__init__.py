"""The whole space of an instance: every position, counted by its distance."""

from solver.exploring.exploration import Exploration, ExplorationStatus, Origin
from solver.exploring.exploring import explore

__all__ = ["Exploration", "ExplorationStatus", "Origin", "explore"]
