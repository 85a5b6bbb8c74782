"""New chess boards: grown if they must be solvable, and otherwise scattered."""

import re
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import product
from math import prod
from random import Random

from solver.errors import InvalidInstance, quote
from solver.generation.generator import (
    CannotGenerate,
    Generator,
    Stream,
    endless,
    setting,
    with_options,
)
from solver.generation.grades import Grade
from solver.limits import MAX_BOARD_SIDE, Limits
from solver.puzzles.chess.board import EMPTY, Square
from solver.puzzles.chess.grading import GameTree, grade_of
from solver.puzzles.chess.growth import Growth
from solver.puzzles.chess.men import starting_men
from solver.puzzles.chess.rules import Chess

BOXED_SET = "KQRRBBNNPP"
_USUAL_PIECES = {
    None: (4, 7),
    Grade.BEGINNER: (4, 5),
    Grade.INTERMEDIATE: (5, 6),
    Grade.ADVANCED: (6, 7),
    Grade.EXPERT: (7, 7),
}
_FEWEST_PIECES = dict(zip(Grade, (1, 4, 4, 5), strict=True))
"""Fewer cannot be this hard: k pieces have at most k(k - 1) captures, and two cannot lose."""


def _board_size(text: str) -> tuple[int, int]:
    """Rows and columns.

    >>> _board_size("8"), _board_size("4x5")
    ((8, 8), (4, 5))
    """
    match = re.fullmatch(r"([0-9]{1,2})(?:[ x\xd7,]+([0-9]{1,2}))?", text.strip().lower())
    rows, columns = (int(match[1]), int(match[2] or match[1])) if match else (0, 0)
    if not 1 <= min(rows, columns) <= max(rows, columns) <= MAX_BOARD_SIDE:
        raise ValueError(
            f"expected sides of 1 to {MAX_BOARD_SIDE}, such as 8 or 4x5, got {quote(text)}"
        )
    return rows, columns


def _piece_set(text: str) -> str:
    """The letters in one order, so that how they were typed changes no board."""
    letters = re.sub("[ ,]", "", text).upper()
    if not re.fullmatch("[KQRBNP]+", letters):
        raise ValueError(f"expected the letters K Q R B N P, got {quote(text)}")
    return "".join(sorted(letters, key="KQRBNP".index))


@dataclass(frozen=True)
class ChessGenerator(Generator[Chess]):
    pieces: int | None = setting(None, "how many pieces.")
    """None draws a number that suits the grade and the lengths."""
    size: tuple[int, int] = setting(
        (4, 4), "the board, such as 8 or 4x5. 4 by default.", _board_size, "ROWSxCOLUMNS"
    )
    from_set: str | None = setting(
        None, f"the pieces to draw from, such as {BOXED_SET}.", _piece_set, "LETTERS"
    )
    """None is the boxed set, or as many of them as the pieces need."""
    grade: Grade | None = setting(None, "by the chance that random play wins.", Grade)
    rules: str = "standard"

    def __post_init__(self) -> None:
        if not self.wanted.solvable and self.grade:
            raise InvalidInstance("--grade describes solvable boards only")

    def streams(self, rng: Random, limits: Limits) -> Iterator[Stream[Chess]]:
        counts = self._piece_counts()
        if not self.wanted.solvable:
            yield endless(partial(self._scatter, rng, counts), most_misses=10_000)
        else:
            most_misses = 200 if self.grade or self.wanted.unique else 2_000
            yield endless(partial(self._grow, rng, counts, limits), most_misses)

    def accepts(self, candidate: Chess, limits: Limits) -> bool:
        return True if self.wanted.solvable else super().accepts(candidate, limits)

    def far_starts(self, candidate: Chess, limits: Limits) -> Iterator[list[Chess]]:
        yield [candidate]  # Every move brings the goal nearer.

    @staticmethod
    def solutions(puzzle: Chess, limits: Limits) -> GameTree:
        return GameTree(starting_men(puzzle), limits)

    grade_of = staticmethod(grade_of)

    def identity(self, candidate: Chess) -> Hashable:
        return min(mirror_images(candidate.rows))

    def file_text(self, puzzle: Chess) -> str:
        return with_options(["{} {}".format(*self.size), puzzle.draw_state(puzzle.start())], puzzle)

    def _piece_counts(self) -> range:
        squares, lengths = prod(self.size), self.wanted.lengths(worthwhile=0)
        floors = {lengths.start + 1: "that length takes {:,} pieces"}
        ceilings = {lengths.stop: "that length allows {:,}", squares: "the board holds {:,}"}
        if self.pieces:
            floors[self.pieces] = "{:,} pieces were asked for"
            ceilings[self.pieces] = "the request is for {:,}"
        if self.grade:
            floors[_FEWEST_PIECES[self.grade]] = "that grade takes at least {:,} pieces"
        if self.from_set:
            ceilings[len(self._box(1))] = "the set gives {:,}"
        fewest, most = max(floors), min(ceilings)
        if fewest > most:
            raise CannotGenerate(f"{floors[fewest]}, but {ceilings[most]}".format(fewest, most))
        low, high = (min(max(usual, fewest), most) for usual in _USUAL_PIECES[self.grade])
        return range(low, high + 1)

    def _box(self, count: int) -> str:
        """The letters to draw this many pieces from. Solo rules allow one king."""
        box = self.from_set or BOXED_SET
        spare = box.replace("K", "") if self.rules == "solo" else box
        box = "K" + spare if self.rules == "solo" and "K" in box else box
        while len(box) < count:
            box += spare
        return box

    def _scatter(self, rng: Random, counts: range) -> Chess:
        count = rng.choice(counts)
        letters = rng.sample(self._box(count), count)
        return self._board(zip(rng.sample(self._squares, count), letters, strict=True))

    def _grow(self, rng: Random, counts: range, limits: Limits) -> Chess | None:
        count = rng.choice(counts)
        box, unique, tree = self._box(count), self.wanted.unique, GameTree(frozenset(), limits)
        growth = Growth(rng, self._squares, box, count, self.rules, self.grade, unique, tree)
        if layout := growth.grow():
            return self._board((square, piece.letter) for square, piece in layout.items())
        return None

    @cached_property
    def _squares(self) -> list[Square]:
        return list(product(range(self.size[0]), range(self.size[1])))

    def _board(self, pieces: Iterable[tuple[Square, str]]) -> Chess:
        grid = [[EMPTY] * self.size[1] for _ in range(self.size[0])]
        for (row, column), letter in pieces:
            grid[row][column] = letter
        return Chess(tuple(map("".join, grid)), self.rules)


def mirror_images(rows: tuple[str, ...]) -> list[tuple[str, ...]]:
    """The board and its reflections. Pawns have a direction, which leaves only left and right."""
    images = [rows, tuple(row[::-1] for row in rows)]
    if not any("P" in row for row in rows):
        images += [image[::-1] for image in images]
        images += [tuple(map("".join, zip(*image, strict=True))) for image in images]
    return images
