"""Reading any part of a solution, which may have millions of moves and stores no states."""

import threading
from collections.abc import Sequence
from functools import reduce
from itertools import accumulate
from typing import Generic

from solver.puzzle import Puzzle, State, move_player

_STRIDE = 2000


class Steps(Generic[State]):
    """Step 0 is the start, and each later step is a move and the state that it gives.

    The solution is replayed only as far as has been asked for, and only once: a state is kept
    every few thousand moves to start again from.

    >>> from solver import parse
    >>> Steps(parse("clock 15 2 14"), ["backward"] * 3).read(2, 10)
    [('backward', 15), ('backward', 14)]
    """

    def __init__(self, puzzle: Puzzle[State], moves: Sequence[str]) -> None:
        self._play, self._moves = move_player(puzzle), moves
        self._landmarks = [puzzle.start()]
        self._lock = threading.Lock()

    def read(self, start: int, count: int) -> list[tuple[str | None, State]]:
        if start > len(self._moves):
            return []
        with self._lock:
            first = self._state_at(start)
        moves = self._moves[start : start + count - 1]
        states = accumulate(moves, self._play, initial=first)
        return list(zip([self._moves[start - 1] if start else None, *moves], states, strict=True))

    def _state_at(self, step: int) -> State:
        while len(self._landmarks) <= step // _STRIDE:
            self._landmarks.append(self._from_landmark(len(self._landmarks) - 1, _STRIDE))
        return self._from_landmark(*divmod(step, _STRIDE))

    def _from_landmark(self, landmark: int, count: int) -> State:
        moves = self._moves[landmark * _STRIDE : landmark * _STRIDE + count]
        return reduce(self._play, moves, self._landmarks[landmark])
