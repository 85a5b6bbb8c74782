"""New chess boards: grown if they must be solvable, and otherwise scattered."""

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, partial
from itertools import product
from math import prod
from random import Random

from solver.generation.growth import Growth
from solver.generation.recipe import CannotGenerate, Recipe, Source, endless, with_options
from solver.grading import GameTree, Grade, band
from solver.limits import Limits
from solver.puzzles.board import EMPTY, Square
from solver.puzzles.chess import Chess

BOXED_SET = "KQRRBBNNPP"
_USUAL_PIECES = {
    None: (4, 7),
    Grade.BEGINNER: (4, 5),
    Grade.INTERMEDIATE: (5, 6),
    Grade.ADVANCED: (6, 7),
    Grade.EXPERT: (7, 7),
}


@dataclass(frozen=True)
class ChessRecipe(Recipe[Chess]):
    pieces: int | None = None
    """None draws a number that suits the grade and the lengths."""
    size: tuple[int, int] = (4, 4)
    from_set: str | None = None
    """None is the boxed set, or as many of them as the pieces need."""
    grade: Grade | None = None
    unique: bool = False
    rules: str = "standard"

    def sources(self, rng: Random, limits: Limits) -> Iterator[Source[Chess]]:
        counts = self._piece_counts()
        if not self.wanted.solvable:
            yield endless(partial(self._scatter, rng, counts), patience=10_000)
        else:
            patience = 200 if self.grade or self.unique else 2_000
            yield endless(partial(self._grow, rng, counts, limits), patience)

    def accepts(self, candidate: Chess, limits: Limits) -> bool:
        return True if self.wanted.solvable else super().accepts(candidate, limits)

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
            floors[fewest_pieces(self.grade)] = "that grade takes at least {:,} pieces"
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
        box, tree = self._box(count), GameTree(limits)
        growth = Growth(rng, self._squares, box, count, self.rules, self.grade, self.unique, tree)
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


def fewest_pieces(grade: Grade) -> int:
    """Fewer cannot be this hard: k pieces have at most k(k - 1) captures, and two cannot lose."""
    pieces, least_chance = 1, Fraction(1)
    while least_chance >= band(grade)[1]:
        pieces += 1
        least_chance /= pieces * (pieces - 1) if pieces > 2 else 1
    return pieces


def mirror_images(rows: tuple[str, ...]) -> list[tuple[str, ...]]:
    """The board and its reflections. Pawns have a direction, which leaves only left and right."""
    images = [rows, tuple(row[::-1] for row in rows)]
    if not any("P" in row for row in rows):
        images += [image[::-1] for image in images]
        images += [tuple(map("".join, zip(*image, strict=True))) for image in images]
    return images
