"""Boards in chess notation: FEN, and lists of pieces such as `Bc4 Nc5 Kc6`."""

import re
from collections.abc import Sequence

from solver.errors import InvalidInstance, quote
from solver.limits import MAX_BOARD_SIDE
from solver.puzzles.chess.board import (
    EMPTY,
    PIECE_NAMES,
    TOO_BIG,
    check_full_fen,
    unknown_piece,
    unpack_rows,
)
from solver.reading.rows import SIZE, Size
from solver.reading.text import Line, tokens

_PREFIX = r"(?i)\[?(?:fen|position|pieces|white)\b:?|\d++[.):,;]?\s*+(?<=\D)(?=\S*/)"
_AFTER_FEN = r"(?i)\s++[wb](?![^\s,;\]\"])|\s*+[,;\t]"
"""Whose turn it is, or the end of the cell. What follows that is a remark, such as the answer."""
_WIDEST_BARE_ROW = 8
_ONE_ROW = r"(?i)[KQRBNP][KQRBNP]\d++"
_PLACED = r"([A-Za-z]?)([A-Za-z])([1-9][0-9]{0,8})"


def read_line(text: str) -> list[str]:
    """The words of the one-line form, from FEN or from a list of pieces."""
    # `Nb5` alone is also a board of one row, and the one-line form must read back as it prints.
    if is_piece_list(text) and not re.fullmatch(_ONE_ROW, text):
        return ["/".join(place_pieces([Line(0, text)], None))]
    board, *rest = _words(text) or [""]
    after = text.partition(board)[2].lstrip('"') if board else ""
    board = re.sub("[-_*]", EMPTY, board)
    if EMPTY in board and "/" not in board:
        check_not_folded(board)
    if not re.match(_AFTER_FEN, after):
        return [board, *rest]
    for word in rest:
        if (is_fen(word) and re.search("[A-Za-z]", word)) or "=" in word or word == "solo":
            cause = f"{quote(word)} cannot follow a board"
            raise InvalidInstance(f"{cause}; write one board a line, and options as rules=solo")
    rows = unpack_rows(board)
    if rest and rest[0].lower() in ("w", "b"):
        check_full_fen(rows)
    return [board]


def check_not_folded(row: str, line: int | None = None) -> None:
    """A long row alone may be a whole board, written without its line ends."""
    shapes = [rows for rows in range(2, len(row)) if len(row) % rows == 0 and rows**2 <= len(row)]
    if len(row) > _WIDEST_BARE_ROW and shapes:
        folded = f"{shapes[-1]}x{len(row) // shapes[-1]}"
        raise InvalidInstance(
            f"these {len(row)} squares could be one row or a {folded} board; "
            f"write a row on each line, or put 1x{len(row)} or {folded} on the line above",
            line,
        )


def is_notation(text: str) -> bool:
    return is_fen(text) or is_piece_list(text)


def is_fen(text: str) -> bool:
    words = _words(text)
    if not (words and "/" in words[0].strip("/")):
        return False
    squares = re.findall(r"[KQRBNPkqrbnp\d./]", words[0])
    is_other = re.fullmatch(r"(?i)\d\d?/\d\d?/\d{4}|#?n/a|#div/0!", words[0])
    return len(squares) * 3 >= len(words[0]) * 2 and not is_other


def is_piece_list(text: str) -> bool:
    if is_fen(text):
        return False
    placed = [re.fullmatch(_PLACED, word) for word in _pieces(text)]
    known = sum(bool(match and match[1] and match[1].upper() in PIECE_NAMES) for match in placed)
    found = sum(map(bool, placed))
    return bool(known) and found * 2 >= len(placed) and (found > 1 or len(placed) == 1)


def place_pieces(lines: Sequence[Line], size: Size | None) -> list[str]:
    """The rows of a board of this size, or of the size among the pieces, or of 8 x 8."""
    for line in lines:
        if given := re.search(SIZE, line.text):
            size = int(given[1]), int(given[2])
    height, width = size or (8, 8)
    if max(height, width) > MAX_BOARD_SIDE:
        raise InvalidInstance(TOO_BIG)
    grid = [[EMPTY] * width for _ in range(height)]
    for number, text in lines:
        for word in _pieces(text):
            piece, column, rank = _placed(word, number)
            if not (column < width and 1 <= rank <= height):
                raise InvalidInstance(
                    f"{quote(word)} is off the {height}x{width} board; "
                    "give the size first, as rows x columns",
                    number,
                )
            if grid[-rank][column] != EMPTY:
                raise InvalidInstance(f"{quote(word)} is on a square that is taken", number)
            grid[-rank][column] = piece
    return ["".join(row) for row in grid]


def _words(text: str) -> list[str]:
    prefix = re.match(_PREFIX, text)
    return tokens(text[prefix.end() :] if prefix else text)


def _pieces(text: str) -> list[str]:
    return _words(re.sub(rf"(?i)(?:size[ :=]*+)?{SIZE}:?", " ", text).strip())


def _placed(word: str, line: int) -> tuple[str, int, int]:
    """The piece, its column from 0 and its rank. A square alone is a pawn, as in chess."""
    match = re.fullmatch(_PLACED, word)
    if not match or not (match[1] or match[2].islower()):
        raise InvalidInstance(f"{quote(word)} is not a piece on a square, such as Bc4", line)
    piece = match[1].upper() or "P"
    if piece not in PIECE_NAMES:
        raise InvalidInstance(unknown_piece(match[1], f"in {quote(word)}"), line)
    return piece, ord(match[2].lower()) - ord("a"), int(match[3])
