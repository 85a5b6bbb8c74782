"""A plugin for the soak: a puzzle that is solved at once, and notes when and by which process."""

import os
import time
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

from solver import Puzzle

LOG = "witness.log"


@dataclass(frozen=True)
class Witness(Puzzle[int]):
    name = "witness"
    number: int

    @classmethod
    def parse(cls, words: Sequence[str], options: Mapping[str, str]) -> Self:
        return cls(int(words[0]))

    def arguments(self) -> str:
        return str(self.number)

    def start(self) -> int:
        return 0

    def moves(self, state: int) -> Iterable[tuple[str, int]]:
        return ()

    def is_goal(self, state: int) -> bool:
        with open(LOG, "a") as log:
            log.write(f"{self}\t{os.getpid()}\t{time.time()}\n")
        return True
