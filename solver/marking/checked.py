"""Notations of puzzles whose `apply` refuses every illegal move, as the built-in ones do."""

import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from typing import Any, ClassVar

from solver.errors import IllegalMove
from solver.marking.looks import Cells
from solver.marking.notation import Notation, Row, States
from solver.marking.wording import STATE_WORDS, record_fields
from solver.puzzle import Kind
from solver.reading.text import plain

_RUN = r"-?[0-9]++(?:[\s,;|]++-?[0-9]++)*+"
_NUMBERS = re.compile(rf"[\s\[({{<]*+({_RUN})[\s,;.>}})\]]*+")
_WITHIN_WORDS = re.compile(rf"(?:[^\W\d]++ \d++:)?[^\d-]*+({_RUN})(?![.:/-]\d|x\w)")
_OTHER_NUMBERS = re.compile(r"\d,\d{3}\b|\b[a-z]++\(\d")
"""As in `1,200` and `transfer(1, 2)`."""


class CheckedNotation(Notation[Kind]):
    """It never lists a state's moves, of which there may be millions."""

    def clean(self, text: str) -> str:
        return plain(text)

    def play(self, state: Any, names: Collection[str]) -> States:
        reached = []
        for name in names:
            with suppress(IllegalMove):
                reached.append(self.puzzle.apply(state, name))
        return reached


class NumberNotation(CheckedNotation[Kind]):
    """States that are a few numbers: `2`, `5 0`, `[5, 0]`, `Hour 3`, `State[a=5, b=0]`."""

    words: ClassVar[str]
    """A pattern for the words that may stand beside a state's numbers."""
    proves_solvable = True
    height = 1

    def cells(self, text: str) -> Cells:
        if fields := record_fields(text):
            text = re.sub(r"\b[a-zA-Z]\w*+=", "", fields)
        match = _NUMBERS.fullmatch(text)
        return tuple(re.findall("-?[0-9]+", re.sub(r"\b0+(?=\d)", "", match[1]))) if match else ()

    def is_state(self, cells: Cells) -> bool:
        return len(cells) == len(self._start[0])

    def state_among_words(self, text: str) -> tuple[str, bool] | None:
        word = rf"(?:{STATE_WORDS}|{self.words})"
        # A lone letter may name a number, but f, g and h are a search's costs.
        bare = re.sub(rf"(?i)\b(?:{word} ?\w?|[a-ei-z]\d?) ?[:=]|(?<![a-z]){word}\b", " ", text)
        if self.is_state(cells := self.cells(bare)):
            return bare, f" {' '.join(cells)} " not in f"{self.puzzle} " or len(cells) == 1
        found = None if _OTHER_NUMBERS.search(text) else _WITHIN_WORDS.match(text)
        return (found[1], False) if found and self.is_state(self.cells(found[1])) else None

    def shown(self, rows: Sequence[Row], options: States) -> tuple[States, int]:
        text = " ".join(rows[0].cells)
        return [state for state in options if self.puzzle.format_state(state) == text], 1
