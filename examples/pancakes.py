"""Pancakes: flip the top of the stack until it is sorted, with the smallest on top.

    pancakes 3 1 4 2

A stack is the sizes from 1 or from 0, top first. `flip3` turns over the top three.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from random import Random
from typing import Self

from solver import CellPuzzle, InvalidInstance, Parts, Rule
from solver.generation import Generator, setting
from solver.scenes import Gesture, Picture, Piece, Scene, Spot, box, text

Stack = tuple[int, ...]


@dataclass(frozen=True)
class Shuffles(Generator["Pancakes"]):
    size: int = setting(8, "how many pancakes.")

    def draw(self, rng: Random) -> "Pancakes":
        return Pancakes(tuple(rng.sample(range(1, self.size + 1), self.size)))


class Plate(Scene["Pancakes"]):
    controls = "Click a pancake to turn it over, with all those above it."

    def picture(self, state: Stack) -> Picture:
        width, height = len(state) + 3, len(state)
        spots, pieces = [], []
        for row, size in enumerate(state):
            spots.append([Spot(f"pancake {row + 1}", (0, row, width, 1), f"size {size}")])
            body = box("body", (-size / 2 - 1, 0.06, size + 2, 0.88), corner=0.44)
            shapes = [body, text("label", str(size), 0, 0.5, 0.5)]
            where, colour = (
                f"translate({width / 2}px, {row}px)",
                f"hsl(36 80% {80 - 28 * size / height}%)",
            )
            pieces.append(Piece(str(size), where, shapes, colour=colour))
        plate = box("wall", (0, height, width, 0.3), corner=0.15)
        return Picture((0, 0, width, height + 0.3), [plate], spots, pieces, self.goal())

    def gestures(self, before: Stack, move: str, after: Stack) -> list[Gesture]:
        return [Gesture([move], tap=f"pancake {move.removeprefix('flip')}")]


@dataclass
class Pancakes(CellPuzzle[Stack]):
    stack: Stack

    name = "pancakes"
    optional_parts = Parts(generator=Shuffles, scene=Plate)

    @classmethod
    def parse(cls, words: Sequence[str], options: Mapping[str, str]) -> Self:
        sizes = re.findall(r"[^\s,;\[\](){}]+", " ".join(words))
        stack = tuple(int(size) if size.isdecimal() else -1 for size in sizes)
        if 0 in stack:
            stack = tuple(size + 1 for size in stack)
        if not stack or sorted(stack) != list(range(1, len(stack) + 1)):
            raise InvalidInstance("a stack has each size from 1 up once, as in 3 1 4 2")
        return cls(stack)

    def arguments(self) -> str:
        return self.format_state(self.stack)

    def format_state(self, state: Stack) -> str:
        return " ".join(map(str, state))

    def start(self) -> Stack:
        return self.stack

    def rules(self) -> Iterator[Rule]:
        for count in range(2, len(self.stack) + 1):
            yield Rule(f"flip{count}", copies={cell: count - 1 - cell for cell in range(count)})

    def goals(self) -> list[Stack]:
        return [tuple(sorted(self.stack))]
