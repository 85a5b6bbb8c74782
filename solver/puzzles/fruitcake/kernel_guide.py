"""The guide for a long word: its distance is at least the sum of those of its parts.

A node is four arrays. The first is the state, in bytes: the heights of A and B, and then the towers
end to end. Next come two words: the tower that the last letter went to, and a bit for each goal
still in reach. Then comes each `part`, as a short word's kernel packs it, and last, in bytes, each
part's distance and each `split`'s sum. A move changes a distance by at most one, so the tables'
distances modulo 3 are enough to keep them up to date.
"""

from collections.abc import Sequence
from typing import Any

import cython
from cython.cimports.libc.string import memcpy, memmove
from cython.cimports.solver.kernels.guide import Guide
from cython.cimports.solver.kernels.kernel import Kernel
from cython.cimports.solver.kernels.native import index, indexes, word, words

from solver.puzzles.fruitcake.kernel import MOVE_NAMES


@cython.cclass
class Splits(Guide):
    size: cython.int
    spelt: cython.uchar[26]
    goals: cython.int
    goal_towers: cython.int[3]
    splits: cython.int
    """For each goal."""
    part_of: cython.int[624]
    """By split and letter, or -1."""
    parts: cython.int
    kernels: cython.p_void[128]
    marks: cython.p_uchar[128]
    kept: object

    def __init__(
        self,
        goal_word: str,
        towers: Sequence[str],
        splits: dict[int, Sequence[Sequence[Any]]],
    ) -> None:
        """For each goal tower, as many splits: lists of `Part`."""
        self.kept, self.size, self.goals = splits, len(goal_word), len(splits)
        for at, letter in enumerate(goal_word):
            self.spelt[at] = goal_word.index(letter)
        for at, tower in enumerate(splits):
            self.goal_towers[at], self.splits = tower, len(splits[tower])
        every = [split for some in splits.values() for split in some]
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
                self.parts += 1
        sums = [[sum([part.distance for part in one]) for one in some] for some in splits.values()]
        state = _words([len(towers[0]), len(towers[1]), *map(goal_word.index, "".join(towers))])
        distances = [part.distance for part in parts] + [each for some in sums for each in some]
        packed = [part.kernel.start[0] for part in parts]
        self.start = [*state, 3, (1 << self.goals) - 1, *packed, *_words(distances)]
        self.width, self.key_width, self.max_moves = len(self.start), len(state), 6
        self.least = min(map(max, sums))

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def expand(self, node: words, left: cython.long, children: words, moves: indexes) -> cython.int:
        state: cython.p_uchar = cython.cast(cython.p_uchar, node)
        ends = cython.declare(cython.int[4])
        ends[0], ends[1], ends[2], ends[3] = 2, 2 + state[0], 2 + state[0] + state[1], 2 + self.size
        count: cython.int = 0
        source: cython.int
        target: cython.int
        for source in range(3):
            # No shortest path moves one letter twice running.
            if ends[source] == ends[source + 1] or node[self.key_width] == cython.cast(
                word, source
            ):
                continue
            top: cython.int = ends[source + 1] - 1
            for target in range(3):
                if target == source:
                    continue
                self.generated += 1
                child: words = children + count * self.width
                memcpy(child, node, self.width * cython.sizeof(word))
                moves[count] = 3 * source + target
                if self._weigh(child, state[top], moves[count], left):
                    _move(child, top, ends[target + 1] - (target > source), source, target)
                    child[self.key_width] = target
                    count += 1
        return count

    @cython.cfunc
    @cython.final
    @cython.nogil
    @cython.exceptval(check=False)
    def _weigh(
        self, node: words, letter: cython.int, move: index, left: cython.long
    ) -> cython.bint:
        """Make the move in each part that has the letter. Returns whether a goal is in reach."""
        in_reach: words = node + self.key_width + 1
        packed: words = in_reach + 1
        distances: cython.p_uchar = cython.cast(cython.p_uchar, packed + self.parts)
        sums: cython.p_uchar = distances + self.parts
        goal: cython.int
        split: cython.int
        for goal in range(self.goals):
            if not in_reach[0] >> goal & 1:
                continue
            for split in range(goal * self.splits, (goal + 1) * self.splits):
                part: cython.int = self.part_of[26 * split + letter]
                if part >= 0:
                    mark: cython.int = self._mark_after(part, packed + part, move)
                    change: cython.int = (mark + 3 - distances[part] % 3) % 3 - 1
                    distances[part] += change
                    sums[split] += change
                if sums[split] > left:
                    self.overshoot = min(self.overshoot, sums[split] - left)
                    in_reach[0] ^= 1 << goal
                    break
        return in_reach[0] != 0

    @cython.cfunc
    @cython.final
    @cython.nogil
    @cython.exceptval(check=False)
    def _mark_after(self, part: cython.int, state: words, move: index) -> cython.int:
        children = cython.declare(word[6])
        moves = cython.declare(index[6])
        key = cython.declare(word[1])
        cython.cast(Kernel, self.kernels[part]).expand(state, children, moves)
        at: cython.int = 0
        while moves[at] != move:
            at += 1
        state[0] = children[at]
        cython.cast(Kernel, self.kernels[part]).identify(state, 1, key)
        return self.marks[part][key[0] >> 2] >> 2 * (key[0] & 3) & 3

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def is_goal(self, node: words) -> cython.bint:
        """Every part can be in order while the whole is not."""
        state: cython.p_uchar = cython.cast(cython.p_uchar, node)
        at: cython.int
        for at in range(self.size):
            if state[2 + at] != self.spelt[at]:
                return False
        for at in range(self.goals):
            tower: cython.int = self.goal_towers[at]
            if state[0] == self.size * (tower == 0) and state[1] == self.size * (tower == 1):
                return True
        return False

    @cython.cfunc
    def move_name(self, move: index) -> str:
        return MOVE_NAMES[move]


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _move(
    node: words, old: cython.int, new: cython.int, source: cython.int, target: cython.int
) -> cython.void:
    """Take the letter out of one place, and put it in so that it ends up at another."""
    state: cython.p_uchar = cython.cast(cython.p_uchar, node)
    letter: cython.uchar = state[old]
    if old < new:
        memmove(state + old, state + old + 1, new - old)
    else:
        memmove(state + new + 1, state + new, old - new)
    state[new] = letter
    state[0] += (target == 0) - (source == 0)
    state[1] += (target == 1) - (source == 1)


def _words(numbers: list[int]) -> list[int]:
    return memoryview(bytes(numbers) + bytes(-len(numbers) & 7)).cast("Q").tolist()
