"""Sokoban, in the fewest moves: the keeper `@` pushes every box `$` onto a goal `.`.

    sokoban #######|#@-$-.#|#######        r R R

Files are `.xsb` collections, where `*` and `+` are a box and the keeper on a goal. A solution is a
LURD string: left, up, right and down, in capitals for a push. Both may have run lengths, as `3#`.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from types import MappingProxyType
from typing import Self

from solver import CellPuzzle, InvalidInstance, Parts, Rule
from solver.marking import Directions
from solver.reading import Claim, Draft, Reader
from solver.scenes import GridScene

Place = tuple[int, int]
STEPS = {"l": (0, -1), "u": (-1, 0), "r": (0, 1), "d": (1, 0)}
HOLDS = {"@": "@", "+": "@", "$": "$", "*": "$", ".": "-", "-": "-"}
ON_A_GOAL = {"@": "+", "$": "*", "-": "."}
COMMENT = r"#+ +(?:\d[\d.]*|.*[^\W\d_]{2}.*)[ #]*$"
PACKED_MOVES = r"(?i)(?<!\S)(?:\d*[lurd]|\d+\([lurd]+\))++(?!\w)"


class XsbReader(Reader):
    """Each run of rows between walls is a level. Titles, notes and solutions are passed over."""

    def claim(self) -> Claim:
        is_level = re.search(r"(?m)^[-\d#_ .$*|]*#[-\d_ .$*]*+[@+][-\d#_ .$*|]*+$", self.page.text)
        return Claim.CERTAINLY if is_level else super().claim()

    def read(self) -> Iterator[Draft]:
        lines = (line for line in self.page.raw_lines() if not re.match(COMMENT, line.text))
        for is_level, group in groupby(lines, lambda line: is_a_row(line.text)):
            if is_level:
                numbers, rows = zip(*group, strict=True)
                level = "|".join(re.sub(r"\s", "-", unpack(row).rstrip()) for row in rows)
                yield Draft(numbers[0], [level.rstrip("|").replace("||", "|")])


def is_a_row(text: str) -> bool:
    """A damaged row counts too, so that its level is refused and not cut in two."""
    return bool(re.match(r"[-_\s\d(*]*+[#$@]", text)) and not re.search(r"[^\W\d_]{2}", text)


def unpack(text: str) -> str:
    """`3r2(ul)` is `rrrulul`."""
    return re.sub(
        r"(\d\d?)(?:\(([^()]*+)\)|(\D))", lambda run: int(run[1]) * (run[2] or run[3]), text
    )


class Lurd(Directions["Sokoban"]):
    def clean(self, text: str) -> str:
        return super().clean(re.sub(PACKED_MOVES, lambda moves: unpack(moves[0]), text))

    def cells(self, text: str) -> tuple[str, ...]:
        return tuple(re.sub("[-_]", " ", text).rstrip())


class Warehouse(GridScene["Sokoban"]):
    colours = MappingProxyType({"#": "gray", "$": "tan", "*": "lightgreen", ".": "honeydew"})
    empty = (" ",)


@dataclass
class Sokoban(CellPuzzle[str]):
    rows: list[str]
    floor: list[Place]
    """The squares that the keeper could reach if there were no boxes. Each is a cell."""

    name = "sokoban"
    extensions = (".xsb", ".sok")
    optional_parts = Parts(XsbReader, Lurd, scene=Warehouse)

    @classmethod
    def parse(cls, words: Sequence[str], options: Mapping[str, str]) -> Self:
        rows = (text := "-".join(words).replace("_", "-")).split("|")
        if stray := re.search("[^-#@+$*.|]", text):
            raise InvalidInstance(f"{stray[0]!r} is none of the marks # @ + $ * . and space")
        marks = {(y, x): mark for y, row in enumerate(rows) for x, mark in enumerate(row)}
        floor = [place for place, mark in marks.items() if mark in "@+"]
        if len(floor) != 1 or text.count("$") != text.count(".") + text.count("+"):
            raise InvalidInstance("a level has one keeper, and as many boxes as goals")
        for y, x in floor:
            if (y, x) not in marks:
                raise InvalidInstance("the walls must close the level in")
            near = [(y + down, x + right) for down, right in STEPS.values()]
            floor += [place for place in near if marks.get(place) != "#" and place not in floor]
        if any(marks[place] in "$." for place in marks.keys() - floor):
            raise InvalidInstance("a box or a goal is walled off from the keeper")
        return cls(rows, sorted(floor))

    def arguments(self) -> str:
        return "|".join(self.rows)

    def start(self) -> str:
        return "".join(HOLDS[self.rows[y][x]] for y, x in self.floor)

    def rules(self) -> Iterator[Rule]:
        cells = {place: cell for cell, place in enumerate(self.floor)}
        for (y, x), here in cells.items():
            for move, (down, right) in STEPS.items():
                if (near := cells.get((y + down, x + right))) is not None:
                    yield Rule(move, {here: "@", near: "-"}, {here: "-", near: "@"})
                    if (far := cells.get((y + 2 * down, x + 2 * right))) is not None:
                        needs = {here: "@", near: "$", far: "-"}
                        yield Rule(move.upper(), needs, {here: "-", near: "@", far: "$"})

    def goal_patterns(self) -> list[dict[int, str]]:
        return [{cell: "$" for cell, (y, x) in enumerate(self.floor) if self.rows[y][x] in "+*."}]

    def draw_state(self, state: str) -> str:
        grid = [list(row) for row in self.rows]
        for (y, x), holds in zip(self.floor, state, strict=True):
            grid[y][x] = ON_A_GOAL[holds] if grid[y][x] in "+*." else holds
        return "\n".join("".join(row).replace("-", " ") for row in grid)

    def format_state(self, state: str) -> str:
        return self.draw_state(state).replace(" ", "-").replace("\n", "|")
