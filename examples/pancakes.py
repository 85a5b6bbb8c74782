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

Stack = tuple[int, ...]


@dataclass(frozen=True)
class Shuffles(Generator["Pancakes"]):
    size: int = setting(8, "how many pancakes.")

    def draw(self, rng: Random) -> "Pancakes":
        return Pancakes(tuple(rng.sample(range(1, self.size + 1), self.size)))


@dataclass
class Pancakes(CellPuzzle[Stack]):
    stack: Stack

    name = "pancakes"
    optional_parts = Parts(generator=Shuffles)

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
