"""What is wanted of new instances, and what a puzzle must say to have them made."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import repeat
from random import Random
from typing import Generic, NamedTuple, TypeVar

from solver.budget import LimitReached
from solver.errors import InvalidInstance
from solver.limits import MAX_MOVES, Limits
from solver.oneline import parse
from solver.puzzle import AnyPuzzle
from solver.result import Result, Status
from solver.search import solve

Kind = TypeVar("Kind", bound=AnyPuzzle)


class CannotGenerate(Exception):
    """The request cannot be met. The message says why."""


class Wanted(NamedTuple):
    solvable: bool | None = True
    """None takes both kinds."""
    min_length: int | None = None
    """None leaves out only the instances that are too short to be puzzles."""
    max_length: int | None = None

    def lengths(self, worthwhile: int = 1) -> range:
        most = MAX_MOVES if self.max_length is None else min(self.max_length, MAX_MOVES)
        return range(
            min(worthwhile, most) if self.min_length is None else self.min_length, most + 1
        )


class Source(NamedTuple, Generic[Kind]):
    draws: Iterable[Kind | None]
    """Candidates, with None for an attempt that came to nothing."""
    patience: int | None
    """How many misses in a row show that it has run dry. None if it ends by itself."""


def endless(draw: Callable[[], Kind | None], patience: int) -> Source[Kind]:
    return Source((draw() for _ in repeat(None)), patience)


@dataclass(frozen=True)
class Recipe(ABC, Generic[Kind]):
    """A way to make instances. Nothing that it does may depend on the machine or the clock."""

    wanted: Wanted

    @abstractmethod
    def sources(self, rng: Random, limits: Limits) -> Iterator[Source[Kind]]:
        """Where candidates come from. Each source is used until it runs dry."""

    @property
    def lengths(self) -> range:
        return self.wanted.lengths()

    def accepts(self, candidate: Kind, limits: Limits) -> bool:
        result = self.solve(candidate, limits)
        if result.status is Status.SOLVED:
            return self.wanted.solvable is not False and len(result.moves) in self.lengths
        if result.status is Status.UNSOLVABLE:
            return not self.wanted.solvable
        if result.status is Status.INVALID:
            return False
        # To pass over it would give a slow machine other instances than a fast one.
        raise LimitReached(result.status, f"{candidate}: {result.message}")

    def solve(self, candidate: Kind, limits: Limits) -> Result:
        return solve(candidate, limits=limits)

    def identity(self, candidate: Kind) -> Hashable:
        """What duplicates have in common."""
        return str(candidate)

    def file_text(self, puzzle: Kind) -> str:
        return f"{puzzle}\n"


@dataclass(frozen=True)
class PluginRecipe(Recipe[AnyPuzzle]):
    """Any puzzle that defines `random`."""

    kind: type[AnyPuzzle]
    options: Mapping[str, str]
    """A value for every declared option."""

    def sources(self, rng: Random, limits: Limits) -> Iterator[Source[AnyPuzzle]]:
        yield endless(lambda: self._draw(rng), patience=10_000)

    def _draw(self, rng: Random) -> AnyPuzzle | None:
        try:
            drawn = self.kind.random(rng, self.options)
        except NotImplementedError as error:
            raise CannotGenerate(f"{error}; give its class a `random` method") from error
        except InvalidInstance:
            return None
        # Judge the instance that its file will hold.
        return parse(str(drawn), {self.kind.name: self.kind})


def with_options(lines: Iterable[str], puzzle: AnyPuzzle) -> str:
    """A file of these lines. Options go last, where a program that knows none will not look."""
    options = [word for word in str(puzzle).split() if "=" in word]
    return "".join(f"{line}\n" for line in (*lines, *options))
