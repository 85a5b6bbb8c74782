"""New clocks. The length is drawn first and the goal placed that far away, so none is searched."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from random import Random

from solver.generation.generator import CannotGenerate, Generator, Stream, endless, setting
from solver.limits import Limits
from solver.puzzles.clock.rules import Clock


@dataclass(frozen=True)
class ClockGenerator(Generator[Clock]):
    hours: int | None = setting(None, "the dial's size.")
    """None draws each dial's size, from sizes that suit the lengths."""

    def streams(self, rng: Random, limits: Limits) -> Iterator[Stream[Clock]]:
        least = self.lengths.start
        if self.wanted.solvable is False:
            raise CannotGenerate("every clock can be solved")
        if self.hours is None:
            smallest = max(12, 2 * least)
            while True:
                yield endless(partial(self._draw, rng, smallest, 5 * smallest), most_misses=100)
                smallest *= 5
        if least > self.hours // 2:
            raise CannotGenerate(
                f"the longest answer on a {self.hours:,}-hour dial has length {self.hours // 2:,}"
            )
        yield endless(partial(self._draw, rng, self.hours, self.hours), most_misses=20_000)

    def _draw(self, rng: Random, smallest: int, largest: int) -> Clock:
        hours = rng.randint(smallest, largest)
        length = rng.randint(self.lengths.start, min(self.lengths[-1], hours // 2))
        start = rng.randrange(hours)
        return Clock(hours, start + 1, (start + rng.choice((length, -length))) % hours + 1)

    def accepts(self, candidate: Clock, limits: Limits) -> bool:
        return True
