"""Sifting a generator's candidates for distinct instances that it accepts."""

from collections.abc import Hashable, Iterable, Iterator
from contextlib import contextmanager
from fractions import Fraction
from itertools import islice
from math import inf
from random import Random
from time import perf_counter
from typing import Generic

from solver.generation.generator import CannotGenerate, Generator
from solver.generation.twins import Twins
from solver.limits import UNLIMITED, Limits
from solver.puzzle import Kind
from solver.result import Status
from solver.search.budget import LimitReached
from solver.search.counting import is_unique

_MISSES_A_FIND = 10
"""More misses are allowed with each find: the last of n instances takes about n draws."""


def generate(
    generator: Generator[Kind], count: int, seed: int, limits: Limits = UNLIMITED
) -> Iterator[Kind]:
    """Yield `count` instances, or raise CannotGenerate. A larger count only adds to the end.

    The limits apply to the search for each instance. They can end the series, but never change it.
    """
    found = 0
    for instance in islice(_Sieve(generator, limits).sift(Random(str(seed))), count):
        found += 1
        yield instance
    if found < count:
        raise CannotGenerate(f"found no {'other' if found else 'such'} instance; widen the request")


def difficulty(generator: Generator[Kind], puzzle: Kind, limits: Limits) -> tuple[int, Fraction]:
    """Its length and its chance."""
    with _advising():
        solutions = generator.solutions(puzzle, limits)
        return len(next(iter(solutions))), solutions.odds().chance


@contextmanager
def _advising() -> Iterator[None]:
    try:
        yield
    except LimitReached as limit:
        advice = {Status.TIMEOUT: "allow more time", Status.OUT_OF_MEMORY: "allow more memory"}
        hint = f"; ask for less, or {advice[limit.status]}" if limit.status in advice else ""
        raise CannotGenerate(f"{limit}{hint}") from limit


class _Sieve(Generic[Kind]):
    def __init__(self, generator: Generator[Kind], limits: Limits) -> None:
        self._generator, self._limits = generator, limits
        self._twins, self._seen = Twins(), set[Hashable]()
        self._searching_since = perf_counter()

    def sift(self, rng: Random) -> Iterator[Kind]:
        with _advising():
            for draws, most_misses in self._generator.streams(rng, self._limits):
                misses, allowed = 0, inf if most_misses is None else most_misses
                for candidate in draws:
                    if (kept := self._kept_for(candidate)) is not None:
                        yield kept
                        misses, allowed = 0, allowed + _MISSES_A_FIND
                        self._searching_since = perf_counter()
                    elif (misses := misses + 1) > allowed:
                        break

    def _kept_for(self, candidate: Kind | None) -> Kind | None:
        """Itself or, for the hardest, one of the farthest starts that have not been tried."""
        layers: Iterable[Iterable[Kind | None]] = [[candidate]]
        if candidate is not None and self._generator.wanted.hardest:
            layers = self._generator.far_starts(candidate, self._limits)
        for layer in layers:
            tried = len(self._seen)
            kept = next(filter(self._is_wanted, layer), None)
            if len(self._seen) > tried:
                return kept
        return None

    def _is_wanted(self, candidate: Kind | None) -> bool:
        generator, limits = self._generator, self._limits
        if perf_counter() - self._searching_since > (limits.seconds or inf):
            raise LimitReached(Status.TIMEOUT, f"nothing new within {limits.seconds:g} s")
        if candidate is None:
            return False
        if (identity := generator.identity(candidate)) in self._seen:
            return False
        self._seen.add(identity)
        if not (generator.accepts(candidate, limits) and self._twins.is_new(candidate)):
            return False
        return not generator.wanted.unique or is_unique(generator.solutions(candidate, limits))
