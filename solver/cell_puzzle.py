"""A puzzle that lists its rules, and gets its `moves` and its compiled search from the list."""

from __future__ import annotations

import warnings
from abc import abstractmethod
from collections.abc import Collection, Container, Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

from solver import kernels
from solver.errors import IllegalMove, InvalidInstance, quote
from solver.puzzle import Backwards, Puzzle, State
from solver.rules.rule import Pattern, Row, Rule, row_maker
from solver.search.ruleset import RuleSet, rule_set

if TYPE_CHECKING:
    from solver.kernels.cells import Cells
    from solver.search.analysis import Analysis


class SlowSearchWarning(RuntimeWarning):
    """The instance is past the kernel's limits, and is searched in Python."""


_warned: dict[Any, Any] = {}


class CellPuzzle(Puzzle[State]):
    """Define `start`, `rules`, and `goal_patterns`, `goals` or `is_goal`. It must not change."""

    _read_by_shortcuts = ("goal_patterns", "goals", "is_goal")
    _also_rules = ("goals",)

    @abstractmethod
    def rules(self) -> Iterable[Rule]:
        """In the order of their moves. Many may share a move, if no state allows two of those."""

    def goal_patterns(self) -> Iterable[Pattern]:
        """A state that fits any one of these is a goal. They decide, whatever `goals` says."""
        # Each value is a choice of one, in case it is itself a frozenset.
        goals: Sequence[Any] = self.goals()
        return [{cell: {value} for cell, value in enumerate(goal)} for goal in goals]

    def groups(self) -> Iterable[Collection[Any]]:
        """Advice for `heuristic`: sets of values, each to get a table of distances."""
        return ()

    def cell_places(self) -> Sequence[tuple[int, int]]:
        """Each cell's row and column, from the top left, if a state is to be drawn as a board."""
        return ()

    def cell_label(self, value: Any) -> str:
        """What a board shows for a cell's value. `.` is drawn as an empty square."""
        return str(value).strip() or "."

    # All the rest follows from those.

    def moves(self, state: State) -> Iterable[tuple[str, State]]:
        return self.__declared.player.moves(state)

    def apply(self, state: State, move: str) -> State:
        after: State | None = self.__declared.player.apply(state, move)
        if after is None:
            raise IllegalMove(f"{quote(move)} is not a legal move here")
        return after

    def is_goal(self, state: State) -> bool:
        return self.__declared.is_goal(state)

    def starting_at(self, state: State) -> Self | None:
        if (other := super().starting_at(state)) is None:
            return None
        ours, theirs = self.__declared.source, other.__declared.source
        # The methods of two instances are never equal, so functions are compared by name.
        is_alike = ours == theirs or (self.__declared.computes and repr(ours) == repr(theirs))
        return other if is_alike else None

    def kernel(self, start: State) -> Cells | None:
        try:
            return None if kernels.problem() else self.__rule_set.at(start).kernel(start)
        except OverflowError as limit:
            cause = f"searching in plain Python, which is much slower: {limit}"
            # From the puzzle's name, since no line of the caller's is at fault.
            warnings.warn_explicit(cause, SlowSearchWarning, self.name, 1, registry=_warned)
            return None

    def backward_rules(self, start: State) -> Backwards | None:
        return self.__rule_set.at(start).backwards(start)

    def rule_analysis(self, start: State) -> Analysis | None:
        return self.__rule_set.at(start).analysis(self.__groups)

    def goal_key(self, start: State) -> str | None:
        return self.__rule_set.at(start).goal_key(start)

    def draw_state(self, state: State) -> str:
        if not (board := self.board_of(state)):
            return self.format_state(state)
        width = max(len(label or "") for row in board for label in row)
        return "\n".join(" ".join((x or "").rjust(width) for x in row).rstrip() for row in board)

    def board_of(self, state: Row) -> list[list[str | None]]:
        """The rows of labels, with None where there is no cell. Empty without `cell_places`."""
        if not (places := self.board_places()):
            return []
        labels = dict(zip(places, map(self.cell_label, state), strict=False))
        if not len(places) == len(labels) == len(state):
            raise InvalidInstance(f"cell_places must give each of {len(state)} cells its own place")
        rows, columns = (range(max(axis) + 1) for axis in zip(*places, strict=True))
        return [[labels.get((row, column)) for column in columns] for row in rows]

    def board_places(self) -> list[tuple[int, int]]:
        """Where `board_of` puts each cell. It starts from 0, and has no row without a cell."""
        places = self.cell_places()
        rows = {row: number for number, row in enumerate(sorted({row for row, _ in places}))}
        left = min((column for _, column in places), default=0)
        return [(rows[row], column - left) for row, column in places]

    def _named_functions(self, moves: Container[str] | None = None) -> list[str]:
        return self.__rule_set.functions(moves)

    def __getstate__(self) -> object:
        """Without what is compiled, so that an instance that has been solved can be copied."""
        for name in "_CellPuzzle__rule_set", "_CellPuzzle__declared":
            vars(self).pop(name, None)
        return super().__getstate__()

    # These names are mangled, since a subclass may well use the plain ones for itself.

    @cached_property
    def __groups(self) -> tuple[frozenset[Any], ...]:
        try:
            return tuple(map(frozenset, self.groups()))
        except TypeError as error:
            raise InvalidInstance(f"groups must give collections of values: {error}") from error

    @cached_property
    def __rule_set(self) -> RuleSet:
        """What is searched. An author's own `is_goal` is a test of all the cells."""
        if type(self).is_goal is CellPuzzle.is_goal:
            return self.__declared
        start: Row = self.start()

        def is_goal(*values: Any) -> bool:
            return self.is_goal(as_row(values))

        as_row, patterns = row_maker(start), ({tuple(range(len(start))): is_goal},)
        return RuleSet(start, tuple(self.rules()), (), patterns)

    @cached_property
    def __declared(self) -> RuleSet:
        kind, start = type(self), self.start()
        goals: tuple[Row, ...] = tuple(self.goals())
        rules = tuple(self.rules())
        if kind.goal_patterns is not CellPuzzle.goal_patterns:
            patterns = tuple(self.goal_patterns())
            # Listed goals allow a search from both ends, so keep them if the patterns say the same.
            if not (goals and patterns == tuple(dict(enumerate(goal)) for goal in goals)):
                return rule_set(start, rules, (), patterns)
        if not goals and kind.is_goal is CellPuzzle.is_goal:
            raise InvalidInstance(
                "a CellPuzzle needs a goal: define goal_patterns, goals or is_goal"
            )
        return rule_set(start, rules, goals, None)
