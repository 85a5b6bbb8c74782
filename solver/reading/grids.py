"""The rows of a drawn board. Its `style` is what stands between two cells.

N...    N . . .    N,,,    | N |   |   |   |
"""

import re
from collections import Counter
from collections.abc import Sequence
from string import ascii_lowercase

from solver.errors import InvalidInstance
from solver.limits import MAX_BOARD_SIDE
from solver.puzzles.chess.board import EMPTY, PIECE_NAMES, TOO_BIG, unknown_piece
from solver.reading.notation import with_letters
from solver.reading.page import COMMENT_ADVICE, tokens
from solver.reading.text import Line

MARKS = frozenset(".-_*")
"""The ways to write an empty square."""
SQUARES = frozenset({*MARKS, *PIECE_NAMES, *map(str.lower, PIECE_NAMES)})

_BOX = {
    **dict.fromkeys(range(0x2500, 0x2580), "+"),
    **dict.fromkeys(map(ord, "─━═"), "="),
    **dict.fromkeys(map(ord, "│┃║"), "|"),
}


def in_ascii(text: str) -> str:
    return text if text.isascii() else with_letters(text).translate(_BOX)


def is_border(text: str) -> bool:
    """Whether this is a line of a box. `|-|-|` is not: it is two empty squares."""
    text = text.strip()
    return not text.strip("+-=|: ") and bool(re.search(r"\+[-=]|[-=]\+|==|\|[ :]?---", text))


def mostly_squares(text: str) -> bool:
    return sum(mark in SQUARES for mark in text) * 2 >= len(text)


def style_of(rows: Sequence[str], raw: Sequence[str]) -> str:
    """The separator of these rows. `raw` has the file's lines with their outer tabs."""
    text = "\n".join(rows)
    for separator in "|;,":
        if text.count(separator) * 2 >= len(rows):
            return separator
    # Tabs are mere spacing, unless the cells between them are the only empty squares.
    if not MARKS.intersection(text) and any("\t" in line for line in raw):
        cells = (cell for row in rows for cell in row.split("\t"))
        if not any(
            " " in cell.strip() or SQUARES.issuperset(cell) * len(cell) > 1 for cell in cells
        ):
            return "\t"
    return " " if sum(len(row.split()) > 1 for row in rows) * 2 > len(rows) else ""


def read_rows(lines: Sequence[Line], style: str, *, exact: bool = False) -> list[Line]:
    """Each row as letters and dots. If `exact`, anything else on a row is refused."""
    lines = _without_coordinates([line for line in lines if not is_border(line.text)], style)
    texts = [text for _, text in lines]
    marked = any(MARKS.intersection(text) for text in texts)
    if style == "|" and all(re.fullmatch(r"\s*+\|.*\|\s*+", text) for text in texts):
        texts = [text.strip()[1:-1] for text in texts]
        style = "|" if any("|" in text for text in texts) or not "".join(texts).strip() else " "
    if exact and style in ("", " ") and not marked:
        _check_spacing(lines, texts)
    rows = []
    for (number, _), text in zip(lines, texts, strict=True):
        if cells := _cells(text, style, marked=marked):
            rows.append(Line(number, "".join(_square(cell, number, exact) for cell in cells)))
    return rows


def usual_width(rows: Sequence[Line]) -> int:
    return Counter(len(row.text) for row in rows).most_common(1)[0][0]


def check_rows(rows: list[Line]) -> list[Line]:
    """The rows, if they make a rectangle within the limit."""
    width = usual_width(rows)
    for index, (number, row) in enumerate(rows):
        if max(index + 1, len(row)) > MAX_BOARD_SIDE:
            raise InvalidInstance(TOO_BIG, number)
        if len(row) != width:
            raise InvalidInstance(
                f"this row has {len(row)} squares, but others have {width}; "
                "write . for each empty square",
                number,
            )
    return rows


def _cells(text: str, style: str, *, marked: bool) -> list[str]:
    if style in ("", " "):
        return list("".join(tokens(re.sub(r"\[ ?\]", EMPTY, text))))
    cells = [cell.strip("\t \"'[]{}") for cell in text.split(style)]
    if marked and style != "|":
        # Where empty squares are marked, blank cells at the edges are a spreadsheet's margin.
        filled = [index for index, cell in enumerate(cells) if cell]
        return cells[filled[0] : filled[-1] + 1] if filled else []
    return cells


def _square(cell: str, line: int, exact: bool) -> str:
    if not cell or cell in MARKS or not cell.strip("_"):
        return EMPTY
    if cell in SQUARES:
        return cell.upper()
    if exact:
        advice = (
            f"write . for an empty square, and {COMMENT_ADVICE.replace('it is', 'the line is')}"
        )
        raise InvalidInstance(f"{unknown_piece(cell, 'on the board')}; {advice}", line)
    return "?"


def _check_spacing(lines: Sequence[Line], texts: Sequence[str]) -> None:
    """Spaces for empty squares would close up without a trace."""
    shapes = [re.sub(r"\S", "x", text.rstrip()) for text in texts]
    for line, text, shape in zip(lines, texts, shapes, strict=True):
        uneven = shape != shapes[0] and shape.count("x") == shapes[0].count("x")
        if SQUARES.issuperset("".join(text.split())) and (uneven or "  " in shape.strip()):
            raise InvalidInstance(
                "spaces cannot stand for empty squares; write . for each", line.number
            )


def _without_coordinates(lines: list[Line], style: str) -> list[Line]:
    """Drop the letters above or below the rows, and the ranks beside them."""
    rows = [line for line in lines if not _is_letters(line.text)]
    gap = r"\s*+" if style in "| " else f" *+{style}"
    for side in (rf"^[\s|]*?(\d++){gap}", rf"{gap.replace('*+', '?')}(?<!\d)(\d++)$"):
        ranks = [re.search(side, text) for _, text in rows]
        if [rank and rank[1] for rank in ranks] == [str(n) for n in range(len(rows), 0, -1)]:
            rows = [Line(number, re.sub(side, "", text)) for number, text in rows]
    return rows


def _is_letters(text: str) -> bool:
    letters = "".join(tokens(text)).lower()
    return len(letters) > 1 and ascii_lowercase.startswith(letters)
