"""One drawn board: which of the lines round it are rows, and whether it is only one."""

import re
from collections.abc import Sequence

from solver.errors import InvalidInstance, quote
from solver.puzzles.chess import grids
from solver.puzzles.chess.board import EMPTY, PIECE_NAMES
from solver.puzzles.chess.fen import Size, check_not_folded
from solver.puzzles.chess.grids import MARKS, SQUARES, mostly_squares
from solver.reading.text import Line, is_rule, tokens


class Drawing:
    def __init__(self, body: Sequence[Line], beside: Sequence[Line]) -> None:
        """`body` has the lines that can only be rows, and `beside` the words and rules near it."""
        # At the edge, a spaced line of some other mark than the board's own may be a rule too.
        inner = set("".join(text for _, text in body[1:-1]))
        edges = {line for line in (body[0], body[-1]) if _is_foreign_rule(line.text, inner)}
        body = [line for line in body if line not in edges]
        beside = [*beside, *(Line(number, text.replace(" ", "")) for number, text in edges)]
        self._body, self._beside = body, sorted(beside)
        self._style = grids.style_of([text for _, text in body])
        self._width = grids.usual_width(grids.read_rows(body, self._style))
        self._marks = MARKS.intersection("".join(t for _, t in body if not grids.is_border(t)))

    def rows(self, size: Size | None) -> tuple[list[str], list[Line]]:
        """The rows as letters and dots, and the lines that are left over as notes."""
        drawn = {*self._body, *filter(self._is_damaged_row, self._beside), *self._ruled_rows(size)}
        rows = grids.read_rows(sorted(drawn), self._style, exact=True)
        if not rows:
            raise InvalidInstance("the board has no rows", self._body[0].number)
        if size and len(rows) == 1 and size[0] * size[1] == len(rows[0].text):
            (number, flat), width = rows[0], size[1]
            rows = [Line(number, flat[at : at + width]) for at in range(0, len(flat), width)]
        if not size:
            self._check_shape(rows)
        grids.check_rectangle(rows)
        for number, text in self._body:
            if grids.columns_named(text) not in (0, len(rows[0].text)):
                cause = f"{quote(text.strip())} does not name the {len(rows[0].text)} columns"
                raise InvalidInstance(cause, number)
        return [row.text for row in rows], [line for line in self._beside if line not in drawn]

    def _ruled_rows(self, size: Size | None) -> list[Line]:
        """Which of the lines such as `----` are empty rows, rather than decoration."""
        rows: list[Line] = []
        doubtful: list[Line] = []
        words = {line.number for line in self._beside if not is_rule(line.text.strip())}
        for line in self._beside:
            text = line.text.strip()
            if self._style == "|" or not is_rule(text) or text[0] not in MARKS:
                continue
            is_own = text[0] in self._marks or len(self._marks) != 1
            if is_own and not self._style:
                if abs(len(text) - self._width) <= 1 or words.isdisjoint(
                    (line[0] - 1, line[0] + 1)
                ):
                    is_underline = not self._marks and line.number - 1 in words
                    (doubtful if is_underline else rows).append(line)
            elif len(text) == self._width:
                doubtful.append(line)
        if not doubtful:
            return rows
        lacking = size and size[0] - len(rows) - len(grids.read_rows(self._body, self._style))
        if lacking in (0, len(doubtful)):
            return rows + doubtful[:lacking]
        number, text = doubtful[0]
        raise InvalidInstance(
            f"{quote(text.strip())} could be an empty row or an underline; "
            "draw it like the other rows, or start it with #",
            number,
        )

    def _is_damaged_row(self, line: Line) -> bool:
        """Whether a line is too much like the rows to be a caption, even with a word in it."""
        text, width, style = line.text.strip(" "), self._width, self._style
        if is_rule(text.strip()) or not (words := tokens(text)) or re.match(r"\w\w++ ?[:=]", text):
            return False
        squares = sum(word in SQUARES for word in words)
        if self._body[0] < line < self._body[-1] or re.search(r"[._] [._]", text):
            return True
        if squares * 2 >= len(words) >= width:
            return True
        if not style:
            return _is_damaged_unspaced_row(words, width)
        if style == " ":
            return len(words) == width > 2 and bool(squares) and max(map(len, words)) <= 2
        cells = text.split(style)
        is_misplaced = not cells[0].strip() or words[0].lower() in PIECE_NAMES.values()
        return len(cells) >= width > 1 and (is_misplaced or bool(squares))

    def _check_shape(self, rows: Sequence[Line]) -> None:
        """With no size given, refuse the shapes that are as likely to be something else."""
        top, width = rows[0], self._width
        if len(rows) == 1:
            check_not_folded(top.text, top.number)
        if width == 16 > len(rows) and not self._style:
            cause = "each line could be a row of one board, or a 4x4 board of its own"
            raise InvalidInstance(f"{cause}; give the size above each board", top.number)
        sides = {end for _, text in self._body for end in (text.strip()[:1], text.strip()[-1:])}
        if len(sides) == 1 and sides < self._marks and sides != {EMPTY} and len(rows) > 2:
            cause = f"the {sides.pop()} round this board could be a border or empty squares"
            raise InvalidInstance(f"{cause}; take it out, or give the size above", top.number)
        seams = rows[width :: width + 1]
        if width > 3 and len(rows) % (width + 1) == width and seams and _are_empty(seams):
            cause = "this could be an empty row, or the gap between two boards"
            raise InvalidInstance(f"{cause}; give the size above each board", seams[0].number)
        # A spreadsheet saves the blank row under a title just as it saves an empty rank.
        title, first = dict(self._beside).get(top.number - 1, ""), dict(self._body).get(top.number)
        if (
            self._style in (",", ";", "\t")
            and title.endswith(self._style)
            and not tokens(first or "?")
        ):
            raise InvalidInstance(
                "this could be an empty row of the board or a gap under the title; "
                "give the size above the board, or write . for each empty square",
                top.number,
            )


def _is_foreign_rule(text: str, inner: set[str]) -> bool:
    marks = text.replace(" ", "")
    return is_rule(marks) and marks[0] not in inner and len(MARKS & inner) == 1


def _are_empty(rows: Sequence[Line]) -> bool:
    return not "".join(text for _, text in rows).strip(EMPTY)


def _is_damaged_unspaced_row(words: Sequence[str], width: int) -> bool:
    row, *more = words
    marked = not MARKS.isdisjoint(row)
    if more:
        return len(row) == width and marked and mostly_squares(row) and not is_rule(row)
    if marked:
        return len(row) == width or mostly_squares(row)
    return abs(len(row) - width) <= 1 and mostly_squares(row)
