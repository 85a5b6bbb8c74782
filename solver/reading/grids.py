"""The reader of a puzzle that is drawn as a rectangle of cells."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import filterfalse
from typing import ClassVar

from solver.errors import InvalidInstance, quote
from solver.limits import MAX_INSTANCE_BYTES
from solver.reading.blocks import Block, Row, blocks_in, boards_of
from solver.reading.captions import is_prose
from solver.reading.entries import TOO_LONG, Draft
from solver.reading.formats import Format
from solver.reading.reader import Reader
from solver.reading.rows import Marks, Size
from solver.reading.text import is_rule

Cells = list[list[str]]

_WIDEST_ROW = 8


class GridReader(Reader):
    """Grids with gaps between them, or a board on each line."""

    marks: ClassVar[Marks]
    may_hold_hash = False
    own_words = "^(?:goal|target)(?=(?:.state)?:?$)"
    title = r"\d++ ?x ?\d++"

    @classmethod
    def tidy(cls, lines: list[str]) -> Sequence[str] | None:
        rows = [row for line in lines for row in cls.marks.read(line)]
        is_square = {*map(len, rows)} == {len(lines)} and len(lines) > 2
        is_plain = not "".join(lines).strip(f"{cls.marks.pieces}{cls.marks.blanks[0]}. ")
        is_usual = cls.formats is GridReader.formats and cls.read is Reader.read
        return [cls.board(rows)] if is_square and is_plain and is_usual else None

    def formats(self) -> Iterable[Format]:
        head = self.page.head
        if not any(self._may_be_whole(text) for _, text in head):
            return [self.grids()]
        is_list = len(head) > 50 and head[50].number == head[0].number + 50
        if is_list and self.claims_line(head[1].text):  # Only for speed.
            return [self.each_line()]
        return [self.grids(), self.each_line()]

    @classmethod
    def board(cls, rows: Cells) -> str:
        """The word for `parse`. Numbers have commas between them, and rows slashes."""
        return "/".join(map(("," if cls.marks.are_numbers else "").join, rows))

    def words(self, text: str) -> list[str]:
        """A line that is nothing but cells is spelt as a grid would be."""
        is_cells = not text.strip(f"{self.marks.pieces}{self.marks.blanks} ,;/[]()")
        return [self.board(self.marks.read(text))] if is_cells else text.split()

    def check_unsized(self, rows: Sequence[Row]) -> None:
        """Raise InvalidInstance at a shape that needs a size above it, to have one reading."""

    def grids(self) -> Iterator[Draft]:
        """The format. A grid under an option's name, such as `Goal:`, is its value."""
        blocks = blocks_in(self.page.raw_lines(), self.marks, self.kind.options)
        boards = list(boards_of(blocks, lambda block: self.is_valid(self._draft_of(block, True))))
        values = [board for board in boards if board.heading not in ("", "start")]
        starts = [board for board in boards if board.heading in ("", "start")]
        if odd := [board for board in starts if board.heading != starts[0].heading]:
            cause = "one board is headed Start and another is not, so it is unclear what that is"
            raise InvalidInstance(cause, odd[0].rows[0].line)
        drafts = [self._draft_of(board, in_deck=len(starts) > 1) for board in starts]
        if len(drafts) > 1 and (late := [n for n in self.page.options.lines if n > drafts[0].line]):
            cause = "this option could be for one board or for all"
            raise InvalidInstance(f"{cause}; move it to the top, or split the file", late[0])
        if values:
            if len(values) not in (1, len(drafts)) or not drafts:
                cause = f"give one {quote(values[0].heading)} for all the boards, or one for each"
                raise InvalidInstance(cause, values[0].rows[0].line)
            drafts = list(map(self._with_option, drafts, values * len(drafts)))
        yield from drafts

    def _may_be_whole(self, text: str) -> bool:
        """A lenient `parse` would take any row for a board."""
        first, *others = self.marks.rows(text)
        return "=" in text or (bool(others or first[_WIDEST_ROW:]) and not is_prose(text))

    def _with_option(self, draft: Draft, board: Block) -> Draft:
        value = self._draft_of(board, in_deck=False)
        draft = draft._replace(uses=[*draft.uses, *value.uses])
        if isinstance(value.words, InvalidInstance):
            return draft._replace(words=value.words)
        return draft._replace(options={board.heading: value.words[0]})

    def _draft_of(self, block: Block, in_deck: bool) -> Draft:
        uses = [*block.uses, *(row.line for row in block.rows)]
        try:
            if sum(len(row.text) for row in block.rows) > MAX_INSTANCE_BYTES:
                raise InvalidInstance(TOO_LONG)
            return Draft(block.rows[0].line, [self.board(self._cells(block, in_deck))], uses=uses)
        except InvalidInstance as error:
            return Draft(block.rows[0].line, error, uses=uses)

    def _cells(self, block: Block, in_deck: bool) -> Cells:
        marks, size = self.marks, _stated_size(block, in_deck)
        rows = _without_margins(block.rows, marks)
        if marks.are_numbers and not size and _starts_with_its_size(rows):
            rows = rows[1:]
        if size and len(rows) == 1 and len(flat := rows[0].cells) == size[0] * size[1] > 0:
            rows = [
                rows[0]._replace(cells=flat[at : at + size[1]])
                for at in range(0, len(flat), size[1])
            ]
        _check_cells(rows, marks)
        if not size:
            self.check_unsized(rows)
        elif size != (shape := (len(rows), len(rows[0].cells))):
            cause = "the header says {} rows and {} columns, but the grid has {} and {}"
            raise InvalidInstance(cause.format(*size, *shape), min(block.uses, default=None))
        return [list(map(marks.spelt, row.cells)) for row in rows]


