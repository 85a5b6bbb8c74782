"""Solitaire Chess as programs print it: `Rd3xb3`, `d3-b3`, `RxNb3`, `Rb3`, and any grid."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import chain

from solver.errors import IllegalMove, quote
from solver.marking.notation import CheckedNotation, States
from solver.marking.script import Item, Script
from solver.puzzles.chess import grids
from solver.puzzles.chess.board import EMPTY, PIECE_NAMES, unpack_rows
from solver.puzzles.chess.rules import Chess, Position
from solver.reading.text import Line, is_rule, tokens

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

    def clean(self, text: str) -> str:
        return grids.in_ascii(super().clean(text))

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
        return [capture for capture in captures if any(self._played(state, capture))]

    def successors(self, state: Position, script: Script) -> States:
        """Only by the piece that has left its square, since a full board has thousands of moves."""
        posts = zip(self.puzzle.posts, state.pieces, strict=True)
        occupied = [(post, at) for post, (at, piece) in enumerate(posts) if piece != EMPTY]
        if shown := self._shown(script):
            occupied = [(post, at) for post, at in occupied if shown[at[0]][at[1]] == EMPTY]
        captures = (self.puzzle.captures_by(state, post) for post, _ in occupied[:_MOST_TRIED])
        return [after for _, after in chain.from_iterable(captures)]

    def resembles_state(self, text: str) -> bool:
        if self._is_packed(text):
            return True
        is_foreign = ">" in text or "], [" in text  # A prompt, or a list of rows.
        if is_foreign or is_rule(text.strip()) or self.is_frame(text) or self.is_move(text):
            return False
        row = _squares(text)
        drawn = len(row) == len(self.puzzle.rows[0]) or (EMPTY in row and bool(row.strip(".?")))
        return drawn and row.count("?") <= (EMPTY in row and len(row) > 2)

    def is_only_a_row(self, text: str) -> bool:
        return len(self.puzzle.rows) > 1 and not self._is_packed(text)

    def is_frame(self, text: str) -> bool:
        """A border, the columns' names, or the size."""
        height, width = len(self.puzzle.rows), len(self.puzzle.rows[0])
        numbers = [[str(height), str(width)], *([*map(str, range(n, width + n))] for n in (0, 1))]
        if tokens(text) in numbers or grids.columns_named(text) == width:
            return True
        return grids.is_border(grids.in_ascii(text)) or (
            is_rule(text.strip()) and len(text.strip()) > width
        )

    def shows_line(self, text: str, state: Position) -> bool:
        return self._is_packed(text) and text.strip().upper() == self.puzzle.format_state(state)

    def shows_row(self, item: Item, row: str, index: int) -> bool:
        return _squares(item.text) == row.replace(" ", "")

    def _played(self, state: Position, capture: str) -> Iterator[Position]:
        with suppress(IllegalMove):
            yield self.puzzle.apply(state, capture)

    def _shown(self, script: Script) -> list[str] | None:
        """The rows of the board that comes next, if they are all there."""
        height, width = len(self.puzzle.rows), len(self.puzzle.rows[0])
        items = script.window(2 * height)
        if (
            items
            and self._is_packed(items[0].text)
            and not re.search(r"\b0|\d{3}|\D0", items[0].text)
        ):
            rows = list(unpack_rows(items[0].text.strip()))
        else:
            rows = [_squares(item.text) for item in items if not self.is_frame(item.text)][:height]
        return rows if list(map(len, rows)) == [width] * height else None

    def _is_packed(self, text: str) -> bool:
        """Whether this is a board in its one-line form."""
        packed = re.fullmatch(r"(?i)(?=.*[a-z])[KQRBNP\d/]++", text.strip())
        return bool(packed) and ("/" in text or len(self.puzzle.rows) == 1)


@lru_cache(maxsize=1024)
def _squares(text: str) -> str:
    """A drawn row without its rank, with `?` for whatever is neither a piece nor empty."""
    text = re.sub(
        r"^\d\d?(?:[:)]|(?=[\s|]))|(?<=[\s|])\d\d?$", "", grids.in_ascii(text).strip()
    ).strip()
    if not text.strip(EMPTY):
        return text
    rows = grids.read_rows([Line(0, text)], grids.style_of([text]))
    return rows[0].text if rows else ""
