"""Every position of an instance, one at a time."""

from collections.abc import Iterator
from typing import Any

from solver.limits import Limits, machine_memory
from solver.puzzle import AnyPuzzle
from solver.search.budget import Budget
from solver.search.exploring import python
from solver.search.exploring.compiled import Surveyor
from solver.search.exploring.exploration import Origin
from solver.search.exploring.explorer import exact_kernel
from solver.shortcuts import trusted


def positions(
    puzzle: AnyPuzzle, origin: Origin, limits: Limits
) -> Iterator[tuple[Any, int | None]]:
    """Each state and its distance: the farthest first, and dead ends last, with None.

    One thread sweeps, so that the order is the same on every run. Raises LimitReached.
    """
    budget = Budget(Limits(limits.seconds, limits.memory or machine_memory()))
    if kernel := exact_kernel(puzzle):
        found = kernel.run(lambda *on: Surveyor(trusted(puzzle), *on).positions(origin), budget)
    else:
        found = python.positions(trusted(puzzle), origin, budget)
    for position in found:
        budget.check(budget.states, budget.depth)
        yield position
