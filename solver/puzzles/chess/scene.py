"""A chess position as a board with pieces, for the replay and for the game."""

import re
from typing import Any

from solver.puzzles.chess.board import EMPTY, PIECE_NAMES
from solver.puzzles.chess.rules import Chess, Position
from solver.scenes import Scene

CAPTURE = re.compile(r"[A-Z]([a-z][0-9]+)x([a-z][0-9]+)")


class ChessScene(Scene[Chess]):
    picture = "board"

    def backdrop(self) -> dict[str, Any]:
        board = self.puzzle
        return {
            "instance": str(board),
            "rows": len(board.rows),
            "columns": len(board.rows[0]),
            "solo": board.rules == "solo",
        }

    def frame(self, state: Position, move: str | None) -> dict[str, Any]:
        return {"pieces": self.pieces(state), "move": move and describe_capture(move)}

    def pieces(self, state: Position) -> dict[str, dict[str, Any]]:
        """By square, each piece's name and, under solo rules, the captures that it has left."""
        left = state.captures_left or [None] * len(state.pieces)
        return {
            square: {"name": PIECE_NAMES[piece], "left": captures}
            for square, piece, captures in zip(
                self.puzzle.post_names, state.pieces, left, strict=True
            )
            if piece != EMPTY
        }


def describe_capture(move: str) -> dict[str, str]:
    """A legal move with its squares.

    >>> describe_capture("Rx3xx12")
    {'name': 'Rx3xx12', 'from': 'x3', 'to': 'x12'}
    """
    _, source, target, _ = CAPTURE.split(move)
    return {"name": move, "from": source, "to": target}
