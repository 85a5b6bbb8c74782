"""The scene that every puzzle has: its states as text, and a button for each move."""

import inspect
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from random import Random
from typing import Any, ClassVar, Generic

from solver.limits import Limits
from solver.puzzle import Kind
from solver.scenes.pictures import Picture

_WAYS = {"Up": "north", "Down": "south", "Left": "west", "Right": "east"}
_ARROWS = {
    name: f"Arrow{key}"
    for key, way in _WAYS.items()
    for name in (key.lower(), key[0].lower(), way, way[0])
}
_WALK_MOVES = 120
_LONGEST_GOAL = 48


@dataclass
class Gesture:
    """A way to make moves: carry `source` to `target`, tap a spot, or press a key."""

    moves: Sequence[str]
    source: str | None = None
    target: str | None = None
    tap: str | None = None
    key: str | None = None
    refusal: str | None = None
    """The rule that forbids it, for a gesture with no moves."""


def title_of(name: str) -> str:
    return re.sub("[-_]", " ", name).title()


class Scene(Generic[Kind]):
    verb: ClassVar[str] = "go to"
    """What a piece does to its target."""
    has_buttons: ClassVar[bool] = True
    dragging: ClassVar[str] = "drop"
    """A drag may `drop` on a target, `flick` towards one, or `trace`, which taps each spot."""
    controls: ClassVar[str] = "Each legal move is a button."
    roams = True
    """Whether the `walk` may leave the start. A plugin may hang or fail further on."""

    def __init__(self, puzzle: Kind) -> None:
        self.puzzle = puzzle

    def title(self) -> str:
        return title_of(self.puzzle.name)

    def rules(self) -> str:
        """By default, the first paragraph of the docstring of the puzzle's module."""
        return (inspect.getdoc(inspect.getmodule(self.puzzle)) or "").partition("\n\n")[0]

    def goal(self) -> str:
        """The caption that states it. By default, a lone goal state, if that is short."""
        goals = self.puzzle.goals()
        state = self.puzzle.format_state(goals[0]) if len(goals) == 1 else ""
        return f"Goal: {state}" if 0 < len(state) <= _LONGEST_GOAL else ""

    def picture(self, state: Any) -> Picture:
        # The state alone may not tell one instance from another, or what is to be reached.
        return Picture(text=self.puzzle.draw_state(state), caption=self.goal() or str(self.puzzle))

    def comment(self, state: Any) -> str:
        """What the status line says of a position."""
        return ""

    def gestures(self, before: Any, move: str, after: Any) -> Iterable[Gesture]:
        """The ways to make one move on the picture. A hint shows the first."""
        return ()

    def all_gestures(self, state: Any) -> Iterator[Gesture]:
        for move, after in self.puzzle.moves(state):
            key = _ARROWS.get(move.lower()) if self.is_steered else None
            for gesture in [*self.gestures(state, move, after)] or [Gesture([move])]:
                gesture.key = gesture.key or key
                yield gesture

    def frame(self, before: Any, move: str | None, state: Any) -> dict[str, Any]:
        """The picture of a state, with the gesture that led to it."""
        last = next(iter(self.gestures(before, move, state)), None) if move else None
        return {"picture": self.picture(state), "last": last}

    def grade(self, limits: Limits) -> str | None:
        """How hard the instance is, for a printed card, if its length does not tell."""
        return None

    @cached_property
    def is_steered(self) -> bool:
        """Whether the moves are directions, and so belong on the arrow keys."""
        return all(move.lower() in _ARROWS for _, move, _ in self.walk())

    def walk(self) -> Iterator[tuple[Any, str, Any]]:
        """Some random play, which shows what kind of puzzle this is. It is the same every time."""
        rng, state = Random(0), self.puzzle.start()
        for _ in range(_WALK_MOVES):
            if moves := list(self.puzzle.moves(state)):
                before, (move, state) = state, rng.choice(moves)
                yield before, move, state
            if not (moves and self.roams):
                state = self.puzzle.start()
