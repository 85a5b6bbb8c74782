"""All the shortest solutions of an instance: listed, counted, and sorted into reorderings."""

from solver.search.counting.corridor import shortest_solutions
from solver.search.counting.reorderings import count_distinct, is_unique
from solver.search.counting.solutions import Solutions

__all__ = ["Solutions", "count_distinct", "is_unique", "shortest_solutions"]
