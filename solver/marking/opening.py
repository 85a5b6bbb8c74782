"""Finding where a solution begins, below whatever its program printed first."""

from collections.abc import Hashable
from contextlib import suppress
from typing import Any

from solver.errors import quote
from solver.marking.notation import Notation
from solver.marking.script import Item, Script
from solver.marking.verdicts import Fault, Verdict
from solver.marking.wording import Label, claims_no_solution

_LOOK_AHEAD = 200


def skip_opening(script: Script, notation: Notation[Any]) -> None:
    """Drop the chatter and the start, if it is shown. Raises a Fault if it is another state."""
    _skip_to_step_zero(script, notation)
    start = notation.puzzle.start()
    doubt: Fault | None = None
    announced = echoed = False
    while item := script.peek():
        announced |= item.label is Label.START
        try:
            notation.take_state(script, [start])
        except Fault as fault:
            mismatch = Fault(Verdict.WRONG_START, fault.line, fault.cause)
        else:
            # A start that is announced may be an echo of the input, with the solution to follow.
            if not announced:
                return
            announced, echoed, doubt = False, True, None
            continue
        if claims_no_solution(item.text) or any(map(notation.is_move, (item.text, item.raw))):
            if doubt:
                raise doubt
            return
        if item.label is Label.END:
            _skip_goal(script, notation)
        elif notation.resembles_state(item.text):
            if echoed:
                return
            raise doubt or mismatch
        else:
            if (item.numbered or item.label is Label.START) and item.text.strip() and not echoed:
                doubt = doubt or mismatch
            script.drop()
    if not echoed:
        raise doubt or _nothing_found(script, notation, start)


def _skip_to_step_zero(script: Script, notation: Notation[Any]) -> None:
    """Whatever stands above `Step 0` is chatter, however much it looks like a state."""
    for index, item in enumerate(script.fork().window(_LOOK_AHEAD)):
        if item.label is Label.STEP or _ends_the_chatter(item, notation):
            return
        if item.label is Label.STEP_ZERO:
            script.peek(index)
            script.drop(index)
            return


def _ends_the_chatter(item: Item, notation: Notation[Any]) -> bool:
    return not item.label and (claims_no_solution(item.raw) or notation.is_move(item.text))


def _skip_goal(script: Script, notation: Notation[Any]) -> None:
    """Drop a label such as `Goal:`, and the goal if that is drawn below it."""
    script.drop()
    if goals := list(notation.puzzle.goals()):
        with suppress(Fault):
            notation.take_state(script, goals)


def _nothing_found(script: Script, notation: Notation[Any], start: Hashable) -> Fault:
    if not (text := script.text.lstrip()):
        return Fault(Verdict.UNREADABLE, 0, "the file is empty")
    line = script.text.count("\n", 0, len(script.text) - len(text)) + 1
    got = quote(text[:100].partition("\n")[0])
    cause = f"expected the state {notation.quoted(start)} or a move, here or below, got {got}"
    return Fault(Verdict.UNREADABLE, line, cause)
