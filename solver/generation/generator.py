"""What is wanted of new instances, and what a puzzle must say to have them made."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, fields
from fractions import Fraction
from functools import partial
from itertools import groupby, repeat
from math import inf
from operator import itemgetter
from random import Random
from typing import Any, Generic, NamedTuple

from solver.errors import InvalidInstance, quote
from solver.limits import MAX_MOVES, Limits
from solver.oneline import parse
from solver.puzzle import AnyPuzzle, Kind
from solver.result import Result, Status
from solver.search import solve
from solver.search.budget import LimitReached
from solver.search.counting import Solutions, shortest_solutions
from solver.search.exploring import Origin, positions
from solver.search.exploring.explorer import sort_key


class CannotGenerate(Exception):
    """The request cannot be met. The message says why."""


class Wanted(NamedTuple):
    solvable: bool | None = True
    """None takes both kinds."""
    min_length: int | None = None
    """None leaves out only the instances that are too short to be puzzles."""
    max_length: int | None = None
    unique: bool = False
    hardest: bool = False

    def lengths(self, worthwhile: int = 1) -> range:
        most = MAX_MOVES if self.max_length is None else min(self.max_length, MAX_MOVES)
        return range(
            min(worthwhile, most) if self.min_length is None else self.min_length, most + 1
        )


class Stream(NamedTuple, Generic[Kind]):
    draws: Iterable[Kind | None]
    """Candidates, with None for an attempt that came to nothing."""
    most_misses: int | None
    """How many misses in a row show that it has run dry. None if it ends by itself."""


def endless(draw: Callable[[], Kind | None], most_misses: int) -> Stream[Kind]:
    return Stream((draw() for _ in repeat(None)), most_misses)


class Setting(NamedTuple):
    help: str
    read: Callable[[str], Any]
    """From the user's text to the value, or ValueError. `bool` makes it a switch."""
    metavar: str


def whole_number(text: str, most: float = inf) -> int:
    if not (text.strip().isdecimal() and 1 <= int(text) <= most):
        bounds = f"from 1 to {most}" if most < inf else "of 1 or more"
        raise ValueError(f"expected a whole number {bounds}, got {quote(text)}")
    return int(text)


def setting(
    default: Any, help: str, read: Callable[[str], Any] = whole_number, metavar: str = "N"
) -> Any:
    """A field of a generator that `pipeline generate --set NAME=VALUE` fills."""
    return field(default=default, metadata={Setting: Setting(help, read, metavar)})


@dataclass(frozen=True)
class Generator(Generic[Kind]):
    """A way to make instances. Nothing that it does may depend on the machine or the clock.

    A subclass is a frozen dataclass with a field for each of the puzzle's options and for each
    `setting` of its own. It defines `draw`, or `streams` if it needs several ways to draw.
    """

    wanted: Wanted

    @classmethod
    def settings(cls) -> dict[str, Setting]:
        return {each.name: each.metadata[Setting] for each in fields(cls) if each.metadata}

    def draw(self, rng: Random) -> Kind:
        """Any instance, solvable or not. InvalidInstance counts as a miss."""
        raise NotImplementedError(f"{type(self).__name__} defines no `draw`")

    def streams(self, rng: Random, limits: Limits) -> Iterator[Stream[Kind]]:
        """Where candidates come from. Each stream is used until it runs dry."""

        def as_written() -> Any:
            try:
                drawn = self.draw(rng)
            except InvalidInstance:
                return None
            return parse(str(drawn), {drawn.name: type(drawn)})

        yield endless(as_written, most_misses=10_000)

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

    def far_starts(self, candidate: Kind, limits: Limits) -> Iterator[Iterable[Kind | None]]:
        """What may take a candidate's place: the instances of each length, the longest first."""
        if candidate.starting_at(candidate.start()) is None:
            raise InvalidInstance(
                f"--hardest must start {candidate.name} anywhere; give it a starting_at method"
            )
        for distance, layer in groupby(positions(candidate, Origin.GOAL, limits), itemgetter(1)):
            if distance is None or distance < self.lengths.start:
                return
            if distance in self.lengths:
                states = sorted((state for state, _ in layer), key=partial(sort_key, candidate))
                yield map(candidate.starting_at, states)

    @staticmethod
    def solutions(puzzle: Kind, limits: Limits) -> Solutions:
        return shortest_solutions(puzzle, limits)

    @staticmethod
    def grade_of(chance: Fraction) -> str | None:
        """For a puzzle whose grades are fixed, whatever the deck."""
        return None

    def identity(self, candidate: Kind) -> Hashable:
        """What duplicates have in common."""
        return str(candidate)

    def file_text(self, puzzle: Kind) -> str:
        return f"{puzzle}\n"


@dataclass(frozen=True)
class RandomGenerator(Generator[AnyPuzzle]):
    """For a puzzle that has no generator, but defines `random`."""

    kind: type[AnyPuzzle]
    options: Mapping[str, str]
    """A value for every declared option."""

    def draw(self, rng: Random) -> AnyPuzzle:
        try:
            return self.kind.random(rng, self.options)
        except NotImplementedError as error:
            raise CannotGenerate(f"{error}; give its class a `random` method") from error


def with_options(lines: Iterable[str], puzzle: AnyPuzzle) -> str:
    """A file of these lines. Options go last, where a program that knows none will not look."""
    options = [word for word in str(puzzle).split() if "=" in word]
    return "".join(f"{line}\n" for line in (*lines, *options))
