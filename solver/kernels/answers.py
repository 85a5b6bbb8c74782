"""What the functions in rules have answered, so that Python is asked once for each argument.

A value gets a `code` when it first appears. Each function has a hash table. An `entry` is a `key`,
which is the arguments' codes at two to a word, and then those of the new values. Its top bits are
the `verdict`. Threads read tables without a lock, so an entry's first word is written last.
"""

from array import array
from sys import getsizeof
from typing import Any

import cython
from cython.cimports.cpython.pythread import PyThread_get_thread_ident
from cython.cimports.libc.string import memcpy
from cython.cimports.solver.kernels.account import Account, Block
from cython.cimports.solver.kernels.answers import (
    ILLEGAL,
    LEGAL,
    VERDICT_SHIFT,
    Table,
    code_in,
    entry_for,
)
from cython.cimports.solver.kernels.matcher import address_of
from cython.cimports.solver.kernels.native import index, publish, word, words

BYTES_A_CODE = cython.declare(word, 100)


class Outgrown(MemoryError):
    """A cell has more values than its bits can tell apart."""


class Answers:
    failure: Any

    def __init__(self, groups: list[list[int]]) -> None:
        """The cells of a group share their codes."""
        shared = {group[0]: ({}, []) for group in groups}
        self.codes = [shared[group[0]][0] for group in groups]
        self.values = [shared[group[0]][1] for group in groups]

    def serve(self, budget: Any, bits: list[int], shapes: Any) -> None:
        """For cells of so many bits. A shape is a table's number, width and stride."""
        budget.claim(self.size)
        self.bits, self.failure, self.has_failed = bits, None, False
        if self.account is None:
            self.account, self.blocks = Account(budget), [None] * len(shapes)
            self.addresses = array("Q", [0]) * len(shapes)
            self.tables = address_of(self.addresses)
        self.account.budget = budget
        for number, width, stride in shapes:
            if not self.tables[number]:
                self._grown(number, width, stride)

    def learn(self, table: index, call: cython.p_void, key: words) -> words:
        """For a key that was not found. The call is a function and its cells. NULL on failure."""
        with self.lock:
            if not self.has_failed:
                with cython.gil:
                    try:
                        function, cells = cython.cast(tuple, call)
                        return self._ask(table, function, cells, key)
                    except BaseException as failure:
                        self.failure = failure
                        publish(cython.address(self.has_failed), True)
        return cython.NULL

    def _ask(self, number: index, function: Any, cells: Any, key: words) -> words:
        table: cython.pointer[Table] = cython.cast(cython.pointer[Table], self.tables[number])
        if not table.room:
            table = self._grown(number, table.width, table.stride)
        verdict = cython.declare(word)
        entry: words = entry_for(table, table.width, key, cython.address(verdict))
        if verdict:  # Another thread has just asked.
            return entry
        self.asker, self.asked = PyThread_get_thread_ident(), self.asked + 1
        if self.asked % 1024 == 0 or self.owed > 1 << 16:
            budget = self.account.budget
            budget.check(budget.states, budget.depth)
            budget.claim(self.owed)
            self.size, self.owed = self.size + self.owed, 0
        i: cython.Py_ssize_t
        new: Any = function(
            *[cython.cast(list, self.values[cells[i]])[code_in(key, i)] for i in range(len(cells))]
        )
        for i in range(0 if new is None else len(new)):
            code: word = self.code_of(cells[i], new[i])
            at: words = entry + table.width + (i >> 1)
            at[0] = at[0] | code << 32 if i & 1 else code
        memcpy(entry + 1, key + 1, (table.width - 1) * cython.sizeof(word))
        verdict = ILLEGAL if new is None else LEGAL
        publish(entry, verdict << VERDICT_SHIFT | key[0])
        table.room -= 1
        return entry

    def code_of(self, cell: cython.Py_ssize_t, value: object) -> index:
        codes: dict[Any, int] = self.codes[cell]
        count: index = len(codes)
        code: index = codes.setdefault(value, count)
        if code == count:
            cython.cast(list, self.values[cell]).append(value)
            self.owed += BYTES_A_CODE + cython.cast(word, getsizeof(value))
            if self.bits and code >> cython.cast(cython.int, self.bits[cell]):
                raise Outgrown
        return code

    def _grown(self, number: index, width: word, stride: word) -> cython.pointer[Table]:
        old: cython.pointer[Table] = cython.cast(cython.pointer[Table], self.tables[number])
        count: word = (~cython.cast(word, 0) >> old.shift) + 1 if old else 0
        shift: word = old.shift - (2 if count < 1 << 16 else 1) if old else 58
        slots: word = cython.cast(word, 1) << 64 - shift
        block: Block = Block(self.account)
        block.zeroed(cython.sizeof(Table) + slots * stride * cython.sizeof(word))
        table: cython.pointer[Table] = cython.cast(cython.pointer[Table], block.data)
        table.shift, table.width, table.stride = shift, width, stride
        table.room = (slots - count) // 4 * (3 if width > 1 else 2)  # Few pairs may be displaced.
        verdict = cython.declare(word)
        place: word
        for place in range(count):
            entry: words = old.entries + place * stride
            if entry[0]:
                free: words = entry_for(table, width, entry, cython.address(verdict))
                memcpy(free, entry, stride * cython.sizeof(word))
        publish(self.tables + number, cython.cast(word, table))
        outgrown: Block = self.blocks[number]
        self.blocks[number] = block
        self.size += block.size
        if self.account.budget.threads > 1:  # Others may still be reading it.
            self.blocks.append(outgrown)
        elif old:
            self.size -= outgrown.size
            outgrown.release()
        return table
