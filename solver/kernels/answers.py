"""What the functions in rules have answered, so that Python is asked once for each argument.

A value gets a `code` when it first appears, and a `key` is the arguments' codes, two to a word.
Each function has a hash table of entries, each of two words:

    verdict:key      the new values' codes                       for one or two cells
    verdict:hash     the address of a `record`: key, then codes  for more

Threads read tables without a lock, so an entry's first word is written last.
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
    tag_of,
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

    def serve(self, budget: Any, bits: list[int], tables: int) -> None:
        """Get ready for a search whose cells have so many bits."""
        budget.claim(self.size)
        self.bits, self.has_failed = bits, False
        if self.account is None:
            self.account, self.blocks = Account(budget), [None] * tables
            self.addresses = array("Q", [0]) * tables
            self.tables = address_of(self.addresses)
        self.account.budget = budget
        for number in range(tables):
            if not self.tables[number]:
                self._grown(number)

    def learn(
        self, table: index, function: cython.p_void, cells: words, count: cython.int, key: words
    ) -> words:
        """For a key that was not found. NULL on failure."""
        with self.lock:
            if not self.has_failed:
                with cython.gil:
                    try:
                        return self._ask(table, cython.cast(object, function), cells, count, key)
                    except BaseException as failure:
                        self.failure = failure
                        publish(cython.address(self.has_failed), True)
        return cython.NULL

    def _ask(
        self, number: index, function: Any, cells: words, count: cython.int, key: words
    ) -> words:
        table: cython.pointer[Table] = cython.cast(cython.pointer[Table], self.tables[number])
        if not table.room:
            table = self._grown(number)
        width: cython.int = (count + 1) // 2
        tag: word = tag_of(key, width)
        verdict = cython.declare(word)
        entry: words = entry_for(table, tag, key, width, cython.address(verdict))
        if verdict:  # Another thread has just asked.
            return entry
        self.asker, self.asked = PyThread_get_thread_ident(), self.asked + 1
        if self.asked % 1024 == 0 or self.owed > 1 << 16:
            budget = self.account.budget
            budget.check(budget.states, budget.depth)
            budget.claim(self.owed)
            self.size, self.owed = self.size + self.owed, 0
        i: cython.Py_ssize_t
        old = [cython.cast(list, self.values[cells[i]])[code_in(key, i)] for i in range(count)]
        answer = function(*old)
        new: tuple[Any, ...] = answer or ()
        codes: words = entry + 1
        if width > 1:
            record: words = self._record(2 * width if new else width)
            memcpy(record, key, width * cython.sizeof(word))
            entry[1], codes = cython.cast(word, record), record + width
        for i in range(len(new)):
            code: word = self.code_of(cells[i], new[i])
            codes[i >> 1] = codes[i >> 1] | code << 32 if i & 1 else code
        verdict = ILLEGAL if answer is None else LEGAL
        publish(entry, verdict << VERDICT_SHIFT | tag)
        table.room -= 1
        return entry

    def code_of(self, cell: cython.Py_ssize_t, value: object) -> index:
        codes: dict[Any, int] = self.codes[cell]
        if (known := codes.get(value)) is not None:
            return known
        code: index = len(codes)
        codes[value] = code
        cython.cast(list, self.values[cell]).append(value)
        self.owed += BYTES_A_CODE + cython.cast(word, getsizeof(value))
        if self.bits and code >> cython.cast(cython.int, self.bits[cell]):
            raise Outgrown
        return code

    def _record(self, size: word) -> words:
        """Room for so many words, which never moves."""
        if self.spare < size:
            block: Block = self._block(8 * size + self.size // 8 + 4096)
            self.blocks.append(block)
            self.records, self.spare = cython.cast(words, block.data), block.size // 8
        self.records, self.spare = self.records + size, self.spare - size
        return self.records - size

    def _grown(self, number: index) -> cython.pointer[Table]:
        old: cython.pointer[Table] = cython.cast(cython.pointer[Table], self.tables[number])
        count: word = cython.cast(word, 1) << 64 - old.shift if old else 0
        shift: word = old.shift - (2 if count < 1 << 16 else 1) if old else 58
        slots: word = cython.cast(word, 1) << 64 - shift
        block: Block = self._block(cython.sizeof(Table) + 2 * slots * cython.sizeof(word))
        table: cython.pointer[Table] = cython.cast(cython.pointer[Table], block.data)
        table.shift, table.room = shift, (slots - count) // 2
        verdict = cython.declare(word)
        place: word
        for place in range(count):
            entry: words = old.entries + 2 * place
            if entry[0]:
                # With this verdict it matches none, though two records may have one hash.
                tag: word = entry[0] | cython.cast(word, LEGAL | ILLEGAL) << VERDICT_SHIFT
                free: words = entry_for(table, tag, entry, 1, cython.address(verdict))
                free[0], free[1] = entry[0], entry[1]
        publish(self.tables + number, cython.cast(word, table))
        outgrown: Block = self.blocks[number]
        self.blocks[number] = block
        if self.account.budget.threads > 1:  # Others may still be reading it.
            self.blocks.append(outgrown)
        elif old:
            self.size -= outgrown.size
            outgrown.release()
        return table

    def _block(self, size: cython.size_t) -> Block:
        block: Block = Block(self.account)
        block.zeroed(size)
        self.size += size
        return block
