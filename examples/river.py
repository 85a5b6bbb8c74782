"""Sheep and wolves cross a river in one boat. On neither bank may wolves outnumber any sheep.

    river 3 3 2        three sheep, three wolves, and a boat for two

These rules are sums and comparisons, not cells, so they are a plain `Puzzle`. A state is the sheep
and the wolves on the near bank, and the boat's bank. `1s2w` carries one sheep and two wolves.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

from solver import InvalidInstance, Puzzle

State = tuple[int, int, str]


@dataclass
class River(Puzzle[State]):
    sheep: int
    wolves: int
    seats: int

    name = "river"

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
