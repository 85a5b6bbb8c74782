"""Search that drops each state whose depth and lower bound add up to more than a rising `limit`.

No state on a shortest path is dropped once the limit reaches its length, so trying moves in order
still finds the first.

The bound is the author's own, which runs in Python; or else a built-in puzzle's, whose tables are
prepared for it; or else one that is worked out from the rules as the search goes.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from solver import kernels
from solver.limits import Limits
from solver.puzzle import AnyPuzzle
from solver.result import Engine
from solver.rules.tokens import NoTokens
from solver.search import own_bound
from solver.search.algorithm import NOT_PREPARED, Algorithm, Problem, Search
from solver.search.budget import Budget, Meter
from solver.search.own_bound import has_own_bound
from solver.search.searching import search
from solver.shortcuts import trusted

if TYPE_CHECKING:
    from solver.search.bounds import Bound
    from solver.search.distance_tables import Recipe

_SMALL_SPACE = 2**26
"""Among fewer states, meeting in the middle takes milliseconds."""
_GLANCE = Limits(memory=4 * 2**20)


class Heuristic(Algorithm):
    preference = 25
    needs_table = True

    def objection(self, problem: Problem) -> str | None:
        if has_own_bound(problem.puzzle) or _ready_bound(problem):
            return None
        if problem.puzzle.compiled_bound():
            return NOT_PREPARED
        if not (analysis := problem.kernel and problem.puzzle.rule_analysis(problem.start)):
            return kernels.problem() or "the puzzle gives no lower bound that fits the instance"
        try:
            analysis.tables(problem.start)
        except NoTokens as cause:
            return f"no lower bound can be worked out, since {cause}"
        return None

    def pays(self, problem: Problem) -> bool:
        if has_own_bound(problem.puzzle):
            return not problem.kernel
        bound = _ready_bound(problem) if problem.tables else None
        return bound is not None and bound.states > _SMALL_SPACE

    def recipes(self, puzzle: AnyPuzzle) -> Sequence[Recipe]:
        bound = trusted(puzzle).compiled_bound()
        return bound.recipes() if bound else ()

    def uses_tables(self, puzzle: AnyPuzzle) -> bool:
        return not has_own_bound(puzzle) and super().uses_tables(puzzle)

    def repays(self, puzzle: AnyPuzzle, count: int, workers: int) -> bool:
        bound = trusted(puzzle).compiled_bound()
        if not (bound and bound.states > _SMALL_SPACE):
            return False
        from solver.search.distance_tables import are_worth_building

        is_worth = are_worth_building(bound.recipes(), bound.states, count, workers)
        return is_worth and not (count == 1 and _is_easy(puzzle))

    def in_python(self, problem: Problem, meter: Meter) -> list[str] | None:
        return own_bound.search(problem.puzzle, problem.start, meter)

    def compiled(self, problem: Problem) -> Search | None:
        if has_own_bound(problem.puzzle):
            return None
        if analysis := problem.puzzle.rule_analysis(problem.start):
            return partial(analysis.guided, problem.start, problem.kernel)
        bound = _ready_bound(problem)
        return partial(_compiled_search, bound, problem) if bound else None

    def stopped_at(self, depth: int) -> str:
        return f"; no solution has fewer than {depth:,} moves"


def _ready_bound(problem: Problem) -> Bound | None:
    puzzle, tables = problem.puzzle, problem.tables
    bound = puzzle.compiled_bound()
    if bound and (tables is None or all(recipe.key in tables for recipe in bound.recipes())):
        return bound if puzzle.goal_key(problem.start) else None
    return None


def _is_easy(puzzle: AnyPuzzle) -> bool:
    """Whether a glance settles it, which costs far less than any table."""
    return search(puzzle, puzzle.start(), Engine.AUTO, _GLANCE, {}).status.settled


def _compiled_search(bound: Bound, problem: Problem, budget: Budget) -> list[str] | None:
    compiled = bound.compiled(problem.start, problem.tables or {})
    return kernels.module("heuristic").search(*compiled, budget) if compiled else None
