"""The rows of a drawn board. Its `style` is what stands between two cells.

N...    N . . .    N,,,    | N |   |   |   |
"""

import re
from collections import Counter
from collections.abc import Sequence
from string import ascii_lowercase

from solver.errors import InvalidInstance, quote
from solver.limits import MAX_BOARD_SIDE
from solver.puzzles.chess.board import EMPTY, PIECE_NAMES, TOO_BIG, unknown_piece
from solver.puzzles.chess.fen import with_letters
from solver.reading.text import Line, tokens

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


def columns_named(text: str) -> int:
    """How many columns a line such as `a b c d` or `0 1 2 3` names. 0 for any other line."""
    names = "".join(tokens(text)).lower()
    is_run = ascii_lowercase.startswith(names) or "0123456789".startswith(names)
    return len(names) if is_run and len(names) > 1 else 0


def mostly_squares(text: str) -> bool:
    return sum(mark in SQUARES for mark in text) * 2 >= len(text)


def style_of(rows: Sequence[str]) -> str:
    """The separator of these rows."""
    rows = [row for row in rows if not (is_border(row) or columns_named(row))]
    text = "\n".join(rows)
    for separator in "|;,":
        if text.count(separator) * 2 >= len(rows) > 0:
            return separator
    # Tabs are mere spacing, unless the cells between them are the only empty squares.
    if "\t" in text and not MARKS.intersection(text):
        cells = (cell.strip() for row in rows for cell in row.split("\t"))
        if not any(" " in cell or (len(cell) > 1 and SQUARES.issuperset(cell)) for cell in cells):
            return "\t"
    return " " if sum(len(row.split()) > 1 for row in rows) * 2 > len(rows) else ""


def read_rows(lines: Sequence[Line], style: str, *, exact: bool = False) -> list[Line]:
    """Each row as letters and dots. Anything else on a row is `?`, or is refused if `exact`."""
    lines = [line for line in lines if not (is_border(line.text) or columns_named(line.text))]
    texts = _without_ranks([text for _, text in lines], style)
    marked = any(MARKS.intersection(text) for text in texts)
    if style == "|":
        if all(re.fullmatch(r"\s*+\|.*\|\s*+", text) for text in texts):
            texts = [text.strip()[1:-1] for text in texts]
        elif marked:
            texts = [text.strip().strip("|") for text in texts]
        style = "|" if any("|" in text for text in texts) or not "".join(texts).strip() else " "
    if exact and lines:
        _check_spacing(lines, texts, style, marked=marked)
    rows = []
    for (number, _), text in zip(lines, texts, strict=True):
        if cells := _cells(text, style, marked=marked):
            rows.append(Line(number, "".join(_square(cell, number, exact) for cell in cells)))
    return rows


def usual_width(rows: Sequence[Line]) -> int:
    return Counter(len(row.text) for row in rows).most_common(1)[0][0] if rows else 0


def check_rectangle(rows: Sequence[Line]) -> None:
    width = usual_width(rows)
    for index, (number, row) in enumerate(rows):
        if max(index + 1, len(row)) > MAX_BOARD_SIDE:
            raise InvalidInstance(TOO_BIG, number)
        if len(row) != width:
            cause = f"this row has {len(row)} squares, but others have {width}"
            raise InvalidInstance(f"{cause}; write . for each empty square", number)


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
        advice = "write . for an empty square, and if the line is a note, start it with #"
        raise InvalidInstance(f"{unknown_piece(cell, 'on the board')}; {advice}", line)
    return "?"


def _check_spacing(lines: Sequence[Line], texts: list[str], style: str, *, marked: bool) -> None:
    """Gaps would close up without a trace: those for empty squares, and those between boards."""
    gap = rf"[{style}]\s*+[{style}]" if style.strip() else r"\s{2,}+|(?<=\S{3})\s(?=\S{3})"
    halves = [[part for part in re.split(gap, text.strip()) if tokens(part)] for text in texts]
    if (
        marked
        and style != "\t"
        and all(sum(len("".join(tokens(part))) > 2 for part in row) > 1 for row in halves)
    ):
        cause = f"{quote(lines[0].text.strip())} could be one row, or rows of boards side by side"
        raise InvalidInstance(f"{cause}; close the gap, or stack the boards", lines[0].number)
    shapes = [re.sub(r"\S", "x", text.rstrip()) for text in texts]
    for line, text, shape in zip(lines, texts, shapes, strict=True):
        uneven = shape != shapes[0] and shape.count("x") == shapes[0].count("x")
        is_bare = style in ("", " ") and not marked and SQUARES.issuperset("".join(text.split()))
        if is_bare and (uneven or "  " in shape.strip()):
            cause = "spaces cannot stand for empty squares; write . for each"
            raise InvalidInstance(cause, line.number)


def _without_ranks(texts: list[str], style: str) -> list[str]:
    """Without the numbers beside the rows: ranks down to 1, or indexes up from 0."""
    gap = r"\s*+" if style in "| " else f" *+{style}"
    orders = [list(map(str, range(len(texts), 0, -1))), list(map(str, range(len(texts))))]
    for side in (rf"^[\s|]*?(\d++){gap}", rf"{gap.replace('*+', '?')}(?<!\d)(\d++)$"):
        ranks = [re.search(side, text) for text in texts]
        if [rank and rank[1] for rank in ranks] in orders:
            texts = [re.sub(side, "", text) for text in texts]
    return texts
