"""What the solver works out from plain rules, once for all the instances that share them."""

from __future__ import annotations

from collections import deque
from collections.abc import Collection, Sequence
from functools import cached_property, lru_cache
from itertools import takewhile
from typing import TYPE_CHECKING, Any

from solver import kernels
from solver.rules.automorphisms import orbit
from solver.rules.goals import goal_states
from solver.rules.narrowing import narrow
from solver.rules.rule import Pattern, Row, Rule, exactly
from solver.rules.symmetry import Relabelling, symmetries
from solver.rules.tokens import Tokens

if TYPE_CHECKING:
    from solver.search.algorithm import Search
    from solver.search.budget import Budget
    from solver.search.groups import GrowingTables

_MOST_TWINS = 5040
_MOST_SYMMETRIES = 120
_KEPT = 4


class Analysis:
    def __init__(
        self,
        size: int,
        rules: Sequence[Rule],
        goals: Sequence[Row],
        patterns: Sequence[Pattern] | None,
        advice: Sequence[Collection[Any]],
    ) -> None:
        """Without `patterns`, the goals are just these states. The advice is groups of values."""
        self._size, self._rules, self._goals, self._advice = size, rules, goals, advice
        self._patterns = patterns or [dict(enumerate(map(exactly, goal))) for goal in goals]
        self._tables: deque[GrowingTables] = deque(maxlen=_KEPT)
        self.tables_won = False
        """Whether `guided` was the first to answer the last hard instance."""
        self.from_both_ends = lru_cache(maxsize=1)(self._from_both_ends)

    def twins(self, state: Row) -> list[Row]:
        """The state and those that symmetries of the rules and the goal make of it."""
        return orbit(state, self._symmetries, _MOST_TWINS)

    def goals(self, start: Row) -> Sequence[Row] | None:
        """They include all that the start can reach. None if they may be many."""
        return self._goals or goal_states(start, self._rules, self._patterns)

    def tables(self, start: Row) -> GrowingTables:
        """Raises NoTokens."""
        from solver.search.groups import GrowingTables

        for known in tuple(self._tables):
            if known.tokens.places_in(start) is not None:
                return known
        tokens = Tokens(start, self._rules, self._patterns)
        made = GrowingTables(tokens, self._rules, self._symmetries_of_moves, self._advice)
        self._tables.appendleft(made)
        return made

    def guided(self, start: Row, kernel: Any, budget: Budget) -> list[str] | None:
        """Search by IDA*. Raises NoTokens."""
        return self.tables(start).search(start, kernel, budget)

    def _from_both_ends(self, start: Row) -> Search | None:
        """The compiled search of the narrowed puzzle, if there is one."""
        goals = self.goals(start)
        if goals is None or not (narrowed := narrow(start, self._rules, goals)):
            return None
        start, goals, forward, backward = narrowed
        try:
            packing = kernels.module("packing").Packing(start, [*forward, *backward], goals)
            ahead, back = (
                kernels.module("cells").Machine(start, rules, goals, None, packing).kernel(start)
                for rules in (forward, backward)
            )
        except OverflowError:
            return None

        def search(budget: Budget) -> list[str] | None:
            dropped = f"{len(self._rules) - len(forward):,} of {len(self._rules):,}"
            budget.derived = f"goal states: {len(goals):,}; rules that lead nowhere: {dropped}"
            path: list[str] | None = kernels.module("bidirectional").search(ahead, budget, back)
            return path

        return search

    @cached_property
    def _symmetries(self) -> list[Relabelling]:
        return list(symmetries(self._size, self._rules, self._patterns))

    @cached_property
    def _symmetries_of_moves(self) -> list[Relabelling]:
        """One for each way to treat the rules, beginning with that which changes nothing."""
        unchanged = Relabelling(tuple(range(len(self._rules))), range(self._size), {})
        found = takewhile(unchanged.__ne__, symmetries(self._size, self._rules, self._patterns))
        return orbit(unchanged, [each.after for each in found], _MOST_SYMMETRIES)
