"""Peg solitaire on any board: jump a peg over its neighbour into a hole, until one is left.

    pegs -oo-/oo.o/-oo-        The move `a2-c2` counts columns from the left and rows from the top.

`o` is a peg, `.` a hole, and `-`, `#` or a space is off the board. Where `x` is the commonest mark,
that is the peg. With `finish=centre` the last peg must be in the middle.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from types import MappingProxyType
from typing import Self

from solver import CellPuzzle, InvalidInstance, Option, Parts, Rule
from solver.reading import Draft, Reader

Place = tuple[int, int]
ROW = r" *+[-ox.#/][-ox.#/ ]*+"


class PegsReader(Reader):
    """One board, drawn with a space between its holes or without."""

    def formats(self) -> list[Iterator[Draft]]:
        return [self.drawing()]

    def drawing(self) -> Iterator[Draft]:
        lines = [line for line in self.page.raw_lines() if not re.match(r"#+ .*\w\w", line.text)]
        drawn = {n: text.rstrip() for n, text in lines if re.fullmatch(ROW, text.lower())}
        if sum(is_row for is_row, _ in groupby(line.number in drawn for line in lines)) > 1:
            raise InvalidInstance("the board has a gap in it; keep one board a file")
        rows = list(drawn.values())
        holes = sorted(len(re.findall("(?i)[ox.]", row)) for row in rows)
        if len(rows) > 3 and holes == list(range(1, len(rows) + 1)):
            raise InvalidInstance("this could be a triangle, whose jumps these rules do not have")
        if not re.search(r"\S\S", " ".join(rows)):
            if len({len(row) % 2 for row in rows}) > 1:
                raise InvalidInstance("the rows are staggered, but the holes must be in columns")
            rows = [row[(len(row) - 1) % 2 :: 2] for row in rows]
        if drawn:
            yield Draft(min(drawn), ["/".join(rows).replace(" ", "-")], uses=drawn)


@dataclass
class Pegs(CellPuzzle[str]):
    holes: dict[Place, str]
    finish: str = "any"

    name = "pegs"
    options = MappingProxyType({"finish": Option("any", ("any", "centre"))})
    optional_parts = Parts(reader=PegsReader)
    equal_lengths = True

    @classmethod
    def parse(cls, words: Sequence[str], options: Mapping[str, str]) -> Self:
        text = "/".join(words).lower().replace("#", "-")
        if "x" in text and "o" in text and ("." in text or text.count("x") <= text.count("o")):
            raise InvalidInstance("x could be a peg or not; write o for a peg, . for a hole, and -")
        rows = (text.replace("o", ".").replace("x", "o") if "x" in text else text).split("/")
        holes = {(y, x): c for y, row in enumerate(rows) for x, c in enumerate(row) if c != "-"}
        if set(holes.values()) - {"."} != {"o"} or max(map(len, rows)) > 26:
            raise InvalidInstance("a board has up to 26 columns of o, . and -, with a peg o")
        return cls(holes, options["finish"])

    def arguments(self) -> str:
        return self.format_state(self.start())

    def format_state(self, state: str) -> str:
        marks = dict(zip(self.holes, state, strict=True))
        rows, columns = (range(max(axis) + 1) for axis in zip(*marks, strict=True))
        return "/".join("".join(marks.get((y, x), "-") for x in columns) for y in rows)

    def start(self) -> str:
        return "".join(self.holes.values())

    def rules(self) -> Iterator[Rule]:
        cells = {place: cell for cell, place in enumerate(self.holes)}
        for (y, x), peg in cells.items():
            for down, right in (-1, 0), (0, -1), (0, 1), (1, 0):
                end = y + 2 * down, x + 2 * right
                over, hole = cells.get((y + down, x + right)), cells.get(end)
                if over is not None and hole is not None:
                    needs, sets = {peg: "o", over: "o", hole: "."}, {peg: ".", over: ".", hole: "o"}
                    yield Rule(f"{name_of((y, x))}-{name_of(end)}", needs, sets)

    def goal_patterns(self) -> Iterator[dict[int, str]]:
        centre = tuple((min(axis) + max(axis)) / 2 for axis in zip(*self.holes, strict=True))
        for last in self.holes:
            if self.finish == "any" or last == centre:
                yield {cell: ".o"[place == last] for cell, place in enumerate(self.holes)}

    def cell_places(self) -> list[Place]:
        return list(self.holes)


def name_of(place: Place) -> str:
    return f"{chr(ord('a') + place[1])}{place[0] + 1}"
