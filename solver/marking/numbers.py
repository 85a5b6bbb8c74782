"""States that are a few numbers: `2`, `5 0`, `[5, 0]`, `Hour 3`, `State[a=5, b=0]`."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, ClassVar

from solver.marking.containers import record_fields
from solver.marking.notation import CheckedNotation
from solver.marking.script import Cut, Item
from solver.marking.wording import STATE_WORDS
from solver.puzzle import Kind

_RUN = r"-?[0-9]++(?:[\s,;|]++-?[0-9]++)*+"
_NUMBERS = re.compile(rf"[\s\[({{<]*+({_RUN})[\s,;.>}})\]]*+")
_WITHIN_WORDS = re.compile(rf"(?:[^\W\d]++ \d++:)?[^\d-]*+({_RUN})(?![.:/-]\d)(.*)")
_OTHER_NUMBERS = re.compile(r"\d,\d{3}\b|\b[a-z]++\(\d")
"""As in `1,200` and `transfer(1, 2)`."""
_FEW = 16


class NumberNotation(CheckedNotation[Kind]):
    words: ClassVar[str]
    """A pattern for the words that may stand beside a state's numbers."""
    proves_solvable = True

    def __init__(self, puzzle: Kind, answer: Sequence[str] = ()) -> None:
        super().__init__(puzzle, answer)
        self._count = len(puzzle.format_state(puzzle.start()).split())

    @property
    def has_few_moves(self) -> bool:
        return self._count <= _FEW

    def resembles_state(self, text: str) -> bool:
        return len(numbers_in(text)) == self._count

    def state_in(self, text: str, numbered: bool) -> Cut:
        word = rf"(?:{STATE_WORDS}|{self.words})"
        # A lone letter may name a number, but f, g and h are a search's costs.
        bare = re.sub(rf"(?i)\b(?:{word} ?\w?|[a-ei-z]\d?) ?[:=]|(?<![a-z]){word}\b", " ", text)
        if self.resembles_state(bare):
            # `Jugs: 5 3` may only repeat the instance.
            is_echo = f" {' '.join(numbers_in(bare))} " in f"{self.puzzle} " and not numbered
            return Cut([bare], worded=is_echo)
        if listed := self.bracketed_states(text):
            return Cut(listed, worded=True)
        found = _WITHIN_WORDS.fullmatch(text)
        if not found or _OTHER_NUMBERS.search(text) or not self.resembles_state(found[1]):
            return Cut([], worded=True)
        # One number among strange words is a state only if its place says so.
        is_remarked = text.startswith(found[1]) and re.match(r"\s*+(?:[(\[<]|//)", found[2])
        is_step = (numbered or re.match(r"\w++ \d++:|.*>", text)) and not found[2].strip(". ")
        return Cut([found[1]] if self._count > 1 or is_remarked or is_step else [], worded=True)

    def shows_line(self, text: str, state: Any) -> bool:
        return numbers_in(text) == self.puzzle.format_state(state).split()

    def shows_row(self, item: Item, row: str, index: int) -> bool:
        return False  # A state is one line, and that has been tried.


@lru_cache(maxsize=4)  # One line is held against each state that could come next.
def numbers_in(text: str) -> list[str]:
    """The numbers of a text that holds nothing else."""
    if fields := record_fields(text):
        text = re.sub(r"\b[a-zA-Z]\w*+=", "", fields)
    match = _NUMBERS.fullmatch(text)
    return re.findall("-?[0-9]+", re.sub(r"\b0+(?=\d)", "", match[1])) if match else []
