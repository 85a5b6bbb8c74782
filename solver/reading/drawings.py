"""Where a drawn board starts and ends, among titles, underlines and comments."""

import re
from collections.abc import Sequence
from itertools import groupby, islice, pairwise

from solver.errors import InvalidInstance, quote
from solver.puzzles.chess.board import EMPTY, PIECE_NAMES
from solver.reading import grids
from solver.reading.grids import MARKS, SQUARES, mostly_squares
from solver.reading.page import COMMENT_ADVICE, Page, is_rule, stray, tokens
from solver.reading.text import Line, all_lines


class Drawing:
    def __init__(self, page: Page, lines: Sequence[Line], body: Sequence[Line]) -> None:
        """`lines` are the page's without its header, and `body` those that cannot be prose."""
        self._page, self._lines, self._body = page, lines, body
        self._raw = [Line(number, grids.in_ascii(text)) for number, text in page.raw]
        self._style = grids.style_of([text for _, text in body], [text for _, text in self._raw])
        self._inside = [line for line in lines if body[0] <= line <= body[-1]]

    def rows(self, *, sized: bool) -> list[str]:
        """The rows as letters and dots. If `sized`, a header will settle doubts about how many."""
        for line in self._inside:
            if re.match(r"[A-Za-z]{2}[\w-]*+\s*+[:=]", line.text):
                raise stray(line, "a row")
        drawn = {number for number, text in self._inside if not is_rule(text)}
        width = grids.usual_width(self._read(drawn, exact=False))
        drawn |= self._ruled_rows(width, sized=sized) | self._tab_rows(width)
        drawn |= {number for number, text in self._lines if self._is_damaged_row(text, width)}
        rows = grids.check_rows(self._read(drawn, exact=True))
        self._check_comments(drawn, width)
        if not sized:
            self._check_spacer(rows[0])
            self._check_one_board(drawn, rows)
        return [row.text for row in rows]

    def _read(self, numbers: set[int], *, exact: bool) -> list[Line]:
        lines = [line for line in self._raw if line.number in numbers]
        if rows := grids.read_rows(lines, self._style, exact=exact):
            return rows
        raise InvalidInstance("the board has no rows")

    def _tab_rows(self, width: int) -> set[int]:
        empty_row = "\t" * (width - 1) if self._style == "\t" else None
        return {number for number, text in self._raw if text.replace(" ", "") == empty_row}

    def _ruled_rows(self, width: int, *, sized: bool) -> set[int]:
        """Which of the lines such as `----` are empty rows rather than decoration."""
        marks = set("".join(text for _, text in self._body))
        titles = {number for number, text in {*self._lines} - {*self._body} if not is_rule(text)}
        rows = set()
        for number, text in self._lines:
            if self._style == "|" or not is_rule(text) or text[0] not in MARKS:
                continue
            is_like_rows = text[0] in marks and not self._style
            if len(text) == width and number - 1 in titles and not (sized or is_like_rows):
                raise InvalidInstance(
                    f"{quote(text)} could be an empty row or an underline; "
                    f"draw it like the other rows, or {COMMENT_ADVICE}",
                    number,
                )
            fits = abs(len(text) - width) <= (0 if self._style else 1)
            if fits or (text[0] in marks and titles.isdisjoint((number - 1, number + 1))):
                rows.add(number)
        return rows

    def _is_damaged_row(self, text: str, width: int) -> bool:
        """Whether a line is too much like the rows to be a caption, even with a word in it."""
        words = tokens(text)
        if is_rule(text) or not words:
            return False
        squares = sum(word in SQUARES for word in words)
        if squares * 2 >= len(words) >= width or re.search(r"[._] [._]", text):
            return True
        if not self._style:
            return _is_damaged_unspaced_row(words, width)
        if self._style == " ":
            return len(words) == width > 2 and bool(squares) and max(map(len, words)) <= 2
        cells = text.split(self._style)
        misplaced = not cells[0].strip() or words[0].lower() in PIECE_NAMES.values()
        return len(cells) >= width > 1 and (misplaced or bool(squares))

    def _check_comments(self, drawn: set[int], width: int) -> None:
        """A `#` that is drawn as a square would hide the rest of its row."""
        for number, text in islice(all_lines(self._page.file), max(drawn) + 1):
            cells = "".join(tokens(grids.in_ascii(text))) if "#" in text else ""
            hidden = cells.partition("#")[2].replace("#", "")
            is_row = number in drawn or len(cells) == width
            if is_row and EMPTY in hidden and SQUARES.issuperset(hidden):
                raise InvalidInstance(
                    "# starts a comment, so it cannot be a square; write . for an empty one", number
                )

    def _check_spacer(self, top: Line) -> None:
        """A spreadsheet saves the blank row under a title just as it saves an empty rank."""
        raw = dict(self._raw)
        under_title = self._style in (",", ";", "\t") and raw.get(top.number - 1, "").endswith(
            self._style
        )
        if under_title and not tokens(raw[top.number]):
            raise InvalidInstance(
                "this could be an empty row of the board or a gap under the title; "
                "give the size above the board, or write . for each empty square",
                top.number,
            )

    def _check_one_board(self, drawn: set[int], rows: Sequence[Line]) -> None:
        """Boards that are stacked with gaps between them would read as one tall one."""
        borders = [number for number, text in self._inside if grids.is_border(text)]
        seams = {lower for upper, lower in pairwise(borders) if lower == upper + 1}
        numbers = sorted(drawn.union(number for number, _ in self._inside) - seams)
        run_of = {number: number - index for index, number in enumerate(numbers)}
        blocks = [list(block) for _, block in groupby(rows, lambda row: run_of[row.number])]
        is_square = len(rows) == len(rows[0].text)
        if len(blocks) > 1 and not is_square and all(map(_could_stand_alone, blocks)):
            raise InvalidInstance(
                "a second board seems to start here; keep one board a file, "
                "or close the gap if it is all one board",
                blocks[1][0].number,
            )


def _is_damaged_unspaced_row(words: Sequence[str], width: int) -> bool:
    row, *more = words
    marked = not MARKS.isdisjoint(row)
    if more:
        return len(row) == width and marked and mostly_squares(row) and not is_rule(row)
    if marked:
        return len(row) == width or mostly_squares(row)
    return abs(len(row) - width) <= 1 and mostly_squares(row)


def _could_stand_alone(rows: Sequence[Line]) -> bool:
    pieces = sum(len(row.text) - row.text.count(EMPTY) for row in rows)
    return len(rows) > 1 and pieces >= (1 if len(rows) > 2 else 2)
