"""Instance files, as people write them.

>>> print(read_one(b"Level 1\\r\\nA: k r f\\r\\nB: UICT\\r\\nC: ae\\r\\n", "", Context()))
fruitcake krf uict ae

Each reader turns untidy text into the words of the one-line form and leaves the puzzle to judge
them. Where text could mean two things it is refused, with the line and the fix.
"""

from collections.abc import Iterator
from itertools import islice

from solver.errors import InvalidInstance
from solver.oneline import build
from solver.puzzle import AnyPuzzle
from solver.puzzles import BUILT_IN, Fruitcake
from solver.reading.entries import Context, Entry

__all__ = ["Context", "Entry", "read_entries", "read_one"]

_TINY = 256


def read_entries(data: bytes, path: str, context: Context) -> Iterator[Entry]:
    """At least one entry, in the order of the lines. The path only hints at the puzzle."""
    if len(data) < _TINY and (puzzle := _read_clean(data, context)):
        return iter((Entry(0, puzzle, None, puzzle.name),))
    # Most runs never meet an untidy file, so they need not load its readers.
    from solver.reading.files import InstanceFile

    return iter(InstanceFile(data, path, context).entries())


def read_one(data: bytes, path: str, context: Context) -> AnyPuzzle:
    """The file's only instance, or InvalidInstance."""
    entries = list(islice(read_entries(data, path, context), 2))
    for entry in entries:
        if entry.error:
            raise entry.error
    if len(entries) > 1 or entries[0].puzzle is None:
        raise InvalidInstance(
            "the file holds several instances, and this needs a file with one", entries[-1].line
        )
    return entries[0].puzzle


def _read_clean(data: bytes, context: Context) -> AnyPuzzle | None:
    """A shortcut for files as programs write them: a one-line form, or three bare towers."""
    if not data.isascii():
        return None
    text = data.decode().rstrip("\r\n")
    words = text.split()
    if text.isprintable() and len(words) > 1:
        kind = BUILT_IN.get(words.pop(0))
    elif len(words) == 3 and text in ("\n".join(words), "\r\n".join(words)):
        kind = None if context.puzzle or len(context.catalog) > len(BUILT_IN) else Fruitcake
    else:
        return None
    if kind is None:
        return None
    options = context.options
    if options:
        options = {name: options[name] for name in kind.options if name in options}
    try:
        return build(kind, words, options)
    except InvalidInstance:
        return None
