"""A board in a file of its own: its header, and whether it is drawn or in notation."""

import re
from collections.abc import Sequence

from solver.errors import InvalidInstance, quote
from solver.puzzles.chess.board import PIECE_NAMES, unpack_rows
from solver.reading import grids, notation
from solver.reading.drawings import Drawing
from solver.reading.grids import MARKS
from solver.reading.notation import Size
from solver.reading.page import Page, stray, tokens
from solver.reading.text import Line

_BLANK_CELL = r'[,;|\t][ "]*+[,;|\t]|\[ ?\]'
_HEADER = (
    r"(?i)(?:(?:chess|board|size|grid|dimensions|rows)[ :=]*+)*+[(\[\"]?(\d{1,9})\"?(?: rows)?"
    r"[\s,;x]++(?:by )?(?:col(?:umn)?s[ :=]*+)?\"?(\d{1,9})(?: col(?:umn)?s)?[)\]\s,;:\"]*+"
)


def read_page(page: Page) -> list[str]:
    """The words of the one-line form."""
    lines = [Line(number, grids.in_ascii(text)) for number, text in page.lines]
    header, size, lines = _split_header(page, lines)
    body = [line for line in lines if line.number not in page.prose or _is_notation(line.text)]
    if not body:
        raise InvalidInstance("there is no board here", (header or page.lines[0]).number)
    if any(notation.is_piece_list(line.text) for line in body):
        return ["/".join(_listed(lines, body, size))]
    if fen := next((line for line in body if notation.is_fen(line.text)), None):
        for line in body:
            if line is not fen:
                raise stray(line, "a part of the board")
        words = notation.read_line(fen.text)
        rows: Sequence[str] = unpack_rows(words[0])
    else:
        rows = Drawing(page, lines, body).rows(sized=bool(size))
        words = ["/".join(rows)]
    if header and size:
        _check_size(header, size, rows)
    return words


def is_header(text: str) -> bool:
    return bool(re.fullmatch(_HEADER, text))


def is_plain(page: Page) -> bool:
    """Whether the page holds a board beyond doubt: notation, a box, or marked empty squares."""
    for line in page.raw:
        text = grids.in_ascii(line.text).strip(" ")
        if grids.is_border(text):
            if "+" in text:
                return True
        elif _is_notation(text) or (line.number not in page.prose and _is_marked_row(text)):
            return True
    return False


def is_likely(page: Page) -> bool:
    """Whether the lines other than captions and numbers are mostly pieces."""
    words = (word for line in page.data for word in tokens(grids.in_ascii(line.text)))
    squares = "".join(map(_without_numbers, words))
    cells = [text.split() for _, text in page.data]
    is_grid = len(cells) > 1 and all(
        len(row) == len(cells[0]) == len("".join(row)) > 1 for row in cells
    )
    if is_grid and PIECE_NAMES.keys() & set(squares):
        return True
    return bool(squares) and grids.mostly_squares(squares)


def first_line(page: Page) -> int:
    """Where the board starts, for a message about all of it."""
    rows = (line for line in page.data if not is_header(line.text))
    return next(rows, page.lines[0]).number


def _is_notation(text: str) -> bool:
    return notation.is_fen(text) or notation.is_piece_list(text)


def _is_marked_row(text: str) -> bool:
    squares = "".join(map(_without_numbers, tokens(text)))
    if len(text) == 1 or squares in ("", "-"):
        return False
    has_empty = not MARKS.isdisjoint(squares) or bool(re.search(_BLANK_CELL, text))
    return has_empty and grids.mostly_squares(squares)


def _without_numbers(text: str) -> str:
    return re.sub(r"-?\d++(?:[x.]\d++|\.$)?", "", text)


def _split_header(page: Page, lines: list[Line]) -> tuple[Line | None, Size | None, list[Line]]:
    """The header, its size, and the other lines. One number alone is the side of a square."""
    for index, line in enumerate(lines):
        pair = " ".join(text for _, text in lines[index : index + 2])
        square = re.sub(r"(?i)^(?:(?:board )?size[ :=]*+)?(\d++)$", r"\1x\1", line.text)
        for text, count in ((line.text, 1), (pair, 2), (square, 1)):
            if size := re.fullmatch(_HEADER, text):
                return line, (int(size[1]), int(size[2])), lines[:index] + lines[index + count :]
        if line.number not in page.prose:
            break
    return None, None, lines


def _check_size(header: Line, size: Size, rows: Sequence[str]) -> None:
    actual = len(rows), len(rows[0])
    if actual != size and len(set(map(len, rows))) == 1:
        fix = "write rows first, then columns" if actual == size[::-1] else "mend one of them"
        raise InvalidInstance(
            f"the header {quote(header.text)} says {size[0]} rows and {size[1]} columns, "
            f"but the grid has {actual[0]} and {actual[1]}; {fix}",
            header.number,
        )


def _listed(lines: Sequence[Line], body: Sequence[Line], size: Size | None) -> list[str]:
    """The rows of a list of pieces. A title may give the size, as in `Level 3, 4x4`."""
    pieces, listed = [], set(body)
    for line in lines:
        if line in listed or re.search(r"\b[A-Z][a-h]\d\b", line.text):
            pieces.append(line)
        elif not size and (given := re.search(notation.SIZE, line.text)):
            size = int(given[1]), int(given[2])
    if len(pieces) > 1 and all(len(tokens(line.text)) > 1 for line in pieces):
        raise InvalidInstance(
            "these lines could be one board or several; write each board on one line, "
            "after the word chess",
            pieces[1].number,
        )
    return notation.place_pieces(pieces, size)
