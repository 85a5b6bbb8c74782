"""Instance files, as people write them.

>>> print(read_one(b"Level 1\\r\\nA: k r f\\r\\nB: UICT\\r\\nC: ae\\r\\n", "", Context()))
fruitcake krf uict ae

Each reader turns untidy text into the words of the one-line form and leaves the puzzle to judge
them. Where text could mean two things it is refused, with the line and the fix.
"""

from collections.abc import Iterator
from itertools import islice

from solver.errors import InvalidInstance
from solver.puzzle import AnyPuzzle
from solver.reading.entries import Context, Entry
from solver.reading.shortcuts import read_tidy

__all__ = ["Context", "Entry", "read_entries", "read_one"]


def read_entries(data: bytes, path: str, context: Context) -> Iterator[Entry]:
    """At least one entry, in the order of the lines. The path only hints at the puzzle."""
    if puzzle := read_tidy(data, path, context):
        return iter((Entry(0, puzzle, None, puzzle.name),))
    # Most runs never meet an untidy file, so they need not load its readers.
    from solver.reading.files import read_file

    return iter(read_file(data, path, context))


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
