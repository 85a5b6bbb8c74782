"""IDA* for any rules that carry tokens, with tables of distances (pattern databases) that grow.

The first tables take a millisecond. Bigger ones replace them once the searches that have used them,
with the next round, come to as much as those would cost. So set-up stays in proportion, for one
instance or for a batch, and a table in the cache is reached soon.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from hashlib import blake2b
from itertools import islice
from math import inf
from typing import Any

from solver import kernels
from solver.limits import format_bytes
from solver.rules.groups import Group, Grouping, Plan
from solver.rules.rule import Row
from solver.rules.sequences import automaton
from solver.search.budget import BYTES_A_DICT_ENTRY, Budget
from solver.search.distance_tables import Recipe, is_cached, obtain

_MOST_BYTES = 2**32
"""Of all the tables, so that a half-word can point into any."""
_BYTES_FILLED_A_STATE = 3
"""In the time that the search takes for one state."""
_BYTES_LOADED_A_STATE = 50
_MOST_LEFT_IDLE = 1 / 32
"""Of the memory, for the tables of each other goal or set of rules, which no budget counts."""


class GroupTable:
    def __init__(self, grouping: Grouping, own: Group, budget: Budget) -> None:
        tokens, shared, self._tokens = grouping.tokens, len(grouping.shared), grouping.halves(own)
        rows, columns = ([tokens.tracks[tokens.track_of[t]] for t in half] for half in self._tokens)
        coordinates = partial(kernels.module("coordinates").Coordinates, tokens, budget)
        self.halves = coordinates(rows, shared), coordinates(columns, 0)
        tracks = [[(t.steps, t.homes, half.index(t)) for t in half] for half in (rows, columns)]
        facts = repr([shared, grouping.can_add, tracks])
        key = f"group-{blake2b(facts.encode(), digest_size=16).hexdigest()}"
        size = self.halves[0].size * self.halves[1].size
        fill = partial(kernels.module("groups").fill, *self.halves, grouping.can_add)
        self.recipe = Recipe(key, size, size, fill)
        self.size = size + sum(_half_size(tokens.rules, half.size) for half in self.halves)
        self.distances: Any = None

    def coordinates(self, places: Sequence[int]) -> tuple[int, int]:
        rows, columns = ([places[token] for token in half] for half in self._tokens)
        return self.halves[0].of(rows), self.halves[1].of(columns)


def _half_size(rules: int, coordinates: Any) -> Any:
    return coordinates * (8 * rules + BYTES_A_DICT_ENTRY)


class Level:
    """The tables of one plan."""

    def __init__(self, grouping: Grouping, plan: Plan, budget: Budget, uses_cache: bool) -> None:
        self._tokens, self._plan, self._views = grouping.tokens, plan, grouping.views(plan)
        self._uses_cache = uses_cache
        self._tables = [GroupTable(grouping, group, budget) for group in plan.groups]
        self.size = sum(table.size for table in self._tables)
        alike: dict[bytes, Any] = {}  # Sharing them keeps more of them in the processor's cache.
        for half in (half for table in self._tables for half in table.halves):
            half.after = alike.setdefault(bytes(half.after), half.after)

    def cost(self) -> float:
        """As a number of states searched."""
        saved = sum(t.size for t in self._tables if self._uses_cache and is_cached(t.recipe))
        return saved / _BYTES_LOADED_A_STATE + (self.size - saved) / _BYTES_FILLED_A_STATE

    def prepare(self, budget: Budget) -> None:
        missing = [table for table in self._tables if table.distances is None]
        searched = budget.states
        tables = obtain([table.recipe for table in missing], budget, self._uses_cache)
        ready = {table.key: table.marks for table in tables}
        for table in missing:
            table.distances = ready[table.recipe.key]
        budget.states = searched

    def estimator(self, start: Row, sequences: Any) -> Any:
        placed = ((self._tokens.places_in(each(start)), each, split) for each, split in self._views)
        views = [
            [(symmetry.rules, self._tables[number], places) for number in split]
            for places, symmetry, split in placed
            if places is not None
        ]
        return kernels.module("lookups").Lookups(views, sequences, self._tokens.rules)

    def __str__(self) -> str:
        sizes = (" + " if self._plan.adds_up else ", ").join(str(len(g)) for g in self._plan.groups)
        ways = f", read {len(self._views)} ways" if len(self._views) > 1 else ""
        return f"tables for groups of {sizes} ({format_bytes(self.size)}){ways}"


class GrowingTables:
    _last_used: GrowingTables | None = None

    def __init__(self, grouping: Grouping, *, uses_cache: bool) -> None:
        self.tokens, self._grouping, self._uses_cache = grouping.tokens, grouping, uses_cache
        self._sequences = automaton(self.tokens)
        self._levels: dict[int, Level] = {}
        self._reached = self._searched = 0

    def search(self, start: Row, kernel: Any, budget: Budget) -> list[str] | None:
        idle, GrowingTables._last_used = self._last_used, self
        if idle and idle is not self:
            idle._drop_past((budget.limits.memory or inf) * _MOST_LEFT_IDLE)
        step, level = self._first_level(budget)
        while True:
            budget.derived = self._description(level)
            held, estimator = budget.held, level.estimator(start, self._sequences)
            rounds = kernels.module("heuristic").Rounds(kernel, estimator, budget)
            while not (rounds.are_over or (bigger := self._worth(step + 1, level, rounds, budget))):
                before, path = budget.states, rounds.next()
                self._searched += budget.states - before
                if path is not None:
                    return list(path)
            if rounds.are_over:
                return None
            budget.depth, budget.held = rounds.limit, held
            del rounds, estimator
            budget.claim(bigger.size)
            bigger.prepare(budget)
            budget.claim(-level.size)
            self._levels.pop(step, None)
            self._reached, self._searched, step, level = step + 1, 0, step + 1, bigger

    def _drop_past(self, size: float) -> None:
        if sum(level.size for level in tuple(self._levels.values())) > size:
            self._levels, self._reached = {}, 0

    def _first_level(self, budget: Budget) -> tuple[int, Level]:
        """The one that earlier searches have reached, if it suits this one's memory."""
        step, level = self._reached, self._levels.get(self._reached)
        if not level or (step and level.size > budget.room() // 2):
            step, level = 0, Level(self._grouping, next(self._grouping.plans()), budget, False)
            self._levels[0] = level
        budget.claim(level.size)
        level.prepare(budget)
        return step, level

    def _worth(self, step: int, last: Level, rounds: Any, budget: Budget) -> Any:
        """That step's level, if the time has come for it."""
        work, room = self._searched + rounds.forecast, min(budget.room() // 2, _MOST_BYTES)
        if step not in self._levels and work > last.size / _BYTES_FILLED_A_STATE:
            for plan in islice(self._grouping.plans(), step, step + 1):
                halves = (half for group in plan.groups for half in self._grouping.halves(group))
                coordinates = sum(map(self._grouping.arrangements, halves))
                if _half_size(self.tokens.rules, coordinates) < room / 4:
                    self._levels[step] = Level(self._grouping, plan, budget, self._uses_cache)
        level = self._levels.get(step)
        return level if level and level.cost() < work and level.size < room else None

    def _description(self, level: Level) -> str:
        count = len(self._grouping.symmetries)
        found = [f"{len(self.tokens.track_of)} tokens", f"{count} symmetries" * (count > 1)]
        found += ["needless sequences of moves" * (0 in self._sequences), str(level)]
        return "; ".join(filter(None, found))
