"""A lower bound on the moves left, read from the distance tables of simpler puzzles."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from solver.kernels.estimator import Estimator
    from solver.kernels.kernel import Kernel
    from solver.search.distance_tables import Recipe, Table


class Bound(ABC):
    states: int
    """About how many states the puzzle itself has."""

    @abstractmethod
    def recipes(self) -> Sequence[Recipe]:
        """Its tables, each once."""

    @abstractmethod
    def compiled(self, start: Any, tables: Mapping[str, Table]) -> tuple[Kernel, Estimator] | None:
        """The successors and the bound for a search from this state. None if it is unsolvable."""
