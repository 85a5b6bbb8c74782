"""Sheep and wolves cross a river in one boat. On neither bank may wolves outnumber any sheep.

    river 3 3 2        three sheep, three wolves, and a boat for two

These rules are sums and comparisons, not cells, so they are a plain `Puzzle`. A state is the sheep
and the wolves on the near bank, and the boat's bank. `1s2w` carries one sheep and two wolves.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

from solver import InvalidInstance, Parts, Puzzle
from solver.scenes import Gesture, Picture, Piece, Scene, Spot, box, shape, text

State = tuple[int, int, str]


class Banks(Scene["River"]):
    """The near bank is on the left."""

    controls = "Click the boat, and choose who crosses."

    def picture(self, state: State) -> Picture:
        rows = max(self.puzzle.sheep, self.puzzle.wolves, 2)
        pieces = []
        for column, (kind, colour) in enumerate([("sheep", "ivory"), ("wolf", "dimgray")]):
            disc = box("body", (0.05, 0.05, 0.9, 0.9), corner=0.45)
            shapes = [disc, text("label", kind, 0.5, 0.5, 0.24)]
            for row in range((self.puzzle.sheep, self.puzzle.wolves)[column]):
                x = column if row < (state[0], state[1])[column] else column + 5
                pieces.append(Piece(kind, f"translate({x}px, {row}px)", shapes, colour=colour))
        left, top = 2 if state[2] == "near" else 3.6, rows / 2 - 0.7
        hull = shape("path", "body", d="M0 .9h1.4l-.3.4H.3zM.65.1l.5.7h-.5z")
        pieces.append(Piece("boat", f"translate({left}px, {top}px)", [hull], colour="peru"))
        boat = Spot("boat", (left, top, 1.4, 1.4), f"{state[2]} bank")
        ground = [box("dark", (0, 0, 7, rows)), box("water", (2, 0, 3, rows))]
        return Picture((0, 0, 7, rows), ground, [[boat]], pieces, "Goal: all on the right bank")

    def comment(self, state: State) -> str:
        return f"On the near bank: sheep {state[0]}, wolves {state[1]}."

    def gestures(self, before: State, move: str, after: State) -> list[Gesture]:
        return [Gesture([move], tap="boat")]


@dataclass
class River(Puzzle[State]):
    sheep: int
    wolves: int
    seats: int

    name = "river"
    optional_parts = Parts(scene=Banks)

    @classmethod
    def parse(cls, words: Sequence[str], options: Mapping[str, str]) -> Self:
        if len(words) != 3 or not all(map(str.isdecimal, words)):
            raise InvalidInstance("river takes the numbers of sheep, wolves and seats, as in 3 3 2")
        return cls(*map(int, words))

    def arguments(self) -> str:
        return f"{self.sheep} {self.wolves} {self.seats}"

    def start(self) -> State:
        return self.sheep, self.wolves, "near"

    def moves(self, state: State) -> Iterator[tuple[str, State]]:
        sheep, wolves, bank = state
        way, other = (-1, "far") if bank == "near" else (1, "near")
        for s in range(self.seats + 1):
            for w in range(s == 0, self.seats + 1 - s):
                near = sheep + way * s, wolves + way * w
                if is_safe(*near) and is_safe(self.sheep - near[0], self.wolves - near[1]):
                    yield f"{s}s{w}w", (*near, other)

    def is_goal(self, state: State) -> bool:
        return state[:2] == (0, 0)


def is_safe(sheep: int, wolves: int) -> bool:
    return wolves >= 0 and (sheep == 0 or sheep >= wolves)
