"""Filling the table of a group of tokens, by a sweep back from the goals.

The group is cut in two, and the halves' coordinates are a `row` and a `column`. A rule takes a
whole row to one other, so the sweep works within the processor's cache, and needs no queue. An
entry is 0 until it is found, then OPEN, and once `settled` a `mark`: its distance plus 1.
"""

from array import array
from typing import Any

import cython
from cython.cimports.libc.string import memchr
from cython.cimports.solver.kernels.account import Account
from cython.cimports.solver.kernels.native import (
    advise_huge_pages,
    atomic_add,
    index,
    indexes,
    lowest_bit,
    publish,
    word,
)

from solver.kernels.threads import together

OPEN = cython.declare(word, 255)
LAST_MARK = 254
DEAD = 255
"""The distance of an entry that reaches no goal."""
BYTES_A_PIECE = 2**20


def fill(rows: Any, columns: Any, adds_up: bool, table: Any, budget: object) -> list[int]:
    """Write the distances into a zeroed array, and give the number at each.

    The widest layer costs most, and what lies past it prunes little unless distances are added.
    """
    sweep, layers = RowSweep(rows, columns, table, budget), list[int]()
    wide = len(table) if adds_up else max(len(table) // 16, 2**16)
    while size := sweep.settle(len(layers) + 1, adds_up):
        is_widest = len(layers) > 0 and wide < size < 3 * layers[len(layers) - 1]
        layers.append(size)
        if is_widest or len(layers) == LAST_MARK:
            break
        sweep.spread()
    sweep.finish(len(layers) if size else DEAD)
    return layers


@cython.final
@cython.cclass
class RowSweep:
    account: Account
    table: cython.uchar[::1]
    row_before: index[::1]
    column_before: index[::1]
    stamps: index[::1]
    """For each row, the turn after the last one that opened an entry in it."""
    rows: word
    columns: word
    rules: word
    mark: word
    turn: index
    first_turn: index
    counts: cython.bint
    since: index
    rules_played: word
    step: word
    cursor: word
    listed: word

    def __init__(self, rows: Any, columns: Any, table: cython.uchar[::1], budget: object) -> None:
        self.account, self.table, self.turn = Account(budget), table, 1
        self.account.states, self.account.depth = budget.states, budget.depth
        self.row_before, self.column_before = rows.before, columns.before
        self.rows, self.columns = rows.size, columns.size
        self.rules, self.stamps = len(rows.before) // rows.size, array("I", [0]) * rows.size
        self.step = BYTES_A_PIECE // self.columns + 1
        advise_huge_pages(cython.address(table[0]), len(table))
        row: word
        column: word
        for goal_rows, goal_columns in zip(rows.goals, columns.goals, strict=True):
            for row in goal_rows:
                self.account.spend(len(goal_columns))
                for column in goal_columns:
                    table[row * self.columns + column], self.stamps[row] = OPEN, 1

    def settle(self, mark: word, has_free_moves: bool) -> int:
        """Mark what is open, and all that reaches it by moves that do not count. Gives how many."""
        self.mark, self.first_turn, size = mark, self.turn, 0
        while settled := self._share(False, self.turn, self.rules if has_free_moves else 0):
            size += settled
        self.account.states += size  # Only to show progress.
        return size

    def spread(self) -> None:
        """Open all that reaches the newest layer by a move that counts."""
        self._share(True, self.first_turn, self.rules)

    def finish(self, beyond: cython.uchar) -> None:
        """Turn the marks into distances."""
        entries: cython.p_uchar = cython.address(self.table[0])
        i: word
        with cython.nogil:
            for i in range(self.rows * self.columns):
                entries[i] = entries[i] - 1 if entries[i] else beyond

    def _share(self, counts: cython.bint, since: index, rules: word) -> int:
        """One turn, over the rows stamped since then. Gives how many entries it started from."""
        self.counts, self.since, self.rules_played = counts, since, rules
        self.cursor = self.listed = 0
        hands = min(self.account.budget.threads, self.rows // self.step // 2 + 1)
        together(self._work, [array("I", [0]) * self.columns for _ in range(hands)], self._stop)
        self.turn += 1
        return self.listed

    def _work(self, room: index[::1]) -> None:
        row: word
        with cython.nogil:
            while True:
                first: word = atomic_add(cython.address(self.cursor), self.step)
                if first >= self.rows:
                    break
                effort: word = 0
                for row in range(first, min(first + self.step, self.rows)):
                    if self.stamps[row] >= self.since:
                        effort += self._row(row, cython.address(room[0]))
                self.account.spend(effort // 16)

    def _stop(self) -> None:
        publish(cython.address(self.cursor), self.rows)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _row(self, row: word, columns: indexes) -> word:
        """Threads may write one entry together, but in one turn none writes a worse distance."""
        counts: cython.bint = self.counts
        own: cython.p_uchar = cython.address(self.table[row * self.columns])
        count: word = _find(own, self.columns, self.mark if counts else OPEN, columns)
        atomic_add(cython.address(self.listed), count)
        i: word
        rule: word
        for i in range(0 if counts else count):
            own[columns[i]] = self.mark
        for rule in range(self.rules_played if count else 0):
            earlier: index = self.row_before[rule * self.rows + row]
            if earlier and (counts or not earlier & 1):
                target: cython.p_uchar = cython.address(self.table[earlier // 2 * self.columns])
                before: indexes = cython.address(self.column_before[rule * self.columns])
                if _open(target, before, columns, count, earlier & 1, counts):
                    self.stamps[earlier // 2] = self.turn + 1
        return self.columns + count * self.rules_played


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _find(row: cython.p_uchar, size: word, value: word, columns: indexes) -> word:
    """Write the columns that hold the value. Returns how many."""
    count: word = 0
    found: cython.p_uchar = cython.cast(cython.p_uchar, memchr(row, value, size))
    while found:
        columns[count] = found - row
        found = cython.cast(cython.p_uchar, memchr(found + 1, value, size - 1 - columns[count]))
        count += 1
    return count


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _open(
    row: cython.p_uchar, before: indexes, columns: indexes, count: word, moved: index, counts: index
) -> cython.bint:
    """Returns whether any was new. Reading many before writing any lets the reads overlap."""
    any_new: word = 0
    first: word
    i: word
    for first in range(0, count, 64):
        new: word = 0
        for i in range(count - first if count - first < 64 else 64):
            entry: index = before[columns[first + i]]
            is_due: word = (entry != 0) & ((entry | moved) & 1 == counts)
            new |= (is_due & (row[entry >> 1] == 0)) << i
        any_new |= new
        while new:
            row[before[columns[first + lowest_bit(new)]] >> 1] = OPEN
            new &= new - 1
    return any_new != 0
