"""Walking downhill in a table of distances, which one sweep back from the goal has made."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from solver.puzzle import AnyPuzzle
from solver.search.algorithm import NOT_PREPARED, Algorithm, Problem, Search, no_kernel

if TYPE_CHECKING:
    from solver.search.distance_tables import Recipe


class Downhill(Algorithm):
    preference = 40
    needs_table = True

    def objection(self, problem: Problem) -> str | None:
        if not problem.kernel:
            return no_kernel(problem)
        if (key := problem.puzzle.goal_key(problem.start)) is None:
            return "the puzzle's instances share no goal"
        if not problem.kernel.key_range:
            return "the instance has too many states for a table"
        if problem.kernel.backwards() is not problem.kernel:
            return "a table needs every move to have one that undoes it"
        return None if problem.tables is None or key in problem.tables else NOT_PREPARED

    def pays(self, problem: Problem) -> bool:
        return bool(problem.tables)

    def recipes(self, puzzle: AnyPuzzle) -> list[Recipe]:
        from solver.search.distance_tables import goal_table

        return goal_table(puzzle)

    def repays(self, puzzle: AnyPuzzle, count: int, workers: int) -> bool:
        if count < 2 or not (recipes := self.recipes(puzzle)):
            return False
        from solver.search.distance_tables import are_worth_building

        return are_worth_building(recipes, recipes[0].states, count, workers)

    def compiled(self, problem: Problem) -> Search:
        table = (problem.tables or {})[problem.puzzle.goal_key(problem.start) or ""]
        return partial(table.search, problem.kernel)
