"""From a file's text and the solver's own result to a mark."""

import re
from contextlib import suppress
from copy import copy
from functools import lru_cache, partial
from typing import Any

from solver.marking.cutting import cut_line
from solver.marking.notation import Notation, unexpected
from solver.marking.opening import skip_opening
from solver.marking.replay import Claim, Layout, Replay
from solver.marking.script import Script
from solver.marking.verdicts import Fault, Mark, Verdict
from solver.marking.wording import crash_line
from solver.parts import part
from solver.puzzle import AnyPuzzle
from solver.result import Result, Status

_CONTROL = re.compile(r"[\x00-\x06\x0e-\x19]")
_COLOUR = re.compile(r"\x1b\[[0-9;]*+m")
_MOST_RECAPS = 2


def mark(puzzle: AnyPuzzle, text: str, best: Result) -> Mark:
    """Judge a solution file's text. `best` is the puzzle's own search, however that ended."""
    notation = part(type(puzzle), "notation")(puzzle, best.moves)
    try:
        if len(_CONTROL.findall(text[:1000])) > 2:
            raise Fault(Verdict.UNREADABLE, 0, "not a plain text file")
        outcome = _replay(_COLOUR.sub("", text), notation, _MOST_RECAPS)
    except Fault as fault:
        return Mark(fault.verdict, fault.length, best.length, str(fault))
    if isinstance(outcome, Claim):
        return _mark_claim(outcome, text, best, notation)
    if best.length is None:
        return Mark(Verdict.LEGAL, outcome, None, f"the shortest is unknown: {best.message}")
    if outcome > best.length:
        return Mark(Verdict.LONGER, outcome, best.length)
    return Mark(Verdict.SHORTEST, outcome, best.length)


def _replay(text: str, notation: Notation[Any], recaps: int) -> int | Claim:
    """Try each layout. A wrong one soon fails, so the furthest fault is the file's own."""

    def length_from(line: int) -> int | Claim | None:
        with suppress(Fault):
            return _replay(text.split("\n", line - 1)[-1], fresh, recaps - 1) if recaps else None
        return None

    fresh, notation = notation, copy(notation)  # A notation may learn the file's habits.
    script = Script(text, lru_cache(maxsize=256)(partial(cut_line, fresh)))  # Moves recur.
    stray = skip_opening(script, notation)
    faults = {}
    for layout in Layout:
        replay = Replay(script.fork(), copy(notation), layout, length_from)
        try:
            if stray and layout is Layout.MOVES:
                raise unexpected(script, stray, "a move", Verdict.UNREADABLE)
            return replay.run()
        except Fault as fault:
            # A stray line is blamed unless the file proves to show states.
            is_telling = fault.verdict is Verdict.ILLEGAL or fault.line == (stray and stray.line)
            faults[fault] = replay.taken + is_telling
    raise max(faults, key=faults.__getitem__)


def _mark_claim(claim: Claim, text: str, best: Result, notation: Notation[Any]) -> Mark:
    if line := crash_line(text):
        cause = f"line {line}: the program crashed, which is no claim that there is no solution"
        return Mark(Verdict.UNREADABLE, None, best.length, cause)
    if best.status is Status.UNSOLVABLE:
        return Mark(Verdict.SHORTEST, message="rightly says that there is no solution")
    if best.status is Status.SOLVED or notation.proves_solvable:
        cause = f"line {claim.line}: says that there is no solution, but there is one"
        return Mark(Verdict.ILLEGAL, None, best.length, cause)
    return Mark(Verdict.LEGAL, message=f"its claim of no solution is unchecked: {best.message}")
