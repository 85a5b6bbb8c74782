"""Rush Hour as a plain `Puzzle`, which examples/rush_hour.py is timed beside.

A board is its 36 squares by rows, in the notation of Michael Fogleman's database: `o` or `.` is
empty, `x` is a wall, and each capital letter is a vehicle. A state is such a board. The move `B+2`
slides B two squares right or down, and `B-1` one square left or up.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

from solver import InvalidInstance, Puzzle

SIDE = 6
EMPTY = "o"
ROWS = [range(row * SIDE, (row + 1) * SIDE) for row in range(SIDE)]
COLUMNS = [range(column, SIDE * SIDE, SIDE) for column in range(SIDE)]


@dataclass
class RushHour(Puzzle[str]):
    board: str
    lanes: dict[str, range]
    """For each vehicle, in alphabetical order, the row or column that it slides along."""

    name = "rush-hour"

    @classmethod
    def parse(cls, words: Sequence[str], options: Mapping[str, str]) -> Self:
        board = "".join(words).replace(".", EMPTY)
        if not re.fullmatch("[A-Zox]{36}", board):
            raise InvalidInstance("a board is 36 squares, each o, ., x or a capital letter")
        lanes = {vehicle: lane_of(vehicle, board) for vehicle in sorted(set(board) - {EMPTY, "x"})}
        if lanes.get("A") not in ROWS:
            raise InvalidInstance("a board needs a car A that lies along a row")
        return cls(board, lanes)

    def arguments(self) -> str:
        return self.board

    def start(self) -> str:
        return self.board

    def moves(self, state: str) -> Iterator[tuple[str, str]]:
        for vehicle, lane in self.lanes.items():
            squares = along(lane, state)
            before, body, after = squares.partition(vehicle * squares.count(vehicle))
            room_behind = len(before) - len(before.rstrip(EMPTY))
            room_ahead = len(after) - len(after.lstrip(EMPTY))
            others, board = before + after, list(state)
            for distance in (*range(-room_behind, 0), *range(1, room_ahead + 1)):
                place = len(before) + distance
                board[lane.start : lane.stop : lane.step] = others[:place] + body + others[place:]
                yield f"{vehicle}{distance:+}", "".join(board)

    def is_goal(self, state: str) -> bool:
        return state[self.lanes["A"][-1]] == "A"

    def draw_state(self, state: str) -> str:
        return "\n".join(along(row, state).replace(EMPTY, ".") for row in ROWS)


def lane_of(vehicle: str, board: str) -> range:
    length = board.count(vehicle)
    for lane in ROWS + COLUMNS:
        if length > 1 and vehicle * length in along(lane, board):
            return lane
    raise InvalidInstance(f"vehicle {vehicle} must be one straight piece of two squares or more")


def along(lane: range, board: str) -> str:
    return board[lane.start : lane.stop : lane.step]
