"""One attempt at an instance's whole space."""

from math import inf

from models.records import EXPLORED, Outcome, Space, storable
from pipeline.workers.attempt import Attempter
from pipeline.workers.executor import Task
from solver import Status, parse
from solver.search.exploring import Origin, exact_kernel, explore_with

TOO_BIG = "too-big"
"""The status of an instance that outlasted its job's trial. It is never stored."""


class SpaceAttempter(Attempter):
    def _attempt(self, task: Task) -> Outcome:
        job, puzzle = self.job, parse(task[1], self.catalog)
        assert job.question
        origin, examples = job.question
        limits, kernel = job.limits, exact_kernel(puzzle)
        on_trial = job.trial_seconds < inf and kernel  # More threads help only a compiled sweep.
        if on_trial:
            limits = limits._replace(seconds=min(job.trial_seconds, limits.seconds or inf))
        watcher = self.gauge.progress
        found = explore_with(kernel, puzzle, Origin(origin), limits, examples, job.threads, watcher)
        status = str(found.status)
        space = Space._make(getattr(found, name) for name in Space._fields)
        return Outcome(
            task[0],
            TOO_BIG if on_trial and status == Status.TIMEOUT else status,
            seconds=found.seconds,
            message=found.message and storable(found.message),
            plugin_hash=job.stamp(puzzle.name),
            space=space if status == EXPLORED else None,
        )
