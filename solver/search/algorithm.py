"""What an engine says of itself."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, ClassVar, NamedTuple

from solver import kernels
from solver.puzzle import AnyPuzzle
from solver.result import Engine
from solver.search.budget import Budget, Meter
from solver.search.watchdog import watched

if TYPE_CHECKING:
    from solver.kernels.kernel import Kernel
    from solver.search.distance_tables import Recipe, Table

NOT_PREPARED = "its tables could not be built within the limits"
NO_WAY_BACK = "its rules cannot be run backwards, and are not known to be `reversible`"

Search = Callable[[Budget], list[str] | None]
"""Gives the first shortest path, or None if there is no path."""


class Problem(NamedTuple):
    puzzle: AnyPuzzle
    start: object
    kernel: Kernel | None
    tables: Mapping[str, Table] | None
    """Those that are ready, by key. None asks what would be so with every table prepared."""


class Algorithm:
    preference: ClassVar[int | None] = None
    """`auto` takes the engine with the highest, of those that suit. None keeps it from `auto`."""
    needs_table: ClassVar[bool] = False
    """Whether it has `recipes`, whose tables must be prepared before the search."""

    def __init__(self, engine: Engine) -> None:
        self.engine = engine

    def objection(self, problem: Problem) -> str | None:
        """Why this engine does not suit, if it does not."""
        return None

    def pays(self, problem: Problem) -> bool:
        """Whether `auto` should take it where it suits."""
        return self.preference is not None

    def recipes(self, puzzle: AnyPuzzle) -> Sequence[Recipe]:
        """The tables that it needs, which are alike for instances with one `goal_key`."""
        return ()

    def uses_tables(self, puzzle: AnyPuzzle) -> bool:
        """Whether it would read them if it were asked for by name."""
        return bool(self.recipes(puzzle))

    def repays(self, puzzle: AnyPuzzle, count: int, workers: int) -> bool:
        """Whether `auto` should prepare those tables for this many such instances."""
        return False

    def in_python(self, problem: Problem, meter: Meter) -> list[str] | None:
        raise NotImplementedError(f"the {self.engine} engine is only compiled")

    def compiled(self, problem: Problem) -> Search | None:
        """The `search` of the module of the same name in `solver.kernels`, if there is one."""
        twin = problem.kernel and kernels.twin(self.engine)
        return partial(problem.kernel.run, twin.search) if problem.kernel and twin else None

    def search_of(self, problem: Problem) -> Search:
        """Compiled if it can be."""
        return self.compiled(problem) or partial(self._metered, problem)

    def _metered(self, problem: Problem, budget: Budget) -> list[str] | None:
        meter = Meter(budget)
        work = partial(self.in_python, problem, meter)
        path = watched(work, budget) if problem.puzzle._named_functions() else work()
        meter.close(problem.start)
        return path

    def stopped_at(self, depth: int) -> str:
        """What to add to the message of a search that met a limit at this depth."""
        return ""


def no_kernel(problem: Problem) -> str | None:
    """The objection of an engine that is only compiled."""
    if problem.kernel:
        return None
    return kernels.problem() or "no kernel fits the instance"
