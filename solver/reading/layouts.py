"""A file in which no line names a puzzle: what it shows, and the entries that it gives."""

import re
from collections.abc import Iterable
from functools import cached_property

from solver.errors import InvalidInstance, quote
from solver.puzzle import AnyPuzzle
from solver.puzzles import Chess, Clock, Fruitcake, Water
from solver.reading import boards, labels, notation, numbers, towers
from solver.reading.entries import TOO_LONG, Entry, build_checked
from solver.reading.lines import LineReader, failure
from solver.reading.lists import read_list
from solver.reading.page import Page, mostly_numbers, tokens
from solver.reading.text import Line


class Layout:
    def __init__(self, page: Page, reader: LineReader) -> None:
        self._page, self._reader = page, reader
        self._word = reader.goal_word

    def entries(self, overflow: int) -> Iterable[Entry]:
        """`overflow` is the line at which the text gets too long for one instance, or 0."""
        page, reader = self._page, self._reader
        evident = [line for line in page.data if reader.evident_kind(line.text)]
        if len(evident) > 1:
            return read_list(page.file, reader)
        if not overflow and (line := self._only_line(evident)):
            return [reader.entry(*line)._replace(line=0)]
        kind = None
        try:
            kind = self._kind(overflow)
            if kind in (Clock, Water) and numbers.is_table(self._rows, self._header):
                reader.table, reader.header = kind, self._header
                return read_list(page.file, reader, self._header.line if self._header else 0)
            if overflow:
                raise InvalidInstance(TOO_LONG, overflow)
            puzzle = build_checked(kind, self._words(kind), reader.options.for_puzzle(kind))
        except InvalidInstance as error:
            return [failure(0, error, kind, self._first_line(kind))]
        return [Entry(0, puzzle, None, kind.name)]

    @cached_property
    def _header(self) -> labels.Header | None:
        return labels.find_header(self._page.lines)

    @cached_property
    def _rows(self) -> list[Line]:
        return numbers.rows(self._page, self._header)

    def _only_line(self, evident: list[Line]) -> Line | None:
        """The line that is the whole instance, or that is a one-line form gone wrong."""
        lines = self._page.lines
        if evident and evident == self._page.data:
            # `kr f` may be one damaged tower of three.
            is_board = self._reader.evident_kind(evident[0].text) is Chess
            if is_board or len(lines) == 1 or self._reader.entry(*evident[0]).puzzle:
                return evident[0]
        text = lines[0].text
        is_misnamed = re.match(r"[A-Za-z][a-z-]{2,}+ \S*\d", text) and not labels.labelled(text)
        return (
            lines[0]
            if len(lines) == 1 and (is_misnamed or ("=" in text and notation.is_piece_list(text)))
            else None
        )

    def _kind(self, overflow: int) -> type[AnyPuzzle]:
        """The puzzle that the page plainly shows, else the hinted one, else the likeliest."""
        page, word, hinted = self._page, self._word, self._reader.hint
        if towers.are_plain(page, word):
            return Fruitcake
        is_table = self._header and any(mostly_numbers(tokens(text)) for _, text in self._rows[:3])
        if boards.is_plain(page) and not (is_table and numbers.named_kind(page, self._header)):
            return Chess
        is_board = boards.is_likely(page) and not self._header
        if not is_board and (self._header or any(map(_has_number, self._rows))):
            if hinted.kind is Chess and not self._header:
                return Chess
            return numbers.named_kind(page, self._header) or self._reader.numbers_kind()
        if hinted.kind is Fruitcake or towers.are_likely(page, word):
            return Fruitcake
        if hinted.kind is Chess or (is_board and not _could_be_few_towers(page)):
            return Chess
        if len(page.lines) <= 3 and towers.could_be(page, word):
            return Fruitcake
        if overflow:
            raise InvalidInstance(TOO_LONG, overflow)
        raise InvalidInstance(
            f"{quote((page.data or page.lines)[0].text)} starts no instance; expected a line such "
            "as water 4 5 3, three towers, or a board; a puzzle of your own needs its --plugin"
        )

    def _words(self, kind: type[AnyPuzzle]) -> list[str]:
        if kind is Fruitcake:
            return towers.read_page(self._page, self._word)
        if kind is Chess:
            return boards.read_page(self._page)
        return numbers.read_page(kind, self._page, self._header)

    def _first_line(self, kind: type[AnyPuzzle] | None) -> int:
        """Where the instance starts, for a message about all of it."""
        if kind is Fruitcake:
            return towers.first_line(self._page, self._word)
        if kind is Chess:
            return boards.first_line(self._page)
        return numbers.first_line(self._rows or self._page.lines)


def _has_number(line: Line) -> bool:
    words = tokens(line.text.replace("=", " ").replace(":", " "))
    return any(word.lstrip("+-")[:1].isdigit() for word in words)


def _could_be_few_towers(page: Page) -> bool:
    """`k`, `r` and `-` on three lines are likelier bad towers than a board one square wide."""
    texts = [text for _, text in page.lines]
    is_rectangle = len(set(map(len, texts))) == 1 and min(len(texts), len(texts[0])) > 1
    return len(texts) <= 3 and not is_rectangle and all(re.fullmatch("-|[a-z]+", t) for t in texts)
