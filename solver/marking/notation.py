"""How a puzzle's moves and states may be written. This notation serves any puzzle.

A state is never parsed. The rules say which states could come next, and the text is matched
against those, so nothing can be read into a file that the rules would not allow.
"""

import re
from abc import ABC, abstractmethod
from collections.abc import Hashable, Sequence
from functools import cached_property
from typing import ClassVar, Generic, TypeVar

from solver.errors import IllegalMove, quote
from solver.marking.containers import list_elements
from solver.marking.script import Item, Script
from solver.marking.verdicts import Fault, Verdict
from solver.puzzle import AnyPuzzle
from solver.reading.page import tokens
from solver.reading.text import plain

Kind = TypeVar("Kind", bound=AnyPuzzle)
States = list[Hashable]
"""Where play may stand. More than one only if a drawing hides something, such as captures left."""

_WIDTH = 80
_ARROW = re.compile(r"(?<!-)-++>|=>|\N{RIGHTWARDS ARROW}")


class Notation(Generic[Kind]):
    proves_solvable: ClassVar[bool] = False
    """Whether there is a solution whenever `why_unsolvable` finds no reason against."""

    def __init__(self, puzzle: Kind) -> None:
        self.puzzle = puzzle

    def cut(self, text: str) -> list[str] | None:
        return [text] if self.is_move(text) or self.resembles_state(text) else None

    def is_move(self, text: str) -> bool:
        """Whether this could be the first move."""
        return "".join(text.split()) in self._first_moves

    def play(self, state: Hashable, item: Item) -> Hashable:
        """The state after the move that the item names, or IllegalMove."""
        # Not `apply`, which may take for granted that its move is legal.
        legal = self._moves(state)
        for text in (item.raw, item.text):
            if (move := "".join(text.split())) in legal:
                return legal[move]
        raise IllegalMove(expected_move(list(legal), item.text))

    def successors(self, state: Hashable) -> States:
        return [after for _, after in self.puzzle.moves(state)]

    def resembles_state(self, text: str) -> bool:
        """Whether this is too like a state, or a row of one, to be passed over as chatter."""
        word_counts, marks = self._look_of_states
        fits = len(text.split()) in word_counts and marks.issuperset(text.strip())
        return fits and any(map(str.isalnum, text))

    def begins_state(self, script: Script) -> bool:
        """Whether some state of the puzzle comes next, be it the right one or not."""
        return any(self.resembles_state(item.text) for item in script.window(1))

    def names_a_step(self, name: str) -> bool:
        """Whether the start or a first move is written with this word."""
        start = self.puzzle.start()
        texts = [self.puzzle.format_state(start), *self.rows(start), *self._first_moves]
        return name.lower() in re.findall("[a-z]+", " ".join(texts).lower())

    def is_only_a_row(self, text: str) -> bool:
        """Whether a text that resembles a state is surely not the whole of one."""
        return False

    def is_frame(self, text: str) -> bool:
        """Whether this line can stand among a state's rows without being one."""
        return False

    def rows(self, state: Hashable) -> list[str]:
        return self.puzzle.draw_state(state).split("\n")

    def shows_line(self, text: str, state: Hashable) -> bool:
        return _alike(text, self.puzzle.format_state(state))

    def shows_row(self, item: Item, row: str, index: int) -> bool:
        return _alike(item.raw, row) or (index == 0 and _alike(item.text, row))

    def take_state(self, script: Script, options: States, expected: str | None = None) -> States:
        """Drop a state from the script and return the options that it shows, or raise a Fault.

        `expected` describes the options. By default the first of them is quoted.
        """
        first = script.peek()
        if first and (shown := [s for s in options if self.shows_line(first.text, s)]):
            script.drop()
            return shown
        return self.take_drawing(script, options, expected)

    def take_drawing(self, script: Script, options: States, expected: str | None) -> States:
        alive = [(state, self.rows(state)) for state in options]
        complete: States = []
        index = items = taken = 0
        item = script.peek()
        while alive and (item := script.peek(items)):
            items += 1
            matching = [pair for pair in alive if self.shows_row(item, pair[1][index], index)]
            if matching:
                index += 1
                alive = [pair for pair in matching if len(pair[1]) > index]
                if len(alive) < len(matching):
                    complete, taken = [s for s, rows in matching if len(rows) == index], items
            elif not (index and self.is_frame(item.text)):
                break
        if complete:
            script.drop(taken)
            return complete
        if expected is None:
            state, rows = alive[0]
            expected = f"the state {self.quoted(state)}"
            if index:
                expected = f"{quote(rows[index], _WIDTH)} in {expected}"
        raise unexpected(script, item, expected)

    def quoted(self, state: Hashable) -> str:
        return quote(self.puzzle.format_state(state), _WIDTH)

    def _moves(self, state: Hashable) -> dict[str, Hashable]:
        legal: dict[str, Hashable] = {}
        for move, after in self.puzzle.moves(state):
            legal.setdefault("".join(move.split()), after)
        return legal

    @cached_property
    def _first_moves(self) -> dict[str, Hashable]:
        return self._moves(self.puzzle.start())

    @cached_property
    def _look_of_states(self) -> tuple[set[int], set[str]]:
        start = self.puzzle.start()
        lines = [self.puzzle.format_state(start), *self.rows(start)]
        return {len(line.split()) for line in lines}, set("".join(lines) + "0123456789")


