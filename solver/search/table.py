"""Walking downhill in a table of distances, which one sweep back from the goal has made."""

from functools import partial

from solver.search.algorithm import Algorithm, Problem, Search, no_kernel

NOT_PREPARED = "its table could not be built within the limits"


class Downhill(Algorithm):
    preference = 40
    needs_table = True

    def objection(self, problem: Problem) -> str | None:
        if not problem.kernel:
            return no_kernel(problem)
        if (key := problem.puzzle.goal_key()) is None:
            return "the puzzle's instances share no goal"
        if not problem.kernel.key_range:
            return "the instance has too many states for a table"
        return None if problem.tables is None or key in problem.tables else NOT_PREPARED

    def pays(self, problem: Problem) -> bool:
        return bool(problem.tables)

    def compiled(self, problem: Problem) -> Search:
        table = (problem.tables or {})[problem.puzzle.goal_key() or ""]
        return partial(table.search, problem.kernel)
