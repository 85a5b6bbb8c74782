"""A lower bound for long words, from the distance tables of short ones.

Deleting letters from a Fruitcake leaves a Fruitcake, and a move shifts one letter. So if a `split`
deals the letters into `parts`, their distances add up to no more than the whole's. Copies of a
letter stay together, since nobody knows which will end where.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import lru_cache
from heapq import nlargest
from random import Random
from typing import TYPE_CHECKING, Any, NamedTuple

from solver import kernels
from solver.limits import UNLIMITED
from solver.puzzles.fruitcake.words import count_states, goal_key
from solver.search.bounds import Bound
from solver.search.budget import Budget

if TYPE_CHECKING:
    from solver.kernels.estimator import Estimator
    from solver.kernels.kernel import Kernel
    from solver.puzzles.fruitcake.rules import Towers
    from solver.search.distance_tables import Recipe, Table

_LONGEST_PART = 9
_SPLITS_KEPT = 8
_MOST_TABLES = 24

Split = tuple[str, ...]


class Part(NamedTuple):
    word: str
    kernel: Any
    table: Table
    distance: int


class SplitBound(Bound):
    def __init__(self, word: str, goal_towers: Sequence[int]) -> None:
        self._word, self._goal_towers = word, goal_towers
        self.states = count_states(word)

    def recipes(self) -> Sequence[Recipe]:
        return _recipes(self._word)

    def compiled(self, start: Towers, tables: Mapping[str, Table]) -> tuple[Kernel, Estimator]:
        """With the splits that say most about this start."""
        from solver.puzzles.fruitcake.kernel_bound import create

        best: dict[int, Sequence[Sequence[Part]]] = {}
        for tower in self._goal_towers:
            weighed = (
                [_part(word, self._word, start, tower, tables) for word in split]
                for split in _splits(self._word)
            )
            best[tower] = nlargest(_SPLITS_KEPT, weighed, lambda s: sum(p.distance for p in s))
        return create(self._word, start, best)


def _part(word: str, whole: str, start: Towers, tower: int, tables: Mapping[str, Table]) -> Part:
    towers = tuple(" ".join(start).translate(_deleting_others(word, whole)).split(" "))
    kernel = kernels.create(__name__, word, towers, (tower,))
    table = tables[goal_key(word)]
    return Part(word, kernel, table, len(table.search(kernel, Budget(UNLIMITED))))


@lru_cache(maxsize=4096)
def _deleting_others(word: str, whole: str) -> dict[int, None]:
    return dict.fromkeys(map(ord, set(whole).difference(word)))


@lru_cache(maxsize=64)
def _recipes(word: str) -> list[Recipe]:
    from solver.search.distance_tables import kernel_table

    parts = {goal_key(part): part for split in _splits(word) for part in split}
    return [
        recipe._replace(states=count_states(part) // 2)
        for key, part in parts.items()
        for recipe in kernel_table(key, kernels.create(__name__, part, (part, "", ""), (0,)))
    ]


@lru_cache(maxsize=64)
def _splits(word: str) -> list[Split]:
    """Random ones, more for a longer word, while their tables cost about as much as one.

    Distinct letters need the same tables however they are split. Repeats make many patterns.
    """
    size = _LONGEST_PART if len(word) > 12 else _LONGEST_PART - 1
    allowance = 1.5 * count_states("abcdefghi"[:size])
    rng, letters = Random(0), list(dict.fromkeys(word))
    splits: dict[Split, None] = {}
    costs: dict[str, int] = {}
    for _ in range(2 ** min(max(0, len(word) - 7), 10)):
        split = _deal(word, rng.sample(letters, len(letters)), size)
        more = costs | {goal_key(part): count_states(part) for part in split}
        is_cheap = sum(more.values()) <= allowance and len(more) <= _MOST_TABLES
        if not splits or more == costs or is_cheap:
            splits[split], costs = None, more
    return list(splits)


def _deal(word: str, letters: Sequence[str], size: int) -> Split:
    """Each letter goes to the first part with room. One with too many copies goes to none."""
    parts: list[str] = []
    for copies in (letter * word.count(letter) for letter in letters):
        roomy = (at for at, part in enumerate(parts) if len(part + copies) <= size)
        if (at := next(roomy, None)) is not None:
            parts[at] += copies
        elif len(copies) <= _LONGEST_PART:
            parts.append(copies)
    return tuple(sorted("".join(filter(part.__contains__, word)) for part in parts))
