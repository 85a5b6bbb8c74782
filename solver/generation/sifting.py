"""Sifting a generator's candidates for distinct instances that it accepts."""

from collections.abc import Hashable, Iterator
from itertools import islice
from math import inf
from random import Random
from time import perf_counter

from solver.generation.generator import CannotGenerate, Generator
from solver.limits import UNLIMITED, Limits
from solver.puzzle import Kind
from solver.result import Status
from solver.search.budget import LimitReached

_MISSES_A_FIND = 10
"""More misses are allowed with each find: the last of n instances takes about n draws."""


def generate(
    generator: Generator[Kind], count: int, seed: int, limits: Limits = UNLIMITED
) -> Iterator[Kind]:
    """Yield `count` instances, or raise CannotGenerate. A larger count only adds to the end.

    The limits apply to the search for each instance. They can end the series, but never change it.
    """
    found = 0
    try:
        for instance in islice(_sift(generator, Random(str(seed)), limits), count):
            found += 1
            yield instance
    except LimitReached as limit:
        advice = {Status.TIMEOUT: "allow more time", Status.OUT_OF_MEMORY: "allow more memory"}
        hint = f"; ask for less, or {advice[limit.status]}" if limit.status in advice else ""
        raise CannotGenerate(f"stopped with {found:,} of {count:,} found: {limit}{hint}") from limit
    if found < count:
        some = f"only {found:,} of the {count:,} distinct instances asked for"
        raise CannotGenerate(f"found {some if found else 'no such instance'}; widen the request")


def _sift(generator: Generator[Kind], rng: Random, limits: Limits) -> Iterator[Kind]:
    seen: set[Hashable] = set()
    searching_since = perf_counter()
    for draws, most_misses in generator.streams(rng, limits):
        misses, allowed = 0, inf if most_misses is None else most_misses
        for candidate in draws:
            if perf_counter() - searching_since > (limits.seconds or inf):
                raise LimitReached(Status.TIMEOUT, f"nothing new within {limits.seconds:g} s")
            misses += 1
            if candidate is not None and (identity := generator.identity(candidate)) not in seen:
                seen.add(identity)
                if generator.accepts(candidate, limits):
                    yield candidate
                    misses, allowed, searching_since = 0, allowed + _MISSES_A_FIND, perf_counter()
            if misses > allowed:
                break
