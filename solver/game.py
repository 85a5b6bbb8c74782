"""A game in progress, with no screen: where the moves have led, and what to play next.

>>> from solver import parse
>>> game = Game(parse("chess RB1/2B/3"), ["Ra3xb3"])
>>> game.legal_moves()
['Bc2xb3']
>>> Game(game.puzzle, ["Bb3xc2"]).advise().back
1
"""

from bisect import bisect
from collections.abc import Iterable, Sequence
from functools import cache
from time import perf_counter
from typing import Generic, NamedTuple

from solver.limits import UNLIMITED, Limits
from solver.puzzle import Puzzle, State
from solver.result import Result, Status
from solver.search import solve
from solver.search.budget import Watcher
from solver.search.paths import replay


class Advice(NamedTuple):
    status: Status
    """How the search from the current position ended."""
    moves: Sequence[str] = ()
    """The first shortest way to win from here."""
    back: int | None = None
    """For a lost position, how many moves ago it could last be won, if that was found."""
    hopeless: bool = False
    """Whether even the start is lost."""
    message: str | None = None
    """Why the search found no win."""


class Game(Generic[State]):
    def __init__(self, puzzle: Puzzle[State], moves: Iterable[str] = ()) -> None:
        """Play the moves from the start. Raises IllegalMove."""
        self.puzzle = puzzle
        self.states = list(replay(puzzle, moves))

    @property
    def state(self) -> State:
        return self.states[-1]

    @property
    def won(self) -> bool:
        return self.puzzle.is_goal(self.state)

    def legal_moves(self) -> list[str]:
        return [move for move, _ in self.puzzle.moves(self.state)]

    def advise(self, limits: Limits = UNLIMITED, watcher: Watcher | None = None) -> Advice:
        """How to win from here or, if that is impossible, how far to go back.

        The time limit holds for all the searches together, and apart from that for any tables.
        """
        started = perf_counter()

        @cache
        def search(back: int) -> Result:
            left = _after(perf_counter() - started, limits)
            return solve(self.puzzle, limits=left, start=self.states[-1 - back], watcher=watcher)

        if (now := search(0)).status is not Status.UNSOLVABLE:
            return Advice(now.status, now.moves, message=now.message)
        # Whatever follows a lost position is lost too.
        backs = range(len(self.states))
        back = bisect(backs, False, key=lambda back: search(back).status is not Status.UNSOLVABLE)
        if back not in backs:
            return Advice(Status.UNSOLVABLE, hopeless=True)
        found = search(back).status is Status.SOLVED
        return Advice(Status.UNSOLVABLE, back=back if found else None)


def _after(spent: float, limits: Limits) -> Limits:
    if limits.seconds is None:
        return limits
    return limits._replace(seconds=max(0.0, limits.seconds - spent))
