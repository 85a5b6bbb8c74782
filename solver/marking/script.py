"""A solution file as `items`: its moves, states, claims of no solution, and noise."""

import re
from collections import deque
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice, takewhile
from typing import Any, NamedTuple

from solver.marking.looks import Cells
from solver.marking.notation import Notation, Row
from solver.marking.wording import (
    STATE_WORDS,
    Label,
    claims_no_solution,
    is_answer_heading,
    is_decoration,
    is_fact,
    list_elements,
    split_label,
)
from solver.reading.text import numbered_lines

_ARROW = re.compile(r"(?<!-)-++>|=>|\N{RIGHTWARDS ARROW}")
_JOINER = re.compile(r"(?i)\W*+(?:(?:\d++[.)]|then|and|move)\W*+)?")
_BRACKETED = re.compile(r"(?<!\w)\w*+[(\[][^()\[\],]*+,[^()\[\]]*+[)\]]")
_PROMPT_OR_REMARK = re.compile(r"^[^:>]*+[:>]\s*+|\s++(?:\([^\W\d]|<-|//).*")


class Item(NamedTuple):
    """A move if it has a `move`, a state or row if it has `cells`, and otherwise a claim or noise.

    It has both where a puzzle's moves look like its states.
    """

    text: str
    move: re.Match[str] | None = None
    cells: Cells = ()
    worded: bool = False
    """Whether its line has other words too, which may change what it means."""
    explained: bool = False
    """Whether it is a state beside words, which may be its move."""
    leads: bool = False
    """Whether it is the first of several on its line."""
    label: Label | None = None
    line: int = 0
    raw: str = ""
    """The whole line."""
    ruled: bool = False
    """Whether a ruled line or the like stands above it."""

    @property
    def numbered(self) -> bool:
        return self.label is Label.STEP or self.label is Label.STEP_ZERO

    @property
    def is_mid_sentence(self) -> bool:
        """Whether this is a move that comes after other words."""
        is_first = self.numbered or self.raw.lstrip().startswith(self.text)
        return bool(self.move) and self.worded and not is_first

    @property
    def is_claim(self) -> bool:
        return not (self.move or self.cells) and claims_no_solution(self.text)


