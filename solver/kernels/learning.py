"""The kernel of rules whose functions have too many arguments to tabulate. It asks as it goes.

A rule or a goal pattern is a run of `steps` on the unpacked cells. Values appear during the search,
so when a cell outgrows its bits the search starts again with more. It keeps the answers, and so
soon catches up.
"""

from array import array
from collections.abc import Callable, Sequence
from functools import partial
from operator import contains
from typing import Any

import cython
from cython.cimports.libc.string import memcpy
from cython.cimports.solver.kernels.answers import (
    ILLEGAL,
    VERDICT_SHIFT,
    Answers,
    Table,
    code_in,
    entry_for,
    is_known_illegal,
    tag_of,
)
from cython.cimports.solver.kernels.fields import Fields, Sorting, flip, read
from cython.cimports.solver.kernels.kernel import Kernel
from cython.cimports.solver.kernels.learning import CHANGES, COPIES, NEEDS, SETS, TESTS
from cython.cimports.solver.kernels.matcher import address_of
from cython.cimports.solver.kernels.native import acquire, index, indexes, lowest_bit, word, words

from solver.kernels.answers import Outgrown
from solver.kernels.packing import lay_out
from solver.rules.functions import Function, tests_in, without_tests
from solver.rules.rule import CHOICE, Row, Rule, joined, row_maker

MOST_CELLS = 4096  # As many as there is room for on the stack.
MOST_BITS = DENSE_BITS = 30


