"""Sliding tiles on any rectangle: the 8-puzzle, the 15-puzzle and their kin. A move, and
so an arrow key, says where the gap goes.

    tiles 1,2,3/4,0,6/7,5,8        1 2 3
                                   4 . 6        D R
                                   7 5 8

The `gap` is written 0. In the goal the tiles are in order and the gap comes
last, or with `gap=first` first, as in Korf's list of 15-puzzles. Any other goal is given as
`goal=1,2,3/8,0,4/7,6,5`, or drawn under `Goal:`. A square board may do without the slashes.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain
from math import isqrt
from types import MappingProxyType
from typing import Self

from solver import CellPuzzle, InvalidInstance, Option, Parts, Rule
from solver.marking import Directions
from solver.reading import GridReader, Marks

Board = tuple[int, ...]
STEPS = {"U": (-1, 0), "L": (0, -1), "R": (0, 1), "D": (1, 0)}


class TilesReader(GridReader):
    marks = Marks("0123456789", blanks="0.-_*?□xXb")


@dataclass
class Tiles(CellPuzzle[Board]):
    board: Board
    width: int
    gap: str = "last"
    goal: str = ""

    name = "tiles"
    options = MappingProxyType({"gap": Option("last", ("last", "first")), "goal": Option("")})
    optional_parts = Parts(TilesReader, Directions)

    @classmethod
    def parse(cls, words: Sequence[str], options: Mapping[str, str]) -> Self:
        board, width = read_board(" ".join(words))
        if not options["goal"]:
            return cls(board, width, options["gap"])
        goal, across = read_board(options["goal"])
        if (len(goal), across) != (len(board), width):
            raise InvalidInstance("the goal must have the shape of the board")
        usual = (cls(board, width, gap) for gap in ("last", "first"))
        other = cls(board, width, goal=layout(len(goal), width).format(*goal))
        return next((puzzle for puzzle in usual if puzzle.goals() == [goal]), other)

    def arguments(self) -> str:
        return self.format_state(self.board)

    def format_state(self, state: Board) -> str:
        return layout(len(state), self.width).format(*state)

    def start(self) -> Board:
        return self.board

    def rules(self) -> tuple[Rule, ...]:
        return slides(len(self.board), self.width)

    def goals(self) -> list[Board]:
        tiles = range(1, len(self.board))
        in_order = (*tiles, 0) if self.gap == "last" else (0, *tiles)
        return [read_board(self.goal)[0] if self.goal else in_order]

    def why_unsolvable(self, state: Board) -> str | None:
        """Each move is one swap, and takes the gap to a square of the other colour."""
        homes = list(map(self.goals()[0].index, state))
        gap = state.index(0)
        swaps = sum(divmod(gap, self.width)) + sum(divmod(homes[gap], self.width))
        for square in range(len(homes)):
            while (home := homes[square]) != square:
                homes[square], homes[home], swaps = homes[home], home, swaps + 1
        return "the tiles are an odd number of swaps from the goal" if swaps % 2 else None

    def cell_places(self) -> list[tuple[int, int]]:
        return [divmod(square, self.width) for square in range(len(self.board))]

    def cell_label(self, value: int) -> str:
        return str(value or ".")


def read_board(text: str) -> tuple[Board, int]:
    """The tiles and the width."""
    rows = TilesReader.marks.read(text)
    if len(rows) == 1 and len(rows[0]) == 17:  # Korf's are numbered.
        del rows[0][0]
    tiles = list(chain(*rows))
    board = tuple(map(int, tiles)) if "".join(tiles).isdecimal() else ()
    width = len(rows[0]) if len(rows) > 1 else isqrt(len(board))
    if len(board) < 2 or sorted(board) != list(range(len(board))):
        raise InvalidInstance("a board has each tile from 1 up once, and 0 for the gap")
    if len(set(map(len, rows))) > 1 or (len(rows) == 1 and width**2 != len(board)):
        raise InvalidInstance("the rows must be of one length, with / between them")
    return board, width


@cache
def slides(size: int, width: int) -> tuple[Rule, ...]:
    """Cached, since a batch asks for the rules of every instance."""
    places = {divmod(square, width): square for square in range(size)}
    return tuple(
        Rule(move, needs={gap: 0}, sets={tile: 0}, copies={gap: tile})
        for move, (down, right) in STEPS.items()
        for (row, column), gap in places.items()
        if (tile := places.get((row + down, column + right))) is not None
    )


@cache
def layout(size: int, width: int) -> str:
    return "/".join([",".join(["{}"] * width)] * (size // width))
