"""A chess position as the page draws it."""

import re
from typing import Any

from solver import Chess
from solver.puzzles.board import EMPTY, PIECE_NAMES
from solver.puzzles.chess import Position

_CAPTURE = re.compile(r"[A-Z]([a-z][0-9]+)x([a-z][0-9]+)")


def describe_board(puzzle: Chess) -> dict[str, Any]:
    return {
        "instance": str(puzzle),
        "rows": len(puzzle.rows),
        "columns": len(puzzle.rows[0]),
        "solo": puzzle.rules == "solo",
    }


def describe_pieces(puzzle: Chess, position: Position) -> dict[str, dict[str, Any]]:
    """By square, each piece's name and, under solo rules, the captures that it has left."""
    left = position.captures_left or [None] * len(position.pieces)
    return {
        square: {"name": PIECE_NAMES[piece], "left": captures}
        for square, piece, captures in zip(puzzle.post_names, position.pieces, left, strict=True)
        if piece != EMPTY
    }


def describe_capture(move: str) -> dict[str, str]:
    """A legal move with its squares.

    >>> describe_capture("Rx3xx12")
    {'name': 'Rx3xx12', 'from': 'x3', 'to': 'x12'}
    """
    _, source, target, _ = _CAPTURE.split(move)
    return {"name": move, "from": source, "to": target}