class Learner(Kernel):
    """It has a packing, and so a `start`, only while it runs."""

    def __init__(
        self,
        start: Row,
        rules: Sequence[Rule],
        goals: Sequence[Rule],
        swaps: Sequence[list[int]],
        watchdog: Callable[..., Any],
    ) -> None:
        """Choices must be frozen. The cells of each swap are stored in order."""
        if len(start) > MOST_CELLS:
            raise OverflowError(f"a state has more than {MOST_CELLS:,} cells")
        self.source, self.tables, self.calls = (start, rules, goals, swaps), {}, []
        self.groups = _sharing_codes(len(start), rules, swaps)
        self.answers, self.watchdog = Answers(self.groups), watchdog
        for cell, value in enumerate(start):
            self.answers.code_of(cell, value)
        steps, ends, gates = self.arrays = array("Q"), array("Q", [0]), array("Q")
        for rule in (*rules, *goals):
            steps.extend(own := self._steps(rule))
            gates.extend(_gate(own, len(start)))
            ends.append(len(steps))
        self.steps, self.ends, self.gates = address_of(steps), address_of(ends), address_of(gates)
        self.max_moves, self.patterns, self.goals = len(rules), len(goals), []

    def _steps(self, rule: Rule) -> list[int]:
        steps: list[int] = []
        for cell, want in without_tests(rule.needs).items():
            if isinstance(want, CHOICE):
                steps += self._call(TESTS, Function(partial(contains, want), "", (), True), (cell,))
            else:
                steps += NEEDS, self.answers.code_of(cell, want), 0, 1, cell
        for cells, test in tests_in(rule.needs):
            steps += self._call(TESTS, test, cells)
        for cell, value in rule.sets.items():
            steps += SETS, self.answers.code_of(cell, value), 0, 1, cell
        for cell, source in rule.copies.items():
            steps += COPIES, source, 0, 1, cell
        for cells, change in rule.changes.items():
            steps += self._call(CHANGES, change, cells)
        return steps

    def _call(self, kind: word, function: Any, cells: tuple[int, ...]) -> list[int]:
        use = function, *[self.groups[cell][0] for cell in cells]
        table = self.tables.setdefault(use, len(self.tables))
        self.calls.append(call := function.__call__)
        return [kind, table, id(call), len(cells), *cells]

    def run(self, search: Callable[[Any, Any], Any], budget: Any) -> Any:
        return self.watchdog(partial(self._run, search, budget), budget, lambda: self.answers.asker)

    def _run(self, search: Callable[[Any, Any], Any], budget: Any) -> Any:
        held = budget.held
        while True:
            bits = self._pack()
            self.answers.serve(budget, bits, len(self.tables))
            found = search(self, budget)  # After a failure no state has a move, so it soon ends.
            # Its traceback leads back here, and would keep the tables in memory.
            failure, self.answers.failure = self.answers.failure, None
            if failure is None:
                return found
            if not isinstance(failure, Outgrown) or MOST_BITS in bits:
                raise failure
            found, budget.held = None, held

    def _pack(self) -> list[int]:
        """With room for more values, the more so the more there are."""
        start, _, _, swaps = self.source
        needed = [(len(values) - 1).bit_length() for values in self.answers.values]
        bits = [min(each + each // 2, MOST_BITS) for each in needed]
        places = lay_out(bits)
        self.width = places[-1][0] + 1 if places else 1
        self.key_range = 2 ** sum(bits) if sum(bits) <= DENSE_BITS else 0
        self.fields = [(*place, 2**each - 1) for place, each in zip(places, bits, strict=True)]
        self.row = Fields(self.fields)
        if swaps:
            self.symmetry = Sorting([[self.fields[cell] for cell in s] for s in swaps], self.width)
        self.start = [0] * self.width
        for cell, (at, shift) in enumerate(places):
            self.start[at] |= cython.cast(object, self.answers.code_of(cell, start[cell])) << shift
        return bits

    def expand(self, state: words, children: words, moves: indexes) -> cython.int:
        old = cython.declare(word[4097])
        new = cython.declare(word[4096])
        key = cython.declare(word[2049])
        count: cython.int = 0
        first: cython.int
        rule: cython.int
        if acquire(cython.address(self.answers.has_failed)):
            return 0
        read(self.row, state, old)
        memcpy(new, old, self.row.count * cython.sizeof(word))
        old[self.row.count] = 0
        for first in range(0, self.max_moves, 64):
            rules: word = self._sift(old, first)
            while rules:
                moves[count] = rule = first + lowest_bit(rules)
                rules &= rules - 1
                step: words = self.steps + self.ends[rule]
                end: words = self.steps + self.ends[rule + 1]
                stop: words = self._play(step, end, old, new, key)
                self._write(step, stop, old, new, state, children + count * self.width)
                count += stop == end
        return count

    def _sift(self, old: words, first: cython.int) -> word:
        """A bit for each of 64 rules, unless a glance at its first step shows it to be illegal."""
        tables: words = self.answers.tables
        rules: word = 0
        rule: cython.int
        for rule in range(min(first + 64, self.max_moves) - 1, first - 1, -1):
            gate: words = self.gates + 4 * rule
            if gate[0] == TESTS:
                table = cython.cast(cython.pointer[Table], acquire(tables + gate[1]))
                rules = 2 * rules + (not is_known_illegal(table, old[gate[2]], old[gate[3]]))
            else:
                rules = 2 * rules + ((gate[0] != NEEDS) | (old[gate[2]] == gate[1]))
        return rules

    def _write(
        self, step: words, stop: words, old: words, new: words, state: words, child: words
    ) -> cython.void:
        """Pack what these steps wrote, and make the new cells the old ones again."""
        i: word
        for i in range(cython.cast(word, self.width)):
            child[i] = state[i]
        while step < stop:
            for i in range(step[3] if step[0] >= SETS else 0):
                cell: word = step[4 + i]
                flip(self.row, child, cell, old[cell] ^ new[cell])
                new[cell] = old[cell]
            step += 4 + step[3]

    def is_goal(self, state: words) -> cython.bint:
        cells = cython.declare(word[4096])
        key = cython.declare(word[2049])
        pattern: cython.int
        read(self.row, state, cells)
        for pattern in range(self.max_moves, self.max_moves + self.patterns):
            end: words = self.steps + self.ends[pattern + 1]
            if self._play(self.steps + self.ends[pattern], end, cells, cells, key) == end:
                return not acquire(cython.address(self.answers.has_failed))
        return False

    def _play(self, step: words, end: words, old: words, new: words, key: words) -> words:
        """Returns the step that makes the move illegal, or else the end."""
        verdict = cython.declare(word)
        i: word
        while step < end:
            kind: word = step[0]
            count: word = step[3]
            cells: words = step + 4
            if kind in (TESTS, CHANGES):
                table = cython.cast(cython.pointer[Table], acquire(self.answers.tables + step[1]))
                key[count >> 1] = new[cells[count - 1]]
                for i in range(count >> 1):
                    key[i] = new[cells[2 * i]] | new[cells[2 * i + 1]] << 32
                width: cython.int = count + 1 >> 1
                tag: word = tag_of(key, width)
                entry: words = entry_for(table, tag, key, width, cython.address(verdict))
                if not verdict:
                    function = cython.cast(cython.p_void, step[2])
                    entry = self.answers.learn(step[1], function, cells, count, key)
                    verdict = entry[0] >> VERDICT_SHIFT if entry else ILLEGAL
                if verdict == ILLEGAL:
                    break
                codes: words = entry + 1 if width == 1 else cython.cast(words, entry[1]) + width
                for i in range(count if kind == CHANGES else 0):
                    new[cells[i]] = code_in(codes, i)
            elif kind != NEEDS:
                new[cells[0]] = step[1] if kind == SETS else old[step[1]]
            elif old[cells[0]] != step[1]:
                break
            step = cells + count
        return step

    def move_name(self, move: index) -> str:
        return self.source[1][move].move

    def exact(self) -> Kernel:
        return Learner(*self.source[:3], (), self.watchdog)

    def positions(self, state: list[int]) -> list[Row]:
        fields = zip(self.answers.values, self.fields, strict=True)
        cells = [values[state[at] >> shift & mask] for values, (at, shift, mask) in fields]
        return [row_maker(self.source[0])(cells)]

    def order(self, state: list[int]) -> str:
        """Codes follow the order in which threads happened to ask."""
        return repr(self.positions(state))

    @property
    def remembered(self) -> int:
        return self.answers.size


def _gate(steps: list[int], size: int) -> list[int]:
    """The first step's kind, number and two cells. One beyond the row is always 0."""
    if not steps or steps[3] > 2:
        return [SETS, 0, 0, 0]
    kind, number, _, count, *cells = steps
    return [TESTS if kind == CHANGES else kind, number, *[*cells[:count], size][:2]]


def _sharing_codes(size: int, rules: Sequence[Rule], swaps: Sequence[list[int]]) -> list[list[int]]:
    """Not all cells, or a function might be given a count of 1 as another cell's True."""
    pairs, first = [(swap[0], cell) for swap in swaps for cell in swap], {}
    for rule in rules:
        pairs += rule.copies.items()
        for cells, change in rule.changes.items():
            pairs += zip(first.setdefault((change, len(cells)), cells), cells, strict=True)
    return joined(size, pairs)