class Script:
    """Reads no further than it is asked to, so a file of millions of moves is only ever text."""

    def __init__(self, text: str, notation: Notation[Any]) -> None:
        self.last_line = 0
        """The last that has been read, and is not blank."""
        self._notation = notation
        self._ahead: deque[Item] = deque()
        self._items = self._read(text)

    def peek(self, index: int = 0) -> Item | None:
        """An item that is still to come, or None past the end."""
        if index >= len(self._ahead):
            self._ahead.extend(islice(self._items, index + 1 - len(self._ahead)))
        return self._ahead[index] if index < len(self._ahead) else None

    def rows(self, skip: int = 0) -> list[Row]:
        """The rows that come next, as many as a state may have."""
        self.peek((end := skip + self._notation.height) - 1)
        items = takewhile(lambda item: item.cells, islice(self._ahead, skip, end))
        return [Row(item.line, item.text, item.cells) for item in items]

    def drop(self, count: int = 1) -> None:
        for _ in range(count):
            self._ahead.popleft()

    def swap(self) -> None:
        """Put the second item first."""
        self._ahead[0], self._ahead[1] = self._ahead[1], self._ahead[0]

    def _read(self, text: str) -> Iterator[Item]:
        cut = lru_cache(maxsize=256)(self._cut)  # Moves recur.
        above, ruled = None, False
        for number, raw in numbered_lines(text):
            if not raw.strip():
                continue
            label, items = cut(raw)
            self.last_line, label = number, label or above
            above = None if items else label
            for item in items:
                yield Item(
                    *item[:5], len(items) > 1 and item is items[0], label, number, raw, ruled
                )
                label, ruled = None, False
            ruled = not items
        if above is Label.STEP:
            yield Item("", label=above, line=self.last_line)

    def _cut(self, raw: str) -> tuple[Label | None, list[Item]]:
        """A line's label and its items, of which a mere decoration has none."""
        text = self._notation.clean(raw)
        if item := self._whole(text):  # A puzzle's own move or state may look like a label.
            return None, [item]
        label, rest = split_label(text)
        if not label and is_decoration(text):
            return None, []
        rest = re.sub(r"\s#\s.*|\s\(\d++ (?:moves|steps)\)$", "", rest)
        if item := self._whole(rest):
            return label, [item]
        if is_decoration(rest) or self._notation.is_frame(rest):
            return label, []
        if claims_no_solution(rest) or is_fact(text):
            return label, [Item(rest)]
        heading, _, answer = text.rpartition(":")
        if not label and is_answer_heading(heading) and self._notation.move_pattern.search(answer):
            label, rest = Label.PATH, answer
        items = list(self._pieces(rest, label is Label.STEP or label is Label.STEP_ZERO))
        found = [item for item in items if item.move or item.cells]
        if len(found) < len(items):
            found = [
                item._replace(worded=item.worded or bool(item.move), explained=True)
                for item in found
            ]
        if len(found) == 3 and found[0].move and not (found[1].move or found[2].move):
            found[:2] = found[1], found[0]  # As in `fill(1): 0 0 -> 5 0`.
        return label, found or [Item(rest if label in (Label.STEP, Label.STEP_ZERO) else text)]

    def _whole(self, text: str) -> Item | None:
        move = self._notation.move_pattern.fullmatch(text.strip())
        is_state = self._notation.is_state(cells := self._notation.cells(text))
        return Item(text, move, cells if is_state else ()) if move or is_state else None

    def _pieces(self, text: str, numbered: bool) -> Iterator[Item]:
        end = 0
        for move in (*self._notation.move_pattern.finditer(text), None):
            for piece in _ARROW.split(text[end : move.start() if move else None]):
                if not _JOINER.fullmatch(piece) or piece == text or self._state(piece):
                    yield from self._states(piece.strip(" \t:="), numbered) or [Item(piece)]
            if move:
                yield Item(move[0], move, state.cells if (state := self._state(move[0])) else ())
                end = move.end()

    def _states(self, text: str, numbered: bool) -> list[Item]:
        """A state, a list of them, or those that words stand round."""
        if item := self._state(text, may_be_row=True):
            return [item]
        listed = list_elements(re.sub(r"^[^\W\d][^:]*+:\s*+", "", text))
        side_by_side = re.split(r"(?<=[)\]])[,;\s]++" if text[:1] in "([" else r"[,;\s]++", text)
        for texts in listed, side_by_side:
            path = list(takewhile(bool, map(self._state, texts)))
            # A program may echo its arguments, and those are no path.
            if len(path) == len(texts) > 0 and texts != str(self._notation.puzzle).split()[1:]:
                return [item for item in path if item]
        return self._worded_states(text, numbered)

    def _worded_states(self, text: str, numbered: bool) -> list[Item]:
        said = self._notation.state_among_words(text)
        if said and said[1]:
            return [Item(text, cells=self._notation.cells(said[0]))]
        named = re.sub(rf"(?i)^\s*+(?:(?:{STATE_WORDS})\b[\s:=]*+)++", "", text)
        if item := self._state(named, may_be_row=True):
            return [item]
        found = list(filter(None, map(self._state, _BRACKETED.findall(text))))
        bare = said[0] if said else _PROMPT_OR_REMARK.sub("", text)
        if not found and (item := self._state(bare, may_be_row=numbered or ">" in text)):
            # One number among strange words is a state only if its place says so.
            is_placed = numbered or ">" in text or re.match(r"\d++\s*+[(\[<]|\w++ \d++:", text)
            found = [item] if is_placed or not bare.strip().isdigit() else []
        return [item._replace(worded=not numbered, explained=True) for item in found]

    def _state(self, text: str, *, may_be_row: bool = False) -> Item | None:
        notation = self._notation
        is_state = notation.is_state(cells := notation.cells(text))
        is_taken = is_state and (may_be_row or notation.is_whole(cells))
        return Item(text, cells=cells) if is_taken else None
