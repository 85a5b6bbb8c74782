"""Files as programs write them, read in microseconds. Anything doubtful is left to `read_file`."""

import io
import re
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import chain, filterfalse, islice

from solver.errors import InvalidInstance
from solver.parts import part
from solver.puzzle import AnyPuzzle
from solver.reading.entries import Context, Entry, build_checked, is_plugin
from solver.reading.hints import find_hint
from solver.reading.lists import read_list
from solver.reading.page import Page
from solver.reading.readers import Readers

_SMALL = 2048
_PLAIN_WORDS = re.compile(r"[\w/,-]++(?: [\w/,|-]++)++")


def read_tidy(data: bytes, path: str, context: Context) -> Iterable[Entry] | None:
    if not data.isascii():
        return None
    if len(data) <= _SMALL and (puzzle := _one_instance(data, path, context)):
        return (Entry(0, puzzle, None, puzzle.name),)
    if _list_pattern(tuple(context.catalog)).fullmatch(data):
        lines = map(str.rstrip, io.TextIOWrapper(io.BytesIO(data), "ascii"))
        entries = read_list(enumerate(lines, 1), Readers(Page("", path, context)))
        # A line that is no instance may be a title, and then this is no list.
        first = list(islice(entries, 2))
        if all(entry.puzzle for entry in first):
            return chain(first, entries)
    return None


def _one_instance(data: bytes, path: str, context: Context) -> AnyPuzzle | None:
    lines = data.decode().replace("\r\n", "\n").rstrip("\n").split("\n")
    while len(lines) > 1 and _is_comment(lines[0]):
        del lines[0]
    kind, words = (_one_line if len(lines) == 1 else _drawn)(lines, path, context)
    if kind is None or words is None:
        return None
    options = context.options
    if options:
        options = {name: options[name] for name in kind.options if name in options}
    try:
        return build_checked(kind, words, options, context)
    except InvalidInstance:
        return None


_Found = tuple[type[AnyPuzzle] | None, Sequence[str] | None]


def _is_comment(line: str) -> bool:
    return line.startswith("# ") and line[2:4].isalpha() and line.isprintable()


def _one_line(lines: list[str], path: str, context: Context) -> _Found:
    name, *words = lines[0].split(" ")
    if not _PLAIN_WORDS.fullmatch(lines[0]):
        return None, None
    if name in context.catalog:
        return context.catalog[name], words
    kind = find_hint(path, context.catalog, context.puzzle).kind
    return kind, part(kind, "reader").tidy(lines) if kind and not is_plugin(kind) else None


def _drawn(lines: list[str], path: str, context: Context) -> _Found:
    kinds: Iterable[type[AnyPuzzle]] = filterfalse(is_plugin, context.catalog.values())
    if "" in lines:
        return None, None
    if any(map(is_plugin, context.catalog.values())):  # One may lay its instances out alike.
        readers = Readers(Page("\n".join(lines), path, context))
        hint = readers.page.hint
        if hint.kind and is_plugin(hint.kind):
            kinds = [] if hint.from_folder else [hint.kind]
        elif any(map(readers.claim, filter(is_plugin, context.catalog.values()))):
            return None, None
    for kind in kinds:
        if words := part(kind, "reader").tidy(lines):
            return kind, words
    return None, None


@cache
def _list_pattern(names: tuple[str, ...]) -> re.Pattern[bytes]:
    """Two or more lines that each name their puzzle, among blank lines and comments."""
    between = r"(?:(?:#[ -~]*+)?\r?\n)*+"
    instance = rf"(?:{'|'.join(names)}) [a-zA-Z0-9.-][ -~]*+(?:\r?\n|\Z)"
    return re.compile(rf"{between}(?:{instance}{between}){{2,}}+".encode())
