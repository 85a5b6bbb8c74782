"""New towers, from whichever source is likely to give the lengths wanted.

Most shuffles of nine letters lie 16 to 22 moves from the goal. Nearer ones come from short walks
away from it. The deepest are too rare to meet by chance, and come from a sweep of every state.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import count, permutations
from random import Random

from solver import kernels
from solver.generation.generator import (
    CannotGenerate,
    Generator,
    Stream,
    endless,
    setting,
    with_options,
)
from solver.limits import Limits
from solver.puzzles.fruitcake.rules import Fruitcake, Towers
from solver.result import Engine, Result, Status
from solver.search import search
from solver.search.budget import LimitReached
from solver.search.distance_tables import Table, goal_table, prepare_tables, sample_at

_MOST_LETTERS_TO_SWEEP = 9
_RARE_LENGTH = 24  # Of nine letters, one shuffle in 440 lies this far or further.
_FIRST_SAMPLE = 1024
_SEARCHES_A_TABLE = 100


@dataclass(frozen=True)
class FruitcakeGenerator(Generator[Fruitcake]):
    word: str = setting("fruitcake", "the word to spell, as `--set word=`.", str, "LETTERS")
    tower: str = "A"
    allow_empty: bool = setting(False, "let towers start empty.", bool)
    _tables: dict[str, Table] = field(default_factory=dict, init=False)
    _searches: Iterator[int] = field(default_factory=count, init=False)

    def streams(self, rng: Random, limits: Limits) -> Iterator[Stream[Fruitcake]]:
        letters = len(self._solved.word)
        if self.wanted.solvable is False:
            raise CannotGenerate("every Tower of Fruitcake can be solved")
        if not self.allow_empty and (letters < 3 or self.lengths[-1] < 2):
            raise CannotGenerate("every such position has an empty tower; allow empty towers")
        if self.wanted.hardest:
            yield Stream(self._sweep(rng, limits), most_misses=None)
        elif self.lengths[-1] < 2 * letters:
            yield endless(partial(self._walk, rng), most_misses=10_000)
        elif not self._can_sweep:
            yield endless(partial(self._shuffle, rng), most_misses=10_000)
        else:
            if self.lengths.start < _RARE_LENGTH:
                yield endless(partial(self._shuffle, rng), most_misses=500)
            yield Stream(self._sweep(rng, limits), most_misses=None)

    def accepts(self, candidate: Fruitcake, limits: Limits) -> bool:
        if not (self.allow_empty or all(candidate.towers)):
            return False
        if self.wanted.min_length is None and self.wanted.max_length is None:
            return not candidate.is_goal(candidate.towers)  # A long word is too slow to solve.
        return super().accepts(candidate, limits)

    def solve(self, candidate: Fruitcake, limits: Limits) -> Result:
        """After enough searches, a table pays for itself. It changes no answer."""
        if next(self._searches) == _SEARCHES_A_TABLE and self._can_sweep:
            with suppress(LimitReached):
                self._tables.update(prepare_tables(goal_table(candidate), limits))
        return search(candidate, candidate.towers, Engine.AUTO, limits, self._tables)

    def far_starts(self, candidate: Fruitcake, limits: Limits) -> Iterator[list[Fruitcake]]:
        yield [candidate]  # All share one space, which is swept from its far end.

    def file_text(self, puzzle: Fruitcake) -> str:
        return with_options([puzzle.draw_state(puzzle.towers)], puzzle)

    @cached_property
    def _solved(self) -> Fruitcake:
        return Fruitcake.parse([self.word, "-", "-"], {"tower": self.tower, "word": self.word})

    @property
    def _can_sweep(self) -> bool:
        return len(self.word) <= _MOST_LETTERS_TO_SWEEP

    def _shuffle(self, rng: Random) -> Fruitcake:
        marks = [*self._solved.word, " ", " "]
        rng.shuffle(marks)
        return replace(self._solved, towers=tuple("".join(marks).split(" ")))

    def _walk(self, rng: Random) -> Fruitcake:
        """Away from the goal, never moving one letter twice in a row if another can move."""
        towers = rng.choice(self._solved.goals())
        near: list[Towers] = []
        for _ in range(rng.choice(self.lengths)):
            ahead = [after for _, after in self._solved.moves(towers)]
            onward = [after for after in ahead if after not in near]
            near, towers = [towers, *ahead], rng.choice(onward or ahead)
        return replace(self._solved, towers=towers)

    def _sweep(self, rng: Random, limits: Limits) -> Iterator[Fruitcake]:
        """Every position of a wanted length, in samples that grow, since each costs a sweep."""
        deepest = self._deepest(limits)
        if self.lengths.start > deepest:
            raise CannotGenerate(f"no position of {self.word} needs more than {deepest} moves")
        distances = self.lengths[: deepest + 1 - self.lengths.start]
        for distance in reversed(distances) if self.wanted.hardest else distances:
            size, more = _FIRST_SAMPLE, True
            while more:
                sample = sample_at(self._solved, distance, limits, size, rng.getrandbits(64))
                positions = [image for towers in sample for image in self._images(towers)]
                rng.shuffle(positions)
                yield from (replace(self._solved, towers=towers) for towers in positions)
                size, more = size * 32, len(sample) == size

    def _deepest(self, limits: Limits) -> int:
        if problem := kernels.problem():
            raise CannotGenerate(f"only the compiled search finds positions this rare: {problem}")
        with suppress(LimitReached):
            (table,) = prepare_tables(goal_table(self._solved), limits).values()
            return len(table.layer_sizes) - 1
        raise LimitReached(Status.OUT_OF_MEMORY, "no sweep of every position fits the limits")

    def _images(self, towers: Towers) -> list[Towers]:
        """The position, and those that differ only by towers that the goal does not tell apart."""
        canonical = self._solved.canonical
        return [image for image in permutations(towers) if canonical(image) == canonical(towers)]
