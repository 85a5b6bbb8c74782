"""Following a path under the Python rules: to check it, and to write it out."""

from collections.abc import Iterable, Iterator
from enum import StrEnum
from itertools import accumulate

from solver.errors import IllegalMove
from solver.puzzle import Puzzle, State, move_player


class Style(StrEnum):
    """The two ways to write a solution."""

    MOVES = "moves"
    """The start, then each move and the state that it gives."""
    STEPS = "steps"
    """A numbered line for each state."""


def replay(puzzle: Puzzle[State], moves: Iterable[str]) -> Iterator[State]:
    """The start and then the state after each move. Raises IllegalMove on reaching one."""
    return accumulate(moves, move_player(puzzle), initial=puzzle.start())


def nearest_states(puzzle: Puzzle[State]) -> Iterator[State]:
    """All that the start can reach, breadth first."""
    queue, seen = [puzzle.start()], {puzzle.start()}
    for state in queue:
        yield state
        for _, child in puzzle.moves(state):
            if child not in seen:
                seen.add(child)
                queue.append(child)


def check_path(puzzle: Puzzle[State], start: State, moves: Iterable[str]) -> None:
    """Raise IllegalMove unless every move is legal and the last state is a goal."""
    state, play = start, move_player(puzzle)
    for move in moves:  # Quicker than `reduce`, which enters the interpreter for each.
        state = play(state, move)
    if not puzzle.is_goal(state):
        raise IllegalMove("the path does not end at a goal")


def solution_text(
    puzzle: Puzzle[State], moves: Iterable[str], style: Style = Style.MOVES
) -> Iterator[str]:
    """The text of solution.txt, a step at a time, so that no answer need fit in memory."""
    if style == Style.STEPS:
        for number, state in enumerate(replay(puzzle, moves)):
            yield f"Step {number}: {puzzle.format_state(state)}\n"
        return
    state, play = puzzle.start(), move_player(puzzle)
    yield f"{puzzle.draw_state(state)}\n"
    for move in moves:
        state = play(state, move)
        yield f"{move}\n{puzzle.draw_state(state)}\n"
