"""Following a script's steps, each of which is a move, a state, or a move and its state.

A file keeps to one of those `layouts`. That is what shows up a line that has been lost or added.
"""

import re
from enum import Enum, auto
from itertools import islice
from typing import Any, NamedTuple

from solver.errors import IllegalMove, quote
from solver.marking.notation import Notation, Row, States
from solver.marking.script import Item, Script
from solver.marking.verdicts import Fault, Unclear, Verdict
from solver.marking.wording import Label, is_decoration, is_remark, is_table_heading, is_title
from solver.reading.text import has_word

_WIDTH = 80
_MOVES_LISTED = 6
_LOOK_AHEAD = 200
_OPENINGS = (Label.START, Label.STEP_ZERO, Label.PATH)
_ENDINGS = (Label.GOAL, Label.END)


class Layout(Enum):
    MOVES = auto()
    STATES = auto()
    BOTH = auto()


class Claim(NamedTuple):
    """That there is no solution."""

    line: int


class Solution(NamedTuple):
    length: int
    shows_states: bool


def follow(text: str, notation: Notation[Any]) -> Solution | Claim:
    """Raises a Fault at the first bad line."""
    script = Script(text, notation)
    _skip_to_step_zero(script)
    replay = Replay(script, notation)
    try:
        outcome = replay.run()
        while (item := script.peek()) and isinstance(outcome, Solution):
            again = Replay(script, notation, is_recap=True).run()
            if isinstance(again, Claim):
                return again
            if again.length not in (0, outcome.length):
                raise _unexpected(item, "no second solution of another length")
    except Fault as fault:
        # Below a whole solution and some words, what looks like a step may be anything.
        if replay.has_afterword and fault.verdict is not Verdict.INCOMPLETE:
            raise Fault(Verdict.UNREADABLE, fault.line, fault.cause) from None
        raise
    return outcome


def _skip_to_step_zero(script: Script) -> None:
    """Whatever stands above `Step 0` is noise, however much it looks like a state."""
    for index in range(_LOOK_AHEAD):
        item = script.peek(index)
        if item and item.label is Label.STEP_ZERO:
            script.drop(index)
        if not item or item.numbered or item.is_claim or (item.move and not item.is_mid_sentence):
            return


