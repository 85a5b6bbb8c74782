"""The kernel of every `CellPuzzle`. A `Machine` is its rules as numbers, which instances share.

A rule's `program` has a count of edits and one of copies, and then those. An edit is a word, the
bits to keep and the bits to set. A copy is a source word, a target word, a mask and a rotation.
Then come a count of recodes and those: a word, a shift, a mask, and for each code the bits to flip.
"""

from array import array
from collections.abc import Sequence
from contextlib import suppress
from hashlib import blake2b
from typing import Any

import cython
from cython.cimports.solver.kernels.kernel import Kernel
from cython.cimports.solver.kernels.keys import Ranking
from cython.cimports.solver.kernels.matcher import Matcher, address_of
from cython.cimports.solver.kernels.native import index, indexes, lowest_bit, word, words
from cython.cimports.solver.kernels.vectors import Permutations, play_all

from solver.kernels.arrangements import Arrangements
from solver.kernels.packing import Packing, have_inverses
from solver.rules.backwards import run_backwards, undo_themselves
from solver.rules.rule import Pattern, Row, Rule, row_maker


@cython.cclass
class Machine:
    is_reusable = cython.declare(cython.bint, visibility="readonly")
    """Whether another start that fits may use it, and still name the same table in any process."""
    packing = cython.declare(object, visibility="readonly")
    source: tuple[Any, ...]
    names: list[str]
    goals: list[int]
    table_name: object
    legal: Matcher
    winning: Matcher
    arrays: object
    width: cython.int
    key_range: word
    programs: words
    program_starts: words
    ranking: Ranking
    counts: cython.int[16]
    """If there is a ranking, how many cells hold each code."""
    is_unconditional: cython.bint
    has_recodes: cython.bint
    is_undirected: cython.bint
    is_turned: cython.bint
    is_reversible: cython.bint
    reverse: Any

    def __init__(
        self,
        start: Row,
        rules: Sequence[Rule],
        goals: Sequence[Row],
        patterns: Sequence[Pattern] | None,
        packing: Any = None,
    ) -> None:
        """Raises OverflowError past the limits."""
        self.source = start, rules, goals, patterns
        self.packing = packing = packing or Packing(start, rules, goals)
        self.width, self.key_range = packing.width, packing.key_range
        self.names = [rule.move for rule in rules]
        self.legal = Matcher([rule.needs for rule in rules], packing)
        if patterns is None:
            patterns = [{cell: {value} for cell, value in enumerate(goal)} for goal in goals]
        self.winning = Matcher(patterns, packing)
        self.has_recodes = any(rule.changes for rule in rules)
        programs, starts = self.arrays = array("Q"), array("Q")
        for rule in rules:
            starts.append(len(programs))
            programs.extend(_program(rule, packing.codes, packing.places, packing.bits))
            programs.extend(_recodes(rule, packing) if self.has_recodes else ())
        if packing.ranked:
            self.ranking = _ranking(packing)
            unused = [0] * (16 - len(packing.counts))
            self.counts = packing.counts + unused
        self.is_unconditional = not any(rule.needs for rule in rules)
        self.is_undirected = self.is_unconditional and have_inverses(rules)
        self.programs, self.program_starts = address_of(programs), address_of(starts)
        # A goal that does not fit has other values than the start, and is out of its reach.
        self.goals = [each for goal in goals for each in self._pack(goal) or ()]
        self.is_reusable = packing.is_general or not goals
        if self.goals and packing.is_general:
            facts = [*self.arrays, *self.legal.arrays, packing.counts, self.key_range, self.goals]
            self.table_name = f"cells-{blake2b(repr(facts).encode(), digest_size=16).hexdigest()}"

    def kernel(self, start: Row) -> "Cells | None":
        """None if the start does not fit this packing."""
        packed = self._pack(start)
        return None if packed is None else Cells(self, packed)

    def backwards(self) -> "Machine | None":
        """Itself, if its moves undo each other. None if it must be searched forwards."""
        start, forward, goals, patterns = self.source
        if goals and not self.is_turned:
            self.is_reversible, codes = self.is_undirected, self.packing.codes
            if not self.is_reversible and (found := run_backwards(forward, codes)) is not None:
                rules = [rule for _, rule in found]
                self.is_reversible = undo_themselves(rules, codes)
                with suppress(OverflowError):
                    if not self.is_reversible:
                        self.reverse = Machine(start, rules, goals, patterns, self.packing)
            self.is_turned = True
        return self if self.is_reversible else self.reverse

    @cython.cfunc
    def _pack(self, state: Any) -> list[int] | None:
        codes: list[Any] = self.packing.codes
        places: list[Any] = self.packing.places
        if len(state) != len(codes):
            raise ValueError(f"the state {state!r} does not have {len(codes)} cells")
        packed = cython.declare(word[128])  # The most words that a packing has.
        left = cython.declare(cython.int[16], self.counts)
        at: cython.int
        shift: cython.int
        cell: cython.Py_ssize_t
        for at in range(self.width):
            packed[at] = 0
        for cell in range(len(codes)):
            if (code := codes[cell].get(state[cell])) is None:
                return None
            if self.ranking is not None and len(codes[cell]) > 1:
                left[code] -= 1
                if left[code] < 0:
                    return None
            at, shift = places[cell]
            packed[at] |= cython.cast(word, code) << shift
        return [packed[at] for at in range(self.width)]


