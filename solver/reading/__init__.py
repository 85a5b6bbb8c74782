"""Instance files, as people write them.

>>> from solver.puzzles import BUILT_IN
>>> print(read_one(b"Level 1\\r\\nA: k r f\\r\\nB: UICT\\r\\nC: ae\\r\\n", "", Context(BUILT_IN)))
fruitcake krf uict ae

A puzzle's `Reader` declares a few formats. Each turns lines into the words of the one-line form,
and leaves the puzzle to judge them. Two rules hold for all:

- A format must use every line but comments and captions.
- One reading is taken. Two are refused, showing both.
"""

from collections.abc import Iterator
from itertools import islice

from solver.errors import InvalidInstance
from solver.puzzle import AnyPuzzle
from solver.reading.entries import Context, Draft, Entry
from solver.reading.fast_path import read_tidy
from solver.reading.grids import GridReader
from solver.reading.page import Page
from solver.reading.reader import Claim, Reader
from solver.reading.rows import Marks

__all__ = [
    "Claim",
    "Context",
    "Draft",
    "Entry",
    "GridReader",
    "Marks",
    "Page",
    "Reader",
    "read_entries",
    "read_one",
]


def read_entries(data: bytes, path: str, context: Context) -> Iterator[Entry]:
    """At least one entry, in the order of the lines. The path only hints at the puzzle."""
    if entries := read_tidy(data, path, context):
        return iter(entries)
    from solver.reading.files import read_file  # Most runs never meet an untidy file.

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
