from solver.puzzles import BUILT_IN
from solver.reading import Context, read_entries

TOWERS = "fruitcake krf uict ae"
BOARD = "chess N4/1B1R1/P4/5"
GRID = "N . . . .\n. B . R .\nP . . . .\n. . . . .\n"


def entries(text, path="", catalog=BUILT_IN, **context):
    data = text.encode() if isinstance(text, str) else text
    return list(read_entries(data, path, Context(catalog, **context)))


def read(text, path="", **context):
    """The one-line form of a file that is one valid instance."""
    (entry,) = entries(text, path, **context)
    assert (entry.line, entry.error) == (0, None), (text, entry)
    return str(entry.puzzle)


def refusal(text, path="", **context):
    """The message, as `f:LINE: cause`, for a file that is one invalid instance."""
    (entry,) = entries(text, path, **context)
    assert (entry.line, entry.puzzle) == (0, None), (text, entry)
    return entry.error.located("f")


def listed(text, path="", **context):
    """Each line's instance, or None where it is invalid."""
    return {e.line: e.puzzle and str(e.puzzle) for e in entries(text, path, **context)}
