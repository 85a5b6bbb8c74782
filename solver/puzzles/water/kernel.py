"""Water's kernel.

A state gives each jug a field of bits for its level, in as many words as that takes.

A canonical form has the levels of equal jugs sorted. Where the jugs are few it also has a rank.
"""

from operator import eq

import cython
from cython.cimports.solver.kernels.fields import Sorting
from cython.cimports.solver.kernels.kernel import Kernel
from cython.cimports.solver.kernels.keys import Ranking
from cython.cimports.solver.kernels.native import index, indexes, lowest_bit, word, words

MOST_JUGS = 64
MOST_RANKED_JUGS = 8
MOST_RANKED_BITS = 56
WORD_BITS = 62  # The seen-set has the other two.


def create(amount: int, capacities: tuple[int, ...], levels: tuple[int, ...]) -> Kernel | None:
    fits = len(capacities) <= MOST_JUGS and max(amount, *capacities).bit_length() <= WORD_BITS
    return Water(amount, capacities, levels) if fits else None


@cython.cclass
class Water(Kernel):
    amount: word
    jugs: cython.int
    capacity: word[64]
    home: cython.int[64]
    """The word that holds each jug's field."""
    shift: cython.int[64]
    mask: word[64]
    move_names: dict[int, str]

    def __init__(
        self,
        amount: word,
        capacities: tuple[int, ...],
        levels: tuple[int, ...],
        is_exact: bool = False,
    ) -> None:
        self.amount, self.jugs = amount, len(capacities)
        self.start, self.goals, self.move_names = [0], [], {}
        used = 0
        for jug, capacity in enumerate(capacities):
            bits = capacity.bit_length()
            if used + bits > WORD_BITS:
                self.start.append(0)
                used = 0
            self.capacity[jug], self.mask[jug] = capacity, 2**bits - 1
            self.home[jug], self.shift[jug] = len(self.start) - 1, used
            self.start[len(self.start) - 1] |= levels[jug] << used
            used += bits
        self.width, self.max_moves = len(self.start), self.jugs * (self.jugs + 1)
        if is_exact:
            return
        alike: dict[int, list[tuple[int, int, int]]] = {}
        for jug, capacity in enumerate(capacities):
            alike.setdefault(capacity, []).append((self.home[jug], self.shift[jug], self.mask[jug]))
        if swaps := [fields for fields in alike.values() if len(fields) > 1]:
            self.symmetry = Sorting(swaps, self.width)
        ranked = self.width == 1 and self.jugs <= MOST_RANKED_JUGS and used <= MOST_RANKED_BITS
        if ranked and (0 in levels or any(map(eq, levels, capacities))):
            self.ranking = Levels(self, used)
            self.key_range = self.ranking.size

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def expand(self, state: words, children: words, moves: indexes) -> cython.int:
        # Passing a constant width lets the C compiler drop the loops over words.
        if self.width == 1:
            return _expand(self, 1, state, children, moves)
        return _expand(self, self.width, state, children, moves)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def is_goal(self, state: words) -> cython.bint:
        found: cython.bint = False
        jug: cython.int
        for jug in range(self.jugs):
            found |= _level(self, state, jug) == self.amount
        return found

    @cython.cfunc
    def move_name(self, move: index) -> str:
        """Codes are source * 256 + target, counting jugs from 1, with 0 for the tap or drain."""
        name = self.move_names.get(move)
        if name is None:
            source, target = move >> 8, move & 255
            if source and target:
                name = f"pour({source},{target})"
            else:
                name = f"empty({source})" if source else f"fill({target})"
            self.move_names[move] = name
        return name

    def exact(self) -> Kernel:
        capacities = tuple([self.capacity[jug] for jug in range(self.jugs)])
        return Water(self.amount, capacities, self.positions(self.start)[0], True)

    def positions(self, state: list[int]) -> list[tuple[int, ...]]:
        jugs = range(self.jugs)
        return [tuple([state[self.home[at]] >> self.shift[at] & self.mask[at] for at in jugs])]


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _level(water: Water, state: words, jug: cython.int) -> word:
    return state[water.home[jug]] >> water.shift[jug] & water.mask[jug]


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _expand(
    water: Water, width: cython.int, state: words, children: words, moves: indexes
) -> cython.int:
    """Every move is written, and kept only if it moves water: branches here would mispredict."""
    level = cython.declare(word[64])
    space = cython.declare(word[64])
    jugs: cython.int = water.jugs
    count: cython.int = 0
    source: cython.int
    target: cython.int
    for source in range(jugs):
        level[source] = _level(water, state, source)
        space[source] = water.capacity[source] - level[source]
    for target in range(jugs):
        _transfer(water, width, state, -1, target, space[target], children + count * width)
        moves[count] = target + 1
        count += space[target] > 0
    for source in range(jugs):
        _transfer(water, width, state, source, -1, level[source], children + count * width)
        moves[count] = source + 1 << 8
        count += level[source] > 0
    for source in range(jugs):
        for target in range(jugs):
            if source != target:
                moved: word = min(level[source], space[target])
                _transfer(water, width, state, source, target, moved, children + count * width)
                moves[count] = source + 1 << 8 | target + 1
                count += moved > 0
    return count


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _transfer(
    water: Water,
    width: cython.int,
    state: words,
    source: cython.int,
    target: cython.int,
    moved: word,
    child: words,
) -> cython.void:
    """Move water from source to target, where -1 is the tap or the drain."""
    i: cython.int
    for i in range(width):
        value: word = state[i]
        if source >= 0 and (width == 1 or water.home[source] == i):
            value -= moved << water.shift[source]
        if target >= 0 and (width == 1 or water.home[target] == i):
            value += moved << water.shift[target]
        child[i] = value


