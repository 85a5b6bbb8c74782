"""How a puzzle looks and is handled in the browser: in the game, in a replay and on paper.

A `scene` turns a state into a `picture`, and a move into the `gestures` that make it. The page
draws any picture and takes any gesture, and so knows no puzzle.
"""

from typing import Any

from solver.cell_puzzle import CellPuzzle
from solver.parts import part
from solver.puzzle import AnyPuzzle
from solver.scenes.grid import GridScene
from solver.scenes.pictures import Picture, Piece, Spot, box, palette, shape, text
from solver.scenes.scene import Gesture, Scene

__all__ = [
    "Gesture",
    "GridScene",
    "Picture",
    "Piece",
    "Scene",
    "Spot",
    "box",
    "palette",
    "scene_of",
    "shape",
    "text",
]


def scene_of(puzzle: AnyPuzzle) -> Scene[Any]:
    kind: type[Scene[Any]] = part(type(puzzle), "scene")
    is_board = kind is Scene and isinstance(puzzle, CellPuzzle) and puzzle.cell_places()
    return GridScene(puzzle) if is_board else kind(puzzle)