class KnownNotation(Notation[Kind], ABC):
    """For a built-in puzzle, whose moves can be told by their look wherever they stand."""

    move: ClassVar[re.Pattern[str]]

    def cut(self, text: str) -> list[str] | None:
        text = plain(text).partition(" #")[0]
        parts, end = [], 0
        for move in self.move.finditer(text):
            parts += [*_states_in(text[end : move.start()]), move[0]]
            end = move.end()
        parts += _states_in(text[end:]) if parts or _ARROW.search(text) else [text]
        known = all(self.is_move(part) or self.resembles_state(part) for part in parts)
        return parts if parts and known else self._cut_path(text)

    def _cut_path(self, text: str) -> list[str] | None:
        """The states of a path that is printed as one list."""
        states = list_elements(text)
        is_echo = states == self.puzzle.arguments().split()
        whole = all(self.resembles_state(s) and not self.is_only_a_row(s) for s in states)
        return states if states and whole and not is_echo else None

    def is_move(self, text: str) -> bool:
        return bool(self.move.fullmatch(text))

    def play(self, state: Hashable, item: Item) -> Hashable:
        if not (match := self.move.fullmatch(item.text)):
            raise IllegalMove(expected_move(list(self._moves(state)), item.text))
        after: Hashable = self.puzzle.apply(state, self.spelt(match, state))
        return after

    @abstractmethod
    def spelt(self, move: re.Match[str], state: Hashable) -> str:
        """The move as the puzzle spells it."""


def unexpected(script: Script, item: Item | None, expected: str) -> Fault:
    if item is None:
        return Fault(Verdict.INCOMPLETE, script.lines_read + 1, f"the file ends before {expected}")
    got = quote(item.text.strip() or item.raw.strip(), _WIDTH)
    return Fault(Verdict.ILLEGAL, item.line, f"expected {expected}, got {got}")


def expected_move(legal: Sequence[str], text: str) -> str:
    if not legal:
        return f"no move is possible here, got {quote(text.strip())}"
    some = ", ".join(legal[:6]) + (", ..." if len(legal) > 6 else "")
    return f"expected a legal move ({some}), got {quote(text.strip())}"


def _states_in(text: str) -> list[str]:
    """What stands between moves, without the punctuation that joins them."""
    return [part.strip(" \t:=") for part in _ARROW.split(text) if any(map(str.isalnum, part))]


def _alike(text: str, drawn: str) -> bool:
    """Spacing and brackets are free only where the puzzle's own drawing makes no use of them."""
    if text.rstrip() == drawn.rstrip() or plain(text).rstrip() == plain(drawn).rstrip():
        return True
    if drawn != " ".join(drawn.split()):
        return False
    return drawn.split() in (text.split(), tokens(text))
