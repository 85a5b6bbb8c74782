"""Solitaire Chess as programs print it: `Rd3xb3`, `d3-b3`, `RxNb3`, `Rb3`, and any grid."""

import re
from collections.abc import Sequence
from itertools import chain

from solver.errors import IllegalMove, quote
from solver.marking.checked import CheckedNotation
from solver.marking.looks import Cells
from solver.marking.notation import Row, States
from solver.puzzles.chess.board import EMPTY, PIECE_NAMES, unpack_rows
from solver.puzzles.chess.rules import Chess, Position
from solver.reading.text import is_rule

_SQUARE = "[a-z][0-9]{1,2}"
_MOST_TRIED = 8
"""Of a board that is wrong or cut short anyway, enough to find the first bad row."""


class ChessNotation(CheckedNotation[Chess]):
    move = re.compile(
        rf"(?i)(?<![\w/.])(?:move )?(?:(?:([KQRBNP]) ?)?({_SQUARE}) ?(?:[x:,-]|->|to|takes)? ?"
        rf"|([KQRBNP])([a-w]|[0-9]{{1,2}})? ?x ?|(?-i:([a-w]))x"
        rf"|(?-i:([KQRBNP])([a-h1-8])??(?=[a-h][1-8](?!\w))))"
        rf"(?:(?-i:([KQRBNP])) ?)?({_SQUARE})(?![\w/]|\.\w)[+#]?"
    )
    verbs = ("move", "capture", "take", "king", "queen", "rook", "bishop", "knight", "pawn")

    def meant(self, move: re.Match[str], state: Position) -> list[str]:
        whole, square, taker, hint, file, mover, clue, victim, target = move.groups("")
        if not whole and square[:1] in PIECE_NAMES and target.islower():
            taker, hint, square = square[0], square[1:], ""  # `R3xc1` is the rook on rank 3.
        piece, source = (whole or taker or mover).upper(), (square or hint or file or clue).lower()
        names = dict(zip(self.puzzle.post_names, state.pieces, strict=True))
        if victim and names.get(target.lower()) != victim:
            raise IllegalMove(f"{quote(move[0])} takes a {victim}, but none is on {target}")
        captures = [
            f"{letter}{name}x{target.lower()}"
            for name, letter in names.items()
            if source in ("", name, name[0], name[1:]) and piece in ("", letter)
        ]
        if taker == "b" and not hint:  # As likely a pawn's column as a bishop.
            captures += [f"P{name}x{target.lower()}" for name in names if name[0] == "b"]
        return captures

    def cells(self, text: str) -> Cells:
        bare, width = text.strip(), len(self.puzzle.rows[0])
        is_packed = re.fullmatch(r"(?i)(?=.*[a-z])(?:[KQRBNP/]|[1-9]\d?(?!\d))++", bare)
        if is_packed and ("/" in bare or len(self.puzzle.rows) == 1):
            return tuple("".join(unpack_rows(bare)))
        is_underline = is_rule(bare) and (len(bare) != width or "." in self.text[:1000].split())
        return () if is_underline else tuple(map(str.upper, super().cells(text)))

    def is_state(self, cells: Cells) -> bool:
        """One unknown piece makes a row wrong. More make it words."""
        unknown = sum(cell != EMPTY and cell not in PIECE_NAMES for cell in cells)
        return len(cells) in self._lengths and unknown <= (EMPTY in cells and len(cells) > 2)

    def successors(self, state: Position, rows: Sequence[Row]) -> States:
        """Only by the piece that has left its square, since a full board has thousands of moves."""
        squares, width = list(chain(*(row.cells for row in rows))), len(self.puzzle.rows[0])
        places = (row * width + column for row, column in self.puzzle.posts)
        left = [
            post
            for post, place in enumerate(places)
            if state.pieces[post] != EMPTY and squares[place : place + 1] == [EMPTY]
        ]
        captures = (self.puzzle.captures_by(state, post) for post in left[:_MOST_TRIED])
        return [after for _, after in chain.from_iterable(captures)]
