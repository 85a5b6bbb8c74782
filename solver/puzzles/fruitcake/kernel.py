"""Tower of Fruitcake's kernel.

A state is one word: towers A, B and C end to end, bottom first, at four bits a letter, under a top
byte with the heights of A and B. A letter is coded as its first place in the goal word.

In a canonical form the goal's tower goes first, and interchangeable towers are sorted. Their
heights give its `shape`, and their letters a permutation, which together make its rank. So keys
know neither the letters' names nor which tower is the goal's, and one table serves them all.
"""

from functools import lru_cache
from itertools import permutations

import cython
from cython.cimports.solver.kernels.kernel import Kernel
from cython.cimports.solver.kernels.keys import Symmetry
from cython.cimports.solver.kernels.native import index, indexes, word, words
from cython.cimports.solver.kernels.vectors import Permutations

MOST_LETTERS = 14
MOVE_NAMES = [f"move({source},{target})" for source in "ABC" for target in "ABC"]
LETTERS = cython.declare(word, (1 << 56) - 1)


def create(goal_word: str, towers: tuple[str, ...], goal_towers: tuple[int, ...]) -> Kernel | None:
    return Fruitcake(goal_word, towers, goal_towers) if len(goal_word) <= MOST_LETTERS else None


@cython.cclass
class Fruitcake(Kernel):
    goal_word: str
    goal_towers: tuple[int, ...]
    size: cython.int
    goal_tower: cython.int
    any_tower: cython.bint
    spelt: word

    def __init__(
        self,
        goal_word: str,
        towers: tuple[str, ...],
        goal_towers: tuple[int, ...],
        is_exact: bool = False,
    ) -> None:
        self.goal_word, self.goal_towers, self.size = goal_word, goal_towers, len(goal_word)
        self.goal_tower, self.any_tower = goal_towers[0], len(goal_towers) > 1
        self.spelt = _pack(goal_word, goal_word)
        self.symmetry, self.ranking = _keys(self.spelt, self.size, goal_towers, is_exact)
        self.width, self.max_moves, self.is_undirected = 1, 6, True
        self.key_range = self.ranking.size
        letters: word = _pack("".join(towers), goal_word)
        self.start = [letters | _heights(len(towers[0]), len(towers[1]))]
        self.goals = [
            self.spelt | _heights(self.size * (tower == 0), self.size * (tower == 1))
            for tower in goal_towers
        ]

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def expand(self, state: words, children: words, moves: indexes) -> cython.int:
        a: cython.int = state[0] >> 56 & 15
        b: cython.int = state[0] >> 60
        c: cython.int = self.size - a - b
        letters: word = state[0] & LETTERS
        ab: cython.int = a + b
        count: cython.int = 0
        if a:
            children[0], moves[0] = _lift(letters, a - 1, ab - 1) | _heights(a - 1, b + 1), 1
            children[1], moves[1] = _lift(letters, a - 1, self.size - 1) | _heights(a - 1, b), 2
            count = 2
        if b:
            children[count] = _lift(letters, ab - 1, a) | _heights(a + 1, b - 1)
            children[count + 1] = _lift(letters, ab - 1, self.size - 1) | _heights(a, b - 1)
            moves[count], moves[count + 1] = 3, 5
            count += 2
        if c:
            children[count] = _lift(letters, self.size - 1, a) | _heights(a + 1, b)
            children[count + 1] = _lift(letters, self.size - 1, ab) | _heights(a, b + 1)
            moves[count], moves[count + 1] = 6, 7
            count += 2
        return count

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def is_goal(self, state: words) -> cython.bint:
        if state[0] & LETTERS != self.spelt:
            return False
        towers = cython.declare(word[3])
        _split(self.size, state[0], towers)
        tower: word = (
            max(towers[0], towers[1], towers[2]) if self.any_tower else towers[self.goal_tower]
        )
        return tower >> 56 == cython.cast(word, self.size)

    @cython.cfunc
    def move_name(self, move: index) -> str:
        return MOVE_NAMES[move]

    def exact(self) -> Kernel:
        return Fruitcake(self.goal_word, self._towers(self.start[0]), self.goal_towers, True)

    def folded(self) -> Kernel:
        return Fruitcake(self.goal_word, self._towers(self.start[0]), self.goal_towers)

    def positions(self, state: list[int]) -> list[tuple[str, ...]]:
        towers = self._towers(state[0])
        if self.symmetry is None:
            return [towers]
        goal = self.goal_tower
        return sorted(
            {x for x in permutations(towers) if self.any_tower or x[goal] == towers[goal]}
        )

    def _towers(self, state: word) -> tuple[str, ...]:
        letters = "".join([self.goal_word[state >> 4 * at & 15] for at in range(self.size)])
        a, b = state >> 56 & 15, state >> 60
        return letters[:a], letters[a : a + b], letters[a + b :]


@lru_cache(maxsize=256)
def _keys(
    spelt: int, size: int, goal_towers: tuple[int, ...], is_exact: bool
) -> tuple[Symmetry | None, Permutations]:
    """An `exact` kernel leaves the towers in their own order."""
    sorted_towers = 0 if is_exact else 3 if len(goal_towers) > 1 else 2
    symmetry = None if is_exact else TowerSwaps(size, goal_towers)
    return symmetry, Shapes(spelt, size, sorted_towers)


