"""Clock: one hand on a dial of `hours` hours goes from its `start` to its `goal`.

    clock 15 2 14        2 -> 1 -> 15 -> 14

The hand moves an hour forward or backward, and wraps round. A state is the hour that it shows.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Self

from solver import kernels
from solver.errors import IllegalMove, InvalidInstance, quote
from solver.integers import read_integer, require_positive
from solver.limits import MAX_MOVES, TOO_MANY_MOVES
from solver.parts import Parts
from solver.puzzle import Puzzle

if TYPE_CHECKING:
    from solver.kernels.kernel import Kernel


@dataclass(frozen=True)
class Clock(Puzzle[int]):
    hours: int
    start_hour: int
    goal_hour: int

    name = "clock"
    optional_parts = Parts(
        reader="solver.puzzles.clock.reading:ClockReader",
        notation="solver.puzzles.clock.notation:ClockNotation",
        generator="solver.puzzles.clock.generating:ClockGenerator",
        scene="solver.puzzles.clock.scene:ClockScene",
    )
    reversible = True
    fans_out = False

    def __post_init__(self) -> None:
        require_positive(self.hours, "the number of hours")
        for what, hour in (("start", self.start_hour), ("goal", self.goal_hour)):
            if not 1 <= hour <= self.hours:
                raise InvalidInstance(f"the {what} must be an hour in 1..{self.hours}, got {hour}")
        apart = abs(self.goal_hour - self.start_hour)
        if min(apart, self.hours - apart) > MAX_MOVES:
            raise InvalidInstance(TOO_MANY_MOVES)

    @classmethod
    def parse(cls, words: Sequence[str], options: Mapping[str, str]) -> Self:
        if len(words) != 3:
            raise InvalidInstance(
                f"a clock takes three numbers (hours, start, goal), got {len(words)}"
            )
        return cls(*map(read_integer, words, ("the number of hours", "the start", "the goal")))

    def arguments(self) -> str:
        return f"{self.hours} {self.start_hour} {self.goal_hour}"

    def starting_at(self, state: int) -> Self:
        return replace(self, start_hour=state)

    def start(self) -> int:
        return self.start_hour

    def moves(self, state: int) -> Iterator[tuple[str, int]]:
        for move in ("forward", "backward"):
            yield move, self.apply(state, move)

    def apply(self, state: int, move: str) -> int:
        if move == "forward":
            return state + 1 if state < self.hours else 1
        if move == "backward":
            return state - 1 if state > 1 else self.hours
        raise IllegalMove(f"{quote(move)} is not a move: the hand goes forward or backward")

    def is_goal(self, state: int) -> bool:
        return state == self.goal_hour

    def goals(self) -> Sequence[int]:
        return (self.goal_hour,)

    def known_state_count(self) -> int:
        return self.hours

    def kernel(self, start: int) -> Kernel | None:
        return kernels.create(__name__, self.hours, start, self.goal_hour)
