"""What a worker is doing now, in memory that its parent can read even after it has died."""

from math import inf
from time import monotonic
from typing import Any, NamedTuple

from solver import Engine

_ENGINES = list(Engine)
_BEGUN, _STARTED, _DEADLINE, _SEARCHING, _ENGINE, _STATES, _DEPTH, _PEAK = _CELLS = range(8)


class Snapshot(NamedTuple):
    begun: int
    """How many tasks the worker has started, the present one included."""
    seconds: float
    overdue: bool
    searching: bool
    engine: Engine | None
    states: int
    depth: int
    peak: int


class Gauge:
    def __init__(self, context: Any) -> None:
        self._cells = context.RawArray("d", len(_CELLS))
        self._cells[_DEADLINE] = inf
        self.cores = context.RawValue("i", 1)
        """How many its search may use now. The parent writes this."""

    def expect(self, allowance: float) -> None:
        """For the parent, while the worker is idle: a task must begin within this time."""
        self._cells[_DEADLINE] = monotonic() + allowance

    def begin(self, allowance: float) -> None:
        cells, now = self._cells, monotonic()
        cells[:] = cells[_BEGUN] + 1, now, now + allowance, 1, 0, 0, 0, 0

    def announce(self, engine: Engine) -> None:
        self._cells[_ENGINE] = _ENGINES.index(engine)

    def progress(self, states: int, depth: int, peak: int) -> None:
        self._cells[_STATES:] = states, depth, peak

    def end_search(self, allowance: float) -> None:
        """The search is over, and what is left of the task may take this long."""
        self._cells[_DEADLINE:_ENGINE] = monotonic() + allowance, 0

    def read(self) -> Snapshot:
        cells = self._cells[:]
        while cells[_BEGUN] != self._cells[_BEGUN]:  # It moved on while we copied.
            cells = self._cells[:]
        now, engine = monotonic(), _ENGINES[int(cells[_ENGINE])]
        return Snapshot(
            int(cells[_BEGUN]),
            now - cells[_STARTED],
            now > cells[_DEADLINE],
            bool(cells[_SEARCHING]),
            None if engine is Engine.AUTO else engine,
            *map(int, cells[_STATES:]),
        )
