"""New water puzzles. Jugs are written largest first, so that no reordering passes as new."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import groupby
from random import Random

from solver.generation.generator import (
    CannotGenerate,
    Generator,
    Stream,
    endless,
    setting,
    whole_number,
)
from solver.integers import require_positive
from solver.limits import Limits
from solver.puzzles.water.rules import Water
from solver.search.exploring import Origin, positions

_USUAL_CAPACITY = 20
_DOUBLINGS = 12
_MOST_JUGS = 500  # Even at 100 digits each, they fit the limit on an instance's size.


@dataclass(frozen=True)
class WaterGenerator(Generator[Water]):
    jugs: int = setting(2, "how many jugs. 2 by default.", partial(whole_number, most=_MOST_JUGS))
    max_capacity: int | None = setting(None, "the largest jug. By default, as lengths need.")
    """None starts with small jugs, and takes larger ones whenever those run dry."""

    @property
    def lengths(self) -> range:
        return self.wanted.lengths(worthwhile=min(2, self.jugs))  # One fill is no puzzle.

    def streams(self, rng: Random, limits: Limits) -> Iterator[Stream[Water]]:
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
            yield endless(partial(self._draw, rng, self.max_capacity), most_misses=20_000)
            return
        for doublings in range(_DOUBLINGS):
            capacity = max(_USUAL_CAPACITY, least) << doublings
            yield endless(partial(self._draw, rng, capacity), most_misses=200)

    def far_starts(self, candidate: Water, limits: Limits) -> Iterator[list[Water]]:
        """Jugs start empty, so it is the amount that is moved away."""
        found = positions(candidate, Origin.START, limits)
        lengths = {amount: distance for levels, distance in found for amount in levels}
        amounts = sorted(lengths.keys() - {0}, key=lambda amount: (lengths[amount], amount))
        for length, equals in groupby(reversed(amounts), lengths.get):
            if length in self.lengths:
                yield [replace(candidate, amount=amount) for amount in equals]

    def _draw(self, rng: Random, largest: int) -> Water:
        capacities = sorted((rng.randint(1, largest) for _ in range(self.jugs)), reverse=True)
        return Water(rng.randint(1, capacities[0]), tuple(capacities))
