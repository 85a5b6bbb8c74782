"""Instance files, as people write them."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from solver.errors import InvalidInstance
from solver.oneline import NO_OPTIONS, parse
from solver.puzzle import AnyPuzzle, Catalog
from solver.puzzles import BUILT_IN
from solver.reading.text import decode


class Context(NamedTuple):
    catalog: Catalog = BUILT_IN
    puzzle: str | None = None
    options: Mapping[str, str] = NO_OPTIONS


class Entry(NamedTuple):
    line: int
    puzzle: AnyPuzzle | None
    error: InvalidInstance | None
    name: str | None


def read_entries(data: bytes, path: str, context: Context) -> Iterator[Entry]:
    numbered = enumerate(decode(data).splitlines(), start=1)
    lines = [(n, text) for n, line in numbered if (text := line.partition("#")[0].strip())]
    if any(" " in text and text.split()[0].lower() in context.catalog for _, text in lines):
        for number, text in lines:
            yield _entry(number if len(lines) > 1 else 0, text, context)
    elif len(lines) == 3 and all(text.isalpha() or text == "-" for _, text in lines):
        yield _entry(0, "fruitcake " + " ".join(text for _, text in lines), context)
    else:
        rows = [text.replace(" ", "") for _, text in lines if not text[0].isdigit()]
        yield _entry(0, "chess " + "/".join(rows), context)


def _entry(line: int, text: str, context: Context) -> Entry:
    kind = context.catalog.get(text.split()[0].lower())
    for name, value in context.options.items():
        if kind and name in kind.options and f"{name}=" not in text:
            text += f" {name}={value}"
    try:
        puzzle = parse(text, context.catalog)
    except InvalidInstance as error:
        return Entry(line, None, InvalidInstance(error.cause, line or None), kind and kind.name)
    return Entry(line, puzzle, None, puzzle.name)


def read_one(data: bytes, path: str, context: Context) -> AnyPuzzle:
    first, *more = read_entries(data, path, context)
    if more:
        raise InvalidInstance("this file holds several instances")
    if first.puzzle is None:
        raise first.error or InvalidInstance("no instance")
    return first.puzzle
