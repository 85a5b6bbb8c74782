"""A file of many instances, one a line."""

from collections.abc import Iterator, Mapping

from solver.errors import InvalidInstance
from solver.oneline import option_values
from solver.puzzle import AnyPuzzle
from solver.puzzles import BUILT_IN
from solver.reading.entries import Entry
from solver.reading.lines import LineReader, failure
from solver.reading.text import content_lines

_SHORT = 1000


def read_list(data: bytes, reader: LineReader, after: int = 0) -> Iterator[Entry]:
    """An entry for each line below `after` that is not an option."""
    # An option holds for the lines above it too.
    if b"=" in data or b":" in data:
        for number, text in content_lines(data):
            if "=" in text or ":" in text:
                reader.options.take(number, text)
    shortcuts = dict(_shortcuts(reader))
    for number, text in content_lines(data):
        if number <= after or text.isspace():
            continue
        name, *words = text.split()
        if name in shortcuts and len(text) < _SHORT and text.isascii() and "=" not in text:
            kind, values = shortcuts[name]
            try:
                yield Entry(number, kind.parse(words, values), None, name)
                continue
            except InvalidInstance:
                pass  # It may only be untidy.
        if options := reader.options.on_line(text):
            try:
                reader.options.check(options)
            except InvalidInstance as error:
                yield failure(number, error, None, number)
        elif text.strip("\t ,;"):
            yield reader.entry(number, text)


def _shortcuts(
    reader: LineReader,
) -> Iterator[tuple[str, tuple[type[AnyPuzzle], Mapping[str, str]]]]:
    """The puzzles whose tidy lines can go straight to `parse`, with their options' values."""
    for name, kind in BUILT_IN.items():
        try:
            yield name, (kind, option_values(kind, reader.options.for_puzzle(kind)))
        except InvalidInstance:
            continue
