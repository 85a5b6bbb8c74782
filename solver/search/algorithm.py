"""What an engine says of itself."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial
from typing import TYPE_CHECKING, ClassVar, NamedTuple

from solver import kernels
from solver.budget import Budget, Meter
from solver.puzzle import AnyPuzzle
from solver.result import Engine

if TYPE_CHECKING:
    from solver.distance_tables import Table
    from solver.kernels.kernel import Kernel

Search = Callable[[Budget], list[str] | None]
"""Gives the first shortest path, or None if there is no path."""


class Problem(NamedTuple):
    puzzle: AnyPuzzle
    start: object
    kernel: Kernel | None
    tables: Mapping[str, Table] | None
    """Those that are ready, by goal key. None asks what would be so with every table prepared."""


class Algorithm:
    preference: ClassVar[int | None] = None
    """`auto` takes the engine with the highest, of those that suit. None keeps it from `auto`."""
    needs_table: ClassVar[bool] = False
    """Whether the distance table of the instance's goal must be prepared before the search."""

    def __init__(self, engine: Engine) -> None:
        self.engine = engine

    def objection(self, problem: Problem) -> str | None:
        """Why this engine does not suit, if it does not."""
        return None

    def pays(self, problem: Problem) -> bool:
        """Whether `auto` should take it where it suits."""
        return self.preference is not None

    def in_python(self, problem: Problem, meter: Meter) -> list[str] | None:
        raise NotImplementedError(f"the {self.engine} engine is only compiled")

    def compiled(self, problem: Problem) -> Search | None:
        """The `search` of the module of the same name in `solver.kernels`, if there is one."""
        twin = problem.kernel and kernels.twin(self.engine)
        return partial(twin.search, problem.kernel) if twin else None


def no_kernel(problem: Problem) -> str | None:
    """The objection of an engine that is only compiled."""
    if problem.kernel:
        return None
    return kernels.problem() or "no kernel fits the instance"
