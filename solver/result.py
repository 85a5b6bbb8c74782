"""Every way in which a search can end."""

from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple


class Status(StrEnum):
    SOLVED = "solved"
    UNSOLVABLE = "unsolvable"
    TIMEOUT = "timeout"
    OUT_OF_MEMORY = "out-of-memory"
    CRASHED = "crashed"
    INVALID = "invalid"

    @property
    def settled(self) -> bool:
        """Whether the instance has its answer, so that no later search can add to it."""
        return self is Status.SOLVED or self is Status.UNSOLVABLE


class Engine(StrEnum):
    """Each but `auto` is the module of that name in `solver.search`."""

    AUTO = "auto"
    PYTHON = "python"
    BFS = "bfs"
    BIDIRECTIONAL = "bidirectional"
    TABLE = "table"
    DFS = "dfs"
    HEURISTIC = "heuristic"


class Result(NamedTuple):
    """One search: how it ended, what it found and what it cost."""

    status: Status
    moves: Sequence[str]
    """The first shortest path. Empty unless solved."""
    engine: Engine
    """The engine that ran, which is never `auto`."""
    seconds: float
    cpu_seconds: float
    states: int
    """Distinct states stored. Symmetric states count once."""
    peak_memory: int
    """Bytes that the search held: counted by compiled engines, estimated by Python ones."""
    message: str | None = None
    """The cause, for any status but solved."""
    derived: str | None = None
    """What the search worked out from the rules and used, in one line."""

    @property
    def length(self) -> int | None:
        return len(self.moves) if self.status is Status.SOLVED else None
