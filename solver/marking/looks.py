"""What the moves and states of any puzzle look like, as learnt from some of them."""

import re
from collections.abc import Sequence
from itertools import islice

from solver.paths import replay
from solver.puzzle import AnyPuzzle
from solver.reading.text import is_rule

_SAMPLE = 300


class Looks:
    def __init__(self, puzzle: AnyPuzzle, answer: Sequence[str]) -> None:
        """From the solver's own answer and the steps beside it, which its search has met too."""
        path = list(islice(replay(puzzle, answer), min(len(answer), _SAMPLE) or 1))
        steps = [step for state in path for step in islice(puzzle.moves(state), _SAMPLE)]
        self.moves = {move for move, _ in steps}
        stride = len(steps) // _SAMPLE + 1
        states = dict.fromkeys([*path, *(after for _, after in steps[::stride])])
        lines = {puzzle.format_state(state) for state in states}
        self._lines = lines.union(*(puzzle.draw_state(state).split("\n") for state in states))
        self._word_counts = {len(line.split()) for line in self._lines}
        self._marks = set("".join(self._lines) + "0123456789")
        self._shortest = min(len(line.strip()) for line in self._lines)

    def move_pattern(self) -> re.Pattern[str]:
        """Anything shaped like a known move, as `Z+9` is like `A-1`, whether or not it is legal."""
        shapes = sorted(set(map(_shape, self.moves)), key=len, reverse=True) or ["(?!)"]
        return re.compile(rf"(?i)(?<![\w+-])(?:{'|'.join(shapes)})(?!\w)")

    def is_like_a_state(self, text: str) -> bool:
        if not any(map(str.isalnum, text)):
            return text.rstrip() in self._lines and not is_rule(text.strip())
        fits = len(text.split()) in self._word_counts and len(text.strip()) >= self._shortest - 1
        return fits and self._marks.issuperset(text.strip())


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
