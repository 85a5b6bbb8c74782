"""The distance tables of a run, each in a file that all the workers map."""

import tempfile
import threading
from collections.abc import Callable
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack
from functools import cached_property
from math import inf
from pathlib import Path
from time import perf_counter

from pipeline.inputs.plugins import rulebook_of
from pipeline.workers.executor import Job, Setup, TablePlan
from pipeline.workers.gauge import Snapshot
from solver import Engine, Limits, parse
from solver.puzzle import Catalog
from solver.puzzles import BUILT_IN
from solver.search.budget import LimitReached
from solver.search.distance_tables import Table, prepare_tables, save_table
from solver.search.registry import algorithm

_PULSE_SECONDS = 0.05


class TableBuilder:
    """Tables are built in a thread, where the sweep runs without the GIL beside other work."""

    def __init__(self, job: Job, threads: int) -> None:
        self._job, self._threads = job, threads
        self.folders: dict[str, Path] = {}
        """By key, where each table that is ready can be loaded from."""
        self.progress: Snapshot | None = None
        self._builds: dict[tuple[Engine, str], Future[Setup]] = {}
        self._thread: ThreadPoolExecutor | None = None
        self._cancelled = threading.Event()
        self._scratch = ExitStack()

    def start(self, plan: TablePlan) -> None:
        for need in plan.needs:
            if need not in self._builds:
                self._thread = self._thread or ThreadPoolExecutor(1)
                self._builds[need] = self._thread.submit(self._build, *need, plan.limits)

    def wait(self, pulse: Callable[[], None]) -> Setup:
        """Return once every build is done."""
        while wait(self._builds.values(), _PULSE_SECONDS).not_done:
            pulse()
        self._end_thread()  # Workers are about to be forked.
        self.progress = None
        setups = [build.result() for build in self._builds.values()]
        failures = (setup.failure for setup in setups if setup.failure)
        return Setup(sum(setup.seconds for setup in setups), next(failures, None))

    def close(self) -> None:
        self._cancelled.set()
        self._end_thread()
        self._scratch.close()

    def _end_thread(self) -> None:
        if self._thread:
            self._thread.shutdown(cancel_futures=True)
            self._thread = None

    def _build(self, engine: Engine, line: str, limits: Limits) -> Setup:
        started = perf_counter()
        catalog = BUILT_IN if line.partition(" ")[0] in BUILT_IN else self._with_plugins
        recipes = algorithm(engine).recipes(parse(line, catalog))
        failure = None
        try:
            tables = prepare_tables(recipes, limits, self._watch, self._threads)
            self.folders.update({key: self._folder_of(table) for key, table in tables.items()})
        except (LimitReached, OSError) as error:
            failure = str(error)
        return Setup(perf_counter() - started, failure)

    def _folder_of(self, table: Table) -> Path:
        if table.path is None:  # The cache is unwritable, and workers share through a file.
            folder = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
            table = save_table(table, Path(self._scratch.enter_context(folder)))
        if table.path is None:
            raise OSError("neither the cache nor the temporary folder can be written")
        return table.path.parent

    @cached_property
    def _with_plugins(self) -> Catalog:
        return rulebook_of(self._job.plugin_files, quiet=True).catalog

    def _watch(self, states: int, depth: int, peak: int) -> None:
        self.progress = Snapshot(0, inf, False, True, None, states, depth, peak)
        if self._cancelled.is_set():
            raise CancelledError
