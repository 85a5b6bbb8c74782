"""Peg solitaire on any board: jump a peg over its neighbour into a hole, until one is left.

    pegs -oo-/oo.o/-oo-        The move `a2-c2` counts columns from the left and rows from the top.

`o` is a peg, `.` a hole, and `-`, `#` or a space is off the board. Where there is an `x`, that is
the peg, and `o` a hole. With `finish=centre` the last peg must be in the middle.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from types import MappingProxyType
from typing import Self

from solver import CellPuzzle, InvalidInstance, Option, Parts, Rule
from solver.reading import Claim, Draft, Reader

Place = tuple[int, int]


class PegsReader(Reader):
    """One board, drawn with a space between its holes or without."""

    def claim(self) -> Claim:
        return Claim.CERTAINLY if self.page.hint.kind is self.kind else Claim.NO

    def read(self) -> Iterator[Draft]:
        lines = [line for line in self.page.raw_lines() if line.text.strip()]
        drawn = [line for line in lines if not line.text.lower().strip("ox.-#/ ")]
        self.check_notes(line for line in lines if line not in drawn and line.text[0] != "#")
        if drawn and drawn[-1].number - drawn[0].number >= len(drawn):
            raise InvalidInstance("the board has a gap in it; keep one board a file")
        rows = [text.rstrip() for _, text in drawn]
        for margin in (0, 1):
            if not "".join(row[margin + 1 :: 2] + row[:margin] for row in rows).strip():
                rows = [row[margin::2] for row in rows]
                break
        yield from (Draft(line.number, ["/".join(rows).replace(" ", "-")]) for line in drawn[:1])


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
