"""Where one board of a file ends and the next begins.

Rows that follow each other make a `block`. Blocks with only gaps between them are one board or
several, as their shapes say. A size above a block settles every doubt.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from enum import IntEnum
from functools import lru_cache
from itertools import chain, islice
from typing import NamedTuple

from solver.errors import InvalidInstance
from solver.reading.captions import START, is_prose
from solver.reading.rows import SIZE, Marks, columns_named, is_border, numbers_above
from solver.reading.text import Line, is_rule, plain, without_comment

_TALLEST = 50
_SYNONYMS = {"goal": "goal|target|end|final"}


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
    """`start`, or the option that it is the value of, as under `Goal:`."""
    numbers: tuple[int, ...] = ()
    """Above it: its size, or its number in the deck, or both."""
    rows: list[Row] = field(default_factory=list)
    uses: list[int] = field(default_factory=list)

    @property
    def width(self) -> int:
        return len(self.rows[-1].cells)


def blocks_in(lines: Iterable[Line], marks: Marks, options: Iterable[str]) -> Iterator[Block]:
    """The lines still have their comments. Whatever is not words is a row, or a damaged one."""
    raws = {number: plain(raw) for number, raw in lines}
    texts = {number: without_comment(raw).rstrip(" ") for number, raw in raws.items()}
    names = {"start": START, **{name: _SYNONYMS.get(name, re.escape(name)) for name in options}}
    headings = "|".join(f"({pattern})" for pattern in names.values())
    heading = re.compile(rf"(?i)\s*+(?:{headings})(?: state)? ?(?:[:=](?!\s*\d{{1,3}}$)|$)")
    shapes, block, last = _Shapes(texts.values(), marks), Block(), None
    for number, text in texts.items():
        gap, beside = Gap.NONE, (texts.get(number - 1, ""), texts.get(number + 1, ""))
        if "#" in raws[number] and shapes.has_hash_for_a_cell(raws[number]):
            raise InvalidInstance("# starts a comment, so it cannot be a square", number)
        if headed := heading.match(text):
            text, block.gap = text[headed.end() :], Gap.NEW_BOARD
            block.heading = list(names)[(headed.lastindex or 1) - 1]
            block.uses.append(number)
        if text and shapes.is_size(text, beside):
            block.numbers, gap = block.numbers + numbers_above(text), Gap.NEW_BOARD
            block.uses.append(number)
        elif shapes.is_row(text):
            rows = [Row(number, cells, text) for cells in marks.rows(text)]
            if last and block.gap is Gap.NONE and len(rows) == 1:
                last.rows += rows
                continue
            yield from filter(None, [last])
            gap = Gap.NEW_BOARD if len(rows) > 1 else Gap.NONE
            last, block = replace(block, rows=rows, gap=max(block.gap, gap)), Block(gap)
        elif not text.strip():
            gap = Gap.COMMENT if "#" in raws[number] else Gap.BLANK
        elif shapes.is_frame(text):
            gap = Gap.NEW_BOARD if "+" in text and text == beside[0] else Gap.COMMENT
            block.uses.append(number)
        elif size := re.search(SIZE, text):
            block.numbers, gap = (*block.numbers, int(size[1]), int(size[2])), Gap.NEW_BOARD
        else:
            gap = Gap.CAPTION
        block.gap = max(block.gap, gap)
    if last:
        yield replace(last, uses=last.uses + block.uses * (not (block.heading or block.numbers)))


class _Shapes:
    """What a line is, as the lines that can only be rows suggest."""

    def __init__(self, texts: Iterable[str], marks: Marks) -> None:
        self._marks = marks
        drawn = {text.strip(" ") for text in islice(texts, 200) if text.strip()}
        self._sure = [
            t for t in drawn if not (is_prose(t) or is_border(t) or columns_named(t, marks))
        ]
        self.is_row = lru_cache(maxsize=1024)(self._is_row)  # A deck's rows recur.
        self._widths = set(map(self._width, self._sure)) - {0}

    def is_size(self, text: str, beside: Iterable[str]) -> bool:
        if not (numbers := numbers_above(text)) or columns_named(text, self._marks):
            return False
        if self._marks.are_numbers and not re.search("(?i)[a-wyz]", text):  # It may be a row too.
            is_odd = self._width(text) not in set(map(self._width, beside)) - {1}
            return (is_odd and max(numbers) < 100) or numbers[1:] == numbers[:1] > (1,)
        # In a spreadsheet, a lone number is the rank beside an empty row.
        return not (re.match(r"\d++[,;\t]++$", text) and self._width(text) in self._widths)

    def has_hash_for_a_cell(self, raw: str) -> bool:
        cells = self._marks.rows(raw)[0]
        is_drawn = all(cell == "#" or self._marks.knows(cell) for cell in cells)
        is_hidden = "." in raw.partition("#")[2]
        return is_drawn and is_hidden and (cells[0] != "#" or len(cells) in self._widths)

    def is_frame(self, text: str) -> bool:
        is_bracket = text.strip() in ("[", "]", "{", "}", "(", ")")
        return is_bracket or is_border(text) or columns_named(text, self._marks) in self._widths

    def _is_row(self, text: str) -> bool:
        if not (bare := text.strip()):
            is_tabbed = "\t" in text and any("\t\t" in row for row in self._sure)
            return is_tabbed and self._width(text) in self._widths
        if is_rule(bare) and self._marks.is_blank(bare):
            unspaced = (row for row in self._sure if len(row) == self._width(row))
            return any(abs(len(row) - len(bare)) <= (bare[0] in row) for row in unspaced)
        if not is_prose(text):
            return not self.is_frame(text)
        # Words may be what is left of a row. A spreadsheet pads a title to the rows' width.
        cells = self._marks.rows(text.rstrip(",;\t") if bare[0].isalpha() else text)[0]
        known = list(map(self._marks.knows, cells))
        if len(cells) in self._widths:
            return sum(known) * 2 >= len(cells) or ("." in cells and " " not in bare)
        is_marked = re.search(r"^\S?\S?\.\.|[._] [._]|^[,;]|[-._*,;|\t][,;|\t].*\w", text)
        return bool(is_marked) and sum(known) * 3 > len(cells)

    def _width(self, text: str) -> int:
        cells = self._marks.rows(text)[0]
        return len(cells) if self._marks.are_numbers else sum(not c.isdigit() for c in cells)


def boards_of(blocks: Iterable[Block], is_valid: Callable[[Block], bool]) -> Iterator[Block]:
    """The blocks, with those joined that are one board with gaps in it."""
    for run in _runs(blocks, Gap.CAPTION):
        paragraphs = [_joined_or_not(each, is_valid) for each in _runs(run, Gap.COMMENT)]
        parts = list(chain(*paragraphs))
        yield from _joined_or_not(parts, is_valid) if len(paragraphs) > 1 else parts


def _runs(blocks: Iterable[Block], widest: Gap) -> list[list[Block]]:
    runs: list[list[Block]] = []
    for block in blocks:
        if not runs or block.gap > widest:
            runs.append([])
        runs[-1].append(block)
    return runs


def _joined_or_not(blocks: list[Block], is_valid: Callable[[Block], bool]) -> list[Block]:
    """A board is likely to be square, and the wider a gap is, the likelier it parts two."""
    if len(blocks) == 1:
        return blocks
    rows = [row for block in blocks for row in block.rows]
    whole = replace(blocks[0], rows=rows, uses=[n for block in blocks for n in block.uses])
    gap, shortest = max(block.gap for block in blocks[1:]), min(len(b.rows) for b in blocks)
    is_one = len(rows) <= _TALLEST and is_valid(whole)
    is_complete = len(rows) == whole.width or whole.numbers[-2:] == (len(rows), whole.width)
    if is_complete and (is_one or not all(map(is_valid, blocks))):
        return [whole]
    fewest = {Gap.BLANK: 3, Gap.CAPTION: 2}.get(gap, whole.width)
    are_complete = all(len(block.rows) >= min(fewest, block.width) for block in blocks)
    if shortest > 1 and (are_complete or (not is_one and any(map(is_valid, blocks)))):
        return blocks
    is_part = shortest < {Gap.COMMENT: 3, Gap.BLANK: 2}.get(gap, 0)
    has_square = any(len(block.rows) == block.width > 2 for block in blocks)
    if (is_part and not has_square) or (is_one and not any(map(is_valid, blocks))):
        return [whole]
    cause = "a second board may start here, or this may be a gap in the first"
    advice = "close the gap, or give the size above each board"
    raise InvalidInstance(f"{cause}; {advice}", blocks[1].rows[0].line)
