"""A space with dense keys, in three bits a key. A state's number is its key.

Two bits are its `mark`, as a table of distances keeps it: the depth modulo 3, plus 1. The third
says that its layer is `done`. A stretch has two words of marks, and one word of those bits, in
which the two words' keys alternate. A small layer is also listed, which spares the scan.
"""

import cython
from cython.cimports.solver.kernels.account import Block
from cython.cimports.solver.kernels.batch import Batch
from cython.cimports.solver.kernels.kernel import Kernel, keys_of, states_of
from cython.cimports.solver.kernels.native import (
    MOST_PARENTS,
    acquire,
    atomic_add,
    indexes,
    lowest_bit,
    mark_in,
    prefetch,
    swap_if,
    word,
    words,
)
from cython.cimports.solver.kernels.space import Space

FROM_LIST = cython.declare(cython.int, 0)
FROM_LAYER = cython.declare(cython.int, 1)
TO_LAYER = cython.declare(cython.int, 2)
FINISH_LAYER = cython.declare(cython.int, 3)
LOW_BITS = cython.declare(word, 0x5555555555555555)
STRETCHES_A_PIECE = 256


def marks_size(key_range: int) -> int:
    return 16 * (key_range // 64 + 1)


def size(key_range: int) -> int:
    """The bytes that a sweep needs."""
    return marks_size(key_range) * 3 // 2 + 16 * _list_length(key_range)


def _list_length(key_range: int) -> int:
    return key_range // 1024 + 16


class Dense(Space):
    def __init__(self, kernel: Kernel, budget: object, marks: cython.uchar[::1] = None) -> None:
        """`marks` is a zeroed array to use for them, which must outlive the space."""
        Space.__init__(self, kernel, budget)
        self.blocks, self.stretches = [], marks_size(kernel.key_range) // 16
        if marks is None:
            self.marks = self._zeroed(2 * self.stretches)
        else:
            self.marks = cython.cast(words, cython.address(marks[0]))
        self.done, self.list_length = self._zeroed(self.stretches), _list_length(kernel.key_range)
        self.layer, self.coming = self._zeroed(self.list_length), self._zeroed(self.list_length)
        self.start, self.unseen = self.start_number(), kernel.key_range

    def _zeroed(self, count: word) -> words:
        block: Block = Block(self.account)
        self.blocks.append(block)
        return cython.cast(words, block.zeroed(count * cython.sizeof(word)))

    def plant(self) -> None:
        self._add(self.batch, 1)

    def advance(self, most: word) -> cython.bint:
        if self.start_distance is None and mark_in(self.marks, self.start):
            self.start_distance = len(self.layers) - 1
        self.unseen -= self.coming_keys
        self._next_layer()
        if self.layer_keys <= self.list_length:
            self.share(FROM_LIST, 0, self.layer_keys, self.parents)
        else:
            # Once most states are seen, it is cheaper to ask the others for a neighbour.
            asks = self.kernel.is_undirected and self.unseen < self.layer_keys
            self.share(TO_LAYER if asks else FROM_LAYER, 0, self.stretches, STRETCHES_A_PIECE)
        return True

    def _next_layer(self) -> None:
        if self.layer_keys > self.list_length:
            self.share(FINISH_LAYER, 0, self.stretches, 16 * STRETCHES_A_PIECE)
        else:
            at: word
            for at in range(self.layer_keys):
                self.done[self.layer[at] >> 6] |= _bit_of(self.layer[at])
        self.layer, self.coming = self.coming, self.layer
        self.layer_keys, self.coming_keys = self.coming_keys, 0
        self.mark = self.mark % 3 + 1

    def work(self, batch: Batch, first: word, end: word) -> word:
        if self.task == FROM_LIST:
            return self._visit(batch, self.layer + first, end - first)
        stretch: word
        if self.task == FINISH_LAYER:
            for stretch in range(first, end):
                self.done[stretch] |= _with_mark(self.marks, stretch, self.mark)
            return end - first
        keys = cython.declare(word[MOST_PARENTS])
        count: cython.int = 0
        effort: word = end - first
        mark: word = self.mark if self.task == FROM_LAYER else 0
        for stretch in range(first, end):
            chosen: word = _with_mark(self.marks, stretch, mark) & ~self.done[stretch]
            while chosen:
                keys[count] = _key_at(stretch, lowest_bit(chosen))
                count += keys[count] < self.kernel.key_range
                chosen &= chosen - 1
                if count == self.parents:
                    effort += self._visit(batch, keys, count)
                    count = 0
        return effort + (self._visit(batch, keys, count) if count else 0)

    def _visit(self, batch: Batch, keys: words, count: cython.int) -> cython.int:
        """Add the children of these keys, or else those of them that have a child in the layer."""
        states = cython.declare(word[MOST_PARENTS])
        states_of(self.kernel, keys, count, states)
        born: cython.int = self._expand(batch, states, count)
        if self.task != TO_LAYER:
            self._add(batch, born)
            return born
        self._find_keys(batch, born)
        beside: word = 0
        i: cython.int
        for i in range(born):
            beside |= (
                cython.cast(word, mark_in(self.marks, batch.keys[i]) == self.mark)
                << batch.parents[i]
            )
        count = 0
        while beside:
            batch.states[count] = states[lowest_bit(beside)]
            beside &= beside - 1
            count += 1
        self._add(batch, count)
        return born

    def _add(self, batch: Batch, count: cython.int) -> cython.void:
        """Put the batch's unseen states in the coming layer."""
        keys: words = batch.keys
        fresh: indexes = batch.fresh
        self._find_keys(batch, count)
        marks: words = self.marks
        unseen: cython.int = 0
        i: cython.int
        for i in range(count):  # No branch here: whether a key is new cannot be predicted.
            fresh[unseen] = i
            unseen += not mark_in(marks, keys[i])
        mark: word = self.mark % 3 + 1
        added: word = 0
        positions: word = 0
        for i in range(unseen):
            if _claim(marks, keys[fresh[i]], mark):
                if self.kernel.symmetry is not None:
                    positions += self.kernel.symmetry.twins(batch.states + fresh[i])
                keys[added] = keys[fresh[i]]
                added += 1
        atomic_add(cython.address(self.found), positions or added)
        first: word = atomic_add(cython.address(self.coming_keys), added)
        if first + added <= self.list_length:
            for i in range(cython.cast(cython.int, added)):
                self.coming[first + i] = keys[i]

    def _find_keys(self, batch: Batch, count: cython.int) -> cython.void:
        """A few at a time, so that their marks come from memory while the next are ranked."""
        first: cython.int
        i: cython.int
        for first in range(0, count, 64):
            few: cython.int = min(64, count - first)
            keys_of(self.kernel, batch.states + first, few, batch.keys + first)
            for i in range(first, first + few):
                prefetch(self.marks + (batch.keys[i] >> 5))

    def locate(self, states: words, count: cython.int, numbers: words) -> cython.void:
        keys_of(self.kernel, states, count, numbers)

    def fetch(self, numbers: words, count: cython.int, states: words) -> cython.void:
        states_of(self.kernel, numbers, count, states)

    def numbers_in(self, stretch: word, last_only: cython.bint, numbers: words) -> cython.int:
        chosen: word = ~_with_mark(self.marks, stretch, 0) & ~(
            self.done[stretch] if last_only else 0
        )
        count: cython.int = 0
        while chosen:
            numbers[count] = _key_at(stretch, lowest_bit(chosen))
            chosen &= chosen - 1
            count += 1
        return count

    def lies_at(self, number: word, distance: word) -> cython.bint:
        return mark_in(self.marks, number) == distance % 3 + 1


def _key_at(stretch: word, bit: word) -> word:
    return stretch << 6 | (bit & 1) << 5 | bit >> 1


def _bit_of(key: word) -> word:
    return cython.cast(word, 1) << 2 * (key & 31) + (key >> 5 & 1)


def _claim(marks: words, key: word, mark: word) -> cython.bint:
    """Mark the key, unless some thread has."""
    shift: word = 2 * (key & 31)
    while True:
        old: word = acquire(marks + (key >> 5))
        if old >> shift & 3:
            return False
        if swap_if(marks + (key >> 5), old, old | mark << shift):
            return True


def _with_mark(marks: words, stretch: word, mark: word) -> word:
    """A bit for each key that has it, in the order of `done`."""
    even: word = marks[2 * stretch] ^ mark * LOW_BITS
    odd: word = marks[2 * stretch + 1] ^ mark * LOW_BITS
    return ~((even | even >> 1) & LOW_BITS | (odd | odd << 1) & ~LOW_BITS)
