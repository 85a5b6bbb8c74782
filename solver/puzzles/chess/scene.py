"""A chess position as a board with pieces."""

import re
from collections.abc import Iterator

from solver.limits import Limits
from solver.puzzles.chess.board import EMPTY, PIECE_NAMES, square_name
from solver.puzzles.chess.grading import chess_grade
from solver.puzzles.chess.rules import Chess, Position
from solver.scenes import Gesture, Picture, Piece, Scene, Spot, box, shape, text
from solver.scenes.pictures import rulers

_CAPTURE = re.compile(r"[A-Z]([a-z][0-9]+)x([a-z][0-9]+)")


class ChessScene(Scene[Chess]):
    verb = "capture"
    has_buttons = False
    controls = "Click a piece and then its target, or drag it."

    def title(self) -> str:
        return "Solitaire Chess"

    def rules(self) -> str:
        rules = "Pieces move as in chess, and every move must capture. Pawns capture upwards."
        solo = " Under solo rules a piece captures at most twice, and no king is captured."
        return f"{rules} Leave one piece to win.{solo * (self.puzzle.rules == 'solo')}"

    def picture(self, state: Position) -> Picture:
        rows, columns = len(self.puzzle.rows), len(self.puzzle.rows[0])
        spots = [
            [Spot(square_name((y, x), rows), (x, y, 1, 1), "empty") for x in range(columns)]
            for y in range(rows)
        ]
        dark = [(x, y, 1, 1) for y in range(rows) for x in range((rows - y + 1) % 2, columns, 2)]
        view, labels = rulers(range(rows, 0, -1), columns)
        ground = [box("light", (0, 0, columns, rows)), box("dark", *dark), *labels]
        lefts = state.captures_left or [None] * len(state.pieces)
        men = zip(self.puzzle.posts, state.pieces, lefts, strict=True)
        pieces = [_put(spots[y][x], man, left) for (y, x), man, left in men if man != EMPTY]
        caption = "Solo rules" * (self.puzzle.rules == "solo")
        return Picture(view, ground, spots, pieces, caption)

    def comment(self, state: Position) -> str:
        left = len(state.pieces) - state.pieces.count(EMPTY)
        if left < len(state.pieces):
            return f"{left} pieces left."
        return f"Capture with every move until one of the {left} pieces is left."

    def gestures(self, before: Position, move: str, after: Position) -> list[Gesture]:
        return [Gesture([move], *_CAPTURE.findall(move)[0])]

    def all_gestures(self, state: Position) -> Iterator[Gesture]:
        yield from super().all_gestures(state)
        for move, rule in self.puzzle.barred_captures(state):
            source, target = _CAPTURE.findall(move)[0]
            yield Gesture([], source, target, refusal=f"Under solo rules {rule}.")

    def grade(self, limits: Limits) -> str:
        grade = chess_grade(self.puzzle, limits)
        return f"Grade: {grade}" if grade else "Not graded in time"


def _put(spot: Spot, letter: str, captures_left: int | None) -> Piece:
    """The piece on a spot, which is told what it holds."""
    spot.holds = name = PIECE_NAMES[letter]
    spot.piece = f"The {name} on {spot.name}"
    css, file = "spent" * (captures_left == 0), f"/static/pieces/{name}.svg"
    shapes = [shape("image", css, href=file, x=0.05, y=0.05, width=0.9, height=0.9)]
    if captures_left is not None:
        spot.note = f"{captures_left} capture{'s' * (captures_left != 1)} left"
        shapes.append(shape("circle", "body", cx=0.85, cy=0.15, r=0.12))
        shapes.append(text("label", str(captures_left), 0.85, 0.15, 0.17))
    where = f"translate({spot.box[0]}px, {spot.box[1]}px)"
    return Piece(name, where, shapes, [spot.name], "#26332e")
