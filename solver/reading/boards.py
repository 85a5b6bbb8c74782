"""A board in a file of its own: which lines are its header, its rows, and neither."""

import re
from collections.abc import Sequence
from itertools import groupby

from solver.errors import InvalidInstance, quote
from solver.puzzles.board import EMPTY, PIECE_NAMES, unpack_rows
from solver.reading import grids, notation
from solver.reading.grids import MARKS, SQUARES
from solver.reading.notation import Size
from solver.reading.page import COMMENT_ADVICE, Page, is_rule, stray, tokens
from solver.reading.text import Line

_BLANK_CELL = r'[,;|\t][ "]*+[,;|\t]|\[ ?\]'
_HEADER = (
    r"(?i)(?:(?:board|size|grid|dimensions|rows)[ :=]*+)*+[(\[\"]?(\d{1,9})\"?(?: rows)?"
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
        rows = _drawn(page, lines, body, sized=bool(size))
        words = ["/".join(rows)]
    if header and size:
        _check_size(header, size, rows)
    return words


def is_plain(page: Page) -> bool:
    """Whether the page holds a board beyond doubt: notation, a box, or marked empty squares."""
    for line in page.raw:
        text = grids.in_ascii(line.text).strip(" ")
        if _is_notation(text) or (grids.is_border(text) and "+" in text):
            return True
        squares = _without_numbers("".join(tokens(text)))
        marked = sum(mark in MARKS for mark in squares) or re.search(_BLANK_CELL, text)
        drawn = len(text) > 1 and squares != "-" and line.number not in page.prose
        if marked and drawn and squares and _mostly_squares(squares) and not grids.is_border(text):
            return True
    return False


def is_likely(page: Page) -> bool:
    """Whether the lines other than captions and numbers are mostly pieces."""
    words = (word for line in page.data for word in tokens(grids.in_ascii(line.text)))
    squares = "".join(map(_without_numbers, words))
    return bool(squares) and _mostly_squares(squares)


def first_line(page: Page) -> int:
    """Where the board starts, for a message about all of it."""
    rows = (line for line in page.data if not re.fullmatch(_HEADER, line.text))
    return next(rows, page.lines[0]).number


def _is_notation(text: str) -> bool:
    return notation.is_fen(text) or notation.is_piece_list(text)


def _without_numbers(text: str) -> str:
    return re.sub(r"-?\d++(?:[x.]\d++)?", "", text)


def _mostly_squares(text: str) -> bool:
    return sum(mark in SQUARES for mark in text) * 2 >= len(text)


def _split_header(page: Page, lines: list[Line]) -> tuple[Line | None, Size | None, list[Line]]:
    """The header, its size, and the other lines. One number alone is the side of a square."""
    for index, line in enumerate(lines):
        pair = " ".join(text for _, text in lines[index : index + 2])
        for text, count in ((line.text, 1), (pair, 2), (f"{line.text} {line.text}", 1)):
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
    pieces = []
    for line in lines:
        if line in body or re.search(r"\b[A-Z][a-h]\d\b", line.text):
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


def _drawn(page: Page, lines: Sequence[Line], body: Sequence[Line], *, sized: bool) -> list[str]:
    """The rows of a grid. The lines round it are checked for rows that only look like prose."""
    first, last = body[0].number, body[-1].number
    inside = [line for line in lines if first <= line.number <= last]
    for line in inside:
        if re.match(r"[A-Za-z]{2}[\w-]*+\s*+[:=]", line.text):
            raise stray(line, "a row")
    raw = [Line(number, grids.in_ascii(text)) for number, text in page.raw]
    style = grids.style_of([line.text for line in body], [text for _, text in raw])
    drawn = {line.number for line in inside if not is_rule(line.text)}
    sample = grids.read_rows([line for line in raw if line.number in drawn], style)
    if not sample:
        raise InvalidInstance("the board has no rows", first)
    width = grids.usual_width(sample)
    drawn |= _ruled_rows(lines, body, width, style, sized=sized)
    for line in lines:
        if line.number not in drawn and _is_damaged_row(line.text, width, style):
            drawn.add(line.number)
    if style == "\t":
        drawn |= {number for number, text in raw if text.replace(" ", "") == "\t" * (width - 1)}
    chosen = [line for line in raw if line.number in drawn]
    rows = grids.check_rows(grids.read_rows(chosen, style, exact=True))
    if not sized:
        _check_one_board(sorted(drawn | {line.number for line in inside}), rows)
    return [row.text for row in rows]


def _ruled_rows(
    lines: Sequence[Line], body: Sequence[Line], width: int, style: str, *, sized: bool
) -> set[int]:
    """Which of the lines such as `----` are empty rows rather than decoration."""
    marks = set("".join(line.text for line in body))
    drawn = {line.number for line in body}
    titles = {number for number, text in lines if number not in drawn and not is_rule(text)}
    rows = set()
    for number, text in lines:
        if style == "|" or not is_rule(text) or text[0] not in MARKS:
            continue
        underlines = number - 1 in titles
        if len(text) == width:
            if underlines and not sized and (text[0] not in marks or style):
                raise InvalidInstance(
                    f"{quote(text)} could be an empty row or an underline; "
                    f"draw it like the other rows, or {COMMENT_ADVICE}",
                    number,
                )
            rows.add(number)
        elif not style and abs(len(text) - width) == 1:
            rows.add(number)
        elif text[0] in marks and not (underlines or number + 1 in titles):
            rows.add(number)
    return rows


def _is_damaged_row(text: str, width: int, style: str) -> bool:
    """Whether a line with a word in it is still too much like the rows to be a caption."""
    words = tokens(text)
    if is_rule(text) or not words:
        return False
    squares = sum(word in SQUARES for word in words)
    if squares * 2 >= len(words) >= width or re.search(r"[._] [._]", text):
        return True
    if style not in ("", " "):
        cells = text.split(style)
        misplaced = not cells[0].strip() or words[0].lower() in PIECE_NAMES.values()
        return len(cells) >= width > 1 and (misplaced or bool(squares))
    if style:
        return len(words) == width > 2 and bool(squares) and max(map(len, words)) <= 2
    row = words[0]
    marked = any(mark in MARKS for mark in row)
    if len(words) > 1:
        return len(row) == width and marked and _mostly_squares(row) and not is_rule(row)
    near = abs(len(row) - width) <= 1
    return (near or marked) and (_mostly_squares(row) or (marked and len(row) == width))


def _check_one_board(numbers: Sequence[int], rows: Sequence[Line]) -> None:
    """Refuse boards that are stacked with gaps between them, which would read as one tall one."""
    run_of = {number: number - index for index, number in enumerate(numbers)}
    blocks = [list(block) for _, block in groupby(rows, lambda row: run_of[row.number])]
    if len(blocks) > 1 and len(rows) != len(rows[0].text) and all(map(_could_stand_alone, blocks)):
        raise InvalidInstance(
            "a second board seems to start here; keep one board a file, "
            "or close the gap if it is all one board",
            blocks[1][0].number,
        )


def _could_stand_alone(rows: Sequence[Line]) -> bool:
    pieces = sum(len(row.text) - row.text.count(EMPTY) for row in rows)
    return len(rows) > 1 and pieces >= (1 if len(rows) > 2 else 2)
