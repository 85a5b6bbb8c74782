"""Files as programs write them, read in microseconds. Anything doubtful is left to `read_file`."""

import re
from collections.abc import Sequence

from solver.errors import InvalidInstance
from solver.oneline import build
from solver.puzzle import AnyPuzzle
from solver.puzzles import BUILT_IN, Chess, Clock, Fruitcake, Water
from solver.reading.entries import Context
from solver.reading.hints import find_hint

_SMALL = 2048
_SPACED_ROW = r"[KQRBNP.](?: [KQRBNP.])+"
_SPACED_GRID = rf"(?:{_SPACED_ROW}\n)+{_SPACED_ROW}"


def read_tidy(data: bytes, path: str, context: Context) -> AnyPuzzle | None:
    """The instance of a one-line form, bare numbers, three towers or a spaced grid."""
    if len(data) > _SMALL or not data.isascii():
        return None
    lines = data.decode().replace("\r\n", "\n").rstrip("\n").split("\n")
    while len(lines) > 1 and _is_note(lines[0]):
        del lines[0]
    kind, words = _one_line(lines[0], path, context) if len(lines) == 1 else _drawn(lines, context)
    if kind is None:
        return None
    options = context.options
    if options:
        options = {name: options[name] for name in kind.options if name in options}
    try:
        return build(kind, words, options)
    except InvalidInstance:
        return None


def _is_note(line: str) -> bool:
    return line.startswith("# ") and line[2:4].isalpha() and line.isprintable()


def _one_line(text: str, path: str, context: Context) -> tuple[type[AnyPuzzle] | None, list[str]]:
    name, *words = text.split(" ")
    if "" in words:
        return None, []
    if not name.isdigit():
        return BUILT_IN.get(name), words
    kind = find_hint(path, context.catalog, context.puzzle).kind
    return kind if kind in (Clock, Water) else None, [name, *words]


def _drawn(lines: list[str], context: Context) -> tuple[type[AnyPuzzle] | None, Sequence[str]]:
    # A plugin may lay its instances out in the same way.
    if len(context.catalog) > len(BUILT_IN) or "" in lines:
        return None, []
    if len(lines) == 3 and " " not in lines[0]:
        return Fruitcake, lines
    if lines[0] == f"{len(lines) - 1} {len(lines[1]) // 2 + 1}":
        del lines[0]
    grid = "\n".join(lines)
    if "." in grid and re.fullmatch(_SPACED_GRID, grid):
        return Chess, [grid.replace(" ", "").replace("\n", "/")]
    return None, []
