"""Solitaire Chess as programs print it: `Rd3xb3`, `d3-b3`, `Rxb3`, and grids in any style."""

import re
from functools import lru_cache
from string import ascii_lowercase
from typing import Any

from solver.errors import IllegalMove, quote
from solver.marking.notation import KnownNotation, expected_move
from solver.marking.script import Item
from solver.puzzles import Chess
from solver.puzzles.chess.board import EMPTY
from solver.reading import grids
from solver.reading.page import is_rule, tokens
from solver.reading.text import Line

_SQUARE = "[a-z][0-9]{1,2}"


class BoardNotation(KnownNotation[Chess]):
    move = re.compile(
        rf"(?i)(?<![\w/])(?:move )?(?:([KQRBNP]) ?)?(?:({_SQUARE}) ?(?:[x:,-]|->|to|takes)? ?"
        rf"|(?<=[KQRBNP])x)({_SQUARE})(?![\w/])[+#]?"
    )

    def cut(self, text: str) -> list[str] | None:
        return super().cut(grids.in_ascii(text))

    def spelt(self, move: re.Match[str], state: Any) -> str:
        piece, source, target = move.groups("")
        pattern = f"{piece.upper() or '.'}{source.lower() or _SQUARE}x{target.lower()}"
        legal = [name for name, _ in self.puzzle.moves(state)]
        meant = [name for name in legal if re.fullmatch(pattern, name)]
        if len(meant) > 1:
            raise IllegalMove(f"{quote(move[0])} could be {' or '.join(meant)}")
        if not meant:
            raise IllegalMove(expected_move(legal, move[0]))
        return meant[0]

    def resembles_state(self, text: str) -> bool:
        if self._is_packed(text):
            return True
        if is_rule(text.strip()) or self.is_frame(text):
            return False
        row = _squares(text)
        drawn = len(row) == len(self.puzzle.rows[0]) or (EMPTY in row and bool(row.strip(".?")))
        return drawn and row.count("?") <= (EMPTY in row and len(row) > 2)

    def is_only_a_row(self, text: str) -> bool:
        return len(self.puzzle.rows) > 1 and not self._is_packed(text)

    def is_frame(self, text: str) -> bool:
        """A border, the columns' names, or the header."""
        height, width = len(self.puzzle.rows), len(self.puzzle.rows[0])
        columns = list(ascii_lowercase[:width]), list(map(str, range(width)))
        return tokens(text.lower()) in (*columns, [str(height), str(width)]) or grids.is_border(
            grids.in_ascii(text)
        )

    def shows_line(self, text: str, state: Any) -> bool:
        return text.strip().upper() == self.puzzle.format_state(state)

    def shows_row(self, item: Item, row: str, index: int) -> bool:
        return _squares(item.text) == row.replace(" ", "")

    def _is_packed(self, text: str) -> bool:
        """Whether this is a board in its one-line form."""
        packed = re.fullmatch(r"(?i)(?=.*[a-z])[KQRBNP\d/]++", text.strip())
        return bool(packed) and ("/" in text or len(self.puzzle.rows) == 1)


@lru_cache(maxsize=1024)
def _squares(text: str) -> str:
    """A drawn row without its rank, with `?` for whatever is neither a piece nor empty."""
    text = re.sub(r"^\d\d?(?=[\s|])|(?<=[\s|])\d\d?$", "", grids.in_ascii(text).strip()).strip()
    if not text.strip(EMPTY):
        return text
    rows = grids.read_rows([Line(0, text)], grids.style_of([text], [text]))
    return rows[0].text if rows else ""
