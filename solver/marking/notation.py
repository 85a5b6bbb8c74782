"""How a puzzle's moves and states may be written. This notation serves any puzzle.

A state is never parsed. The rules say which states could come next, and the text is matched
against those, so nothing can be read into a file that the rules would not allow.
"""

import re
from collections.abc import Collection, Hashable, Sequence
from functools import cached_property
from itertools import islice
from typing import Any, ClassVar, Generic

from solver.errors import IllegalMove, quote
from solver.marking.looks import Looks, unbracketed
from solver.marking.script import Cut, Item, Script
from solver.marking.verdicts import Fault, Verdict
from solver.marking.wording import STATE_WORDS
from solver.puzzle import Kind
from solver.reading.text import plain, tokens

States = list[Any]
"""Where play may stand. More than one only if the file leaves something open."""

_BRACKETED = re.compile(r"(?<!\w)\w*+[(\[][^()\[\],]*+,[^()\[\]]*+[)\]]")
_WIDTH = 80
_MOVES_LISTED = 6


class Notation(Generic[Kind]):
    move: ClassVar[re.Pattern[str] | None] = None
    """What a move looks like, legal or not. By default that is learnt from the puzzle's own."""
    proves_solvable: ClassVar[bool] = False
    """Whether there is a solution whenever `why_unsolvable` finds no reason against."""

    def __init__(self, puzzle: Kind, answer: Sequence[str] = ()) -> None:
        self.puzzle, self._answer = puzzle, answer

    # Moves.

    def meant(self, move: re.Match[str], state: Any) -> list[str]:
        """The puzzle's own names for a match of `move`: several if it could mean any of them."""
        return ["".join(self._looks.spelt(move[0]).split())]

    def play(self, state: Any, item: Item) -> States:
        """Where the item's move leads, or IllegalMove."""
        # Not `apply`, which may take for granted that its move is legal.
        legal = {"".join(move.split()): after for move, after in self.puzzle.moves(state)}
        match = self.move_pattern.fullmatch(item.text.strip())
        names = self.meant(match, state) if match else ["".join(item.text.split())]
        if not (match or item.worded):
            names.insert(0, item.raw.strip())  # The move may look like a label.
        if reached := [legal[name] for name in names if name in legal]:
            return reached
        raise self.illegal(item.text, state)

    def illegal(self, text: str, state: Any) -> IllegalMove:
        legal = [move for move, _ in islice(self.puzzle.moves(state), _MOVES_LISTED + 1)]
        if not legal:
            return IllegalMove(f"no move is possible here, got {quote(text.strip())}")
        some = ", ".join(legal[:_MOVES_LISTED] + ["..."] * (len(legal) > _MOVES_LISTED))
        return IllegalMove(f"expected a legal move ({some}), got {quote(text.strip())}")

    def is_move(self, text: str) -> bool:
        return bool(self.move_pattern.fullmatch(text.strip()))

    @cached_property
    def move_pattern(self) -> re.Pattern[str]:
        return self.move or self._looks.move_pattern()

    @cached_property
    def verbs(self) -> Collection[str]:
        """The words that moves begin with, by which a damaged one is told from a title."""
        starts = (re.match("[a-z]{2,}", move.lower()) for move in self._looks.moves)
        return {start[0] for start in starts if start}

    # States.

    def resembles_state(self, text: str) -> bool:
        """Whether this is a state, or a row of one, be it the right one or not."""
        return self._looks.is_like_a_state(text)

    def begins_state(self, script: Script) -> bool:
        """Whether a whole state comes next, be it the right one or not."""
        return any(self.resembles_state(item.text) for item in script.window(1))

    def is_only_a_row(self, text: str) -> bool:
        """Whether a text that resembles a state is surely not the whole of one."""
        return False

    def is_frame(self, text: str) -> bool:
        """Whether this line can stand among a state's rows without being one."""
        return False

    def state_in(self, text: str, numbered: bool) -> Cut:
        """The state that is in brackets, after a label or a prompt, or before a remark."""
        if found := self.bracketed_states(text):
            return Cut(found, worded=True)
        named = re.sub(rf"(?i)^\s*+(?:(?:{STATE_WORDS})\b[\s:=]*+)++", "", text)
        if self.resembles_state(named):
            return Cut([named], worded=True)
        bare = re.sub(r"^[^:>]*+[:>]\s*+|\s++(?:\([^\W\d]|<-|//).*", "", text)
        is_telling = numbered or ">" in text or not (bare.isdigit() or self.is_only_a_row(bare))
        return Cut([bare] if is_telling and self.resembles_state(bare) else [], worded=True)

    def bracketed_states(self, text: str) -> list[str]:
        """The tuples, lists and records in a line that are whole states."""
        states = filter(self.resembles_state, _BRACKETED.findall(text))
        return [state for state in states if not self.is_only_a_row(state)]

    def successors(self, state: Any, script: Script) -> States:
        """The states one move on. Those that the script plainly does not show may be left out."""
        return [after for _, after in self.puzzle.moves(state)]

    def rows(self, state: Any) -> list[str]:
        return self.puzzle.draw_state(state).split("\n")

    def shows_line(self, text: str, state: Any) -> bool:
        return _alike(text, self.puzzle.format_state(state))

    def shows_row(self, item: Item, row: str, index: int) -> bool:
        if self._is_table:
            row = " ".join(row.split())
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
        is_wrong = item and self.resembles_state(item.text)
        raise unexpected(
            script, item, expected, Verdict.ILLEGAL if is_wrong else Verdict.UNREADABLE
        )

    def quoted(self, state: Hashable) -> str:
        return quote(self.puzzle.format_state(state), _WIDTH)

    def clean(self, text: str) -> str:
        """A line as the patterns expect it."""
        return text

    @cached_property
    def _is_table(self) -> bool:
        """Whether a drawing is columns of numbers, which its spaces only line up."""
        rows = self.rows(self.puzzle.start())
        is_even = len({len(row.split()) for row in rows}) == 1 < len(rows)
        return is_even and all(re.search(r"\d\s|\s\d", row) for row in rows)

    @cached_property
    def _looks(self) -> Looks:
        return Looks(self.puzzle, self._answer)


class CheckedNotation(Notation[Kind]):
    """For a puzzle whose `apply` refuses every illegal move, so that `moves` need not be asked."""

    def play(self, state: Any, item: Item) -> States:
        if not (match := self.move_pattern.fullmatch(item.text.strip())):
            raise IllegalMove(f"{quote(item.text)} is no move")
        if not (names := self.meant(match, state)):
            raise self.illegal(item.text, state)
        return [self.puzzle.apply(state, name) for name in names]

    def clean(self, text: str) -> str:
        return plain(text).partition(" #")[0]


def unexpected(script: Script, item: Item | None, expected: str, verdict: Verdict) -> Fault:
    if item is None:
        return Fault(Verdict.INCOMPLETE, script.lines_read + 1, f"the file ends before {expected}")
    got = quote((item.raw if item.worded else item.text).strip() or item.raw.strip(), _WIDTH)
    return Fault(verdict, item.line, f"expected {expected}, got {got}")


def _alike(text: str, drawn: str) -> bool:
    """Spacing and brackets are free only where the puzzle's own drawing makes no use of them."""
    if text.rstrip() == drawn.rstrip() or plain(text).rstrip() == plain(drawn).rstrip():
        return True
    if drawn != " ".join(drawn.split()):
        return False
    return unbracketed(drawn).split() in (text.split(), tokens(text))
