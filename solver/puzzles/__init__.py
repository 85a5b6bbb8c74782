"""The built-in puzzles. Each is a folder here, and a name in this list."""

from types import MappingProxyType

from solver.puzzle import Catalog
from solver.puzzles import chess, clock, fruitcake, water

BUILT_IN: Catalog = MappingProxyType(
    {kind.name: kind for kind in (clock.Clock, water.Water, fruitcake.Fruitcake, chess.Chess)}
)
