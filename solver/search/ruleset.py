"""Rules and a goal, checked and prepared once for all the instances that share them."""

from __future__ import annotations

from collections import deque
from collections.abc import Container
from contextlib import suppress
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, cast

from solver import kernels
from solver.limits import Limits
from solver.puzzle import Backwards
from solver.rules.backwards import run_backwards
from solver.rules.faults import check_row, check_rules
from solver.rules.functions import computes, guarded, tests_in
from solver.rules.playing import Player, fits
from solver.rules.rule import Pattern, Row, Rule, pattern_of, possible_values
from solver.rules.swaps import free_swaps, frozen
from solver.rules.tabulating import Plain, tabulate
from solver.search.analysis import Analysis
from solver.search.budget import Budget, LimitReached
from solver.search.watchdog import watched

if TYPE_CHECKING:
    from solver.kernels.cells import Cells, Machine

_KEPT = 8
_TABULATING, _LONGEST_CALL = Limits(seconds=2), 0.25
_FOLDING_PAYS = 4
"""Where so many cells can be swapped, and are most of the row, storing them in one order beats
having plain rules. A few alike among many save far less than a search from both ends does."""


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
        self._given = rules, goals, patterns
        self.computes = any(map(computes, rules)) or any(map(tests_in, patterns or ()))
        if self.computes:
            rules = tuple(
                guarded(r, f"rule {n}, {r.move!r}", start) for n, r in enumerate(rules, 1)
            )
            patterns = patterns and tuple(
                guarded(Rule("", p), f"goal pattern {n}", start).needs
                for n, p in enumerate(patterns, 1)
            )
        self.source = type(start), len(start), rules, goals, patterns
        self.player = Player(rules, start)
        self._start, self.rules, self.goals, self._patterns = start, rules, goals, patterns
        self._goal_set = frozenset(goals)
        self._machines: deque[Machine] = deque(maxlen=_KEPT)
        self._others: deque[RuleSet] = deque(maxlen=_KEPT)
        self._analyses: dict[object, Analysis] = {}
        self._keyed: tuple[Row | None, str | None] = None, None

    @cached_property
    def plain(self) -> tuple[tuple[Rule, ...], tuple[Pattern, ...] | None] | None:
        """The same moves and goal patterns with no function but `Recode`, if that is cheap.

        They hold for the starts that `at` gives this rule set for.
        """
        if not self.computes:
            return self.rules, self._patterns
        found = self._tabulated
        return found and (found.rules, self._patterns and found.patterns)

    def analysis(self, advice: tuple[frozenset[Any], ...]) -> Analysis | None:
        if self.plain and advice not in self._analyses:
            rules, patterns = self.plain
            self._analyses[advice] = Analysis(len(self._start), rules, self.goals, patterns, advice)
        return self._analyses.get(advice)

    def at(self, start: Row) -> RuleSet:
        """Itself, unless the start has a value that its functions were not tabulated for."""
        if not self.computes:
            return self
        for known in (self, *self._others):
            if not known._tabulated or all(map(set.__contains__, known._tabulated.values, start)):
                return known
        self._others.appendleft(made := RuleSet(start, *self._given))
        return made

    @cached_property
    def _tabulated(self) -> Plain | None:
        rules, goals, swaps = self._for_learning
        if any(len(swap) >= max(_FOLDING_PAYS, len(self._start) / 2) for swap in swaps):
            return None
        work = partial(tabulate, rules, goals if self._patterns else (), [self._start, *self.goals])
        with suppress(LimitReached):  # A function may hang on values that never meet in play.
            return watched(work, Budget(_TABULATING), longest=_LONGEST_CALL)
        return None

    @cached_property
    def _for_learning(self) -> tuple[list[Rule], list[Rule], list[list[int]]]:
        listed = map(pattern_of, self.goals)
        goals = [frozen(Rule("goal", pattern)) for pattern in self._patterns or listed]
        rules = list(map(frozen, self.rules))
        return rules, goals, free_swaps(len(self._start), rules, goals)

    def is_goal(self, state: Row) -> bool:
        if self._patterns is None:
            return state in self._goal_set
        return any(fits(state, pattern) for pattern in self._patterns)

    def backwards(self, start: Row) -> Backwards | None:
        analysis = self.analysis(())
        if not (analysis and self.plain and (goals := analysis.goals(start))):
            return None
        values = possible_values(len(start), self.plain[0], [start, *goals])
        if (rules := run_backwards(self.plain[0], values)) is None:
            return None
        return Backwards(goals, Player([rule for _, rule in rules], start).moves)

    def kernel(self, start: Row) -> Cells:
        """Raises OverflowError past the kernel's limits."""
        for machine in tuple(self._machines):
            if kernel := machine.kernel(start):
                return kernel
        if not self.plain:
            learner = kernels.module("learning").Learner(start, *self._for_learning, watched)
            return cast("Cells", learner)
        rules, patterns = self.plain
        made = kernels.module("cells").Machine(start, rules, self.goals, patterns)
        if made.is_reusable:
            self._machines.appendleft(made)
        return cast("Cells", made.kernel(start))

    def goal_key(self, start: Row) -> str | None:
        """The last is kept, since one search asks several times."""
        known, key = self._keyed
        if start is not known and self.goals and self.plain and not kernels.problem():
            try:
                key = self.kernel(start).table_name
            except OverflowError:
                key = None
            self._keyed = start, key
        return key

    def functions(self, moves: Container[str] | None) -> list[str]:
        """Each with the first of its rules, among the goal's and those of these moves."""
        if not self.computes:
            return []
        rules = (rule for rule in self.rules if moves is None or rule.move in moves)
        parts = (*(part for r in rules for part in (r.needs, r.changes)), *(self._patterns or ()))
        used = dict.fromkeys(function for part in parts for _, function in tests_in(part))
        return [f"{function!r} in {function.owner}" for function in used]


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
    made = RuleSet(start, rules, goals, patterns)
    for known in tuple(_recent) if made.computes else ():  # Its functions may be new, yet alike.
        if known.source == made.source:
            return known
    _recent.appendleft(made)
    return made
