"""Lunar Lockout: a robot slides until another stops it. Bring the red one, X, to the centre.

A board is its 25 squares by rows, with `o` for the other robots. `e1U` slides the one on e1 up.
"""

from dataclasses import dataclass
from random import Random
from typing import Any, Self

from solver import CellPuzzle, InvalidInstance, Rule

ROWS, COLUMNS = [range(5 * n, 5 * n + 5) for n in range(5)], [range(n, 25, 5) for n in range(5)]
WAYS = ("U", COLUMNS, -1), ("D", COLUMNS, 1), ("L", ROWS, -1), ("R", ROWS, 1)
SLIDES = [
    Rule(
        f"{'abcde'[robot % 5]}{5 - robot // 5}{way}",
        needs={robot: {"X", "o"}, **dict.fromkeys(path, "."), stop: {"X", "o"}},
        sets={robot: "."},
        copies={path[-1]: robot},
    )
    for way, lanes, step in WAYS
    for lane in lanes
    for robot, *path, stop in (lane[::step][a:b] for a in range(3) for b in range(a + 3, 6))
]


@dataclass
class LunarLockout(CellPuzzle[str]):
    board: str

    name = "lunar-lockout"

    @classmethod
    def parse(cls, words: Any, options: Any) -> Self:
        if len(board := "".join(words)) != 25 or board.replace(".", "").strip("o") != "X":
            raise InvalidInstance("a board is 25 squares: one X, and o or . for the rest")
        return cls(board)

    @classmethod
    def random(cls, rng: Random, options: Any) -> Self:
        return cls("".join(rng.sample(("X" + "o" * rng.randint(3, 5)).ljust(25, "."), 25)))

    def arguments(self) -> str:
        return self.board

    def start(self) -> str:
        return self.board

    def rules(self) -> list[Rule]:
        return SLIDES

    def goal_patterns(self) -> list[dict[int, str]]:
        return [{12: "X"}]

    def cell_places(self) -> list[tuple[int, int]]:
        return [divmod(cell, 5) for cell in range(25)]
