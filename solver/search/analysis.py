"""What the solver works out from plain rules, once for all the instances that share them."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

from solver.rules.automorphisms import orbit
from solver.rules.rule import Pattern, Row, Rule, exactly
from solver.rules.symmetry import Relabelling, symmetries

_MOST_TWINS = 5040


class Analysis:
    def __init__(
        self,
        size: int,
        rules: Sequence[Rule],
        goals: Sequence[Row],
        patterns: Sequence[Pattern] | None,
    ) -> None:
        """Without `patterns`, the goals are just these states."""
        self._size, self.rules, self._goals = size, rules, goals
        self.patterns = patterns or [dict(enumerate(map(exactly, goal))) for goal in goals]

    def twins(self, state: Row) -> list[Row]:
        """The state and those that symmetries of the rules and the goal make of it."""
        return orbit(state, self._symmetries, _MOST_TWINS)

    @cached_property
    def _symmetries(self) -> list[Relabelling]:
        return list(symmetries(self._size, self.rules, self.patterns))
