"""From a file's text and the solver's own result to a mark."""

import re
from collections.abc import Mapping
from copy import copy
from functools import lru_cache
from typing import Any

from solver.marking.boards import BoardNotation
from solver.marking.notation import Notation
from solver.marking.numbers import ClockNotation, WaterNotation
from solver.marking.opening import skip_opening
from solver.marking.replay import Claim, Layout, Replay
from solver.marking.script import Script
from solver.marking.towers import TowerNotation
from solver.marking.verdicts import Fault, Mark, Verdict
from solver.puzzle import AnyPuzzle
from solver.puzzles import Chess, Clock, Fruitcake, Water
from solver.result import Result, Status

_CONTROL = re.compile(r"[\x00-\x07\x0e-\x19]")
_COLOUR = re.compile(r"\x1b\[[0-9;]*+m")
_NOTATIONS: Mapping[type[AnyPuzzle], type[Notation[Any]]] = {
    Clock: ClockNotation,
    Water: WaterNotation,
    Fruitcake: TowerNotation,
    Chess: BoardNotation,
}


def mark(puzzle: AnyPuzzle, text: str, best: Result) -> Mark:
    """Judge a solution file's text. `best` is the puzzle's own search, however that ended."""
    notation = _NOTATIONS.get(type(puzzle), Notation)(puzzle)
    try:
        outcome = _replay(text, notation)
    except Fault as fault:
        return Mark(fault.verdict, fault.length, best.length, str(fault))
    if isinstance(outcome, Claim):
        return _mark_claim(outcome, best, notation)
    if best.length is None:
        return Mark(Verdict.LEGAL, outcome, None, f"the shortest is unknown: {best.message}")
    if outcome > best.length:
        return Mark(Verdict.LONGER, outcome, best.length)
    return Mark(Verdict.SHORTEST, outcome, best.length)


def _replay(text: str, notation: Notation[Any]) -> int | Claim:
    """Try each layout. A wrong one soon fails, so the furthest fault is the file's own."""
    if len(_CONTROL.findall(text[:1000])) > 2:
        raise Fault(Verdict.UNREADABLE, 0, "not a plain text file")
    text = _COLOUR.sub("", text)
    script = Script(text, lru_cache(maxsize=256)(notation.cut))  # Moves recur.
    skip_opening(script, notation)
    faults = {}
    for layout in Layout:
        replay = Replay(script.fork(), copy(notation), layout)
        try:
            return replay.run()
        except Fault as fault:
            faults[fault] = fault.length is not None, fault.line, replay.apt
    raise max(faults, key=faults.__getitem__)


def _mark_claim(claim: Claim, best: Result, notation: Notation[Any]) -> Mark:
    if best.status is Status.UNSOLVABLE:
        return Mark(Verdict.SHORTEST, message="rightly says that there is no solution")
    if best.status is Status.SOLVED or notation.proves_solvable:
        cause = f"line {claim.line}: says that there is no solution, but there is one"
        return Mark(Verdict.ILLEGAL, None, best.length, cause)
    return Mark(Verdict.LEGAL, message=f"its claim of no solution is unchecked: {best.message}")
