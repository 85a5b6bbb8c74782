"""The estimator for a long word: its distance is at least the sum of those of its parts.

The notes start with a bit for each goal that is still followed, and a `floor`: the least bound of
those that are not. Then comes each `part`, as a short word's kernel packs it, and last, in bytes,
each part's distance and each `split`'s sum. A move changes a distance by at most one, so the
tables' distances modulo 3 are enough to keep them up to date.
"""

from collections.abc import Sequence
from typing import Any

import cython
from cython.cimports.libc.string import memcpy
from cython.cimports.solver.kernels.estimator import NEVER, Estimator, Nodes
from cython.cimports.solver.kernels.kernel import Kernel, keys_of
from cython.cimports.solver.kernels.native import index, mark_in, word, words
from cython.cimports.solver.puzzles.fruitcake.kernel import moved

from solver.puzzles.fruitcake.kernel_long import LongFruitcake, in_words


def create(
    goal_word: str, towers: Sequence[str], splits: dict[int, Sequence[Any]]
) -> tuple[Kernel, Estimator]:
    """For each goal tower, as many splits: lists of `Part`."""
    kernel = LongFruitcake(goal_word, towers, list(splits))
    return kernel, Splits(goal_word, list(splits.values()))


@cython.final
@cython.cclass
class Splits(Estimator):
    size: cython.int
    goals: cython.int
    splits: cython.int
    """For each goal."""
    part_of: cython.int[624]
    """By split and letter, or -1."""
    parts: cython.int
    sizes: cython.int[128]
    kernels: cython.p_void[128]
    marks: cython.p_uchar[128]
    kept: object

    def __init__(self, goal_word: str, splits: Sequence[Sequence[Sequence[Any]]]) -> None:
        self.kept, self.size = splits, len(goal_word)
        self.goals, self.splits = len(splits), len(splits[0])
        every = [split for some in splits for split in some]
        parts = [part for split in every for part in split]
        if len(every) > 24 or len(parts) > 128:
            raise ValueError("too many splits")
        marks: cython.const[cython.uchar][::1]
        for number, split in enumerate(every):
            for at in range(26):
                self.part_of[26 * number + at] = -1
            for part in split:
                for letter in part.word:
                    self.part_of[26 * number + goal_word.index(letter)] = self.parts
                marks = part.table.marks
                self.marks[self.parts] = cython.cast(cython.p_uchar, cython.address(marks[0]))
                self.kernels[self.parts] = cython.cast(cython.p_void, part.kernel)
                self.sizes[self.parts] = len(part.word)
                self.parts += 1
        sums = [[sum([part.distance for part in one]) for one in some] for some in splits]
        distances = [part.distance for part in parts] + [each for some in sums for each in some]
        packed = [part.kernel.start[0] for part in parts]
        self.start = [(1 << self.goals) - 1, NEVER, *packed, *in_words(distances)]
        self.width, self.least = len(self.start), min(map(max, sums))

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def estimate(
        self, known: Nodes, children: Nodes, count: cython.int, enough: word
    ) -> cython.void:
        state_width: cython.int = (2 + self.size + 7) // 8
        i: cython.int
        for i in range(count):
            parent: word = children.parents[i]
            row: cython.p_uchar = cython.cast(cython.p_uchar, known.states + parent * state_width)
            source: cython.int = children.moves[i] // 3
            top: cython.int = 1 + (row[0] + source * row[1] if source < 2 else self.size)
            own: words = children.notes + i * self.width
            memcpy(own, known.notes + parent * self.width, self.width * cython.sizeof(word))
            children.bounds[i] = self._follow(own, row[top], children.moves[i], enough)

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _follow(self, notes: words, letter: cython.int, move: index, enough: word) -> word:
        """Make the move in each part that has the letter. Returns the bound."""
        followed: words = notes
        floor: words = notes + 1
        packed: words = notes + 2
        distances: cython.p_uchar = cython.cast(cython.p_uchar, packed + self.parts)
        sums: cython.p_uchar = distances + self.parts
        floor[0] -= 1
        bound: word = floor[0]
        goal: cython.int
        split: cython.int
        for goal in range(self.goals):
            if not followed[0] >> goal & 1:
                continue
            largest: word = 0
            for split in range(goal * self.splits, (goal + 1) * self.splits):
                part: cython.int = self.part_of[26 * split + letter]
                if part >= 0:
                    packed[part] = moved(packed[part], self.sizes[part], move)
                    mark: cython.int = self._mark(part, packed + part)
                    change: cython.int = (mark + 3 - distances[part] % 3) % 3 - 1
                    distances[part] += change
                    sums[split] += change
                largest = max(largest, sums[split])
                if largest >= enough:
                    followed[0] ^= 1 << goal
                    floor[0] = min(floor[0], largest)
                    break
            bound = min(bound, largest)
        return bound

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _mark(self, part: cython.int, state: words) -> cython.int:
        key: word = 0
        keys_of(cython.cast(Kernel, self.kernels[part]), state, 1, cython.address(key))
        return mark_in(self.marks[part], key)