@cython.cclass
class Cells(Kernel):
    machine = cython.declare(Machine, visibility="readonly")
    table_name = cython.declare(object, visibility="readonly")
    """Alike for all the instances that one table of distances answers. None if none can."""

    def __init__(self, machine: Machine, start: list[int]) -> None:
        self.machine, self.table_name = machine, machine.table_name
        self.width, self.key_range = machine.width, machine.key_range
        self.max_moves, self.start, self.goals = len(machine.names), start, machine.goals
        self.is_undirected, self.ranking = machine.is_undirected, machine.ranking

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def expand(self, state: words, children: words, moves: indexes) -> cython.int:
        width: cython.int = self.width
        count: cython.int = 0
        block: cython.int
        for block in range(self.machine.legal.blocks):
            legal: word = self.machine.legal.fitting(state, block)
            while legal:
                rule: index = 64 * block + lowest_bit(legal)
                legal &= legal - 1
                program: words = self.machine.programs + self.machine.program_starts[rule]
                if width == 1:
                    children[count] = _run_in_a_word(program, state[0])
                else:
                    _run(program, state, width, children + count * width)
                if self.machine.has_recodes:
                    _recode(program, children + count * width, 1)
                moves[count] = rule
                count += 1
        return count

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def expand_all(
        self, states: words, count: cython.int, children: words, parents: indexes
    ) -> cython.int:
        if self.width > 1 or not self.machine.is_unconditional:
            return Kernel.expand_all(self, states, count, children, parents)
        rule: cython.int
        parent: cython.int
        for rule in range(self.max_moves):
            program: words = self.machine.programs + self.machine.program_starts[rule]
            play_all(program, states, count, children + rule * count)
            if self.machine.has_recodes:
                _recode(program, children + rule * count, count)
            for parent in range(count):
                parents[rule * count + parent] = parent
        return self.max_moves * count

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def onward(self, state: words, last_move: index, moves: indexes) -> cython.int:
        count: cython.int = 0
        block: cython.int
        for block in range(self.machine.legal.blocks):
            legal: word = self.machine.legal.fitting(state, block)
            while legal:
                moves[count] = 64 * block + lowest_bit(legal)
                legal &= legal - 1
                count += 1
        return count

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def play(self, state: words, move: index, child: words) -> cython.void:
        program: words = self.machine.programs + self.machine.program_starts[move]
        if self.width == 1:
            child[0] = _run_in_a_word(program, state[0])
        else:
            _run(program, state, self.width, child)
        if self.machine.has_recodes:
            _recode(program, child, 1)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def is_goal(self, state: words) -> cython.bint:
        block: cython.int
        for block in range(self.machine.winning.blocks):
            if self.machine.winning.fitting(state, block):
                return True
        return False

    @cython.cfunc
    def move_name(self, move: index) -> str:
        return self.machine.names[move]

    def backwards(self) -> Kernel | None:
        machine = self.machine.backwards()
        return self if machine is self.machine else machine and Cells(machine, self.start)

    def exact(self) -> Kernel:
        """Packed for its own start, so that its order owes nothing to other instances."""
        (start,), (first, rules, goals, patterns) = self.positions(self.start), self.machine.source
        machine = self.machine if start == first else Machine(start, rules, goals, patterns)
        return machine.kernel(start)

    def positions(self, state: list[int]) -> list[Row]:
        return [row_maker(self.machine.source[0])(self.machine.packing.values(state))]


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _run_in_a_word(program: words, state: word) -> word:
    child: word = state & program[3] | program[4]
    copy: words = program + 5
    end: words = copy + 4 * program[1]
    while copy < end:
        child |= _rotated(state & copy[2], copy[3])
        copy += 4
    return child


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _run(program: words, state: words, width: cython.int, child: words) -> cython.void:
    step: words = program + 2
    i: word
    _edit: word
    _copy: word
    for i in range(cython.cast(word, width)):
        child[i] = state[i]
    for _edit in range(program[0]):
        child[step[0]] = state[step[0]] & step[1] | step[2]
        step += 3
    for _copy in range(program[1]):
        child[step[1]] |= _rotated(state[step[0]] & step[2], step[3])
        step += 4


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _recode(program: words, children: words, count: cython.int) -> cython.void:
    """For one child, or for many of one word each."""
    recodes: words = program + 2 + 3 * program[0] + 4 * program[1]
    step: words = recodes + 1
    _each: word
    i: cython.int
    for _each in range(recodes[0]):
        at: words = children + step[0]
        shift: word = step[1]
        mask: word = step[2]
        for i in range(count):
            at[i] ^= step[3 + (at[i] >> shift & mask)]
        step += 4 + mask


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _rotated(bits: word, places: word) -> word:
    return bits << places | bits >> (-places & 63)


