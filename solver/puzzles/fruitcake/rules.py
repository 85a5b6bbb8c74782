"""Tower of Fruitcake: restack the `letters` of three `towers` until one spells the `word`.

    fruitcake krf uict ae            t
                                  f  c
                                  r  i  e
                                  k  u  a
                                  A  B  C

A move takes the top letter of one tower to another. Towers are written bottom first, and `-` is
an empty one.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import permutations
from types import MappingProxyType
from typing import TYPE_CHECKING, Self

from solver import kernels
from solver.errors import IllegalMove, InvalidInstance, quote
from solver.limits import MAX_LETTERS
from solver.parts import Parts
from solver.puzzle import Option, Puzzle
from solver.puzzles.fruitcake.words import count_states, goal_key

if TYPE_CHECKING:
    from solver.kernels.kernel import Kernel
    from solver.search.bounds import Bound

Towers = tuple[str, ...]

TOWER_NAMES = "ABC"
MOVES = {
    f"move({TOWER_NAMES[source]},{TOWER_NAMES[target]})": (source, target)
    for source, target in permutations(range(3), 2)
}
GOAL_TOWERS = {"A": (0,), "B": (1,), "C": (2,), "any": (0, 1, 2)}

_in_order = lru_cache(maxsize=256)(sorted)


@dataclass(frozen=True)
class Fruitcake(Puzzle[Towers]):
    towers: Towers
    tower: str = "A"
    word: str = "fruitcake"

    name = "fruitcake"
    optional_parts = Parts(
        reader="solver.puzzles.fruitcake.reading:FruitcakeReader",
        notation="solver.puzzles.fruitcake.notation:FruitcakeNotation",
        generator="solver.puzzles.fruitcake.generating:FruitcakeGenerator",
        scene="solver.puzzles.fruitcake.scene:FruitcakeScene",
    )
    options = MappingProxyType(
        {"tower": Option("A", tuple(GOAL_TOWERS)), "word": Option("fruitcake")}
    )
    reversible = True

    def __post_init__(self) -> None:
        if len(self.towers) != 3:
            raise InvalidInstance(
                f"fruitcake takes three towers, got {len(self.towers)}; write - for an empty one"
            )
        if self.tower not in GOAL_TOWERS:
            raise InvalidInstance(f"tower must be A, B, C or any, got {quote(self.tower)}")
        letters = "".join(self.towers)
        if len(letters) > MAX_LETTERS or len(self.word) > MAX_LETTERS:
            raise InvalidInstance(f"this is past the limit of {MAX_LETTERS} letters")
        if not self.word.isalpha():
            raise InvalidInstance(f"word must be made of letters, got {quote(self.word)}")
        if sorted(letters) != _in_order(self.word):
            raise InvalidInstance(wrong_letters(letters, self.word))

    @classmethod
    def parse(cls, words: Sequence[str], options: Mapping[str, str]) -> Self:
        towers = tuple(["" if word == "-" else word.lower() for word in words])
        return cls(towers, options["tower"], options["word"].lower())

    def arguments(self) -> str:
        return self.format_state(self.towers)

    def format_state(self, state: Towers) -> str:
        a, b, c = state
        return f"{a or '-'} {b or '-'} {c or '-'}"

    def draw_state(self, state: Towers) -> str:
        return self.format_state(state).replace(" ", "\n")

    def start(self) -> Towers:
        return self.towers

    def moves(self, state: Towers) -> Iterator[tuple[str, Towers]]:
        for move, (source, _) in MOVES.items():
            if state[source]:
                yield move, self.apply(state, move)

    def apply(self, state: Towers, move: str) -> Towers:
        """A move from an empty tower is legal and changes nothing."""
        try:
            source, target = MOVES[move]
        except KeyError:
            fault = "is not a move between two towers, such as move(A,B)"
            raise IllegalMove(f"{quote(move)} {fault}") from None
        if not (letters := state[source]):
            return state
        towers = [*state]
        towers[source] = letters[:-1]
        towers[target] += letters[-1]
        return tuple(towers)

    def is_goal(self, state: Towers) -> bool:
        return self.word in state and state.index(self.word) in GOAL_TOWERS[self.tower]

    def canonical(self, state: Towers) -> Towers:
        """Towers that the goal does not tell apart are interchangeable."""
        if self.tower == "any":
            return tuple(sorted(state))
        goal = TOWER_NAMES.index(self.tower)
        left, right = state[goal - 1], state[goal - 2]
        return (state[goal], left, right) if left < right else (state[goal], right, left)

    def goals(self) -> Sequence[Towers]:
        return [
            tuple(self.word if tower == goal else "" for tower in range(3))
            for goal in GOAL_TOWERS[self.tower]
        ]

    def known_state_count(self) -> int:
        return count_states(self.word)

    def goal_key(self, start: Towers) -> str:
        return goal_key(self.word, self.tower == "any")

    def kernel(self, start: Towers) -> Kernel | None:
        return kernels.create(__name__, self.word, start, GOAL_TOWERS[self.tower])

    def compiled_bound(self) -> Bound | None:
        from solver.puzzles.fruitcake.bound import SplitBound

        return None if kernels.problem() else SplitBound(self.word, GOAL_TOWERS[self.tower])


def wrong_letters(letters: str, word: str) -> str:
    have, need = Counter(letters), Counter(word)
    faults = [
        f"{fault} {', '.join(map(repr, sorted(difference.elements())))}"
        for fault, difference in (("missing", need - have), ("extra", have - need))
        if difference
    ]
    return f"the towers must hold the letters of {quote(word)}: {'; '.join(faults)}"
