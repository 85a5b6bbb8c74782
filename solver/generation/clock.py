"""New clocks. The length is drawn first and the goal placed that far away, so none is searched."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from random import Random

from solver.generation.recipe import CannotGenerate, Recipe, Source, endless
from solver.limits import Limits
from solver.puzzles import Clock


@dataclass(frozen=True)
class ClockRecipe(Recipe[Clock]):
    hours: int | None = None
    """None draws each dial's size, from sizes that suit the lengths."""

    def sources(self, rng: Random, limits: Limits) -> Iterator[Source[Clock]]:
        least = self.lengths.start
        if self.wanted.solvable is False:
            raise CannotGenerate("every clock can be solved")
        if self.hours is None:
            smallest = max(12, 2 * least)
            while True:
                yield endless(partial(self._draw, rng, smallest, 5 * smallest), patience=100)
                smallest *= 5
        if least > self.hours // 2:
            raise CannotGenerate(
                f"the longest answer on a {self.hours:,}-hour dial has length {self.hours // 2:,}"
            )
        yield endless(partial(self._draw, rng, self.hours, self.hours), patience=20_000)

    def _draw(self, rng: Random, smallest: int, largest: int) -> Clock:
        hours = rng.randint(smallest, largest)
        length = rng.randint(self.lengths.start, min(self.lengths[-1], hours // 2))
        start = rng.randrange(hours)
        return Clock(hours, start + 1, (start + rng.choice((length, -length))) % hours + 1)

    def accepts(self, candidate: Clock, limits: Limits) -> bool:
        return True
