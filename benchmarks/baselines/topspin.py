"""TopSpin from its bare rules: `ring 2 1 4 3 5`, where `turnK` reverses four cells from K."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

from solver import CellPuzzle, Rule

Ring = tuple[int, ...]


@dataclass
class TopSpin(CellPuzzle[Ring]):
    ring: Ring

    name = "ring"

    @classmethod
    def parse(cls, words: Sequence[str], options: Mapping[str, str]) -> Self:
        return cls(tuple(map(int, words)))

    def arguments(self) -> str:
        return " ".join(map(str, self.ring))

    def start(self) -> Ring:
        return self.ring

    def rules(self) -> Iterator[Rule]:
        size = len(self.ring)
        for at in range(size):
            yield Rule(f"turn{at}", copies={(at + i) % size: (at + 3 - i) % size for i in range(4)})

    def goals(self) -> list[Ring]:
        return [tuple(sorted(self.ring))]
