"""States as the browser draws them: a `backdrop` for the instance, and a `frame` for each state.

Both travel as JSON to one of the `pictures` in the page's drawings.js. Numbers go as text beside a
proportion, since a script's own numbers are exact only to 2^53.
"""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, Generic

from solver.cell_puzzle import CellPuzzle
from solver.parts import part
from solver.puzzle import AnyPuzzle, Kind


class Scene(Generic[Kind]):
    """A state as the text of `draw_state`."""

    picture: ClassVar[str] = "text"

    def __init__(self, puzzle: Kind) -> None:
        self.puzzle = puzzle

    def backdrop(self) -> Mapping[str, Any]:
        return {}

    def frame(self, state: Any, move: str | None) -> Any:
        """A state, with the move that gave it."""
        return self.puzzle.draw_state(state)


class GridScene(Scene[Kind]):
    """A state as rows of labelled squares. Squares with one label have one colour."""

    picture = "grid"
    empty: ClassVar[Sequence[str]] = (".", " ", "")
    """The labels of the squares that hold nothing."""
    colours: ClassVar[Mapping[str, str]] = {}
    """CSS colours by label. The page picks one for any other label."""

    def squares(self, state: Any) -> Sequence[Sequence[str | None]]:
        """A `CellPuzzle`'s board, or else each character of `draw_state`. None is no square."""
        if isinstance(self.puzzle, CellPuzzle) and (board := self.puzzle.board_of(state)):
            return board
        return self.puzzle.draw_state(state).split("\n")

    def backdrop(self) -> Mapping[str, Any]:
        return {"empty": list(self.empty), "colours": dict(self.colours)}

    def frame(self, state: Any, move: str | None) -> Any:
        return [
            [label if label is None else str(label) for label in row] for row in self.squares(state)
        ]


def scene_of(puzzle: AnyPuzzle) -> Scene[Any]:
    kind: type[Scene[Any]] = part(type(puzzle), "scene")
    is_board = kind is Scene and isinstance(puzzle, CellPuzzle) and puzzle.cell_places()
    return GridScene(puzzle) if is_board else kind(puzzle)
