"""Tables for the groups of a `CellPuzzle`, and the guide that reads them.

A table has a byte for each blurred state: one more than its distance, or 0 if it reaches no goal.
With `owners`, only the moves of the group's own values count, and the tables are added. Without,
every move counts, and the largest is taken.
"""

from collections.abc import Sequence
from typing import Any

import cython
from cython.cimports.libc.string import memcpy
from cython.cimports.solver.kernels.account import Account, Block
from cython.cimports.solver.kernels.batch import Batch, unpack
from cython.cimports.solver.kernels.guide import Guide
from cython.cimports.solver.kernels.kernel import Kernel
from cython.cimports.solver.kernels.native import index, indexes, prefetch, word, words
from cython.cimports.solver.kernels.ranker import Owners, Ranker


@cython.final
@cython.cclass
class Queue:
    """States, each followed by its rank."""

    block: Block
    entries: words
    width: cython.size_t
    count: cython.size_t
    room: cython.size_t

    def __init__(self, width: cython.int, account: Account) -> None:
        self.block, self.width = Block(account), width

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def push(self, state: words, rank: word) -> cython.int:
        if self.count == self.room:
            self.room += self.room // 2 + 64
            with cython.gil:
                self.block.resize(self.room * (self.width + 1) * cython.sizeof(word))
            self.entries = cython.cast(words, self.block.data)
        entry: words = self.entries + self.count * (self.width + 1)
        i: cython.size_t
        for i in range(self.width):
            entry[i] = state[i]
        entry[self.width] = rank
        self.count += 1
        return 0


