"""A whole file: whether it holds one instance or a list, and whether its lines name the puzzle."""

from collections.abc import Iterable
from itertools import islice

from solver.errors import InvalidInstance
from solver.limits import MAX_FILE_BYTES, MAX_INSTANCE_BYTES, format_bytes
from solver.puzzle import AnyPuzzle
from solver.puzzles import Chess, Fruitcake
from solver.reading.boards import is_header
from solver.reading.entries import TOO_LONG, Context, Entry
from solver.reading.labels import labelled
from solver.reading.layouts import Layout
from solver.reading.lines import LineReader, failure
from solver.reading.lists import read_list
from solver.reading.naming import find_name
from solver.reading.page import Page, is_printed_step, is_prose, is_unknown_instance
from solver.reading.text import Line, byte_count, content_lines, plain

_DOCUMENTS = (b"PK\3\4", b"%PDF-", b"{\\rtf", b"\xd0\xcf\x11\xe0")
_NOT_TEXT = "not a plain text file; save it as text, in UTF-8"
_ENOUGH_LINES = 2000
"""These show what kind of file it is, when it is too long to be one instance."""


def read_file(data: bytes, path: str, context: Context) -> Iterable[Entry]:
    try:
        if len(data) > MAX_FILE_BYTES:
            raise InvalidInstance(f"past the limit of {format_bytes(MAX_FILE_BYTES)} a file")
        if data.startswith(_DOCUMENTS):
            raise InvalidInstance(_NOT_TEXT)
        return _File(data, LineReader(path, context)).entries()
    except InvalidInstance as error:
        return [failure(0, error, None, 0)]


class _File:
    def __init__(self, data: bytes, reader: LineReader) -> None:
        self._data, self._reader = data, reader
        self._raw, self._overflow = self._head()
        self._lines = [Line(number, text.strip()) for number, text in self._raw if text.strip()]

    def entries(self) -> Iterable[Entry]:
        if not self._lines:
            if self._overflow:
                raise InvalidInstance(TOO_LONG, self._overflow)
            raise InvalidInstance("the file holds no instance")
        named = list(islice(filter(self._is_named_instance, self._lines), 2))
        if len(named) == 1 and self._is_alone(named[0]):
            return [self._whole_file(named[0])]
        if named:
            return read_list(self._data, self._reader)
        if any("\0" in text for _, text in self._lines):
            raise InvalidInstance(_NOT_TEXT)
        if plugin := self._reader.plugin:
            return self._bare_plugin(plugin)
        return self._laid_out()

    def _head(self) -> tuple[list[Line], int]:
        """The first lines, options aside, and the number of the one that passes the limit, or 0."""
        lines: list[Line] = []
        size, overflow = -1, 0
        for count, (number, text) in enumerate(content_lines(self._data)):
            size += byte_count(text) + 1
            if size > MAX_INSTANCE_BYTES:
                overflow = overflow or number
            if not self._reader.options.take(number, text):
                lines.append(Line(number, text))
            if overflow and (count > _ENOUGH_LINES or size > 8 * MAX_INSTANCE_BYTES):
                return lines[:_ENOUGH_LINES], overflow
        return lines, overflow

    def _is_prose(self, text: str) -> bool:
        return is_prose(plain(text), self._reader.catalog, self._reader.goal_word)

    def _is_named_instance(self, line: Line) -> bool:
        """Whether a line is an instance, good or bad, and not a title such as `Water jugs`."""
        named = find_name(line.text, self._reader.catalog)
        if not (named and named.arguments.strip(",;")):
            return False
        if named.kind is Chess and line == self._lines[0] and is_header(line.text):
            return False
        return bool(self._reader.entry(*line).puzzle) or not self._is_prose(line.text)

    def _is_alone(self, instance: Line) -> bool:
        """Whether any other lines are its title and its caption."""
        if self._overflow:
            return len(list(islice(content_lines(self._data), 2))) == 1
        is_transcript = any(is_printed_step(text) for _, text in self._lines)
        return all(
            line == instance
            or self._is_caption_of(instance, line)
            or (is_transcript and labelled(line.text))
            for line in self._lines
        )

    def _is_caption_of(self, instance: Line, line: Line) -> bool:
        if line.text in self._reader.catalog:
            return line < instance and line.text in instance.text.lower()
        return self._is_prose(line.text) and not is_unknown_instance(line.text)

    def _whole_file(self, line: Line) -> Entry:
        return self._reader.entry(*line)._replace(line=0)

    def _laid_out(self) -> Iterable[Entry]:
        raw = [Line(number, plain(text)) for number, text in self._raw]
        lines = [Line(number, text.strip()) for number, text in raw if text.strip()]
        prose = frozenset(number for number, text in lines if self._is_prose(text))
        return Layout(Page(lines, prose, raw, self._data), self._reader).entries(self._overflow)

    def _bare_plugin(self, kind: type[AnyPuzzle]) -> Iterable[Entry]:
        """A user's puzzle without its name: all the file's words, or an instance a line."""
        reader, lines = self._reader, self._lines
        whole = self._whole_file(Line(lines[0].number, " ".join(text for _, text in lines)))
        if self._overflow:
            whole = failure(0, InvalidInstance(TOO_LONG), kind, self._overflow)
        valid = [line for line in lines[:50] if len(lines) > 1 and reader.entry(*line).puzzle]
        if whole.puzzle and valid == lines[:50]:
            cause = f"these lines could be one instance or several; start each with {kind.name}"
            return [failure(0, InvalidInstance(cause), kind, lines[1].number)]
        if whole.puzzle:
            return [whole]
        if len(valid) == 1 and self._is_alone(valid[0]):
            return [self._whole_file(valid[0])]
        if valid:
            return read_list(self._data, reader)
        if reader.hint.from_folder:
            entry = next(iter(self._laid_out()))
            if entry.line == 0 and isinstance(entry.puzzle, Fruitcake | Chess):
                return [entry]
        return [whole]
