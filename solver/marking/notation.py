"""How a puzzle's moves and states may be written. This notation serves any puzzle.

A written state and the states that the rules allow are cut into `cells` alike, and then compared.
So nothing can be read into a file that the rules would not allow.
"""

import re
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from copy import copy
from functools import cached_property
from itertools import chain, pairwise
from typing import Any, ClassVar, Generic, NamedTuple, Self

from solver.marking import looks
from solver.marking.looks import Cells
from solver.parts import part
from solver.puzzle import Kind, options_of
from solver.reading.grids import GridReader
from solver.reading.rows import Marks, columns_named, is_border, numbers_above
from solver.reading.text import is_rule, plain

States = list[Any]
"""Where play may stand. More than one only if the file leaves something open."""


class Row(NamedTuple):
    """A state, or a row of one, as a file has it."""

    line: int
    text: str
    cells: Cells


class Notation(Generic[Kind]):
    move: ClassVar[re.Pattern[str] | None] = None
    """What a move looks like, legal or not. By default that is learnt from the puzzle's own."""
    proves_solvable: ClassVar[bool] = False
    """Whether there is a solution whenever `why_unsolvable` finds no reason against."""
    other_way: ClassVar[str] = ""
    """How some programs mean their moves instead. `meant` follows that if `is_other_way`."""
    is_other_way = False

    def __init__(self, puzzle: Kind, answer: Sequence[str] = (), text: str = "") -> None:
        self.puzzle, self.text, self._answer = puzzle, text, answer
        reader = part(type(puzzle), "reader")
        self._marks: Marks | None = reader.marks if issubclass(reader, GridReader) else None

    def clean(self, text: str) -> str:
        """A line as the patterns expect it."""
        return plain(text) if self._marks else text

    # Moves.

    def meant(self, move: re.Match[str], state: Any) -> list[str]:
        """The puzzle's own names for a match of `move`: several if it could mean any of them."""
        name = "".join(move[0].split())
        return [name, *self._loose_names.get(_loosely(name), ())]

    def play(self, state: Any, names: Collection[str]) -> States:
        """Where those of the moves lead that are legal."""
        # Not `apply`, which may take for granted that its move is legal.
        return [after for move, after in self.puzzle.moves(state) if "".join(move.split()) in names]

    def by_other_convention(self) -> Self | None:
        """The twin that reads moves the `other_way`, if there is one."""
        if not self.other_way:
            return None
        twin = copy(self)
        twin.is_other_way = True
        return twin

    @cached_property
    def move_pattern(self) -> re.Pattern[str]:
        return self.move or looks.move_pattern(self._sample.moves)

    @cached_property
    def verbs(self) -> Collection[str]:
        """The words that moves begin with, by which a damaged one is told from a title."""
        starts = (re.match("[a-z]{2,}", move.lower()) for move in self._sample.moves)
        return {start[0] for start in starts if start}

    # States.

    def cells(self, text: str) -> Cells:
        """A state or a row of one, without whatever dress makes no difference."""
        if not (marks := self._marks):
            return self._split(text)
        cells = list(chain(*marks.rows(text)))
        if not marks.are_numbers:  # A number beside a row is its rank.
            cells = [
                cell
                for at, cell in enumerate(cells)
                if not (cell.isdigit() and at in (0, len(cells) - 1))
            ]
        return tuple(map(marks.spelt, cells))

    def is_state(self, cells: Cells) -> bool:
        """Whether these are a state or a row of one, be it the right one or not."""
        text = "".join(cells)
        if not text or (is_rule(text) and not self._marks):
            return bool(text) and cells in self._rows
        is_ragged = len(self._lengths) > 3 and len(cells) >= min(self._lengths)
        return (is_ragged or len(cells) in self._lengths) and self._alphabet.issuperset(text)

    def state_among_words(self, text: str) -> tuple[str, bool] | None:
        """The puzzle's own ways to say a state in words, and whether that is beyond doubt."""
        return None

    def is_frame(self, text: str) -> bool:
        """Whether this may stand beside a board: a border, the columns' names, or the size."""
        if not self._marks:
            return False
        height, width = len(self._start), len(self._start[0])
        is_size = numbers_above(text) in ((height, width), *[(height,)] * (height == width))
        return is_size or is_border(text) or columns_named(text, self._marks) == width

    def drawing(self, state: Any) -> list[Cells]:
        return [self.cells(self.clean(row)) for row in self.puzzle.draw_state(state).split("\n")]

    @cached_property
    def height(self) -> int:
        """The most rows that a state may have."""
        return len(self._start) if self._marks else 2 * max(map(len, self._drawings))

    def extent(self, rows: Sequence[Row]) -> int:
        """How many of these rows make a whole state, right or wrong. 0 if they are too few."""
        if self.is_whole(rows[0].cells):
            return 1
        fewest = len(self._start) if self._marks else min(map(len, self._drawings))
        gaps = {below.line - above.line for above, below in pairwise(rows[:fewest])}
        return fewest if len(rows) >= fewest and len(gaps) < 2 else 0

    def is_whole(self, cells: Cells) -> bool:
        """Whether this is all of a state, and not a row."""
        return len(self._start) == 1 or len(cells) > max(map(len, self._rows))

    def shown(self, rows: Sequence[Row], options: States) -> tuple[States, int]:
        """The options that the first rows show, and how many rows that takes."""
        cells, found = [row.cells for row in rows], {}
        for state in options:
            drawing = self.drawing(state)
            if cells[: len(drawing)] == drawing:
                found[state] = len(drawing)
            elif cells[0] in (tuple(chain(*drawing)), self.cells(self.puzzle.format_state(state))):
                found[state] = 1
        count = max(found.values(), default=0)
        return [state for state in found if found[state] == count], count

    def note_habits(self, rows: Sequence[Row], state: Any) -> None:
        """Told of each state that the file has shown, in order."""

    def successors(self, state: Any, rows: Sequence[Row]) -> States:
        """The states one move on. Those that the rows plainly do not show may be left out."""
        return [after for _, after in self.puzzle.moves(state)]

    # What is learnt from the puzzle.

    @cached_property
    def _sample(self) -> looks.Sample:
        return looks.sample(self.puzzle, self._answer)

    @cached_property
    def _loose_names(self) -> dict[str, list[str]]:
        """`Flip(3)` is `flip3`, unless case or brackets tell moves apart."""
        names = {_loosely(move): [move] for move in self._sample.moves}
        return names if len(names) == len(self._sample.moves) else {}

    @cached_property
    def _split(self) -> Callable[[str], Cells]:
        split = looks.loosest_split(map(self.puzzle.draw_state, self._sample.states))
        drawings = map(self.puzzle.draw_state, self._sample.states[:20])
        if all(self._as_parsed(drawing) == drawing for drawing in drawings):
            return lambda text: split(self._as_parsed(text) or text)
        return split

    def _as_parsed(self, text: str) -> str | None:
        """Where an instance is just a state, whatever its `parse` takes for that state will do."""
        with suppress(Exception):
            other = self.puzzle.parse(text.split(), options_of(self.puzzle))
            return other.format_state(other.start())
        return None

    @cached_property
    def _start(self) -> list[Cells]:
        return self.drawing(self.puzzle.start())

    @cached_property
    def _drawings(self) -> list[list[Cells]]:
        return [self._start] if self._marks else list(map(self.drawing, self._sample.states))

    @cached_property
    def _rows(self) -> set[Cells]:
        return set(chain(*self._drawings))

    @cached_property
    def _lines(self) -> set[Cells]:
        states = [self.puzzle.start()] if self._marks else self._sample.states
        lines = {self.cells(self.puzzle.format_state(state)) for state in states}
        return lines | self._rows | {tuple(chain(*drawing)) for drawing in self._drawings}

    @cached_property
    def _lengths(self) -> set[int]:
        return set(map(len, self._lines))

    @cached_property
    def _alphabet(self) -> set[str]:
        marks = "".join(chain(*self._lines, self._marks or ()))
        return set(marks + "0123456789" * any(map(str.isdigit, marks)))


def _loosely(move: str) -> str:
    return re.sub("[()]", "", move.lower())
