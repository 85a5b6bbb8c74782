"""Clock and Water as programs print them: `2`, `5 0`, `[5, 0]`, `fill(1)`, `pour 1 into 2`."""

import re
from collections.abc import Hashable
from functools import lru_cache

from solver.marking.containers import record_fields
from solver.marking.notation import Kind, KnownNotation, States
from solver.marking.script import Item
from solver.puzzles import Clock, Water

_NUMBERS = re.compile(r"[\s\[({<]*+(-?[0-9]++(?:[\s,;|]++-?[0-9]++)*+)[\s,;.>})\]]*+")
_JUG = r"(?:(?:jug|bucket) ?)?([0-9]{1,9})"


class NumberNotation(KnownNotation[Kind]):
    proves_solvable = True

    def __init__(self, puzzle: Kind) -> None:
        super().__init__(puzzle)
        self._count = len(puzzle.format_state(puzzle.start()).split())

    def resembles_state(self, text: str) -> bool:
        return len(_numbers(text)) == self._count

    def shows_line(self, text: str, state: Hashable) -> bool:
        return _numbers(text) == self.puzzle.format_state(state).split()

    def shows_row(self, item: Item, row: str, index: int) -> bool:
        return False  # A state is one line, and that has been tried.


class ClockNotation(NumberNotation[Clock]):
    move = re.compile(r"(?i)\b(?:move )?(forward|backward)s?\b")

    def spelt(self, move: re.Match[str], state: Hashable) -> str:
        return move[1].lower()


class WaterNotation(NumberNotation[Water]):
    move = re.compile(
        rf"(?i)\b(?:(fill|empty)(?: ?\( ?{_JUG} ?\)| {_JUG}\b)"
        rf"|pour(?: ?\( ?{_JUG}[ ,]++{_JUG} ?\)| (?:from )?{_JUG} ?(?:,|->|to|into| ) ?{_JUG}\b))"
    )

    def spelt(self, move: re.Match[str], state: Hashable) -> str:
        return f"{(move[1] or 'pour').lower()}({','.join(filter(None, move.groups()[1:]))})"

    def successors(self, state: Hashable) -> States:
        """Some jug is always empty or full, so there is always a move that changes nothing."""
        return [*super().successors(state), state]


@lru_cache(maxsize=4)  # One line is held against each state that could come next.
def _numbers(text: str) -> list[str]:
    if fields := record_fields(text):
        text = re.sub(r"\b[a-zA-Z]\w*+=", "", fields)
    match = _NUMBERS.fullmatch(text)
    return re.findall("-?[0-9]+", match[1]) if match else []