class Replay:
    """One telling of a solution. It stops where another begins, as `Path: [2, 1, 15]` does."""

    def __init__(self, script: Script, notation: Notation[Any], *, is_recap: bool = False) -> None:
        self._script, self._notation, self._puzzle = script, notation, notation.puzzle
        self._here: States = [self._puzzle.start()]
        self._length = 0
        self._has_shown_state = self._is_recap = is_recap
        self._layout: Layout | None = None
        self._move: Item | None = None
        """The last move, until its state is shown."""
        self._noise: list[Item] = []
        """Since the last move or state."""
        self._doubt: Fault | None = None
        """What only a state can clear up, such as noise that may be a move."""
        self._final: list[Row] = []
        """The last state, if the file gives it first."""
        self.has_afterword = False

    def run(self) -> Solution | Claim:
        while item := self._script.peek():
            is_move = self._is_move(item)
            if self._begins_recap(item, is_move):
                break
            if is_move:
                self._take_move(item)
            elif item.cells:
                self._take_state(item, self._script.rows())
            elif item.is_claim:
                return self._take_claim(item)
            else:
                self._take_noise(item)
        self._check_ending()
        return Solution(self._length, self._layout is Layout.BOTH)

    def _is_move(self, item: Item) -> bool:
        # A legal move may be of a shape that the notation has not learnt.
        may_be_move = item.move or not self._notation.move
        if item.cells and (
            item.move or (may_be_move and self._move and self._layout is not Layout.BOTH)
        ):
            # Where moves look like states, the layout so far says which this is.
            if self._layout is Layout.STATES or (self._move and self._layout is Layout.BOTH):
                return False
            is_state_due = self._has_shown_state if self._move else not self._length
            return not (is_state_due and self._shows(self._here)) and bool(self._played(item))
        if item.is_mid_sentence and item.text.isalpha():
            return False  # A word such as `right` has other meanings.
        if item.is_mid_sentence and not (self._length or self._is_recap):
            # Above the first step it may be only spoken of, unless another state follows.
            rows = self._script.rows(skip=1)
            return bool(
                self._has_shown_state and rows and not self._notation.shown(rows, self._here)[0]
            )
        return bool(item.move or (may_be_move and not item.cells and self._played(item)))

    def _begins_recap(self, item: Item, is_move: bool) -> bool:
        if is_move:
            is_new = item.label in _OPENINGS or self._layout is Layout.STATES
            return is_new and self._length > 0 and self._at_goal()
        if not (self._length and item.cells and self._at_goal()):
            return False
        if item.label in _ENDINGS or item.worded or self._shows(self._here):
            return False
        if item.label in _OPENINGS or (self._move and self._layout is not Layout.BOTH):
            return self._notation.extent(self._script.rows()) > 0
        is_step = self._move or self._shows(self._successors())
        return not is_step and self._shows([self._puzzle.start()])

    # Moves.

    def _take_move(self, item: Item) -> None:
        if self._move:
            self._settle_doubt()
            self._keep_to(Layout.MOVES, item)
        elif self._layout is Layout.STATES:
            self._keep_to(Layout.BOTH, item)
        elif not self._has_shown_state:
            self._refuse_damage(f"the state {self._quoted()} or a move")
        try:
            if not (reached := self._played(item)):
                raise IllegalMove(f"expected {self._legal_moves()}, got {quote(item.text.strip())}")
        except (IllegalMove, Unclear) as error:
            self._settle_doubt()
            is_sure = isinstance(error, IllegalMove) and not item.worded
            verdict = Verdict.ILLEGAL if is_sure else Verdict.UNREADABLE
            raise Fault(verdict, item.line, str(error)) from None
        if item.worded or len(reached) > len(self._here):
            wanted = "and no other words" if item.worded else "that can mean only one"
            self._doubt = self._doubt or _unexpected(item, f"a move {wanted}")
        self._here, self._move, self._noise = reached, item, []
        self._length += 1
        self._script.drop()

    def _played(self, item: Item) -> States:
        reached = []
        for state in self._here:
            names = self._notation.meant(item.move, state) if item.move else [item.text.strip()]
            reached += self._notation.play(state, names)
        return list(dict.fromkeys(reached))

    def _legal_moves(self) -> str:
        legal = [move for move, _ in islice(self._puzzle.moves(self._here[0]), _MOVES_LISTED + 1)]
        some = ", ".join(legal[:_MOVES_LISTED] + ["..."] * (len(legal) > _MOVES_LISTED))
        return f"a legal move ({some})" if legal else "no more moves"

    # States.

    def _take_state(self, item: Item, rows: list[Row]) -> None:
        is_step = self._has_shown_state and not self._move
        if item.label in _ENDINGS and not self._length and (count := self._notation.extent(rows)):
            self._final = rows if item.label is Label.END else self._final
            self._noise.append(item._replace(text="Goal!", cells=()))
            self._script.drop(count)
        elif (not is_step or self._may_repeat(item)) and self._shows(self._here):
            if self._move and self._layout is Layout.MOVES:  # Such a file may show where it ends.
                self._settle_doubt()
            if self._move and not (self._layout is Layout.MOVES and self._at_goal()):
                self._keep_to(Layout.BOTH, item)
            self._advance(rows, self._here)
        elif is_step and (after := self._script.peek(1)) and after.move and after.line == item.line:
            self._script.swap()  # As in `(5, 0) by fill(1)`.
        elif is_step and self._shows(options := self._successors()):
            # Other words may be the move.
            if not (self._noise or item.explained) or self._layout is Layout.MOVES:
                self._keep_to(Layout.STATES, item)
            self._length += 1
            self._advance(rows, options)
        else:
            self._take_wrong_state(item, rows, is_step)

    def _may_repeat(self, item: Item) -> bool:
        """Whether the present state, shown again, is no step."""
        if item.leads or item.label in (*_OPENINGS, *_ENDINGS):
            return True  # As in `5 0 -> pour(1,2) -> 2 3`.
        is_apart = self._noise or item.ruled or self._is_recap or self._layout is Layout.MOVES
        return bool(is_apart) and not item.numbered and (not self._length or self._at_goal())

    def _advance(self, rows: list[Row], options: States) -> None:
        self._here, count = self._notation.shown(rows, options)
        self._move, self._noise, self._doubt, self._has_shown_state = None, [], None, True
        self._notation.note_habits(rows[:count], self._here[0])
        self._script.drop(count)

    def _take_wrong_state(self, item: Item, rows: list[Row], is_step: bool) -> None:
        count = self._notation.extent(rows)
        below = rows[1].text if rows[1:] and rows[1].line == item.line + 1 else ""
        is_banner = is_decoration(item.text) and len(item.text) != len(below)
        is_stray = is_banner or self._notation.is_frame(item.text) or not count
        # Above the solution, a program may print the instance's own numbers.
        is_echo = item.cells[1:] and f" {' '.join(item.cells)} " in f"{self._puzzle} "
        if is_stray or (not self._length and (item.worded or (is_echo and not is_step))):
            self._take_noise(item._replace(worded=not is_stray))
            return
        self._refuse_damage("a state")  # It may be the missing step.
        if self._layout is Layout.MOVES:
            self._settle_doubt()
        drawings = list(map(self._notation.drawing, self._successors() if is_step else self._here))
        for index, row in enumerate(rows[:count]):
            if not (drawings := [d for d in drawings if d[index : index + 1] == [row.cells]]):
                break
        is_start = not self._length and (not is_step or item.label is Label.STEP_ZERO)
        verdict = Verdict.WRONG_START if is_start else Verdict.ILLEGAL
        expected = "a state one move after" if is_step and not is_start else "the state"
        cause = f"expected {expected} {self._quoted()}, got {quote(row.text.strip(), _WIDTH)}"
        # A lone number may count the moves, above them or below.
        is_above = is_start and all((n := self._script.peek(at)) and n.move for at in (1, 2))
        is_count = item.raw.strip().isdecimal() and (
            is_above or (item.raw == str(self._length) and self._at_goal())
        )
        is_alone = is_start and not self._script.peek(1)
        is_unsure = item.worded or is_count or is_alone  # Alone, `3 2 0` may be a list of moves.
        raise Fault(Verdict.UNREADABLE if is_unsure else verdict, row.line, cause)

    def _successors(self) -> States:
        rows, successors = self._script.rows(), self._notation.successors
        return list({after: 0 for state in self._here for after in successors(state, rows)})

    def _shows(self, options: States) -> bool:
        return bool(self._notation.shown(self._script.rows(), options)[0])

    # Other lines.

    def _take_noise(self, item: Item) -> None:
        self._script.drop()
        self._noise.append(item)
        self.has_afterword |= self._length > 0 and self._at_goal()
        is_above = not (self._has_shown_state or self._length)
        if is_table_heading(item.text) and (is_above or self._at_goal()):
            self._skip_table(until_start=is_above)
        if not self._is_harmless(item):
            self._doubt = self._doubt or _unexpected(item, "a move")

    def _is_harmless(self, item: Item) -> bool:
        """Whether noise is plainly no move."""
        text, verbs = item.text.strip(), self._notation.verbs
        if item.move or is_remark(text, verbs) or is_decoration(text):
            return not item.move
        if self._length or item.numbered:
            return text == str(self._length) or self._notation.is_frame(text)
        name, *arguments = str(self._puzzle).split()
        is_echo = name in text.lower() or re.findall(r"\w++", text) == arguments != []
        is_count = text.isdecimal() and not item.cells
        return is_echo or is_count or is_title(text, verbs) or self._notation.is_frame(text)

    def _skip_table(self, *, until_start: bool = False) -> None:
        while (row := self._script.peek()) and not (row.move or row.numbered or row.is_claim):
            is_start = until_start and row.cells and self._shows(self._here)
            if is_start or not re.search(r"\d", row.raw):
                return
            self._script.drop()

    def _take_claim(self, claim: Item) -> Claim:
        while item := self._script.peek():
            if item.cells and self._shows(self._here):
                self._advance(self._script.rows(), self._here)
            elif (item.move or item.cells) and not item.worded:
                verdict = Verdict.ILLEGAL if item.move else Verdict.UNREADABLE
                raise _unexpected(item, f"no steps after line {claim.line}'s claim", verdict)
            else:
                self._script.drop()
                if is_table_heading(item.text):
                    self._skip_table()
        return Claim(claim.line)

    def _check_ending(self) -> None:
        end, last = self._script.last_line, self._noise[-1] if self._noise else None
        if not (self._has_shown_state or self._length):
            expected = f"the state {self._quoted()} or a move, here or below"
            self._refuse_damage(expected)
            raise _unexpected(next(iter(self._noise), Item("", line=end)), expected)
        if self._move and self._layout is Layout.BOTH:
            verdict = Verdict.UNREADABLE if self._move.worded else Verdict.INCOMPLETE
            raise Fault(verdict, end + 1, f"the file ends before the state {self._quoted()}")
        if last and (not last.text or (last.cells and not (last.worded or self._at_goal()))):
            raise Fault(Verdict.INCOMPLETE, end, "the file ends within a step")
        is_checked = not (self._move or self._layout is Layout.MOVES or (last and last.numbered))
        if not (is_checked and (self._length or self._at_goal())):
            self._settle_doubt()
        if not (self._at_goal() or (self._is_recap and not self._length)):
            self._refuse_damage("a move or a state")
            cause = f"the file ends at {self._quoted()}, which is not a goal"
            raise Fault(Verdict.INCOMPLETE, end, cause, self._length)
        if self._final and not self._notation.shown(self._final, self._here)[0]:
            cause = f"the moves end at {self._quoted()}, which is not this final state"
            raise Fault(Verdict.ILLEGAL, self._final[0].line, cause)

    def _refuse_damage(self, expected: str) -> None:
        """Raise a Fault at noise that may be what is left of a state."""
        for item in self._noise:
            is_words = item.worded or has_word(item.text) or item.text.strip().isdecimal()
            is_part = (item.cells and not item.worded) or item.label in _OPENINGS[:2]
            if (is_part or not is_words) and not self._is_harmless(item):
                raise _unexpected(item, expected)

    def _keep_to(self, layout: Layout, item: Item) -> None:
        if self._layout not in (None, layout):
            expected = "a move" if item.cells else "a state"
            raise _unexpected(item, f"{expected}, as in the steps before")
        self._layout = layout

    def _settle_doubt(self) -> None:
        if self._doubt:
            raise self._doubt

    def _at_goal(self) -> bool:
        return any(map(self._puzzle.is_goal, self._here))

    def _quoted(self) -> str:
        return quote(self._puzzle.format_state(self._here[0]), _WIDTH)


def _unexpected(item: Item, expected: str, verdict: Verdict = Verdict.UNREADABLE) -> Fault:
    return Fault(verdict, item.line, f"expected {expected}, got {quote(item.raw.strip(), _WIDTH)}")