@cython.final
@cython.cclass
class Levels(Ranking):
    """Every move leaves some jug empty or full.

    So a rank names the first such jug and which it is, and has the other jugs' fields closed up
    below that.
    """

    all_full: word
    top_bits: word
    """The highest bit of every field."""
    low_bits: word
    jug_at: cython.int[64]
    """By the place of its highest bit."""
    shift: cython.int[8]
    first_rank: word[16]
    """At 2 * jug for an empty one, and at the next place for a full one."""

    def __init__(self, water: Water, used: cython.int) -> None:
        one: word = 1
        jug: cython.int
        for jug in range(water.jugs):
            bits: cython.int = lowest_bit(water.mask[jug] + 1)
            self.shift[jug] = water.shift[jug]
            self.all_full |= water.capacity[jug] << self.shift[jug]
            self.top_bits |= one << self.shift[jug] + bits - 1
            self.jug_at[self.shift[jug] + bits - 1] = jug
            self.first_rank[2 * jug] = self.size
            self.first_rank[2 * jug + 1] = self.size + (one << used - bits)
            self.size += one << used - bits + 1
        self.low_bits = (one << used) - 1 ^ self.top_bits

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def rank(self, forms: words, count: cython.int, ranks: words) -> cython.void:
        top_bits: word = self.top_bits
        low_bits: word = self.low_bits
        all_full: word = self.all_full
        i: cython.int
        for i in range(count):
            state: word = forms[i]
            space: word = state ^ all_full
            # Adding carries into the top bit of every field that is not zero, all fields at once.
            wet: word = (state & low_bits) + low_bits | state
            roomy: word = (space & low_bits) + low_bits | space
            top: cython.int = lowest_bit(~(wet & roomy) & top_bits)
            jug: cython.int = self.jug_at[top]
            below: word = state & (cython.cast(word, 1) << self.shift[jug]) - 1
            above: word = state >> top + 1 << self.shift[jug]
            ranks[i] = self.first_rank[2 * jug + (wet >> top & 1)] + (above | below)
