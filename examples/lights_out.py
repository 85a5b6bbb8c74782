"""Lights Out: a press turns a light and its neighbours up by a level, or off from the highest.

    lightsout 010 111 010
    lightsout 0120 2101 0012 levels=3

A board is its rows, with 0 for a light that is off. All must end off. `b3` presses the second light
of the third row.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from string import ascii_lowercase, digits
from typing import Self

from solver import CellPuzzle, InvalidInstance, Option, Parts, Rule
from solver.scenes import GridScene

Lights = tuple[int, ...]


def turn_up(levels: int, *lights: int) -> list[int]:
    return [(light + 1) % levels for light in lights]


class Panel(GridScene["LightsOut"]):
    controls = "Click a light."
    colours = {"0": "#3b4252", "1": "gold"}  # noqa: RUF012

    def goal(self) -> str:
        return "Goal: all off"


@dataclass
class LightsOut(CellPuzzle[Lights]):
    lights: Lights
    width: int
    levels: int = 2

    name = "lightsout"
    optional_parts = Parts(scene=Panel)
    options = {"levels": Option("2", tuple(digits[2:]))}  # noqa: RUF012

    @classmethod
    def parse(cls, words: Sequence[str], options: Mapping[str, str]) -> Self:
        levels, widths = int(options["levels"]), set(map(len, words))
        if len(words) < 2:  # Or a file with a row on each line could be a list of boards.
            raise InvalidInstance("a board has two rows or more")
        if len(widths) != 1 or max(widths) > 26 or set("".join(words)) - set(digits[:levels]):
            raise InvalidInstance(f"the rows are equally long, of up to 26 digits below {levels}")
        return cls(tuple(map(int, "".join(words))), max(widths), levels)

    def arguments(self) -> str:
        return self.format_state(self.lights)

    def format_state(self, state: Lights) -> str:
        text = "".join(map(str, state))
        return " ".join(text[at : at + self.width] for at in range(0, len(text), self.width))

    def cell_places(self) -> list[tuple[int, int]]:
        return [divmod(cell, self.width) for cell in range(len(self.lights))]

    def start(self) -> Lights:
        return self.lights

    def rules(self) -> Iterator[Rule]:
        places, press = self.cell_places(), partial(turn_up, self.levels)
        for row, column in places:
            cross = tuple(
                c for c, (y, x) in enumerate(places) if abs(y - row) + abs(x - column) < 2
            )
            yield Rule(f"{ascii_lowercase[column]}{row + 1}", changes={cross: press})

    def goals(self) -> list[Lights]:
        return [(0,) * len(self.lights)]
