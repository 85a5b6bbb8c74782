"""The built-in puzzles. Each is a folder here, and a name in this list."""

from types import MappingProxyType

from solver.puzzle import Catalog
from solver.puzzles.chess import Chess
from solver.puzzles.clock import Clock
from solver.puzzles.fruitcake import Fruitcake
from solver.puzzles.water import Water

__all__ = ["BUILT_IN", "Chess", "Clock", "Fruitcake", "Water"]

BUILT_IN: Catalog = MappingProxyType({kind.name: kind for kind in (Clock, Water, Fruitcake, Chess)})
