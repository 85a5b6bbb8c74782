"""A plugin that brings every optional part: push a crate along a corridor, as `#@$ .#` draws it."""

import re
from dataclasses import dataclass

from solver import InvalidInstance, Parts, Puzzle
from solver.generation import Generator, setting
from solver.marking import Notation
from solver.reading import Claim, Draft, Reader
from solver.scenes import GridScene


class CratesReader(Reader):
    def claim(self):
        return Claim.CERTAINLY if re.search(r"(?m)^#.*@.*#$", self.page.text) else Claim.NO

    def read(self):
        for number, text in self.page.raw_lines():
            if text.startswith("#"):
                yield Draft(number, [text.replace(" ", "-")])
            elif text == "raise":
                raise KeyError(text)


class CratesNotation(Notation):
    move = re.compile(r"(?i)\b(?:left|right)\b|(?<![^lr\s])[lr](?![^lr\s])")

    def meant(self, move, state):
        return ["left" if move[0][0].lower() == "l" else "right"]


@dataclass(frozen=True)
class CratesGenerator(Generator):
    gap: int = setting(1, "the floor between the crate and its goal.")

    def draw(self, rng):
        return Crates(f"#@{'-' * rng.randint(0, 9)}${'-' * self.gap}.#")


class CratesScene(GridScene):
    empty = ("-",)
    colours = {"#": "rgb(1, 2, 3)"}  # noqa: RUF012


@dataclass(frozen=True)
class Crates(Puzzle):
    row: str

    name = "crates"
    extensions = (".xsb",)
    optional_parts = Parts(CratesReader, CratesNotation, CratesGenerator, CratesScene)

    @classmethod
    def parse(cls, words, options):
        if not re.fullmatch(r"#-*@-*\$-*\.-*#", " ".join(words)):
            raise InvalidInstance("a corridor has a keeper, a crate and a goal between two walls")
        return cls(words[0])

    def arguments(self):
        return self.row

    def start(self):
        return self.row.index("@"), self.row.index("$")

    def moves(self, state):
        keeper, crate = state
        if keeper > 1:
            yield "left", (keeper - 1, crate)
        if self.row[pushed := max(crate, keeper + 2)] != "#":
            yield "right", (keeper + 1, pushed)

    def is_goal(self, state):
        return self.row[state[1]] == "."

    def draw_state(self, state):
        marks = {state[0]: "@", state[1]: "$"}
        return "".join(marks.get(at, mark) for at, mark in enumerate(re.sub("[@$]", "-", self.row)))
