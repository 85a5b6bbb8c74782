"""New water puzzles. Jugs are written largest first, so that no reordering passes as new."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from random import Random

from solver.generation.recipe import CannotGenerate, Recipe, Source, endless
from solver.limits import Limits
from solver.puzzles import Water
from solver.puzzles.numbers import require_positive

_USUAL_CAPACITY = 20
_DOUBLINGS = 12


@dataclass(frozen=True)
class WaterRecipe(Recipe[Water]):
    jugs: int = 2
    max_capacity: int | None = None
    """None starts with small jugs, and takes larger ones whenever those run dry."""

    @property
    def lengths(self) -> range:
        return self.wanted.lengths(worthwhile=min(2, self.jugs))  # One fill is no puzzle.

    def sources(self, rng: Random, limits: Limits) -> Iterator[Source[Water]]:
        least = self.lengths.start
        if self.wanted.solvable:
            if self.lengths[-1] == 0:
                raise CannotGenerate("all jugs start empty, so every answer takes a move")
            if self.jugs == 1 and least > 1:
                raise CannotGenerate("with one jug, every answer is one move long")
            if self.jugs == 2 and len(self.lengths) == 1 and least > 1 and least % 2:
                raise CannotGenerate("with two jugs, every answer longer than 1 has an even length")
        if self.max_capacity:
            require_positive(self.max_capacity, "capacity")
            yield endless(partial(self._draw, rng, self.max_capacity), patience=20_000)
            return
        for doublings in range(_DOUBLINGS):
            capacity = max(_USUAL_CAPACITY, least) << doublings
            yield endless(partial(self._draw, rng, capacity), patience=200)

    def _draw(self, rng: Random, largest: int) -> Water:
        capacities = sorted((rng.randint(1, largest) for _ in range(self.jugs)), reverse=True)
        return Water(rng.randint(1, capacities[0]), tuple(capacities))
