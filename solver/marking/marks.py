"""From a file's text and the solver's own result to a mark."""

import re
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from solver.marking.notation import Notation
from solver.marking.replay import Claim, Solution, follow
from solver.marking.verdicts import Fault, Mark, Verdict
from solver.marking.wording import crash_line
from solver.parts import part
from solver.puzzle import AnyPuzzle
from solver.result import Result, Status
from solver.search.paths import Style, solution_text

_CONTROL = re.compile(r"[\x00-\x06\x0e-\x19]")
_TERMINAL_CODE = re.compile(r"\x1b\[[0-9;?]*+[A-Za-z]|\a")


def mark(puzzle: AnyPuzzle, text: str, best: Result) -> Mark:
    """Judge a solution file's text. `best` is the puzzle's own search, however that ended."""
    if best.length and _is_our_own(puzzle, text, best):
        return Mark(Verdict.SHORTEST, best.length, best.length)
    if len(_CONTROL.findall(text[:1000])) > 2:
        return Mark(Verdict.UNREADABLE, None, best.length, "not a plain text file")
    if not (text := _TERMINAL_CODE.sub("", text)).strip():
        return Mark(Verdict.UNREADABLE, None, best.length, "the file is empty")
    notation = part(type(puzzle), "notation")(puzzle, best.moves, text)
    try:
        outcome = follow(text, notation)
    except Fault as fault:
        return _mark_fault(fault, notation, best)
    if best.status is Status.CRASHED:  # As when a shortcut is found to be false.
        return Mark(Verdict.UNREADABLE, message=f"error: the solver failed: {best.message}")
    if isinstance(outcome, Claim):
        return _mark_claim(outcome, notation, best)
    return _mark_solution(outcome.length, best)


def _is_our_own(puzzle: AnyPuzzle, text: str, best: Result) -> bool:
    """Some answers run to millions of moves, and comparing is much quicker than reading."""
    moves_alone = (f"{move}\n" for move in best.moves)
    styles = (solution_text(puzzle, best.moves, style) for style in Style)
    text = text if text.endswith("\n") else f"{text}\n"
    return any(_is_spelt_by(parts, text) for parts in (moves_alone, *styles))


def _is_spelt_by(parts: Iterable[str], text: str) -> bool:
    offset = 0
    for each in parts:
        if not text.startswith(each, offset):
            return False
        offset += len(each)
    return offset == len(text)


def _mark_solution(length: int, best: Result) -> Mark:
    if best.status is Status.UNSOLVABLE or length < (best.length or 0):
        ours = "no solution" if best.length is None else f"none shorter than {best.length}"
        cause = (
            f"error: this file disproves the solver, which found {ours}: its {length} moves are "
            "legal and reach a goal; check the puzzle's shortcuts, or report this"
        )
        return Mark(Verdict.UNREADABLE, length, None, cause)
    if best.length is None:
        return Mark(Verdict.LEGAL, length, None, f"the shortest is unknown: {best.message}")
    return Mark(Verdict.LONGER if length > best.length else Verdict.SHORTEST, length, best.length)


def _mark_fault(fault: Fault, notation: Notation[Any], best: Result) -> Mark:
    """Moves that are right by another convention pass only if their states bear that out."""
    if other := notation.by_other_convention():
        with suppress(Fault):
            if isinstance(found := follow(notation.text, other), Solution) and found.length:
                cause = f"its moves reach a goal only if they are read {other.other_way}"
                unsure = Mark(Verdict.UNREADABLE, None, best.length, cause)
                return _mark_solution(found.length, best) if found.shows_states else unsure
    return Mark(fault.verdict, fault.length, best.length, str(fault))


def _mark_claim(claim: Claim, notation: Notation[Any], best: Result) -> Mark:
    if line := crash_line(notation.text):
        cause = f"line {line}: the program crashed, which is no claim that there is no solution"
        return Mark(Verdict.UNREADABLE, None, best.length, cause)
    if best.status is Status.UNSOLVABLE:
        return Mark(Verdict.SHORTEST, message="rightly says that there is no solution")
    if best.status is Status.SOLVED or notation.proves_solvable:
        cause = f"line {claim.line}: says that there is no solution, but there is one"
        return Mark(Verdict.ILLEGAL, None, best.length, cause)
    return Mark(Verdict.LEGAL, message=f"its claim of no solution is unchecked: {best.message}")
