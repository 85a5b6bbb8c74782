"""The engines, one to a module, and solving an instance with one of them.

Each returns the first shortest path, so an answer never depends on the engine. `solver.kernels`
has their compiled twins, under the same names.
"""

from solver.search.checking import checked
from solver.search.searching import objection, search
from solver.search.solving import solve

__all__ = ["checked", "objection", "search", "solve"]
