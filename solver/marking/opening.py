"""Finding where a solution begins, below whatever its program printed first."""

import re
from contextlib import suppress
from difflib import get_close_matches
from typing import Any

from solver.errors import quote
from solver.marking.notation import Notation
from solver.marking.script import Item, Script
from solver.marking.verdicts import Fault, Verdict
from solver.marking.wording import Label, claims_no_solution, is_aside, is_mere_label

_LOOK_AHEAD = 200


def skip_opening(script: Script, notation: Notation[Any]) -> None:
    """Drop the chatter and the start, if it is shown. Raises a Fault if it is another state."""
    _skip_to_step_zero(script, notation)
    doubt: Fault | None = None  # At a line that is a damaged start, unless the real one follows.
    announced = echoed = False
    while item := script.peek():
        announced |= item.label is Label.START
        mismatch = _take_start(script, notation)
        if mismatch is None:
            # A start that is announced may be an echo of the input, with the solution to follow.
            if not announced:
                return
            announced, echoed, doubt = False, True, None
        elif item.label is Label.END and not notation.is_move(item.raw):
            _skip_goal(script, notation)
        elif _is_step(item, notation) or (echoed and notation.resembles_state(item.text)):
            break
        else:
            if notation.resembles_state(item.text):
                if doubt or not notation.is_only_a_row(item.text):
                    raise doubt or mismatch
                doubt = mismatch
            elif not echoed and _may_be_damaged_start(item, notation):
                doubt = doubt or mismatch
            script.drop()
    if doubt or not (item or echoed):
        raise doubt or _nothing_found(script, notation)


def _take_start(script: Script, notation: Notation[Any]) -> Fault | None:
    try:
        notation.take_state(script, [notation.puzzle.start()])
    except Fault as fault:
        verdict = Verdict.WRONG_START if notation.begins_state(script) else Verdict.UNREADABLE
        return Fault(verdict, fault.line, fault.cause)
    return None


def _skip_to_step_zero(script: Script, notation: Notation[Any]) -> None:
    """Whatever stands above `Step 0` is chatter, however much it looks like a state."""
    for index, item in enumerate(script.fork().window(_LOOK_AHEAD)):
        if item.label is Label.STEP or (not item.label and _is_step(item, notation)):
            return
        if item.label is Label.STEP_ZERO:
            script.peek(index)
            script.drop(index)
            return


def _is_step(item: Item, notation: Notation[Any]) -> bool:
    return claims_no_solution(item.text) or any(map(notation.is_move, (item.text, item.raw)))


def _may_be_damaged_start(item: Item, notation: Notation[Any]) -> bool:
    text = item.text.strip()
    if item.numbered or item.label is Label.START:
        return bool(text)
    if is_aside(text) or notation.is_frame(text) or re.match("[A-Z][a-z]", text):
        return False
    start = notation.puzzle.start()
    lines = [notation.puzzle.format_state(start), *notation.rows(start)]
    return (len(text) < 3 and not text.isdigit()) or bool(get_close_matches(text[:200], lines))


def _skip_goal(script: Script, notation: Notation[Any]) -> None:
    """Drop a label such as `Goal:`, and the goal if that is drawn below it."""
    script.drop()
    if goals := list(notation.puzzle.goals()):
        with suppress(Fault):
            notation.take_state(script, goals)


def _nothing_found(script: Script, notation: Notation[Any]) -> Fault:
    lines = [pair for pair in enumerate(script.text.split("\n"), 1) if pair[1].strip()]
    if not lines:
        return Fault(Verdict.UNREADABLE, 0, "the file is empty")
    line, text = next((pair for pair in lines if not is_mere_label(pair[1])), lines[0])
    start = notation.quoted(notation.puzzle.start())
    cause = f"expected the state {start} or a move, here or below, got {quote(text.strip())}"
    return Fault(Verdict.UNREADABLE, line, cause)
