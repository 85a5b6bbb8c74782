"""Growing a chess board backwards from its last piece.

    . . R        . . N        Each step takes a capture back:
    . . .   ->   . . .        a piece `retreats`, and its victim appears.
    . . .        . . R

A grown board can always be solved. Hard ones are rare, so several boards grow side by side, and
at each step those that are nearest their course for the grade are kept.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import cycle, islice
from operator import itemgetter
from random import Random
from typing import NamedTuple

from solver.generation.grades import Grade
from solver.puzzles.chess.board import Square
from solver.puzzles.chess.grading import GameTree, band
from solver.puzzles.chess.men import men_of, squares_between
from solver.puzzles.chess.rules import SOLO_CAPTURES
from solver.search.counting import is_unique

_SIDE_BY_SIDE = 8
_TRIES_A_STEP = 250
_ON_COURSE = Fraction(0)


class Piece(NamedTuple):
    letter: str
    captures: int = 0
    """How many it makes in the solution that is being grown."""


Layout = dict[Square, Piece]


@dataclass(frozen=True)
class Growth:
    """One attempt at one board."""

    rng: Random
    squares: Sequence[Square]
    box: str
    pieces: int
    rules: str
    grade: Grade | None
    unique: bool
    tree: GameTree

    def grow(self) -> Layout | None:
        width = _SIDE_BY_SIDE if self.grade or self.unique else 1
        # A solo king cannot be taken, so it must be the piece that survives.
        survivors = "K" if self.rules == "solo" and "K" in self.box else self.box
        layouts = [
            {self.rng.choice(self.squares): Piece(self.rng.choice(survivors))} for _ in range(width)
        ]
        for _ in range(self.pieces - 2):
            layouts = self._best(layouts, width)
        if self.pieces == 1:
            return layouts[0]
        return next((layout for strain, layout in self._earlier(layouts) if not strain), None)

    def _best(self, layouts: list[Layout], width: int) -> list[Layout]:
        found, on_course = [], 0
        for strain, layout in self._earlier(layouts):
            found.append((strain, layout))
            if (on_course := on_course + (not strain)) == width:
                break
        return [layout for _, layout in sorted(found, key=itemgetter(0))[:width]]

    def _earlier(self, layouts: list[Layout]) -> Iterator[tuple[Fraction, Layout]]:
        """Layouts one capture before these, each with its strain."""
        seen = []
        for layout in islice(cycle(layouts), _TRIES_A_STEP):
            earlier = self._retreat(layout)
            if earlier and earlier not in seen:
                seen.append(earlier)
                if (strain := self._strain(earlier)) is not None:
                    yield strain, earlier

    def _retreat(self, layout: Layout) -> Layout | None:
        target, (letter, captures) = self.rng.choice(list(layout.items()))
        sources = [
            source
            for source in self.squares
            if source not in layout
            and (path := squares_between(letter, source, target)) is not None
            and path.isdisjoint(layout)
        ]
        if not sources or (self.rules == "solo" and captures == SOLO_CAPTURES):
            return None
        unused = Counter(self.box) - Counter(piece.letter for piece in layout.values())
        victim = Piece(self.rng.choice(list(unused.elements())))
        return layout | {self.rng.choice(sources): Piece(letter, captures + 1), target: victim}

    def _strain(self, layout: Layout) -> Fraction | None:
        """How far a board is off its course. None if no growth can mend it."""
        men = men_of(((square, piece.letter) for square, piece in layout.items()), self.rules)
        self.tree.start = men
        if self.unique and not is_unique(self.tree):
            return None
        if not self.grade:
            return _ON_COURSE
        # On course, the chance falls by one factor with each move. Powers keep that exact.
        chance = self.tree.odds().chance ** (self.pieces - 1)
        least, too_easy = (edge ** (len(men) - 1) for edge in band(self.grade))
        if chance < least:
            return least / chance
        return chance / too_easy if chance >= too_easy else _ON_COURSE
