"""Rush Hour: slide vehicles along their length until the red car reaches the right edge.

A board is its 36 squares by rows, in the notation of Michael Fogleman's database: `o` or `.` is
empty, `x` is a wall, and each capital letter is a vehicle. The red car is A, or X as on the cards.
The move `B+2`, or `BD2` on the cards, slides B two squares down or right, and `B-1` one back.

    pipeline solve examples/boards --plugin examples/rush_hour.py
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from string import ascii_uppercase
from typing import Self

from solver import CellPuzzle, InvalidInstance, Parts, Rule
from solver.marking import Notation
from solver.reading import GridReader, Marks
from solver.scenes import GridScene

SIDE = 6
EMPTY = "o"
ROWS = [range(row * SIDE, (row + 1) * SIDE) for row in range(SIDE)]
COLUMNS = [range(column, SIDE * SIDE, SIDE) for column in range(SIDE)]
EXIT_ROW = ROWS[2]


class Lots(GridReader):
    marks = Marks(f"{ascii_uppercase}x", blanks="o.-_")


class Cards(Notation["RushHour"]):
    move = re.compile(r"(?<![\w+-])([A-Z]) ?(?i:([-+udlr])(?:p|own|eft|ight)?) ?(\d)\b")

    def meant(self, move: re.Match[str], state: str) -> list[str]:
        vehicle, way, distance = move[1], move[2].upper(), int(move[3])
        lane = self.puzzle.lanes.get(vehicle)
        if not lane or way not in ("+-LR" if lane in ROWS else "+-UD"):
            return []
        to_the_edge = SIDE - 1 - state.rindex(vehicle) % SIDE
        if (vehicle, way, distance) == (self.puzzle.red, "R", to_the_edge + 2):
            distance = to_the_edge  # The cards drive the red car off the board.
        return [f"{vehicle}{'+' if way in '+RD' else '-'}{distance}"]


class CarPark(GridScene["RushHour"]):
    def marks(self) -> dict[tuple[int, int], str]:
        red = self.puzzle.red
        return {(self.puzzle.lanes[red][0] // SIDE, SIDE): red}


@dataclass
class RushHour(CellPuzzle[str]):
    board: str
    lanes: dict[str, range]
    """For each vehicle, in alphabetical order, the row or column that it slides along."""
    red: str

    name = "rush-hour"
    optional_parts = Parts(Lots, Cards, scene=CarPark)

    @classmethod
    def parse(cls, words: Sequence[str], options: Mapping[str, str]) -> Self:
        # A row of the database has the number of moves before the board, and a count after it.
        is_row = len(words) in (2, 3) and all(map(str.isdigit, words[::2]))
        board = "".join(words[1:2] if is_row else words).replace(".", EMPTY).replace("/", "")
        if not re.fullmatch("[A-Zox]{36}", board):
            raise InvalidInstance("a board is 36 squares, each o, ., x or a capital letter")
        lanes = {vehicle: lane_of(vehicle, board) for vehicle in sorted(set(board) - {EMPTY, "x"})}
        on_exit_row = [vehicle for vehicle in lanes if lanes[vehicle] == EXIT_ROW]
        reds = [vehicle for vehicle in on_exit_row if vehicle in "AXR"] or on_exit_row or ["A"]
        if reds[0] not in "AX" and lanes.get("A") in ROWS:
            reds.append("A")
        if len(reds) > 1:
            raise InvalidInstance(f"the red car could be {' or '.join(reds)}; name it alone X")
        if reds[0] not in "AXR" or lanes.get(reds[0]) not in ROWS:
            raise InvalidInstance("a board needs a car A that lies along a row, or X on the third")
        return cls(board, lanes, reds[0])

    def arguments(self) -> str:
        return self.board

    def start(self) -> str:
        return self.board

    def rules(self) -> Iterator[Rule]:
        for vehicle, lane in self.lanes.items():
            yield from slides(vehicle, self.board.count(vehicle), lane)

    def goal_patterns(self) -> list[dict[int, str]]:
        return [{self.lanes[self.red][-1]: self.red}]

    def cell_places(self) -> list[tuple[int, int]]:
        return [divmod(square, SIDE) for square in range(SIDE * SIDE)]

    def cell_label(self, value: str) -> str:
        return value.replace(EMPTY, ".")

    def draw_state(self, state: str) -> str:
        return super().draw_state(state).replace(" ", "")


@cache
def slides(vehicle: str, length: int, lane: range) -> list[Rule]:
    """A rule for each place and distance. The squares that it crosses must be empty."""
    rules, last = [], SIDE - length
    for distance in (*range(-last, 0), *range(1, last + 1)):
        for place in range(max(0, -distance), last + 1 - max(0, distance)):
            old, new = lane[place:][:length], lane[place + distance :][:length]
            crossed = lane[place + min(0, distance) :][: length + abs(distance)]
            needs = dict.fromkeys(crossed, EMPTY) | dict.fromkeys(old, vehicle)
            sets = dict.fromkeys(old, EMPTY) | dict.fromkeys(new, vehicle)
            rules.append(Rule(f"{vehicle}{distance:+}", needs, sets))
    return rules


def lane_of(vehicle: str, board: str) -> range:
    length = board.count(vehicle)
    for lane in ROWS + COLUMNS:
        if length > 1 and vehicle * length in board[lane.start : lane.stop : lane.step]:
            return lane
    raise InvalidInstance(f"vehicle {vehicle} must be one straight piece of two squares or more")