def fill(
    kernel: Kernel, ranker: Ranker, owners: Owners | None, marks: cython.uchar[::1], budget: object
) -> list[int]:
    """Sweep backward rules from the goals. A move that does not count stays in its layer."""
    account: Account = Account(budget)
    width: cython.int = kernel.width
    batch: Batch = Batch(kernel, account, max(64, len(kernel.goals)))
    counted: indexes = batch.fresh
    layer: Queue = Queue(width, account)
    coming: Queue = Queue(width, account)
    all_count: cython.bint = owners is None
    table: cython.p_uchar = cython.address(marks[0])
    unpack(kernel.goals, batch.states)
    i: cython.int
    for i in range(len(kernel.goals) // width):
        table[ranker.rank(batch.states + i * width)] = 1
        layer.push(batch.states + i * width, ranker.rank(batch.states + i * width))
    layer_sizes = []
    while layer.count:
        before: cython.size_t = account.states
        here: cython.uchar = min(len(layer_sizes) + 1, 255)
        with cython.nogil:
            while layer.count:
                count: cython.int = 0
                while layer.count and count < batch.size:
                    layer.count -= 1
                    state: words = layer.entries + layer.count * (width + 1)
                    if table[state[width]] != here:  # It was reached again, and sooner.
                        continue
                    account.states += 1
                    born: cython.int = kernel.expand(
                        state, batch.states + count * width, batch.moves
                    )
                    for i in range(born):
                        counted[count + i] = all_count or owners.of(batch.moves[i], state) >= 0
                    count += born
                for i in range(count):
                    batch.keys[i] = ranker.rank(batch.states + i * width)
                    prefetch(table + batch.keys[i])
                for i in range(count):
                    mark: cython.uchar = min(here + counted[i], 255)
                    if table[batch.keys[i]] == 0 or table[batch.keys[i]] > mark:
                        table[batch.keys[i]] = mark
                        if counted[i]:
                            coming.push(batch.states + i * width, batch.keys[i])
                        else:
                            layer.push(batch.states + i * width, batch.keys[i])
                account.spend(4 * count + 1)
        layer_sizes.append(account.states - before)
        layer, coming = coming, layer
        account.depth += 1
    return layer_sizes


@cython.final
@cython.cclass
class Groups(Guide):
    """A node is the state, the state before it, each group's distance, and their sum."""

    kernel: Kernel
    owners: Owners
    are_added: cython.bint
    batch: Batch
    count: cython.int
    rankers: cython.p_void[64]
    tables: cython.p_uchar[64]
    kept: object

    def __init__(
        self,
        kernel: Kernel,
        owners: Owners | None,
        rankers: Sequence[Ranker],
        tables: Sequence[Any],
        budget: object,
    ) -> None:
        """`least` is negative if a table says that the start reaches no goal."""
        self.kernel, self.owners, self.are_added = kernel, owners, owners is not None
        self.batch, self.kept = Batch(kernel, Account(budget), 1), (rankers, tables)
        unpack(kernel.start, self.batch.states)
        marks: cython.const[cython.uchar][::1]
        ranker: Ranker
        distances = []
        for ranker, marks in zip(rankers[:64], tables, strict=True):
            self.rankers[self.count] = cython.cast(cython.p_void, ranker)
            self.tables[self.count] = cython.cast(cython.p_uchar, cython.address(marks[0]))
            self.count += 1
            distances.append(marks[ranker.rank(self.batch.states)] - 1)
        self.least = -1 if -1 in distances else sum(distances) if owners else max(distances)
        self.start = [*kernel.start, *kernel.start, *distances, self.least]
        self.width, self.key_width, self.max_moves = len(self.start), kernel.width, kernel.max_moves

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def expand(self, node: words, left: cython.long, children: words, moves: indexes) -> cython.int:
        width: cython.int = self.key_width
        born: cython.int = self.kernel.expand(node, self.batch.states, self.batch.moves)
        groups: cython.p_int = cython.cast(cython.p_int, self.batch.parents)
        i: cython.int
        at: cython.int
        # The first table that each child needs can come from memory while the others are ranked.
        for i in range(born):
            state: words = self.batch.states + i * width
            difference: word = 0
            for at in range(width):
                difference |= state[at] ^ node[width + at]
            self.batch.fresh[i] = difference != 0  # Going back is on no shortest path.
            groups[i] = self.owners.of(self.batch.moves[i], node) if self.are_added else 0
            if difference and groups[i] >= 0:
                self.batch.keys[i] = cython.cast(Ranker, self.rankers[groups[i]]).rank(state)
                prefetch(self.tables[groups[i]] + self.batch.keys[i])
        distances: words = node + 2 * width
        count: cython.int = 0
        for i in range(born):
            if not self.batch.fresh[i]:
                continue
            self.generated += 1
            state = self.batch.states + i * width
            group: cython.int = groups[i]
            distance: cython.long = self.tables[group][self.batch.keys[i]] - 1 if group >= 0 else 0
            if distance < 0:
                continue
            bound: cython.long = distances[self.count]
            if not self.are_added:
                bound = self._largest(state, distance, left)
            elif group >= 0:
                bound += distance - distances[group]
            if bound > left:
                self.overshoot = min(self.overshoot, bound - left)
                continue
            child: words = children + count * self.width
            memcpy(child, node, self.width * cython.sizeof(word))
            for at in range(width):
                child[at], child[width + at] = state[at], node[at]
            if group >= 0:
                child[2 * width + group], child[2 * width + self.count] = distance, bound
            moves[count] = self.batch.moves[i]
            count += 1
        return count

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _largest(self, state: words, bound: cython.long, left: cython.long) -> cython.long:
        """The first table's bound, raised by the others only as far as is needed to pass `left`."""
        group: cython.int
        for group in range(1, self.count):
            if bound > left:
                break
            rank: word = cython.cast(Ranker, self.rankers[group]).rank(state)
            bound = max(bound, self.tables[group][rank] - 1)
        return bound

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def is_goal(self, node: words) -> cython.bint:
        return self.kernel.is_goal(node)

    @cython.cfunc
    def move_name(self, move: index) -> str:
        return self.kernel.move_name(move)
