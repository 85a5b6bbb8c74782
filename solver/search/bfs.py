"""Breadth-first search over a kernel. `python` is its readable twin."""

from solver.search.algorithm import Algorithm, Problem, no_kernel


class BreadthFirst(Algorithm):
    preference = 10

    def objection(self, problem: Problem) -> str | None:
        return no_kernel(problem)
