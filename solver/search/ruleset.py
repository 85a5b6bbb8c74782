"""Rules and a goal, checked and prepared once for all the instances that share them."""

from __future__ import annotations

from collections import deque
from typing import TYPE_CHECKING, Any, cast

from solver import kernels
from solver.puzzle import Backwards
from solver.rules.backwards import run_backwards
from solver.rules.faults import check_row, check_rules
from solver.rules.playing import Player, fits
from solver.rules.rule import Pattern, Row, Rule, possible_values

if TYPE_CHECKING:
    from solver.kernels.cells import Cells, Machine
    from solver.search.bounds import Bound

_KEPT = 8


class RuleSet:
    def __init__(
        self,
        start: Row,
        rules: tuple[Rule, ...],
        goals: tuple[Row, ...],
        patterns: tuple[Pattern, ...] | None,
    ) -> None:
        """Without `patterns`, the goals are just these states. Raises InvalidInstance."""
        check_row(start, "the start")
        for goal in goals:
            check_row(goal, "the goal", like=start)
        first_goal = [{cell: {value} for cell, value in enumerate(goal)} for goal in goals[:1]]
        check_rules(rules, patterns or first_goal, start)
        self.source = type(start), len(start), rules, goals, patterns
        self.player = Player(rules, start)
        self._start, self.rules, self.goals, self._patterns = start, rules, goals, patterns
        self._goal_set = frozenset(goals)
        self._machines: deque[Machine] = deque(maxlen=_KEPT)
        self._bounds: dict[object, Bound | None] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        """Without what is compiled, so that an instance that has been solved can be copied."""
        return RuleSet, (self._start, self.rules, self.goals, self._patterns)

    def is_goal(self, state: Row) -> bool:
        if self._patterns is None:
            return state in self._goal_set
        return any(fits(state, pattern) for pattern in self._patterns)

    def backwards(self, start: Row) -> Backwards | None:
        if not self.goals:
            return None
        values = possible_values(len(start), self.rules, [start, *self.goals])
        if (rules := run_backwards(self.rules, values)) is None:
            return None
        return Backwards(self.goals, Player([rule for _, rule in rules], start).moves)

    def kernel(self, start: Row) -> Cells:
        """Raises OverflowError past the kernel's limits."""
        for machine in tuple(self._machines):
            if kernel := machine.kernel(start):
                return kernel
        made = kernels.module("cells").Machine(start, self.rules, self.goals, self._patterns)
        if made.is_reusable:
            self._machines.appendleft(made)
        return cast("Cells", made.kernel(start))

    def bound(self, groups: tuple[frozenset[Any], ...]) -> Bound | None:
        """None if a group can have no table."""
        from solver.search.groups import GroupBound

        if groups not in self._bounds:
            try:
                self._bounds[groups] = GroupBound(self.rules, self.goals, groups, self.kernel)
            except OverflowError:
                self._bounds[groups] = None
        return self._bounds[groups]


_recent: deque[RuleSet] = deque(maxlen=_KEPT)


def rule_set(
    start: Row,
    rules: tuple[Rule, ...],
    goals: tuple[Row, ...],
    patterns: tuple[Pattern, ...] | None,
) -> RuleSet:
    """One that was made lately for equal rules, or a new one."""
    source = type(start), len(start), rules, goals, patterns
    for known in tuple(_recent):  # A copy, since another thread may add to it.
        if known.source == source:
            return known
    _recent.appendleft(made := RuleSet(start, rules, goals, patterns))
    return made