@cython.final
@cython.cclass
class TowerSwaps(Symmetry):
    size: cython.int
    goal_tower: cython.int
    any_tower: cython.bint

    def __init__(self, size: cython.int, goal_towers: tuple[int, ...]) -> None:
        self.size, self.goal_tower, self.any_tower = size, goal_towers[0], len(goal_towers) > 1

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def canonical(self, states: words, count: cython.int, forms: words) -> cython.void:
        towers = cython.declare(word[3])
        i: cython.int
        for i in range(count):
            self._arrange(states[i], towers)
            forms[i] = _joined(towers)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def restore(self, forms: words, count: cython.int) -> cython.void:
        towers = cython.declare(word[3])
        i: cython.int
        for i in range(count if self.goal_tower else 0):
            _split(self.size, forms[i], towers)
            towers[0], towers[self.goal_tower] = towers[self.goal_tower], towers[0]
            forms[i] = _joined(towers)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def twins(self, state: words) -> cython.int:
        towers = cython.declare(word[3])
        self._arrange(state[0], towers)
        if not self.any_tower:
            return 1 if towers[1] == towers[2] else 2
        equal_pairs: cython.int = (towers[0] == towers[1]) + (towers[1] == towers[2])
        return 6 if equal_pairs == 0 else 3 if equal_pairs == 1 else 1

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _arrange(self, state: word, towers: words) -> cython.void:
        """Split the state into towers, in the canonical order."""
        _split(self.size, state, towers)
        first: word = towers[0]
        second: word = towers[1]
        third: word = towers[2]
        if self.any_tower:
            first, second = min(first, second), max(first, second)
            first, third = min(first, third), max(first, third)
        elif self.goal_tower == 1:
            first, second = second, first
        elif self.goal_tower == 2:
            first, third = third, first
        towers[0], towers[1], towers[2] = first, min(second, third), max(second, third)


@cython.final
@cython.cclass
class Shapes(Permutations):
    """The shape is the leading digit of the letters' rank."""

    offsets: word[256]
    """By a form's top byte, what to add to it to put its shape just above its letters instead."""
    heights: cython.uchar[120]
    """By shape, that top byte."""
    per_order: cython.double

    def __init__(self, spelt: word, size: cython.int, sorted_towers: cython.int) -> None:
        """So many towers, counted from the last, rise in height."""
        Permutations.__init__(self, spelt, size, 4)
        shapes: word = 0
        first: cython.int
        second: cython.int
        for first in range(size // (3 if sorted_towers == 3 else 1) + 1):
            for second in range((size - first) // (2 if sorted_towers else 1) + 1):
                top: word = _heights(first, second)
                self.offsets[top >> 56] = (shapes << 4 * size) - top
                self.heights[shapes] = top >> 56
                shapes += 1
        self.per_order = 1.0 / self.size
        self.size *= shapes

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def rank(self, forms: words, count: cython.int, ranks: words) -> cython.void:
        i: cython.int
        for i in range(count):
            ranks[i] = forms[i] + self.offsets[forms[i] >> 56]
        Permutations.rank(self, ranks, count, ranks)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def unrank(self, ranks: words, count: cython.int, forms: words) -> cython.void:
        orders: word = self.lehmer.factorials[self.lehmer.size]
        i: cython.int
        for i in range(count):
            forms[i] = ranks[i] - self._shape(ranks[i]) * orders
        Permutations.unrank(self, forms, count, forms)
        for i in range(count):
            forms[i] |= cython.cast(word, self.heights[self._shape(ranks[i])]) << 56

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _shape(self, rank: cython.longlong) -> word:
        """Quicker than dividing, and exact for ranks of far fewer than 53 bits."""
        return cython.cast(cython.longlong, (rank + 0.5) * self.per_order)


def moved(state: word, size: cython.int, move: index) -> word:
    """The state after one legal move."""
    source: cython.int = move // 3
    target: cython.int = move % 3
    a: word = state >> 56 & 15
    b: word = state >> 60
    ends = cython.declare(cython.int[3])
    ends[0], ends[1], ends[2] = a, a + b, size
    letters: word = _lift(state & LETTERS, ends[source] - 1, ends[target] - (target > source))
    return letters | _heights(a + (target == 0) - (source == 0), b + (target == 1) - (source == 1))


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _split(size: cython.int, state: word, towers: words) -> cython.void:
    """Write each tower as its letters under a byte with its height."""
    a: word = state >> 56 & 15
    b: word = state >> 60
    towers[0] = _below(state, a) | a << 56
    towers[1] = _below(state >> 4 * a, b) | b << 56
    towers[2] = (state & LETTERS) >> 4 * (a + b) | (size - a - b) << 56


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _joined(towers: words) -> word:
    a: word = towers[0] >> 56
    b: word = towers[1] >> 56
    return (towers[0] | towers[1] << 4 * a | towers[2] << 4 * (a + b)) & LETTERS | _heights(a, b)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _lift(letters: word, source: cython.int, target: cython.int) -> word:
    """Take the letter out of one place, and put it in so that it ends up at another."""
    rest: word = _below(letters, source) | letters >> 4 * source + 4 << 4 * source
    letter: word = letters >> 4 * source & 15
    return _below(rest, target) | (rest >> 4 * target << 4 | letter) << 4 * target


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _below(letters: word, place: word) -> word:
    return letters & (cython.cast(word, 1) << 4 * place) - 1


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _heights(a: word, b: word) -> word:
    return a << 56 | b << 60


@cython.cfunc
def _pack(letters: str, goal_word: str) -> word:
    packed: word = 0
    letter: cython.Py_UCS4
    for letter in reversed(letters):
        code: cython.Py_ssize_t = 0
        while code < len(goal_word) and goal_word[code] != letter:
            code += 1
        packed = packed << 4 | code
    return packed
