"""A game in progress, with no screen: where the moves have led, and what to play next.

>>> from solver import parse
>>> game = Game(parse("chess RB1/2B/3"), ["Ra3xb3"])
>>> game.legal_moves()
['Bc2xb3']
>>> Game(game.puzzle, ["Bb3xc2"]).advise().back
1
"""

from collections.abc import Iterable, Sequence
from time import perf_counter
from typing import Generic, NamedTuple

from solver.limits import UNLIMITED, Limits
from solver.puzzle import Puzzle, State
from solver.result import Engine, Result, Status
from solver.search import checked, search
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
    """Why the last search found no win."""


class Game(Generic[State]):
    def __init__(self, puzzle: Puzzle[State], moves: Iterable[str] = ()) -> None:
        """Play the moves from the start. Raises IllegalMove."""
        self.puzzle = puzzle
        self._states = list(replay(puzzle, moves))

    @property
    def state(self) -> State:
        return self._states[-1]

    @property
    def won(self) -> bool:
        return self.puzzle.is_goal(self.state)

    def legal_moves(self) -> list[str]:
        return [move for move, _ in self.puzzle.moves(self.state)]

    def advise(self, limits: Limits = UNLIMITED, watcher: Watcher | None = None) -> Advice:
        """How to win from here or, if that is impossible, how far to go back.

        The time limit holds for all the searches together.
        """
        started = perf_counter()
        for back, state in enumerate(reversed(self._states)):
            result = self._search(state, _after(perf_counter() - started, limits), watcher)
            if result.status is Status.UNSOLVABLE:
                continue
            if not back:
                return Advice(result.status, result.moves, message=result.message)
            found = back if result.status is Status.SOLVED else None
            return Advice(Status.UNSOLVABLE, back=found, message=result.message)
        return Advice(Status.UNSOLVABLE, hopeless=True, message=result.message)

    def _search(self, state: State, limits: Limits, watcher: Watcher | None) -> Result:
        result = search(self.puzzle, state, Engine.AUTO, limits, {}, watcher)
        return checked(self.puzzle, state, result, {})


def _after(spent: float, limits: Limits) -> Limits:
    if limits.seconds is None:
        return limits
    return limits._replace(seconds=max(0.0, limits.seconds - spent))
