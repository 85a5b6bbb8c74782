"""Sliding tiles on any rectangle: the 8-puzzle, the 15-puzzle and their kin.

    tiles 1,2,3/4,0,6/7,5,8        1 2 3
                                   4 . 6        D R
                                   7 5 8

A move says where the `gap`, written 0, goes. In the goal the tiles are in order and the gap comes
last, or with `gap=first` first. A square board may do without the slashes. A file has a board on
each line, or grids with blank lines between them, each under its size or not. Korf's list of
15-puzzles needs `--set gap=first`.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain, groupby
from math import isqrt
from types import MappingProxyType
from typing import Self

from solver import CellPuzzle, InvalidInstance, Option, Parts, Rule
from solver.reading import Claim, Draft, Reader

Board = tuple[int, ...]
STEPS = {"U": (-1, 0), "L": (0, -1), "R": (0, 1), "D": (1, 0)}
FIFTEEN = (1, 2, 3, 6, 7), (4, 5, 8, 9, 12), (10, 11, 13, 14, 15)


class TilesReader(Reader):
    may_hold_hash = False

    def claim(self) -> Claim:
        return Claim.CERTAINLY if self.page.hint.kind is self.kind else Claim.NO

    def read(self) -> Iterator[Draft]:
        for _, block in groupby(enumerate(self.page.lines()), lambda at: at[1].number - at[0]):
            lines = [line for _, line in block]
            rows = [re.findall(r"[^\s,]+", text) for _, text in lines]
            height, width = str(len(rows) - 1), str(len(rows[-1]))
            is_sized = rows[0] in ([height], [height, width]) and len(rows[0]) < len(rows[-1])
            grid = Draft(lines[0].number, ["/".join(map(",".join, rows[is_sized:]))])
            are_boards = (self.page.form(self.kind, self.draft(line)) for line in lines)
            is_list = not self.page.form(self.kind, grid) and any(are_boards)
            yield from map(self.draft, lines) if is_list else [grid]


@dataclass
class Tiles(CellPuzzle[Board]):
    board: Board
    width: int
    gap: str = "last"

    name = "tiles"
    options = MappingProxyType({"gap": Option("last", ("last", "first"))})
    optional_parts = Parts(reader=TilesReader)

    @classmethod
    def parse(cls, words: Sequence[str], options: Mapping[str, str]) -> Self:
        text = ",".join(words).replace("_", "0").replace(".", "0")
        marks = text if "," in text else ",".join(text)  # Up to 9, commas may be left out.
        rows = [row.replace(",", " ").split() for row in marks.split("/")]
        board = tuple(map(int, chain(*rows)))
        board = board[1:] if len(rows) == 1 and len(board) == 17 else board  # Korf's are numbered.
        width = len(rows[0]) if len(rows) > 1 else isqrt(len(board))
        if len(board) < 2 or sorted(board) != list(range(len(board))):
            raise InvalidInstance("a board has each tile from 1 up once, and 0 for the gap")
        if len(set(map(len, rows))) > 1 or (len(rows) == 1 and width**2 != len(board)):
            raise InvalidInstance("the rows must be of one length, with / between them")
        return cls(board, width, options["gap"])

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
        return [(*tiles, 0) if self.gap == "last" else (0, *tiles)]

    def groups(self) -> list[Board]:
        """Tiles that are neighbours in the goal. Small boards need none."""
        size = len(self.board)
        if (size, self.width) == (16, 4):
            return [tuple(t if self.gap == "first" else 16 - t for t in each) for each in FIFTEEN]
        count = 5 if size < 20 else 4 if size < 40 else 2
        return [tuple(range(tile, tile + count)) for tile in range(1, size, count) if size > 10]

    def why_unsolvable(self, state: Board) -> str | None:
        """Each move is one swap, and takes the gap to a square of the other colour."""
        homes = [(tile - (self.gap == "last")) % len(state) for tile in state]
        gap = state.index(0)
        swaps = sum(divmod(gap, self.width)) + sum(divmod(homes[gap], self.width))
        for square in range(len(homes)):
            while (home := homes[square]) != square:
                homes[square], homes[home], swaps = homes[home], home, swaps + 1
        return "the tiles are an odd number of swaps from order" if swaps % 2 else None

    def cell_places(self) -> list[tuple[int, int]]:
        return [divmod(square, self.width) for square in range(len(self.board))]

    def cell_label(self, value: int) -> str:
        return str(value or ".")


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
