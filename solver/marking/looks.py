"""What the moves and states of any puzzle look like, as learnt from some of them."""

import re
from collections.abc import Callable, Iterable, Sequence
from itertools import chain, islice
from typing import Any, NamedTuple

from solver.puzzle import AnyPuzzle
from solver.reading.text import plain, tokens
from solver.search.paths import replay

Cells = tuple[str, ...]
"""A state or a row of one, without its punctuation."""

_SAMPLE = 200


class Sample(NamedTuple):
    moves: set[str]
    states: list[Any]


def sample(puzzle: AnyPuzzle, answer: Sequence[str]) -> Sample:
    """The solver's own answer and the steps beside it, which its search has met too."""
    *before, goal = replay(puzzle, answer)
    path = before[:: len(before) // _SAMPLE + 1] or [goal]
    steps = [step for state in path for step in islice(puzzle.moves(state), _SAMPLE)]
    beside = (after for _, after in steps[:: len(steps) // _SAMPLE + 1])
    return Sample({move for move, _ in steps}, list(dict.fromkeys(chain(path, [goal], beside))))


def move_pattern(moves: Iterable[str]) -> re.Pattern[str]:
    """Anything shaped like these moves, as `Z+9` is like `A-1`, whether or not it is legal."""
    shapes = sorted(set(map(_shape, moves)), key=len, reverse=True) or ["(?!)"]
    return re.compile(rf"(?i)(?<![\w+-])(?:{'|'.join(shapes)})(?!\w)")


def loosest_split(drawings: Iterable[str]) -> Callable[[str], Cells]:
    """Spacing and brackets are free, unless these states need them to be told apart."""
    states = [drawing.split("\n") for drawing in set(drawings)]
    has_digits = any(re.search(r"\d", "".join(rows)) for rows in states)
    for split in (_words,) if has_digits else (_characters, _words):
        cells = {tuple(map(split, rows)) for rows in states}
        if len(cells) == len(states) and len({tuple(map(len, rows)) for rows in cells}) == 1:
            return split
    is_indented = any(row.startswith(" ") for rows in states for row in rows)
    return _as_drawn if is_indented else lambda text: _as_drawn(text.lstrip())


def _characters(text: str) -> Cells:
    return tuple("".join(_words(text)))


def _words(text: str) -> Cells:
    return tuple(tokens(plain(text)))


def _as_drawn(text: str) -> Cells:
    return tuple(text.rstrip())


def _shape(move: str) -> str:
    """A pattern in which any number, sign or lone letter may stand for the move's own."""
    if move.isalpha():
        return re.escape(move) if len(move) > 1 else f"(?-i:{move})"
    pieces = re.findall(r"\d++|[^\W\d_]++|.", move)
    # A word may stand apart from its number, as in `flip 3` and `flip(3)`.
    if len(pieces) == 2 and pieces[0][1:].isalpha() and pieces[1].isdigit():
        return rf"{pieces[0]}(?: ?\d++| ?\(\d++\))"
    return "".join(map(_shape_of_piece, pieces))


def _shape_of_piece(piece: str) -> str:
    if piece.isdigit():
        return r"\d++"
    if len(piece) == 1 and piece.isascii() and piece.isalpha():
        return "(?-i:[A-Z])" if piece.isupper() else "[a-z]"
    return {"+": "[+-]", "-": "[+-]", ",": ", ?", "(": r" ?\("}.get(piece, re.escape(piece))
