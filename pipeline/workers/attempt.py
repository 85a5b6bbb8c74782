"""One attempt at one instance: search, replay, and pack the answer for the store."""

import traceback
from collections.abc import Mapping, Sequence
from math import inf
from pathlib import Path

from models.records import Outcome, outcome_of, storable
from pipeline.inputs.plugins import rulebook_of
from pipeline.workers.executor import Job, Task
from pipeline.workers.gauge import Gauge, Snapshot
from solver import Result, Status, kernels, parse
from solver.puzzle import AnyPuzzle
from solver.puzzles import BUILT_IN
from solver.search import checked, search
from solver.search.distance_tables import load_table

# Engines stop themselves at the timeout. This much later the parent stops any that did not.
GRACE_SECONDS = 0.75
_REPLAY_SECONDS_A_MOVE = 50e-6
_LONGEST_MESSAGE = 4000


class Attempter:
    """Lives in a worker, and reports to its gauge as it goes."""

    def __init__(self, job: Job, table_folders: Mapping[str, Path], gauge: Gauge) -> None:
        self.job, self.gauge = job, gauge
        kernels.preload()
        self.catalog = BUILT_IN
        if job.plugin_hashes:
            self.catalog = rulebook_of(job.plugin_files, quiet=True).catalog
        loaded = (load_table(key, folder) for key, folder in table_folders.items())
        self.tables = {table.key: table for table in loaded if table}
        self.allowance = (job.limits.seconds or inf) + GRACE_SECONDS

    def attempt(self, task: Task) -> Outcome:
        self.gauge.begin(self.allowance)
        try:
            return self._attempt(task)
        except MemoryError:
            cause = "the machine ran out of memory"
            return failure(self.job, task, Status.OUT_OF_MEMORY, cause, self.gauge.read())
        except (Exception, SystemExit):
            cause = traceback.format_exc().strip()[-_LONGEST_MESSAGE:]
            return failure(self.job, task, Status.CRASHED, cause, self.gauge.read())
        finally:
            self.gauge.end_search(inf)

    def _attempt(self, task: Task) -> Outcome:
        puzzle = parse(task[1], self.catalog)
        result = self.search(puzzle)
        self.gauge.end_search(self.allowance + len(result.moves) * _REPLAY_SECONDS_A_MOVE)
        result = self.check(puzzle, result)
        plugin_hash = self.job.stamp(puzzle.name)
        if plugin_hash:
            _require_words(result.moves)
        return outcome_of(task[0], result, plugin_hash)

    def check(self, puzzle: AnyPuzzle, result: Result) -> Result:
        return checked(puzzle, puzzle.start(), result, self.tables)

    def search(self, puzzle: AnyPuzzle) -> Result:
        job, gauge = self.job, self.gauge
        return search(
            puzzle,
            puzzle.start(),
            job.engine,
            job.limits,
            self.tables,
            gauge.progress,
            gauge.announce,
            lambda: gauge.cores.value,
        )


def failure(job: Job, task: Task, status: Status, cause: str, snapshot: Snapshot) -> Outcome:
    """The outcome of an attempt that did not end by itself, from what its gauge last showed."""
    return Outcome(
        instance_id=task[0],
        status=str(status),
        engine=snapshot.engine and str(snapshot.engine),
        seconds=snapshot.seconds,
        states=snapshot.states,
        peak_memory=snapshot.peak,
        message=storable(cause),
        plugin_hash=job.stamp(task[1].partition(" ")[0]),
    )


def _require_words(moves: Sequence[str]) -> None:
    """Paths are stored with spaces between the moves, so a space within one would corrupt them."""
    for move in set(moves):
        if not move or " " in move or not move.isprintable():
            raise ValueError(f"a move must be one printable word, and {move!r} is not")
