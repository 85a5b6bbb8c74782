"""A whole file: whether it holds one instance or a list, and which lines are whose."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from solver.errors import InvalidInstance
from solver.limits import MAX_FILE_BYTES, MAX_INSTANCE_BYTES, format_bytes
from solver.oneline import build
from solver.puzzle import AnyPuzzle
from solver.puzzles import BUILT_IN, Chess, Clock, Fruitcake, Water
from solver.reading import layouts, numbers
from solver.reading.entries import TOO_LONG, Context, Entry
from solver.reading.lines import LineReader, failure
from solver.reading.naming import find_name
from solver.reading.page import Page, is_prose
from solver.reading.text import Line, blank_lines, byte_count, content_lines, plain

_DOCUMENTS = (b"PK\3\4", b"%PDF-", b"{\\rtf", b"\xd0\xcf\x11\xe0")
_NOT_TEXT = "not a plain text file; save it as text, in UTF-8"
_ENOUGH_TO_JUDGE = 2000
"""Lines. No board or set of towers has more, so they show what kind of file this is."""


class InstanceFile:
    def __init__(self, data: bytes, path: str, context: Context) -> None:
        self._data, self._catalog = data, context.catalog
        self._reader = LineReader(path, context)

    def entries(self) -> Iterable[Entry]:
        try:
            return self._entries()
        except InvalidInstance as error:
            return [failure(0, error, None, 0)]

    def _entries(self) -> Iterable[Entry]:
        if len(self._data) > MAX_FILE_BYTES:
            raise InvalidInstance(f"past the limit of {format_bytes(MAX_FILE_BYTES)} a file")
        if self._data.startswith(_DOCUMENTS):
            raise InvalidInstance(_NOT_TEXT)
        raw, overflow = self._head()
        lines = [Line(number, text.strip()) for number, text in raw if not text.isspace()]
        if not lines:
            raise InvalidInstance("the file holds no instance")
        named = list(islice(filter(self._is_named_instance, lines), 2))
        if len(named) > 1 or (named and (overflow or not self._is_alone(named[0], lines))):
            return self._list() if len(lines) > 1 else [self._whole_file(named[0])]
        if named:
            return [self._whole_file(named[0])]
        if any("\0" in text for _, text in lines):
            raise InvalidInstance(_NOT_TEXT)
        if len(self._catalog) > len(BUILT_IN) and (plugin := self._reader.plugin):
            return self._bare_plugin(plugin, lines, raw, overflow)
        return self._unnamed(self._page(raw), overflow)

    def _head(self) -> tuple[list[Line], int]:
        """The first lines, options aside, and the number of the one that passes the limit, or 0."""
        lines: list[Line] = []
        size = overflow = 0
        for number, text in content_lines(self._data):
            size += byte_count(text) + bool(lines)
            if size > MAX_INSTANCE_BYTES:
                overflow = overflow or number
            if not (self._reader.options.take(number, text) or _is_separator_hint(text)):
                lines.append(Line(number, text))
            if overflow and (len(lines) > _ENOUGH_TO_JUDGE or size > 16 * MAX_INSTANCE_BYTES):
                break
        return lines, overflow

    def _is_prose(self, text: str) -> bool:
        return is_prose(plain(text), self._catalog, self._reader.goal_word)

    def _is_named_instance(self, line: Line) -> bool:
        """Whether a line is an instance, good or bad, and not a title such as `Water jugs`."""
        named = find_name(line.text, self._catalog) or find_name(plain(line.text), self._catalog)
        if not (named and named.arguments.strip(",;")):
            return False
        return not self._is_prose(line.text) or bool(self._reader.entry(*line).puzzle)

    def _is_alone(self, instance: Line, lines: Sequence[Line]) -> bool:
        """Whether the other lines are its title and its caption."""
        for line in lines:
            lone_name = line.text in self._catalog and (
                line > instance or line.text not in instance.text.lower()
            )
            if line != instance and (lone_name or not self._is_prose(line.text)):
                return False
        return True

    def _whole_file(self, line: Line) -> Entry:
        return self._reader.entry(*line)._replace(line=0)

    def _page(self, raw: Sequence[Line]) -> Page:
        raw = [Line(number, plain(text)) for number, text in raw[:_ENOUGH_TO_JUDGE]]
        lines = [Line(number, text.strip()) for number, text in raw if text.strip()]
        return Page(lines, frozenset(n for n, text in lines if self._is_prose(text)), raw)

    def _unnamed(self, page: Page, overflow: int) -> Iterable[Entry]:
        reader = self._reader
        if not page.lines:
            raise InvalidInstance(TOO_LONG, overflow or None)
        evident = [line for line in page.data if reader.evident_kind(line.text)]
        if len(evident) > 1:
            return self._list()
        if numbers.is_table(page) and layouts.page_kind(page, reader) in (Clock, Water):
            header = numbers.find_header(page)
            reader.table = layouts.page_kind(page, reader), header[1] if header else ()
            return self._list(after=header[0].number if header else 0)
        if overflow:
            raise InvalidInstance(TOO_LONG, overflow)
        if evident and evident == page.data and self._captions_only(evident[0], page):
            return [self._whole_file(evident[0])]
        if len(page.lines) == 1 and _starts_like_one_line_form(page.lines[0].text):
            return [self._whole_file(page.lines[0])]
        return [layouts.read_page(page, reader, blank_lines(self._data))]

    def _captions_only(self, instance: Line, page: Page) -> bool:
        """`kr f` may be a damaged tower, whose neighbours are then no captions."""
        is_board = self._reader.evident_kind(instance.text) is Chess
        return is_board or len(page.lines) == 1 or bool(self._reader.entry(*instance).puzzle)

    def _bare_plugin(
        self, kind: type[AnyPuzzle], lines: Sequence[Line], raw: Sequence[Line], overflow: int
    ) -> Iterable[Entry]:
        """A user's puzzle without its name: all the file's words, or an instance a line."""
        reader, first = self._reader, lines[0].number
        singly = [bool(reader.entry(*line).puzzle) for line in lines[:50]]
        whole = reader.entry(first, " ".join(text for _, text in lines))._replace(line=0)
        if overflow:
            whole = failure(0, InvalidInstance(TOO_LONG), kind, overflow)
        if len(lines) > 1 and whole.puzzle and all(singly):
            cause = f"these lines could be one instance or several; start each with {kind.name}"
            return [failure(0, InvalidInstance(cause), kind, lines[1].number)]
        if whole.puzzle:
            return [whole]
        page = self._page(raw)
        body = [line for line in lines if line.number not in page.prose]
        if len(body) == 1 and not overflow and sum(singly) == 1:
            if (entry := self._whole_file(body[0])).puzzle:
                return [entry]
        if len(lines) > 1 and any(singly):
            return self._list()
        if reader.hint.from_folder and page.lines and not overflow:
            entry = layouts.read_page(page, reader, blank_lines(self._data))
            if isinstance(entry.puzzle, Fruitcake | Chess):
                return [entry]
        return [whole]

    def _list(self, after: int = 0) -> Iterator[Entry]:
        """An entry a line. Options hold for the lines above them too, so they are found first."""
        options, read = self._reader.options, self._reader.entry
        if b"=" in self._data or b":" in self._data:
            for number, text in content_lines(self._data):
                if "=" in text or ":" in text:
                    options.take(number, text)
        clean = self._clean_kinds()
        for number, text in content_lines(self._data):
            words = text.split()
            if number <= after or not words:
                continue
            if words[0] in clean and len(text) < 1000 and text.isascii() and "=" not in text:
                kind, settings = clean[words[0]]
                try:
                    yield Entry(number, build(kind, words[1:], settings), None, words[0])
                    continue
                except InvalidInstance:
                    pass
            if given := options.on_line(text):
                try:
                    options.check(given)
                except InvalidInstance as error:
                    yield failure(number, error, None, number)
            elif text.strip("\t ,;") and not _is_separator_hint(text):
                yield read(number, text)

    def _clean_kinds(self) -> dict[str, tuple[type[AnyPuzzle], dict[str, str]]]:
        """The puzzles whose well-formed lines need no more than `build`, with their options."""
        clean = {}
        for name, kind in BUILT_IN.items():
            try:
                clean[name] = kind, dict(self._reader.options.for_puzzle(kind))
            except InvalidInstance:
                continue
        return clean


def _is_separator_hint(text: str) -> bool:
    """Excel reads and writes a first line such as `sep=;`."""
    return len(text) == 5 and text.startswith("sep=")


def _starts_like_one_line_form(text: str) -> bool:
    return bool(re.match(r"[A-Za-z][a-z-]{2,}+ [^:=]", text)) and not numbers.is_labelled(text)
