"""What an exploration asks, and what it finds."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, NamedTuple

from solver.limits import format_bytes
from solver.result import Status
from solver.search.budget import Budget, LimitReached

SAMPLES = 10


class Origin(StrEnum):
    """Whether distances are counted to the nearest goal, or from the start."""

    GOAL = "goal"
    START = "start"


class ExplorationStatus(StrEnum):
    EXPLORED = "explored"
    TIMEOUT = "timeout"
    OUT_OF_MEMORY = "out-of-memory"
    CRASHED = "crashed"
    INVALID = "invalid"


@dataclass(frozen=True)
class Exploration:
    """Unless the status is `explored`, the counts are None and the lists are empty."""

    status: ExplorationStatus
    states: int | None = None
    """The positions that can be reached from the start. Symmetric twins all count."""
    layers: list[int] = field(default_factory=list)
    """How many lie at distance 0, 1, 2 and on. Empty if no goal can be reached."""
    dead: int | None = None
    """How many cannot reach a goal. None for distances from the start."""
    solutions: int | None = None
    """The shortest sequences of moves from the start to a goal. None as for `dead`."""
    farthest: list[str] = field(default_factory=list)
    """Positions of the last layer, as `format_state` gives them."""
    farthest_instances: list[str] = field(default_factory=list)
    """The one-line forms that start there. Empty unless the puzzle can start anywhere."""
    drawings: list[str] = field(default_factory=list)
    """The same positions, as `draw_state` gives them."""
    length: int | None = None
    """The start's distance to a goal. None if there is none, and as for `dead`."""
    seconds: float = 0.0
    message: str | None = None
    """The cause, for any status but explored."""


class TooBig(LimitReached):
    """The space is refused before its sweep."""

    def __init__(self, positions: str, size: int, budget: Budget) -> None:
        """The size is 0 if it is not known."""
        limit = f"the limit of {format_bytes(budget.limits.memory or 0)}"
        need = (
            f"{format_bytes(size)} of memory, past {limit}" if size else f"more memory than {limit}"
        )
        super().__init__(Status.OUT_OF_MEMORY, f"{positions} need {need}")


class Survey(NamedTuple):
    """What a sweep gives, be it in Python or compiled."""

    states: int
    layers: list[int]
    length: int | None
    solutions: int | None
    farthest: list[Any]
    """States of the last layer, in an order that is the same on every run."""
    samples: list[Any]
    """States on which to test that another instance has the same rules, where those are code."""
