"""The breadth-first loop that keeps paths in order.

States wait in one array in the order found, and the newest layer is `first` up to `count`. Each is
marked in the seen-set with its depth modulo 3, plus 1. Where moves are reversible, neighbours
differ in depth by at most one, so the marks are enough to walk back to the roots.
"""

from collections.abc import Sequence

import cython
from cython.cimports.libc.string import memcmp, memcpy, memmove
from cython.cimports.solver.kernels.account import Account, Block
from cython.cimports.solver.kernels.batch import Batch, unpack
from cython.cimports.solver.kernels.kernel import Kernel, keys_of
from cython.cimports.solver.kernels.native import index, indexes, word, words
from cython.cimports.solver.kernels.seen import Seen

from solver.limits import MAX_MOVES

IRREVERSIBLE = "no move gets closer to a goal, so the kernel has a move that cannot be undone"
BATCH_SIZE = 192
MOST_STATES = 2**32 - 1  # Parents are 32-bit indexes.


class Sweep:
    def __init__(
        self, kernel: Kernel, account: Account, *, traced: bool, until_goal: bool = False
    ) -> None:
        """A traced sweep keeps every state and its parent. Any other keeps only the last layer."""
        self.kernel, self.account, self.until_goal = kernel, account, until_goal
        self.seen = Seen(kernel, account)
        self.batch = Batch(kernel, account, BATCH_SIZE)
        self.state_block = Block(account)
        self.parent_block = Block(account) if traced else None
        self.first = self.count = self.capacity = self.depth = 0

    def plant(self, roots: Sequence[int]) -> cython.int:
        """Make these states the first layer. Returns as `advance` does."""
        size: cython.int = BATCH_SIZE * self.kernel.width
        for first in range(0, len(roots), size):
            unpack(some := roots[first : first + size], self.batch.states)
            if self._store(len(some) // self.kernel.width, None, 0):
                return True
        return False

    def advance(self, other: Seen | None, mark: cython.int) -> cython.int:
        """Add a layer, and return whether it was cut short.

        It ends at a state that has this mark in the other set, or with `until_goal` at a goal.
        """
        width: cython.int = self.kernel.width
        if not self.parents:
            self.count -= self.first
            size: cython.size_t = self.count * width * cython.sizeof(word)
            memmove(self.states, self.states + self.first * width, size)
            self.first = 0
        parent: cython.size_t = self.first
        self.first = self.count
        self.depth += 1
        self.account.depth += 1
        children: words = self.batch.states
        parents: indexes = self.batch.parents
        i: cython.int
        while parent < self.first:
            count: cython.int = 0
            while parent < self.first and count < self.batch.size:
                born: cython.int = self.kernel.expand(
                    self.states + parent * width, children + count * width, self.batch.moves
                )
                for i in range(born):
                    parents[count + i] = parent
                count += born
                parent += 1
            if self._store(count, other, mark):
                return True
        return False

    def mark(self) -> cython.int:
        """The mark of the newest layer."""
        return self.depth % 3 + 1

    def _store(self, count: cython.int, other: Seen | None, mark: cython.int) -> cython.int:
        """Append the new states in the batch."""
        width: cython.int = self.kernel.width
        self.account.spend(count + 1)
        keys_of(self.kernel, self.batch.states, count, self.batch.keys)
        added: cython.int = self.seen.add(self.batch.keys, count, self.depth, self.batch.fresh)
        if self.count + added > self.capacity:
            with cython.gil:
                self._grow(self.count + added)
        if mark:
            other.prefetch_all(self.batch.keys, count)
        i: cython.int
        for i in range(added):
            child: words = self.batch.states + self.batch.fresh[i] * width
            if width == 1:
                self.states[self.count] = child[0]
            else:
                memcpy(self.states + self.count * width, child, width * cython.sizeof(word))
            if self.parents:
                self.parents[self.count] = self.batch.parents[self.batch.fresh[i]]
            self.count += 1
            self.account.states += 1
            if self.until_goal and self.kernel.is_goal(child):
                return True
            if mark and other.mark_of(self.batch.keys + self.batch.fresh[i] * width) == mark:
                return True
        return False

    def _grow(self, needed: cython.size_t) -> cython.int:
        self.account.report()
        if needed > MOST_STATES:
            raise MemoryError
        state_size: cython.size_t = self.kernel.width * cython.sizeof(word)
        parent_size: cython.size_t = 0 if self.parent_block is None else cython.sizeof(index)
        # Near the limit, grow by less rather than fail with memory unused.
        affordable: cython.size_t = self.account.budget.room() // 2 // (state_size + parent_size)
        self.capacity = needed + min(needed // 2 + 64, affordable)
        self.capacity = min(self.capacity, MOST_STATES)
        self.states = cython.cast(words, self.state_block.resize(self.capacity * state_size))
        if parent_size:
            self.parent_block.resize(self.capacity * parent_size)
            self.parents = cython.cast(indexes, self.parent_block.data)
        return 0

    def path_to(self, place: cython.size_t) -> list[str]:
        """The moves to a state of the newest layer. They are found again, not stored."""
        width: cython.int = self.kernel.width
        children: words = self.batch.states
        path: list[str] = [""] * cython.cast(cython.Py_ssize_t, self.depth)
        step: cython.size_t
        for step in range(self.depth, 0, -1):
            state: words = self.states + place * width
            place = self.parents[place]
            self.kernel.expand(self.states + place * width, children, self.batch.moves)
            i: cython.int = 0
            while memcmp(children + i * width, state, width * cython.sizeof(word)):
                i += 1
            path[step - 1] = self.kernel.move_name(self.batch.moves[i])
        return path


def descend(kernel: Kernel, distances: Seen, start: words, batch: Batch) -> list[str] | None:
    """The first shortest path to a goal, by the marks of a sweep from the goals.

    None if that sweep never reached the start.
    """
    width: cython.int = kernel.width
    state: words = batch.states + kernel.max_moves * width
    memmove(state, start, width * cython.sizeof(word))
    keys_of(kernel, state, 1, batch.keys)
    mark: cython.int = distances.mark_of(batch.keys)
    if not mark:
        return None
    path: list[str] = []
    i: cython.int
    while not kernel.is_goal(state):
        mark = mark - 1 or 3
        count: cython.int = kernel.expand(state, batch.states, batch.moves)
        keys_of(kernel, batch.states, count, batch.keys)
        distances.prefetch_all(batch.keys, count)
        for i in range(count):
            if distances.mark_of(batch.keys + i * width) == mark:
                break
        else:
            raise RuntimeError(IRREVERSIBLE)
        if len(path) > MAX_MOVES:  # The marks lead round in a circle.
            raise RuntimeError(IRREVERSIBLE)
        memcpy(state, batch.states + i * width, width * cython.sizeof(word))
        path.append(kernel.move_name(batch.moves[i]))
        distances.account.spend(count)
    return path
