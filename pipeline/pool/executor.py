"""What a batch asks of whatever runs its searches."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import NamedTuple, Protocol

from models.records import Outcome
from pipeline.plugins import PluginFile
from solver import Engine, Limits

Task = tuple[int, str]
"""An instance's id and its one-line form. A worker needs neither files nor the store."""


class Job(NamedTuple):
    """What holds for every task of a run."""

    engine: Engine
    limits: Limits
    plugin_files: tuple[PluginFile, ...]
    plugin_hashes: Mapping[str, str]


class TablePlan(NamedTuple):
    """The distance tables to have ready before the first task."""

    instances: tuple[str, ...]
    """One instance for each table."""
    limits: Limits


class Executor(Protocol):
    workers: int

    def anticipate(self, plan: TablePlan) -> None:
        """A part of the plan, while files are still being read. Work on it may start now."""

    def prepare(self, plan: TablePlan, pulse: Callable[[], None]) -> float:
        """Load or build the tables, and return the seconds that took.

        Calls `pulse` several times a second, and lets its exceptions through.
        """

    def run(self, tasks: Iterable[Task], stop: Callable[[], bool]) -> Iterator[list[Outcome]]:
        """Yield one outcome for each task, in lists of any size, several lists a second.

        Once `stop` is true, yields what has already finished and returns.
        """

    def close(self) -> None:
        """Leave no worker behind."""
