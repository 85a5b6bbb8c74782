"""The estimator that reads the tables of groups.

A `view` is the state, or its image under a symmetry, and has some `parts` whose distances add up.
The bound is the largest sum. The notes are half-words: the state of the automaton that forbids
needless moves, and for each part its two coordinates and its distance.
"""

from array import array
from collections.abc import Sequence
from typing import Any

import cython
from cython.cimports.solver.kernels.estimator import NEVER, Estimator, Nodes
from cython.cimports.solver.kernels.native import index, indexes, prefetch, word, words

from solver.kernels.groups import DEAD

Part = cython.struct(
    rules=indexes, row_after=indexes, column_after=indexes, table=cython.p_uchar, stride=word
)
MOST_PARTS = 128


@cython.final
@cython.cclass
class Lookups(Estimator):
    parts = cython.declare(Part[128])
    count: word
    parts_a_view: word
    rules: word
    automaton: indexes
    kept: list[object]

    def __init__(self, views: Sequence[Sequence[Any]], automaton: Any, rules: int) -> None:
        """Each part is what the rules become in its view, its table, and the start's places."""
        self.kept, self.parts_a_view, self.rules = [views, automaton], len(views[0]), rules
        self.automaton, notes = _address(automaton), array("I", [0])
        table: cython.const[cython.uchar][::1]
        for images, group, places in [part for view in views for part in view][:MOST_PARTS]:
            (rows, columns), (row, column) = group.halves, group.coordinates(places)
            table, stride = group.distances, columns.size
            self.kept += [table, array("I", [*images, 0])]
            self.parts[self.count] = Part(
                _address(self.kept[len(self.kept) - 1]),
                _address(rows.after),
                _address(columns.after),
                cython.cast(cython.p_uchar, cython.address(table[0])),
                stride,
            )
            notes.extend((2 * row, 2 * column, group.distances[row * stride + column]))
            self.count += 1
        distances, size = notes[3::3], self.parts_a_view
        sums = [sum(distances[first : first + size]) for first in range(0, self.count, size)]
        self.least = NEVER if DEAD in distances else max(sums)
        self.start = array("Q", notes.tobytes() + bytes(len(notes) % 2 * 4)).tolist()
        self.width = len(self.start)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def estimate(
        self, known: Nodes, children: Nodes, count: cython.int, enough: word
    ) -> cython.void:
        """Each view is read for the children that are still `alive`, and most fall at the first."""
        width: word = self.width
        alive: indexes = children.spare
        left: word = 0
        i: word
        for i in range(cython.cast(word, count)):
            old: indexes = cython.cast(indexes, known.notes + children.parents[i] * width)
            onward: index = self.automaton[old[0] + children.moves[i]]
            cython.cast(indexes, children.notes + i * width)[0] = onward - 1
            children.bounds[i] = (onward == 0) * NEVER
        first: word = 0
        for i in range(cython.cast(word, count)):
            alive[left] = i
            left += children.bounds[i] == 0
        while left and first < self.count:
            for i in range(first, first + self.parts_a_view):
                self._move(i, known.notes, children, left)
            for i in range(left):
                total: word = self._sum(first, known.notes, children, alive[i])
                children.bounds[alive[i]] = max(children.bounds[alive[i]], total)
            count, left = left, 0
            for i in range(cython.cast(word, count)):
                alive[left] = alive[i]
                left += children.bounds[alive[i]] < enough
            first += self.parts_a_view

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _move(self, number: word, notes: words, children: Nodes, count: word) -> cython.void:
        """Find one part's coordinates in each living child, and send for its entry.

        The coordinates' own tables outgrow the nearest caches too, so those are sent for first.
        """
        part = self.parts[number]
        rules: word = self.rules
        width: word = 2 * self.width
        olds: indexes = cython.cast(indexes, notes) + 1 + 3 * number
        owns: indexes = cython.cast(indexes, children.notes) + 1 + 3 * number
        i: word
        for i in range(count):
            child: word = children.spare[i]
            old: indexes = olds + children.parents[child] * width
            rule: word = part.rules[children.moves[child]]
            own: indexes = owns + child * width
            own[0], own[1] = (old[0] >> 1) * rules + rule, (old[1] >> 1) * rules + rule
            prefetch(part.row_after + own[0])
            prefetch(part.column_after + own[1])
        for i in range(count):
            own = owns + children.spare[i] * width
            row: word = part.row_after[own[0]]
            column: word = part.column_after[own[1]]
            place: word = (row >> 1) * part.stride + (column >> 1) & -((row | column) & 1)
            own[0], own[1], own[2] = row, column, place
            prefetch(part.table + place)

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _sum(self, first: word, notes: words, children: Nodes, child: word) -> word:
        """Of one view. A part that has not moved keeps its distance."""
        old: indexes = cython.cast(indexes, notes + children.parents[child] * self.width)
        own: indexes = cython.cast(indexes, children.notes + child * self.width)
        total: word = 0
        part: word
        for part in range(first, first + self.parts_a_view):
            at: word = 3 * part + 3
            moved: index = -((own[at - 2] | own[at - 1]) & 1)
            distance: index = self.parts[part].table[own[at]] & moved | old[at] & ~moved
            own[at] = distance
            total += distance + (distance == 255) * NEVER
        return total


@cython.cfunc
def _address(numbers: index[::1]) -> indexes:
    return cython.address(numbers[0])
