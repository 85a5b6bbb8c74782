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
from solver.rules.groups import Grouping
from solver.rules.narrowing import narrow
from solver.rules.rule import Pattern, Row, Rule, pattern_of
from solver.rules.symmetry import Relabelling, symmetries
from solver.rules.tokens import Tokens

if TYPE_CHECKING:
    from solver.search.algorithm import Search
    from solver.search.budget import Budget
    from solver.search.groups import GrowingTables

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
        self._size, self.rules, self._goals, self._advice = size, rules, goals, advice
        self._patterns = patterns
        self._tables: deque[GrowingTables] = deque(maxlen=_KEPT)
        self._uses_cache, self.tables_won = True, False
        """Whether `guided` was the first to answer the last hard instance."""
        self.from_both_ends = lru_cache(maxsize=1)(self._from_both_ends)

    @cached_property
    def patterns(self) -> Sequence[Pattern]:
        return self._patterns or list(map(pattern_of, self._goals))

    def start_afresh(self) -> None:
        """For a benchmark: the next search owes nothing to earlier ones, or to the cache."""
        self._tables.clear()
        self.from_both_ends.cache_clear()
        self.tables_won = self._uses_cache = False

    def goals(self, start: Row) -> Sequence[Row] | None:
        """They include all that the start can reach. None if they may be many."""
        return self._goals or goal_states(start, self.rules, self.patterns)

    def tables(self, start: Row) -> GrowingTables:
        """Raises NoTokens."""
        from solver.search.groups import GrowingTables

        for known in tuple(self._tables):
            if known.tokens.places_in(start) is not None:
                return known
        tokens = Tokens(start, self.rules, self.patterns)
        grouping = Grouping(tokens, self.rules, self._symmetries, self._advice)
        made = GrowingTables(grouping, uses_cache=self._uses_cache)
        self._tables.appendleft(made)
        return made

    def guided(self, start: Row, kernel: Any, budget: Budget) -> list[str] | None:
        """Search by IDA*. Raises NoTokens."""
        return self.tables(start).search(start, kernel, budget)

    def _from_both_ends(self, start: Row) -> Search | None:
        """The compiled search of the narrowed puzzle, if there is one."""
        goals = self.goals(start)
        if goals is None or not (narrowed := narrow(start, self.rules, goals)):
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
            dropped = f"{len(self.rules) - len(forward):,} of {len(self.rules):,}"
            budget.derived = f"goal states: {len(goals):,}; rules that lead nowhere: {dropped}"
            path: list[str] | None = kernels.module("bidirectional").search(ahead, budget, back)
            return path

        return search

    @cached_property
    def _symmetries(self) -> list[Relabelling]:
        """One for each way to treat the rules, beginning with that which changes nothing."""
        unchanged = Relabelling(tuple(range(len(self.rules))), range(self._size), {})
        found = takewhile(unchanged.__ne__, symmetries(self._size, self.rules, self.patterns))
        return orbit(unchanged, [each.after for each in found], _MOST_SYMMETRIES)
