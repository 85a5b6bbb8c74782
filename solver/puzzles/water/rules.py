"""Water: measure an `amount` with unmarked `jugs`, each of a known `capacity`.

    water 4 5 3        0 0 -> 5 0 -> 2 3 -> 2 0 -> 0 2 -> 5 2 -> 4 3

A move fills a jug, empties one, or pours one into another. A state is the `levels` of the jugs.
Jugs count from 1 in moves and from 0 in code.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from math import gcd
from typing import TYPE_CHECKING, Self

from solver import kernels
from solver.errors import IllegalMove, InvalidInstance, quote
from solver.integers import read_integer, require_positive
from solver.parts import Parts
from solver.puzzle import Puzzle

if TYPE_CHECKING:
    from solver.kernels.kernel import Kernel

Levels = tuple[int, ...]

_MANY_JUGS = 100


@dataclass(frozen=True)
class Water(Puzzle[Levels]):
    amount: int
    capacities: Levels

    name = "water"
    optional_parts = Parts(
        reader="solver.puzzles.water.reading:WaterReader",
        notation="solver.puzzles.water.notation:WaterNotation",
        generator="solver.puzzles.water.generating:WaterGenerator",
        scene="solver.puzzles.water.scene:WaterScene",
    )

    def __post_init__(self) -> None:
        require_positive(self.amount, "the amount")
        if not self.capacities:
            raise InvalidInstance("water needs at least one jug after the amount, as in 4 5 3")
        for capacity in self.capacities:
            require_positive(capacity, "capacity")

    @classmethod
    def parse(cls, words: Sequence[str], options: Mapping[str, str]) -> Self:
        if not words:
            raise InvalidInstance("water takes the amount and then each jug, as in 4 5 3")
        amount = read_integer(words[0], "the amount")
        return cls(amount, tuple([read_integer(word, "capacity") for word in words[1:]]))

    def arguments(self) -> str:
        return f"{self.amount} {self.format_state(self.capacities)}"

    def format_state(self, state: Levels) -> str:
        return " ".join(map(str, state))

    def start(self) -> Levels:
        return (0,) * len(self.capacities)

    def moves(self, state: Levels) -> Iterator[tuple[str, Levels]]:
        wet = [jug for jug, level in enumerate(state) if level]
        roomy = [jug for jug, level in enumerate(state) if level < self.capacities[jug]]
        for jug in roomy:
            yield f"fill({jug + 1})", _with_level(state, jug, self.capacities[jug])
        for jug in wet:
            yield f"empty({jug + 1})", _with_level(state, jug, 0)
        for source in wet:
            for target in roomy:
                if source != target:
                    yield f"pour({source + 1},{target + 1})", self._pour(state, source, target)

    def apply(self, state: Levels, move: str) -> Levels:
        """Filling a full jug, and the like, is legal and changes nothing."""
        action, source, target = _read_move(move, len(state))
        if action == "pour":
            return self._pour(state, source, target)
        return _with_level(state, source, self.capacities[source] if action == "fill" else 0)

    def _pour(self, state: Levels, source: int, target: int) -> Levels:
        """Tip source into target until one is empty or the other full."""
        moved = min(state[source], self.capacities[target] - state[target])
        after = list(state)
        after[source] -= moved
        after[target] += moved
        return tuple(after)

    def is_goal(self, state: Levels) -> bool:
        return self.amount in state

    def why_unsolvable(self, state: Levels) -> str | None:
        if self.amount > (largest := max(self.capacities)):
            return f"{self.amount} does not fit the largest jug, which holds {largest}"
        if self.amount % (step := gcd(*self.capacities, *state)):
            return f"every level is a multiple of {step}, the jugs' gcd, and {self.amount} is not"
        return None

    def obvious_path(self, state: Levels) -> list[str] | None:
        """A fill and a pour, where so many jugs would make even that a search of gigabytes."""
        if len(state) < _MANY_JUGS or any(state):
            return None
        first = {size: jug for jug, size in reversed(list(enumerate(self.capacities, 1)))}
        if self.amount in first:
            return [f"fill({first[self.amount]})"]
        for jug, size in enumerate(self.capacities, 1):
            if target := first.get(size - self.amount):
                return [f"fill({jug})", f"pour({jug},{target})"]
        return None

    def canonical(self, state: Levels) -> Levels:
        """Jugs of one capacity are interchangeable, so sort their levels."""
        if not self._twins:
            return state
        levels = list(state)
        for jugs in self._twins:
            for jug, level in zip(jugs, sorted([state[jug] for jug in jugs]), strict=True):
                levels[jug] = level
        return tuple(levels)

    @cached_property
    def _twins(self) -> list[list[int]]:
        by_capacity: dict[int, list[int]] = {}
        for jug, capacity in enumerate(self.capacities):
            by_capacity.setdefault(capacity, []).append(jug)
        return [jugs for jugs in by_capacity.values() if len(jugs) > 1]

    def kernel(self, start: Levels) -> Kernel | None:
        return kernels.create(__name__, self.amount, self.capacities, start)


def _with_level(state: Levels, jug: int, level: int) -> Levels:
    after = list(state)
    after[jug] = level
    return tuple(after)


@lru_cache(maxsize=4096)
def _read_move(move: str, jugs: int) -> tuple[str, int, int]:
    """The action, its jug and, for a pour, the jug that receives."""
    match = re.fullmatch(r"(fill|empty|pour)\(([0-9]{1,9})(?:,([0-9]{1,9}))?\)", move)
    if not match or (match[1] == "pour") != bool(match[3]):
        raise IllegalMove(f"{quote(move)} is not a move such as fill(1), empty(2) or pour(1,2)")
    source, target = int(match[2]) - 1, int(match[3] or match[2]) - 1
    if not (0 <= source < jugs and 0 <= target < jugs):
        raise IllegalMove(f"{move} names a jug outside 1..{jugs}")
    if match[3] and source == target:
        raise IllegalMove(f"{move} pours a jug into itself")
    return match[1], source, target
