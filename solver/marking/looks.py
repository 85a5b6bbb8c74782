"""What the moves and states of any puzzle look like, as learnt from some of them."""

import re
from collections.abc import Sequence
from itertools import islice

from solver.puzzle import AnyPuzzle
from solver.reading.text import is_rule, tokens
from solver.search.paths import replay

_SAMPLE = 300


class Looks:
    def __init__(self, puzzle: AnyPuzzle, answer: Sequence[str]) -> None:
        """From the solver's own answer and the steps beside it, which its search has met too."""
        path = list(islice(replay(puzzle, answer), min(len(answer), _SAMPLE) or 1))
        steps = [step for state in path for step in islice(puzzle.moves(state), _SAMPLE)]
        self.moves = {move for move, _ in steps}
        self._by_lower_case = {move.lower(): move for move in self.moves}
        stride = len(steps) // _SAMPLE + 1
        states = dict.fromkeys([*path, *(after for _, after in steps[::stride])])
        lines = {puzzle.format_state(state) for state in states}
        self._lines = lines.union(*(puzzle.draw_state(state).split("\n") for state in states))
        self._lines |= set(map(unbracketed, lines))
        self._word_counts = {len(line.split()) for line in self._lines}
        self._marks = set("".join(self._lines) + "0123456789")
        self._shortest = min(len(" ".join(line.split())) for line in self._lines)

    def move_pattern(self) -> re.Pattern[str]:
        """Anything shaped like a known move, as `Z+9` is like `A-1`, whether or not it is legal."""
        shapes = sorted(set(map(_shape, self.moves)), key=len, reverse=True) or ["(?!)"]
        return re.compile(rf"(?i)(?<![\w+-])(?:{'|'.join(shapes)})(?!\w)")

    def spelt(self, move: str) -> str:
        """In the puzzle's own letter case, as `up` is for `Up`, unless case tells moves apart."""
        is_free = len(self._by_lower_case) == len(self.moves) and re.match("[A-Za-z]{2}", move)
        return self._by_lower_case.get(move.lower(), move) if is_free else move

    def is_like_a_state(self, text: str) -> bool:
        if not any(map(str.isalnum, text)):
            return text.rstrip() in self._lines and not is_rule(text.strip())
        return self._fits(text.strip()) or self._fits(" ".join(tokens(text)))

    def _fits(self, text: str) -> bool:
        is_sized = len(text.split()) in self._word_counts and len(text) >= self._shortest - 1
        return is_sized and self._marks.issuperset(text)


def unbracketed(line: str) -> str:
    """A tuple of numbers as just its numbers. Any other line is left as it is.

    >>> unbracketed("(5, 0)"), unbracketed("((1, 2), 3)")
    ('5 0', '((1, 2), 3)')
    """
    return " ".join(tokens(line)) if re.fullmatch(r"\((?:-?\d++, )++-?\d++\)", line) else line


def _shape(move: str) -> str:
    """A pattern in which any number, sign or lone letter may stand for the move's own."""
    if move.isalpha():
        return re.escape(move) if len(move) > 1 else f"(?-i:{move})"
    return "".join(map(_shape_of_piece, re.findall(r"\d++|[^\W\d_]++|.", move)))


def _shape_of_piece(piece: str) -> str:
    if piece.isdigit():
        return r"\d++"
    if len(piece) == 1 and piece.isascii() and piece.isalpha():
        return "(?-i:[A-Z])" if piece.isupper() else "[a-z]"
    return {"+": "[+-]", "-": "[+-]", ",": ", ?"}.get(piece, re.escape(piece))
