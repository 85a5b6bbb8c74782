"""Racing through the lines that are just as `export` writes them.

Some answers run to millions of moves. Each function goes on from a state and the number of moves so
far, and gives them anew. It stops before any other kind of line, which is for the careful replay.
"""

from contextlib import suppress

from solver.errors import IllegalMove
from solver.marking.script import Script
from solver.puzzle import Puzzle, State


def moves_alone(
    script: Script, puzzle: Puzzle[State], state: State, length: int
) -> tuple[State, int]:
    text = script.text
    with suppress(IllegalMove):
        while (end := text.find("\n", script.offset)) >= 0:
            state, length = puzzle.apply(state, text[script.offset : end]), length + 1
            script.offset, script.lines_read = end + 1, script.lines_read + 1
    return state, length


def moves_style(
    script: Script, puzzle: Puzzle[State], state: State, length: int
) -> tuple[State, int]:
    text, offset, before = script.text, script.offset, length
    with suppress(IllegalMove):
        while (end := text.find("\n", offset)) >= 0:
            after = puzzle.apply(state, text[offset:end])
            shown = f"\n{puzzle.format_state(after)}\n"
            if not text.startswith(shown, end):
                break
            offset, state, length = end + len(shown), after, length + 1
    script.offset, script.lines_read = offset, script.lines_read + 2 * (length - before)
    return state, length


def steps_style(
    script: Script, puzzle: Puzzle[State], state: State, length: int
) -> tuple[State, int]:
    text, offset, before = script.text, script.offset, length
    while True:
        for _, after in puzzle.moves(state):
            line = f"Step {length + 1}: {puzzle.format_state(after)}\n"
            if text.startswith(line, offset):
                offset, state, length = offset + len(line), after, length + 1
                break
        else:
            script.offset, script.lines_read = offset, script.lines_read + length - before
            return state, length
