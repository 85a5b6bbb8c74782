"""A whole space of states, swept by many threads. Each state has a `number` in it, and 64
numbers in a row are a `stretch`. `Dense` and `Listed` are the two ways to store one.

The order within a layer does not matter to a count or a table. So a `task` is a range of numbers,
and each thread takes the next piece of it. Only the calling thread reports to the budget.
"""

from collections.abc import Sequence

import cython
from cython.cimports.solver.kernels.account import Account
from cython.cimports.solver.kernels.batch import Batch, unpack
from cython.cimports.solver.kernels.kernel import Kernel
from cython.cimports.solver.kernels.native import (
    MOST_PARENTS,
    acquire,
    atomic_add,
    hash_of,
    publish,
    word,
    words,
)

from solver.kernels.threads import together

PIECES_A_THREAD = 64
"""Fewer would not repay starting it."""
BYTES_A_LAYER = 16
NO_LIMIT = 2**64 - 1
CHILDREN = cython.declare(cython.int, 2048)


class Space:
    layers: list[int]
    """The number of positions at each distance from the roots."""
    start_distance: int | None

    def __init__(self, kernel: Kernel, budget: object) -> None:
        self.kernel, self.account, self.width = kernel, Account(budget), kernel.width
        self.threads, self.most_found, self.layers = budget.threads, NO_LIMIT, []
        # As many states are expanded together as are sure to fit in a batch.
        self.parents = max(1, min(MOST_PARENTS, CHILDREN // max(1, kernel.max_moves)))
        self.batch = Batch(kernel, self.account, self.parents * max(1, kernel.max_moves))
        self.batches = []

    def sweep(self, roots: Sequence[int], most: word = NO_LIMIT) -> bool:
        """Visit all that the roots reach. A list gives up, with False, past `most` states."""
        for at in range(0, len(roots), self.width):
            unpack(roots[at : at + self.width], self.batch.states)
            self.plant()
        counted: word = 0
        while counted < self.found:
            self._add_layer(self.found - counted)
            counted = self.found
            if not self.advance(most):
                return False
        self.finish()
        return True

    @property
    def is_reversible(self) -> bool:
        """Whether the sweep met as many moves from any state to another as it met back."""
        return self.imbalance == 0

    def start_number(self) -> word:
        unpack(self.kernel.start, self.batch.states)
        self.locate(self.batch.states, 1, self.batch.keys)
        return self.batch.keys[0]

    def _add_layer(self, size: word) -> None:
        if len(self.layers) % 1024 == 1023:
            self.account.budget.claim(1024 * BYTES_A_LAYER)
        self.account.depth = len(self.layers)
        self.layers.append(size)

    def _expand(self, batch: Batch, states: words, count: cython.int) -> cython.int:
        """Fill the batch with their children. A move and its reverse have opposite weights."""
        born: cython.int = self.kernel.expand_all(states, count, batch.states, batch.parents)
        if self.kernel.is_undirected:
            return born
        hashes = cython.declare(word[MOST_PARENTS])
        weights: word = 0
        i: cython.int
        for i in range(count):
            hashes[i] = hash_of(states + i * self.width, self.width)
        for i in range(born):
            parent: word = hashes[batch.parents[i]]
            child: word = hash_of(batch.states + i * self.width, self.width)
            weights += (parent | 1) * (child >> 31 | 1) - (child | 1) * (parent >> 31 | 1)
        atomic_add(cython.address(self.imbalance), weights)
        return born

    def share(self, task: cython.int, first: word, end: word, step: word) -> word:
        """Do the task, but stop early once more than `most_found` are found. Returns where."""
        self.task, self.cursor, self.end, self.step = task, first, end, step
        if end - first <= step:  # Getting the GIL back may take longer than this.
            self._take_part(self.batch, True)
        else:
            self._gather(min(self.threads, (end - first) // step // PIECES_A_THREAD) - 1)
        return min(self.cursor, end)

    def _gather(self, helpers: cython.int) -> None:
        while len(self.batches) < helpers:
            self.batches.append(Batch(self.kernel, self.account, self.batch.size))
        together(self._help, [self.batch, *self.batches[: max(0, helpers)]], self._stop)

    def _help(self, batch: Batch) -> None:
        reports: cython.bint = batch is self.batch
        with cython.nogil:
            self._take_part(batch, reports)

    def _stop(self) -> None:
        publish(cython.address(self.end), 0)

    def _take_part(self, batch: Batch, reports: cython.bint) -> cython.int:
        while acquire(cython.address(self.found)) <= self.most_found:
            first: word = atomic_add(cython.address(self.cursor), self.step)
            end: word = acquire(cython.address(self.end))
            if first >= end:
                break
            effort: word = self.work(batch, first, min(first + self.step, end))
            if reports:
                self.account.states = self.found
                self.account.spend(effort + 16)
        return 0

    def plant(self) -> None:
        """Add the first state of the batch to the first layer."""

    def advance(self, most: word) -> cython.bint:
        """Add the layer after the newest. Returns as `sweep` does."""
        return False

    def finish(self) -> None:
        """Called once no layer is left."""

    def work(self, batch: Batch, first: word, end: word) -> word:
        """Do one piece of the task. Returns about how many moves that took."""
        return 0

    def locate(self, states: words, count: cython.int, numbers: words) -> cython.void:
        """Write the number of each state, which must be in the space."""

    def fetch(self, numbers: words, count: cython.int, states: words) -> cython.void:
        """Write the states that have these numbers."""

    def numbers_in(self, stretch: word, last_only: cython.bint, numbers: words) -> cython.int:
        """Write those that the sweep reached, or that lie in its last layer. Returns how many."""
        return 0

    def lies_at(self, number: word, distance: word) -> cython.bint:
        """Asked only of the children of a state that lies one move farther."""
        return False
