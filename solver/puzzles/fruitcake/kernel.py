"""Tower of Fruitcake's kernel.

A state is one word: towers A, B and C end to end, bottom first, at four bits a letter, under a top
byte with the heights of A and B. A letter is coded as its first place in the goal word.

A key is a rank. The goal's tower goes first and interchangeable towers are sorted. Their heights
give the `shape`, and their letters give a permutation. So keys know neither the letters' names nor
which tower is the goal's, and one table serves them all.
"""

import cython
from cython.cimports.solver.kernels.kernel import Kernel
from cython.cimports.solver.kernels.native import index, indexes, word, words

MOST_LETTERS = 14
MOVE_NAMES = [f"move({source},{target})" for source in "ABC" for target in "ABC"]
LETTERS = cython.declare(word, (1 << 56) - 1)
ONE_ABOVE = cython.declare(word, 0x1111111111111110)


def create(goal_word: str, towers: tuple[str, ...], goal_towers: tuple[int, ...]) -> Kernel | None:
    return Fruitcake(goal_word, towers, goal_towers) if len(goal_word) <= MOST_LETTERS else None


@cython.cclass
class Fruitcake(Kernel):
    size: cython.int
    goal_tower: cython.int
    any_tower: cython.bint
    spelt: word
    smaller: word
    """For each letter, four bits that count the word's letters with a lower code."""
    weights: word[15]
    shape_starts: word[15]
    """The first rank for each height of the first tower, in units of all the permutations."""

    def __init__(
        self, goal_word: str, towers: tuple[str, ...], goal_towers: tuple[int, ...]
    ) -> None:
        self.size = len(goal_word)
        self.goal_tower, self.any_tower = goal_towers[0], len(goal_towers) > 1
        self.spelt = _pack(goal_word, goal_word)
        i: cython.int
        permutations: word = 1
        for i in range(self.size):
            self.smaller += ONE_ABOVE << 4 * (self.spelt >> 4 * i & 15)
            self.weights[self.size - 1 - i] = permutations
            permutations *= i + 1
        shapes: word = 0
        for i in range(self.size // 3 + 1 if self.any_tower else self.size + 1):
            self.shape_starts[i] = shapes
            shapes += (self.size - i) // 2 + 1
        self.weights[14] = permutations
        self.width, self.max_moves, self.key_range = 1, 6, shapes * permutations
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
        _arrange(self, state[0], towers)
        return towers[2 if self.any_tower else 0] >> 56 == cython.cast(word, self.size)

    @cython.cfunc
    def move_name(self, move: index) -> str:
        return MOVE_NAMES[move]

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def identify(self, states: words, count: cython.int, keys: words) -> cython.void:
        towers = cython.declare(word[3])
        i: cython.int
        place: cython.int
        for i in range(count):
            _arrange(self, states[i], towers)
            first: cython.int = towers[0] >> 56
            second: cython.int = towers[1] >> 56
            letters: word = towers[0] | towers[1] << 4 * first | towers[2] << 4 * (first + second)
            rank: word = (self.shape_starts[first] + second) * self.weights[14]
            # The Lehmer code: each letter's digit counts the smaller ones still to come.
            smaller: word = self.smaller
            for place in range(self.size - 1):
                shift: cython.int = 4 * (letters & 15)
                rank += (smaller >> shift & 15) * self.weights[place]
                smaller -= ONE_ABOVE << shift
                letters >>= 4
            keys[i] = rank

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def twins(self, state: words) -> cython.int:
        towers = cython.declare(word[3])
        _arrange(self, state[0], towers)
        if not self.any_tower:
            return 1 if towers[1] == towers[2] else 2
        equal_pairs: cython.int = (towers[0] == towers[1]) + (towers[1] == towers[2])
        return 6 if equal_pairs == 0 else 3 if equal_pairs == 1 else 1


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _arrange(kernel: Fruitcake, state: word, towers: words) -> cython.void:
    """Write the towers in the key's order, each as its letters under a byte with its height."""
    a: word = state >> 56 & 15
    b: word = state >> 60
    first: word = _below(state, a) | a << 56
    second: word = _below(state >> 4 * a, b) | b << 56
    third: word = (state & LETTERS) >> 4 * (a + b) | (kernel.size - a - b) << 56
    if kernel.any_tower:
        first, second = min(first, second), max(first, second)
        first, third = min(first, third), max(first, third)
    elif kernel.goal_tower == 1:
        first, second = second, first
    elif kernel.goal_tower == 2:
        first, third = third, first
    towers[0], towers[1], towers[2] = first, min(second, third), max(second, third)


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
