"""A clock as a dial with one hand."""

from collections.abc import Iterator
from math import cos, sin, tau

from solver.puzzles.clock.rules import Clock
from solver.scenes import Gesture, Picture, Piece, Scene, Spot, shape, text

_MOST_NUMERALS = 24
_MOST_SPOTS = 60
"""And the most moves that one gesture makes."""


class ClockScene(Scene[Clock]):
    dragging = "trace"
    controls = "Turn the hand, click an hour, or press the left and right arrows."

    def rules(self) -> str:
        return "Turn the hand to the goal. Each hour, forward or backward, is one move."

    def picture(self, state: int) -> Picture:
        hours, goal = self.puzzle.hours, self.puzzle.goal_hour
        marks = self._hours(hours if hours <= _MOST_NUMERALS else 12)
        size = min(0.26, 3.6 / len(marks))
        ground = [
            shape("circle", "face", r=1.86),
            *(
                shape("path", "tick", d="M0-1.8v.1", style=f"rotate: {h / hours}turn")
                for h in marks
            ),
            *(text("", str(hour), *self._at(hour), size, 0.44) for hour in marks),
            shape("path", "gold", d="M0-1.9l-.1-.24h.2z", style=f"rotate: {goal / hours}turn"),
        ]
        spots = [self._spot(hour, state, 2 * size) for hour in self._hours(_MOST_SPOTS)]
        hand = shape("path", "hand", d="M-.07.24-.04-1 0-1.2.04-1 .07.24z")
        pieces = [
            Piece("hand", f"rotate({state / hours}turn)", [hand]),
            Piece("pin", "none", [shape("circle", "gold", r=0.1)]),
        ]
        caption = f"Now: {state} · Goal: {goal}"
        return Picture((-2.16, -2.16, 4.32, 4.32), ground, [spots], pieces, caption)

    def comment(self, state: int) -> str:
        return f"The hand is at {state}."

    def all_gestures(self, state: int) -> Iterator[Gesture]:
        yield Gesture(["forward"], key="ArrowRight")
        yield Gesture(["backward"], key="ArrowLeft")
        for hour in self._hours(_MOST_SPOTS):
            ahead, behind = (hour - state) % self.puzzle.hours, (state - hour) % self.puzzle.hours
            if count := min(ahead, behind, _MOST_SPOTS):
                yield Gesture(["forward" if ahead <= behind else "backward"] * count, tap=str(hour))

    def _hours(self, most: int) -> list[int]:
        count = min(most, self.puzzle.hours)
        return [self.puzzle.hours * mark // count for mark in range(1, count + 1)]

    def _at(self, hour: int) -> tuple[float, float]:
        angle = tau * (hour / self.puzzle.hours)
        return 1.44 * sin(angle), -1.44 * cos(angle)

    def _spot(self, hour: int, state: int, side: float) -> Spot:
        x, y = self._at(hour)
        holds = "hand" if hour == state else "goal" if hour == self.puzzle.goal_hour else "empty"
        return Spot(str(hour), (x - side / 2, y - side / 2, side, side), holds)
