"""A space of any shape: its states in a list, in the order found, under a hash table.

A state's number is its place in the list. A `slot` holds the top half of its hash over one more
than that number, or over BUSY while a thread writes the state. `distances` are one more than they
are, too, so that 0 can mean none.
"""

import cython
from cython.cimports.libc.string import memcpy
from cython.cimports.solver.kernels.account import Block
from cython.cimports.solver.kernels.batch import Batch
from cython.cimports.solver.kernels.hashtable import HashTable, slot_count
from cython.cimports.solver.kernels.kernel import Kernel
from cython.cimports.solver.kernels.native import (
    acquire,
    atomic_add,
    hash_of,
    index,
    indexes,
    prefetch,
    publish,
    swap_if,
    word,
    words,
)
from cython.cimports.solver.kernels.space import Space

AHEAD = cython.declare(cython.int, 24)
BUSY = cython.declare(word, 0xFFFFFFFF)
ABSENT = cython.declare(word, 2**64 - 1)
FIRST_BITS, MOST_BITS = 6, 32
LIST = 0
"""Its only task."""


def least_size(width: int) -> int:
    """The bytes that a state needs in a full table."""
    return 8 * width + 15


class Listed(Space):
    def __init__(self, kernel: Kernel, budget: object) -> None:
        Space.__init__(self, kernel, budget)
        self.table, self.state_block = HashTable(1, 0, self.account), Block(self.account)
        self.is_graded = True
        self._grow()

    def plant(self) -> None:
        if self.found > self.most_found:
            self._grow()
        self._add(self.batch, 1)

    def advance(self, most: word) -> cython.bint:
        first: word = self.layer_end
        self.layer_end = self.found
        while first < self.layer_end:
            if self.found > most:
                return False
            if self.found > self.most_found:
                self._grow()
            first = self.share(LIST, first, self.layer_end, self.parents)
        return True

    def finish(self) -> None:
        """Give back the spare room, and write the distances."""
        self.most_found, self.stretches = 2**64 - 1, self.found // 64 + 1
        self.state_block.resize(self.found * self.width * cython.sizeof(word))
        self.states = cython.cast(words, self.state_block.data)
        self.distance_block = Block(self.account)
        self.distances = cython.cast(indexes, self.distance_block.zeroed(4 * self.found))
        number: word = 0
        distance: index
        for distance, size in enumerate(self.layers, start=1):
            end: word = number + size
            while number < end:
                self.distances[number] = distance
                number += 1
        self.last_distance = len(self.layers)
        if (start := self.start_number()) != ABSENT:
            self.start_distance = self.distances[start] - 1

    def _grow(self) -> None:
        """Double the table, at least, and keep room for the batch that each thread may be on."""
        in_hand: word = self.threads * self.batch.size
        bits: cython.int = max(FIRST_BITS, self.table.bits + 1)
        while slot_count(bits) // 4 * 3 <= self.found + in_hand:
            bits += 1
        if bits > MOST_BITS:
            raise MemoryError
        self.table.resize(bits)
        count: word = slot_count(bits)
        self.state_block.resize(count // 4 * 3 * self.width * cython.sizeof(word))
        self.states = cython.cast(words, self.state_block.data)
        self.most_found = count // 4 * 3 - in_hand

    def work(self, batch: Batch, first: word, end: word) -> word:
        born: cython.int = self._expand(batch, self.states + first * self.width, end - first)
        self._add(batch, born)
        return born * self.width

    def _add(self, batch: Batch, count: cython.int) -> cython.void:
        _look_up(self, batch.states, count, batch.keys, True)
        i: cython.int
        for i in range(count if self.is_graded else 0):
            if batch.keys[i] < self.layer_end:
                self.is_graded = False

    def locate(self, states: words, count: cython.int, numbers: words) -> cython.void:
        _look_up(self, states, count, numbers, False)

    def fetch(self, numbers: words, count: cython.int, states: words) -> cython.void:
        size: cython.size_t = self.width * cython.sizeof(word)
        i: cython.int
        for i in range(count):
            memcpy(states + i * self.width, self.states + numbers[i] * self.width, size)

    def numbers_in(self, stretch: word, last_only: cython.bint, numbers: words) -> cython.int:
        count: cython.int = 0
        number: word
        for number in range(64 * stretch, min(64 * stretch + 64, self.found)):
            numbers[count] = number
            count += not last_only or 0 < self.distances[number] == self.last_distance
        return count

    def lies_at(self, number: word, distance: word) -> cython.bint:
        return self.distances[number] == distance + 1


def _look_up(
    space: Listed, states: words, count: cython.int, numbers: words, adds: cython.bint
) -> cython.void:
    """In three stages, so that a slot, and then the state that it names, are on their way early."""
    slots: words = space.table.slots
    bits: cython.int = space.table.bits
    i: cython.int
    for i in range(count + 2 * AHEAD):
        if i < count:
            numbers[i] = hash_of(states + i * space.width, space.width)
            prefetch(slots + (numbers[i] >> 64 - bits))
        if AHEAD <= i < count + AHEAD:
            hashed: word = numbers[i - AHEAD]
            slot: word = acquire(_slot_for(slots, bits, hashed, hashed >> 64 - bits))
            prefetch(space.states + ((slot & BUSY) - (slot != 0)) * space.width)
        if i >= 2 * AHEAD:
            at: cython.int = i - 2 * AHEAD
            numbers[at] = _number(space, states + at * space.width, numbers[at], adds)


def _slot_for(slots: words, bits: cython.int, hashed: word, place: word) -> words:
    """The first from this place on that is free or has this hash."""
    while True:
        at: words = slots + (place & slot_count(bits) - 1)
        slot: word = acquire(at)
        if slot == 0 or slot ^ hashed <= BUSY:
            return at
        place += 1


def _number(space: Listed, state: words, hashed: word, adds: cython.bint) -> word:
    width: cython.int = space.width
    slots: words = space.table.slots
    bits: cython.int = space.table.bits
    place: word = hashed >> 64 - bits
    number: word
    i: cython.int
    while True:
        at: words = _slot_for(slots, bits, hashed, place)
        slot: word = acquire(at)
        if slot == 0 and not adds:
            return ABSENT
        if slot == 0 and swap_if(at, 0, hashed | BUSY):
            number = atomic_add(cython.address(space.found), 1)
            for i in range(width):
                space.states[number * width + i] = state[i]
            publish(at, hashed & ~BUSY | number + 1)
            return number
        if slot and slot & BUSY != BUSY:  # Otherwise another thread is at it, so look again.
            number = (slot & BUSY) - 1
            difference: word = 0
            for i in range(width):
                difference |= space.states[number * width + i] ^ state[i]
            if not difference:
                return number
            place = at - slots + 1
