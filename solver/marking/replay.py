"""Replaying a file's steps, each of which is a move, a state, or a move and its state.

One file keeps to one `layout`. That is what shows up a line that has been lost or damaged.
"""

from contextlib import suppress
from enum import Enum, auto
from typing import Any, NamedTuple

from solver.errors import IllegalMove
from solver.marking import sprints
from solver.marking.containers import list_elements
from solver.marking.notation import Notation, States, unexpected
from solver.marking.numbers import NumberNotation
from solver.marking.script import Item, Script
from solver.marking.verdicts import Fault, Verdict
from solver.marking.wording import Label, claims_no_solution, is_aside, split_label, split_statistic


class Layout(Enum):
    BOTH = auto()
    STATES = auto()
    MOVES = auto()


class Claim(NamedTuple):
    """That there is no solution."""

    line: int


_SPRINTS = {Layout.BOTH: sprints.moves_style, Layout.STATES: sprints.steps_style}


class Replay:
    """One reading of a script whose opening has been dropped."""

    def __init__(self, script: Script, notation: Notation[Any], layout: Layout) -> None:
        self._script, self._notation, self._layout = script, notation, layout
        self._states: States = [notation.puzzle.start()]
        self._length = 0
        self._closed = False
        """Whether the last state has been given as the result, or statistics have begun."""
        self.apt = False
        """After a Fault: whether the bad line is at least of the kind that this layout expects."""

    def run(self) -> int | Claim:
        """The length of the solution. Raises a Fault at the first bad line."""
        self._sprint()
        heading: Item | None = None
        while item := self._script.peek():
            if self._take_recap(item):
                continue
            heading = item if item.label else heading
            repeated = heading and heading.label is Label.END and self._take_result()
            if repeated or (fault := self._take_step(item)) is None:
                heading = None
            elif claims_no_solution(item.text):
                return self._take_claim(item)
            elif self._is_aside(item):
                self._script.drop()
            elif self._is_closing_statistic(item):
                self._script.drop()
                self._closed = True
            elif not (self._layout is Layout.MOVES and self._length and self._take_result()):
                raise fault
        self._check_ending(heading)
        return self._length

    def _check_ending(self, heading: Item | None) -> None:
        if heading and heading.numbered and not heading.text.strip():
            raise unexpected(self._script, None, f"the step that line {heading.line} begins")
        if not self._at_goal():
            line = self._script.lines_read - self._script.last_blanks
            cause = f"the file ends at {self._here()}, which is not a goal"
            raise Fault(Verdict.INCOMPLETE, line, cause, self._length)

    def _sprint(self) -> None:
        sprint = _SPRINTS.get(self._layout)
        if sprint and isinstance(self._notation, NumberNotation) and not self._script.ahead:
            state, self._length = sprint(self._script, self._notation.puzzle)
            self._states = [state]

    def _take_step(self, item: Item) -> Fault | None:
        """Gives the fault if no step begins here, and raises it if one begins and goes wrong."""
        if self._closed:
            return unexpected(self._script, item, "nothing after the final state")
        take, resembles = self._take_move, self._notation.is_move
        if self._layout is Layout.STATES:
            take, resembles = self._take_successor, self._notation.resembles_state
        try:
            self._states = take(item)
        except Fault as fault:
            self.apt = resembles(item.text)
            return fault
        self._length += 1
        if self._layout is Layout.BOTH:
            self._take_state_after_move()
        return None

    def _take_move(self, item: Item) -> States:
        reached, cause = [], ""
        for state in self._states:
            try:
                reached.append(self._notation.play(state, item))
            except IllegalMove as error:
                cause = str(error)
        if not reached:
            raise Fault(Verdict.ILLEGAL, item.line, cause)
        self._script.drop()
        return reached

    def _take_successor(self, item: Item) -> States:
        options = [after for state in self._states for after in self._notation.successors(state)]
        expected = f"a state one move after {self._here()}"
        return self._notation.take_state(self._script, list(dict.fromkeys(options)), expected)

    def _take_state_after_move(self) -> None:
        while True:
            try:
                self._states = self._notation.take_state(self._script, self._states)
                return
            except Fault:
                item = self._script.peek()
                if not (item and self._is_aside(item)):
                    self.apt = bool(item and self._notation.resembles_state(item.text))
                    raise
                self._script.drop()

    def _take_result(self) -> bool:
        """Drop the present state if it is shown once more, as the outcome."""
        with suppress(Fault):
            self._notation.take_state(self._script, self._states)
            self._closed = True
            return True
        return False

    def _take_recap(self, item: Item) -> bool:
        """Drop a line such as `Path: [2, 1, 15]` that follows a finished solution."""
        if not (item.label is Label.OTHER and self._length and self._at_goal()):
            return False
        parts = sum(each.line == item.line for each in self._script.ahead)
        if parts < 2 or not list_elements(split_label(item.raw)[1]):
            return False
        self._script.drop(parts)
        self._closed = True
        return True

    def _take_claim(self, claim: Item) -> Claim:
        self._script.drop()
        while item := self._script.peek():
            if self._notation.cut(item.text):
                raise unexpected(self._script, item, f"no steps after line {claim.line}'s claim")
            self._script.drop()
        return Claim(claim.line)

    def _is_aside(self, item: Item) -> bool:
        notation = self._notation
        if notation.is_frame(item.text):
            return True
        return is_aside(item.text) and not notation.resembles_state(item.text)

    def _is_closing_statistic(self, item: Item) -> bool:
        """Whether this is `words: number` at a goal, and cannot be meant as one more step."""
        notation, statistic = self._notation, split_statistic(item.text)
        if not statistic or item.label or not self._at_goal():
            return False
        name, number = statistic
        if notation.resembles_state(item.text) or notation.names_a_step(name):
            return False
        options = (after for state in self._states for after in notation.successors(state))
        return not any(notation.shows_line(number, after) for after in options)

    def _at_goal(self) -> bool:
        return any(map(self._notation.puzzle.is_goal, self._states))

    def _here(self) -> str:
        return self._notation.quoted(self._states[0])