def _ranking(packing: Any) -> Ranking:
    """Where no value repeats, vectors can rank a row."""
    cells, counts = packing.ranked, packing.counts
    bits = packing.bits[cells[0]]
    if len(counts) == len(cells):
        in_order = sum([code << bits * code for code in range(len(cells))])
        return Permutations(in_order, len(cells), bits)
    return Arrangements(counts, bits)


def _program(rule: Rule, codes: list[Any], places: list[Any], bits: list[int]) -> list[int]:
    """It has at least one edit, so that the program of a single word has a fixed form."""
    edits: dict[int, list[int]] = {}
    copies: dict[tuple[int, int, int], int] = {}
    for cell in (*rule.sets, *rule.copies):
        at, shift = places[cell]
        mask = (1 << bits[cell]) - 1
        edit = edits.setdefault(at, [at, 2**64 - 1, 0])
        edit[1] &= ~(mask << shift)
        source = rule.copies.get(cell)
        if source is None:
            # A value that has no code cannot be there, and then neither can this rule's needs.
            edit[2] |= codes[cell].get(rule.sets[cell], 0) << shift
        elif mask:
            source_at, source_shift = places[source]
            way = source_at, at, (shift - source_shift) % 64
            copies[way] = copies.get(way, 0) | mask << source_shift
    program = [len(edits) or 1, len(copies)]
    for edit in edits.values() or [[0, 2**64 - 1, 0]]:
        program += edit
    for (source_at, at, turn), mask in copies.items():
        program += source_at, at, mask, turn
    return program


def _recodes(rule: Rule, packing: Any) -> list[int]:
    program = [len(rule.changes)]
    for (cell,), recode in rule.changes.items():
        (at, shift), codes, size = (
            packing.places[cell],
            packing.codes[cell],
            1 << packing.bits[cell],
        )
        flips = [(code ^ codes.get(recode(old)[0], code)) << shift for old, code in codes.items()]
        program += at, shift, size - 1, *flips, *[0] * (size - len(flips))
    return program
