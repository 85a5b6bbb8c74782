"""What passes between a batch and its Dask workers."""

from typing import Any, NamedTuple

from pipeline.workers.executor import Job, Setup, TablePlan
from pipeline.workers.gauge import Snapshot

TOPIC = "puzzle-pipeline"
"""For reports on unfinished chunks. All runs share it, since a scheduler never forgets a topic."""
REPORT_SECONDS = 0.4
"""A chunk that takes longer reports what it has finished, and gives back what it has not begun."""


class RunSpec(NamedTuple):
    """All that a worker needs to know of a run."""

    run: str
    solver_hash: str
    job: Job
    plan: TablePlan
    host_threads: int
    """How many of the cluster's threads share this worker's machine."""


class Readiness(NamedTuple):
    setup: Setup
    kernel_problem: str | None


class Report(NamedTuple):
    outcomes: list[tuple[Any, ...]]
    """Plain tuples pickle several times faster than named ones."""
    returned: list[int]
    """The ids of the tasks given back."""
    seconds: float
    progress: Snapshot | None = None
    """Of the exploration in hand."""
