"""A clock as a dial with one hand."""

from typing import Any

from solver.puzzles.clock.rules import Clock
from solver.scenes import Scene

_MOST_NUMERALS = 24
_LARGEST_NUMERAL = 99_999


class ClockScene(Scene[Clock]):
    picture = "dial"

    def backdrop(self) -> dict[str, Any]:
        hours = self.puzzle.hours
        count = hours if hours <= _MOST_NUMERALS else 12
        return {
            "marks": [self.frame(hours * mark // count) for mark in range(1, count + 1)],
            "numerals": hours <= _LARGEST_NUMERAL,
            "goal": self.frame(self.puzzle.goal_hour),
        }

    def frame(self, state: int, move: str | None = None) -> dict[str, Any]:
        return {"hour": str(state), "turn": state / self.puzzle.hours}