def _stated_size(block: Block, in_deck: bool) -> Size | None:
    """A lone number is the board's side, or its height, unless it counts the boards."""
    *_, before, last = 0, 0, *block.numbers
    if before:
        return before, last
    return None if in_deck or last in (0, 1, len(block.rows)) else (last, last)


def _starts_with_its_size(rows: list[Row]) -> bool:
    """Two columns of numbers, which hold the first two again, are under their size."""
    first, below = rows[0].cells, [cell for row in rows[1:] for cell in row.cells]
    return first == [str(len(rows) - 1), "2"] and set(first) <= set(below)


def _without_margins(rows: list[Row], marks: Marks) -> list[Row]:
    """Without the numbers beside the rows, and a spreadsheet's blank cells round marked ones."""
    if any("" in row.cells for row in rows) and any(
        cell and marks.is_blank(cell) for row in rows for cell in row.cells
    ):
        trimmed = (row._replace(cells=",".join(row.cells).strip(",").split(",")) for row in rows)
        rows = [row for row in trimmed if row.cells != [""]]
    up = list(map(str, range(len(rows) + 1)))
    for side, rest in () if marks.are_numbers else ((0, slice(1, None)), (-1, slice(-1))):
        if [cell for row in rows for cell in row.cells[side:][:1]] in (up[:-1], up[:0:-1]):
            rows = [row._replace(cells=row.cells[rest]) for row in rows]
    return rows


def _check_cells(rows: list[Row], marks: Marks) -> None:
    widths = [len(row.cells) for row in rows]
    width, empty = max(dict.fromkeys(widths), key=widths.count), marks.blanks[0]
    for line, cells, text in rows:
        if odd := next(filterfalse(marks.knows, cells), None):
            known = " ".join(dict.fromkeys(marks.pieces.upper() + empty))
            cause = f"unknown piece {quote(odd)}; a board is {known}, and notes start with #"
        elif len(cells) != width:
            cause = f"this row has {len(cells)} squares, but others have {width}; {empty} is empty"
        elif is_rule("".join(cells)) and _has_other_blanks(rows, cells[0], marks):
            cause = f"{quote(text.strip())} could be an empty row or an underline"
        else:
            continue
        raise InvalidInstance(cause, line)


def _has_other_blanks(rows: list[Row], mark: str, marks: Marks) -> bool:
    drawn = {cell for row in rows if not is_rule("".join(row.cells)) for cell in row.cells}
    return mark not in drawn and len(drawn.intersection(marks.blanks)) == 1
