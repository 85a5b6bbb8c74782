"""Sokoban, in the fewest moves: the keeper `@` pushes every box `$` onto a goal `.`.

    sokoban #######|#@-$-.#|#######        r R R

Files are `.xsb` collections, where `*` and `+` are a box and the keeper on a goal. A solution is a
LURD string: left, up, right and down, in capitals for a push. Both may have run lengths, as `3#`.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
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
ROW = r"[-_\s\d(*]*+#"
KEEPERS_ROW = r"(?m)^(?=[-\d_ *]*+#)[-\d#_ .$*|]*+[@+][-\d#_ .$*|]*+$"
COMMENT = r";|#++ *+\d[\d.]*+[ #]*+$|#++(?=.*[^\W\d_]{2})(?: |.*[^#\s]\s*+$)"
CLOSED = r"[@+].*\|[-_]*+##[-_#]*+$"


class XsbReader(Reader):
    """Each run of rows between walls is a level. Titles, notes and solutions are passed over."""

    def claim(self) -> Claim:
        return Claim.CERTAINLY if re.search(KEEPERS_ROW, self.page.text) else super().claim()

    def read(self) -> Iterator[Draft]:
        level, first = "", 0
        for number, text in (*self.page.raw_lines(), (0, "")):
            is_comment = re.match(COMMENT, text)
            if is_row := re.match(ROW, text) and not is_comment:
                row = re.sub(r"\s", "-", unpack(text).rstrip(" \t|"))
                level, first = f"{level}|{row}", first if level else number
            # Inside a level, neither a comment nor the end of a packed line parts it.
            may_end = (is_comment or "|" in text) and re.search(CLOSED, level[-999:])
            if may_end or not (is_row or is_comment):
                if level.strip("-|#"):
                    yield Draft(first, [level[1:]])
                level = ""


def unpack(text: str) -> str:
    """`3r2(ul)` is `rrrulul`."""
    for run in r"(\d\d?)([^\d(])", r"(\d\d?)\(([^()]*+)\)":
        text = re.sub(run, lambda match: int(match[1]) * match[2], text)
    return text


class Lurd(Directions["Sokoban"]):
    def unpack(self, moves: str) -> str:
        return re.sub(r"(?i)\d++(?:[lurd]|\([\dlurd]++\))", lambda run: unpack(run[0]), moves)

    def cells(self, text: str) -> tuple[str, ...]:
        return tuple(re.sub("[-_]", " ", text).rstrip())


class Warehouse(GridScene["Sokoban"]):
    colours = MappingProxyType({"$": "#d9983f", "@": "#3d7fd9"})
    empty = ("-",)

    def squares(self, state: str) -> list[list[str | None]]:
        """Whatever lies outside the walls is no square."""
        floor = dict(zip(self.puzzle.floor, state, strict=True))
        return [
            [mark if mark == "#" else floor.get((y, x)) for x, mark in enumerate(row)]
            for y, row in enumerate(self.puzzle.rows)
        ]

    def marks(self) -> dict[Place, str]:
        return {(y, x): "$" for y, x in self.puzzle.floor if self.puzzle.rows[y][x] in "+*."}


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
