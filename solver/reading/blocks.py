"""Where one board of a file ends and the next begins.

Rows that follow each other make a `block`. Blocks with only gaps between them are one board or
several, as their shapes say. A size above a block settles every doubt.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from enum import IntEnum
from itertools import chain
from typing import NamedTuple

from solver.errors import InvalidInstance
from solver.puzzle import AnyPuzzle
from solver.reading.captions import START, is_prose
from solver.reading.rows import SIZE, Marks, Size, columns_named, is_border, numbers_above
from solver.reading.text import Line, is_rule, plain, without_comment


class Gap(IntEnum):
    NONE = 0
    COMMENT = 1
    """Or a ruled line."""
    BLANK = 2
    CAPTION = 3
    NEW_BOARD = 4


class Row(NamedTuple):
    line: int
    cells: list[str]
    text: str


@dataclass
class Block:
    gap: Gap = Gap.NEW_BOARD
    """What stands above it."""
    heading: str = ""
    """The option that it is the value of, as under `Goal:`."""
    size: Size | None = None
    numbers: list[Line] = field(default_factory=list)
    """The lines above it that give its size, or its number in the deck."""
    rows: list[Row] = field(default_factory=list)
    uses: list[int] = field(default_factory=list)

    @property
    def width(self) -> int:
        return len(self.rows[-1].cells)


def blocks_in(lines: Iterable[Line], marks: Marks, kind: type[AnyPuzzle]) -> Iterator[Block]:
    """The lines still have their comments. Whatever is not words is a row, or a damaged one."""
    texts = [Line(number, plain(raw).rstrip(" ")) for number, raw in lines]
    options = "|".join(map(re.escape, kind.options)) or "(?!)"
    name = rf"{re.escape(kind.name)} (?=\d++[ x]++\d++$)"
    heading = re.compile(
        rf"(?i)\s*+(?:(?:{START}|({options})(?: state)?) ?(?:[:=](?!\s*+\d{{1,3}}$)|$)|{name})"
    )
    shapes, block, last = _Shapes(texts, marks), Block(), None
    for at, (number, raw) in enumerate(texts):
        text, gap = without_comment(raw).rstrip(" "), Gap.NONE
        if text != raw and shapes.hides_cells(raw):
            raise InvalidInstance("# starts a comment, so it cannot be a square", number)
        if headed := heading.match(text):
            text, block.gap, block.heading = text[headed.end() :], Gap.NEW_BOARD, headed[1] or ""
            block.uses.append(number)
        if shapes.is_size(text, texts[at - 1 : at] + texts[at + 1 : at + 2]):
            block.numbers.append(Line(number, text.strip()))
            gap = Gap.NEW_BOARD
        elif shapes.is_row(text):
            rows = [Row(number, cells, text) for cells in marks.rows(text)]
            if last and block.gap is Gap.NONE and len(rows) == 1:
                last.rows += rows
                continue
            yield from filter(None, [last])
            block.rows, block.gap = rows, Gap.NEW_BOARD if len(rows) > 1 else block.gap
            last, block = block, Block(Gap.NEW_BOARD if len(rows) > 1 else Gap.NONE)
        elif not text.strip():
            gap = Gap.COMMENT if "#" in raw else Gap.BLANK
        elif shapes.is_frame(text):
            block.uses.append(number)
            is_seam = "+" in text and at and texts[at - 1].text == raw
            gap = Gap.NEW_BOARD if is_seam else Gap.COMMENT
        else:
            gap = Gap.CAPTION
            if size := re.search(SIZE, text):
                block.size, gap = (int(size[1]), int(size[2])), Gap.NEW_BOARD
        block.gap = max(block.gap, gap)
    if last:
        yield replace(last, uses=last.uses + block.uses * (not block.heading))


class _Shapes:
    """What a line is, as the lines that can only be rows suggest."""

    def __init__(self, lines: list[Line], marks: Marks) -> None:
        self._marks = marks
        texts = (without_comment(text).strip(" ") for _, text in lines[:200])
        self._sure = [t for t in texts if t.strip() and not (is_prose(t) or is_border(t))]
        self._sure = [text for text in self._sure if not columns_named(text, marks)]
        self._widths = {self._width(text) for text in self._sure}

    def is_size(self, text: str, beside: list[Line]) -> bool:
        if not numbers_above(text) or columns_named(text, self._marks):
            return False
        if self._marks.are_numbers and not re.search("[a-z]", text):
            width = self._width(text)
            return width == 1 or (width == 2 and 2 not in (self._width(t) for _, t in beside))
        return not (re.match(r"\d++[,;\t]++$", text) and self._width(text) in self._widths)

    def hides_cells(self, raw: str) -> bool:
        """Whether a `#` is drawn as a cell, and would hide the rest of its row."""
        cells = self._marks.rows(raw)[0]
        shown, _, hidden = raw.partition("#")
        is_drawn = all(cell == "#" or self._marks.knows(cell) for cell in cells)
        return is_drawn and "." in hidden and bool(shown.strip() or len(cells) in self._widths)

    def is_frame(self, text: str) -> bool:
        return is_border(text) or columns_named(text, self._marks) in self._widths - {0}

    def is_row(self, text: str) -> bool:
        if not (bare := text.strip()):
            return "\t" in text and self._width(text) in self._widths and self._is_tabbed()
        if is_rule(bare) and self._marks.is_blank(bare):
            return any(self._is_ruled_like(row, bare) for row in self._sure)
        if self.is_frame(text):
            return False
        if not is_prose(text):
            return True
        # Words may be what is left of a row. A spreadsheet pads a title to the rows' width.
        cells = list(chain(*self._marks.rows(text.rstrip(",;\t") if bare[0].isalpha() else text)))
        known = list(map(self._marks.knows, cells))
        if len(cells) in self._widths:
            return sum(known) * 2 >= len(cells) or ("." in cells and " " not in bare)
        return bool(re.search(r"[._] [._]|^[,;]", text) and sum(known) * 3 > len(cells)) or any(
            width > 2 and all(known[:width]) and any(map(self._marks.is_blank, cells[:width]))
            for width in self._widths
        )

    def _is_ruled_like(self, row: str, rule: str) -> bool:
        return len(row) == self._width(row) and abs(len(row) - len(rule)) <= (rule[0] in row)

    def _is_tabbed(self) -> bool:
        return any("\t" in text and "" in self._marks.rows(text)[0] for text in self._sure)

    def _width(self, text: str) -> int:
        cells = self._marks.rows(text)[0]
        return len(cells) if self._marks.are_numbers else sum(not c.isdigit() for c in cells)


def boards_of(blocks: Iterable[Block], is_valid: Callable[[Block], bool]) -> Iterator[Block]:
    """The blocks, with those joined that are one board with gaps in it."""
    for run in _runs(blocks, Gap.CAPTION):
        paragraphs = [_joined_or_not(each, is_valid) for each in _runs(run, Gap.COMMENT)]
        parts = list(chain(*paragraphs))
        yield from _joined_or_not(parts, is_valid) if len(paragraphs) > 1 else parts


def _runs(blocks: Iterable[Block], widest: Gap) -> Iterator[list[Block]]:
    run: list[Block] = []
    for block in blocks:
        if run and block.gap > widest:
            yield run
            run = []
        run.append(block)
    yield from filter(None, [run])


def _joined_or_not(blocks: list[Block], is_valid: Callable[[Block], bool]) -> list[Block]:
    if len(blocks) == 1:
        return blocks
    rows = [row for block in blocks for row in block.rows]
    whole = replace(blocks[0], rows=rows, uses=[n for block in blocks for n in block.uses])
    gap, shortest = max(block.gap for block in blocks[1:]), min(len(b.rows) for b in blocks)
    is_one = len(rows) < 100 and is_valid(whole)
    is_complete = len(rows) == whole.width or (
        is_one and len(numbers_above(" ".join(t for _, t in whole.numbers))) == 2
    )
    if is_complete and (is_one or not all(map(is_valid, blocks))):
        return [whole]
    fewest = {Gap.BLANK: 3, Gap.CAPTION: 2}.get(gap, whole.width)
    if all(len(block.rows) >= min(fewest, max(block.width, 2)) for block in blocks):
        return blocks
    if shortest > 1 and not is_one and any(map(is_valid, blocks)):
        return blocks
    is_part = shortest < {Gap.COMMENT: 3, Gap.BLANK: 2}.get(gap, 0)
    has_square = any(len(block.rows) == block.width > 2 for block in blocks)
    if (is_part and not has_square) or (is_one and not any(map(is_valid, blocks))):
        return [whole]
    raise InvalidInstance(
        "a second board may start here, or this may be a gap in the first; "
        "close the gap, or give the size above each board",
        blocks[1].rows[0].line,
    )
