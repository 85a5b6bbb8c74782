"""Racing through the lines that are just as `export` writes them.

Some answers run to millions of moves. Each function starts after the first state and stops before
any other kind of line, which it leaves to the careful replay. It gives the state that it reached,
and the number of moves.
"""

from contextlib import suppress

from solver.errors import IllegalMove
from solver.marking.script import Script
from solver.puzzle import Puzzle, State


def moves_style(script: Script, puzzle: Puzzle[State]) -> tuple[State, int]:
    text, offset, state, length = script.text, script.offset, puzzle.start(), 0
    with suppress(IllegalMove):
        while (end := text.find("\n", offset)) >= 0:
            after = puzzle.apply(state, text[offset:end])
            shown = f"\n{puzzle.format_state(after)}\n"
            if not text.startswith(shown, end):
                break
            offset, state, length = end + len(shown), after, length + 1
    script.offset, script.lines_read = offset, script.lines_read + 2 * length
    return state, length


def steps_style(script: Script, puzzle: Puzzle[State]) -> tuple[State, int]:
    text, offset, state, length = script.text, script.offset, puzzle.start(), 0
    while True:
        for _, after in puzzle.moves(state):
            line = f"Step {length + 1}: {puzzle.format_state(after)}\n"
            if text.startswith(line, offset):
                offset, state, length = offset + len(line), after, length + 1
                break
        else:
            script.offset, script.lines_read = offset, script.lines_read + length
            return state, length
