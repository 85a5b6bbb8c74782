"""Tables for the groups of a `CellPuzzle`, and the estimators that read them.

A table has a byte for each blurred state: one more than its distance, or 0 if it reaches no goal.
"""

from array import array
from collections.abc import Sequence
from typing import Any

import cython
from cython.cimports.solver.kernels.account import Account
from cython.cimports.solver.kernels.batch import unpack
from cython.cimports.solver.kernels.estimator import NEVER, Estimator, Nodes
from cython.cimports.solver.kernels.kernel import Kernel
from cython.cimports.solver.kernels.keys import Ranking
from cython.cimports.solver.kernels.matcher import address_of
from cython.cimports.solver.kernels.native import indexes, prefetch, word, words
from cython.cimports.solver.kernels.seen import Seen
from cython.cimports.solver.kernels.sweep import Sweep


def fill(counted: Kernel, free: Kernel, table: cython.uchar[::1], budget: object) -> list[int]:
    """Sweep back from the goals, by moves that count and moves that do not. Gives the layers."""
    account: Account = Account(budget)
    sweep: Sweep = Sweep(counted, account, traced=False)
    sweep.seen = Distances(counted, account, table)
    sweep.plant(counted.goals)
    layer_sizes = []
    while sweep.first < sweep.count:
        if free.max_moves:
            sweep.widen(free)
        layer_sizes.append(sweep.count - sweep.first)
        with cython.nogil:
            sweep.advance(None, 0)
    return layer_sizes


@cython.final
@cython.cclass
class Distances(Seen):
    """A table as the store of the sweep that fills it."""

    table: cython.p_uchar

    def __init__(self, kernel: Kernel, account: Account, table: cython.uchar[::1]) -> None:
        Seen.__init__(self, kernel, account)
        self.table = cython.address(table[0])

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def add(self, keys: words, count: cython.int, depth: word, fresh: indexes) -> cython.int:
        table: cython.p_uchar = self.table
        mark: cython.uchar = depth + 1 if depth < 255 else 255
        added: cython.int = 0
        i: cython.int
        for i in range(count):
            prefetch(table + keys[i])
        for i in range(count):
            if not table[keys[i]]:
                table[keys[i]], fresh[added] = mark, i
                added += 1
        return added


@cython.cclass
class Groups(Estimator):
    state_width: cython.int
    count: cython.int
    rankings: cython.p_void[64]
    tables: cython.p_uchar[64]
    kept: object
    distances: list[int]
    """Those of the start, or -1 where it reaches no goal."""

    def __init__(self, kernel: Kernel, rankings: Sequence[Any], tables: Sequence[Any]) -> None:
        self.state_width, self.kept, self.distances = kernel.width, (rankings, tables), []
        state = cython.declare(word[128])  # The most words that a packing has.
        unpack(kernel.start, state)
        table: cython.const[cython.uchar][::1]
        for ranking, table in zip(rankings[:64], tables, strict=True):
            self.rankings[self.count] = cython.cast(cython.p_void, ranking)
            self.tables[self.count] = cython.cast(cython.p_uchar, cython.address(table[0]))
            self.distances.append(table[_rank(self, self.count, state)] - 1)
            self.count += 1


@cython.final
@cython.cclass
class Largest(Groups):
    """Every move counts in every table, so the bound is the largest distance. It needs no notes."""

    def __init__(self, kernel: Kernel, rankings: Sequence[Any], tables: Sequence[Any]) -> None:
        Groups.__init__(self, kernel, rankings, tables)
        self.least = NEVER if -1 in self.distances else max(self.distances)
        self.start = []

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def estimate(
        self,
        state: words,
        notes: words,
        children: cython.pointer[Nodes],
        count: cython.int,
        enough: word,
    ) -> cython.void:
        ranks: words = children.bounds
        cython.cast(Ranking, self.rankings[0]).rank(children.states, count, ranks)
        i: cython.int
        for i in range(count):
            prefetch(self.tables[0] + ranks[i])
        for i in range(count):
            child: words = children.states + i * self.state_width
            mark: word = self.tables[0][ranks[i]]
            group: cython.int = 1
            while 0 < mark <= enough and group < self.count:
                mark = max(mark, self.tables[group][_rank(self, group, child)])
                group += 1
            children.bounds[i] = mark - 1 if mark else NEVER


@cython.final
@cython.cclass
class Sum(Groups):
    """A move counts only in the table of the group that it moves, so the distances add up.

    The notes are their sum, and then each of them.
    """

    arrays: object
    movers: words
    """For each rule, the cell to look at: its word, shift and mask, and where its groups start."""
    groups: cython.p_int

    def __init__(
        self,
        kernel: Kernel,
        rankings: Sequence[Any],
        tables: Sequence[Any],
        packing: Any,
        movers: Sequence[Any],
        group_of: dict[Any, int],
    ) -> None:
        Groups.__init__(self, kernel, rankings, tables)
        self.least = NEVER if -1 in self.distances else sum(self.distances)
        self.start = [self.least, *[max(0, each) for each in self.distances]]
        self.width = len(self.start)
        cells, groups = self.arrays = array("Q"), array("i")
        starts = []
        for codes in packing.codes:
            starts.append(len(groups))
            groups.extend([group_of.get(value, -1) for value in codes])
        for cell, values in movers:
            if cell is None:
                cells.extend((0, 0, 0, len(groups)))
                groups.append(max([group_of.get(value, -1) for value in values], default=-1))
            else:
                cells.extend((*packing.places[cell], (1 << packing.bits[cell]) - 1, starts[cell]))
        self.movers, self.groups = address_of(cells), cython.cast(cython.p_int, address_of(groups))

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def estimate(
        self,
        state: words,
        notes: words,
        children: cython.pointer[Nodes],
        count: cython.int,
        enough: word,
    ) -> cython.void:
        width: cython.int = self.width
        ranks: words = children.bounds
        i: cython.int
        at: cython.int
        # Each child's entry can come from memory while the others are ranked.
        for i in range(count):
            group: cython.int = self._group_moved(children.moves[i], state)
            children.notes[i * width] = group
            if group >= 0:
                ranks[i] = _rank(self, group, children.states + i * self.state_width)
                prefetch(self.tables[group] + ranks[i])
        # Nothing here branches on a bound, so the entries are all waited for together.
        for i in range(count):
            own: words = children.notes + i * width
            group = cython.cast(cython.int, own[0])
            for at in range(width):
                own[at] = notes[at]
            if group >= 0:
                mark: word = self.tables[group][ranks[i]]
                own[0] = notes[0] + mark - 1 - notes[1 + group] if mark else NEVER
                own[1 + group] = mark - 1
            children.bounds[i] = own[0]

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _group_moved(self, rule: word, state: words) -> cython.int:
        """-1 if there is none."""
        cell: words = self.movers + 4 * rule
        return self.groups[cell[3] + (state[cell[0]] >> cell[1] & cell[2])]


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _rank(groups: Groups, group: cython.int, state: words) -> word:
    rank: word = 0
    cython.cast(Ranking, groups.rankings[group]).rank(state, 1, cython.address(rank))
    return rank
