"""From a request to a run that has ended. It takes over the process: its signals and its forks."""

import gc
import os
from contextlib import AbstractContextManager, closing
from pathlib import Path
from typing import TYPE_CHECKING

from pipeline.errors import CommandError, ExitCode
from pipeline.inputs.files import Finder
from pipeline.inputs.option_values import puzzle_name, puzzle_options
from pipeline.inputs.plugins import Rulebook
from pipeline.output.progress_bar import ProgressBar
from pipeline.run.parcels import Assignment
from pipeline.run.reading import Reading
from pipeline.run.request import Request
from pipeline.workers import machine
from pipeline.workers.cluster import LOCAL, open_cluster
from pipeline.workers.executor import Executor, Job
from pipeline.workers.local import LocalPool
from pipeline.workers.search_limits import DEFAULT_TIMEOUT, warn_if_uncompiled
from solver import Limits

if TYPE_CHECKING:
    from pipeline.run.batch import Batch


def launch(request: Request, rulebook: Rulebook, bar: ProgressBar) -> "Batch":
    catalog = rulebook.catalog
    puzzle, options = (
        puzzle_name(request.puzzle, catalog),
        puzzle_options(request.settings, catalog),
    )
    finder = Finder(request.paths, catalog, request.include, request.exclude)
    engine = None if request.question else request.engine
    assignment = Assignment(finder, puzzle, options, engine, rulebook.solver_hash())
    # It comes first, so that it is forked before there are threads or a store.
    with closing(Reading(assignment, rulebook.files, request.timeout or DEFAULT_TIMEOUT)) as reader:
        _begin_early(reader, request, rulebook)
        batch = _run(request, rulebook, reader, bar)
    tally = batch.tally
    if not (tally.sources or tally.retired_files or tally.interrupted):
        raise CommandError(
            f"no instance files in {', '.join(map(str, request.paths))} "
            f"({tally.skipped_files:,} skipped); --include GLOB reads files of any name"
        )
    return batch


def _open_executor(request: Request, rulebook: Rulebook) -> AbstractContextManager[Executor]:
    workers, memory, question = request.workers, request.memory, request.question
    if request.cluster in (None, LOCAL):  # Elsewhere, only a worker knows its share of its machine.
        workers = workers or machine.usable_cores()
        if not (memory or question):  # An exploration's share goes with its threads.
            memory = machine.memory_share(workers)
    limits = Limits(request.timeout, memory)
    job = Job(request.engine, limits, rulebook.files, rulebook.plugin_hashes, question)
    if request.cluster is not None:
        return open_cluster(request.cluster, job, workers, request.cluster_wait)
    warn_if_uncompiled(request.engine)
    return closing(LocalPool(job, workers or 1))


def _begin_early(reader: Reading, request: Request, rulebook: Rulebook) -> None:
    """Let the reader work while the store's libraries load, unless it could meet the store's files.

    Nor may it get stuck, on a pipe or in a plugin, before there is a run for Ctrl-C to interrupt.
    """
    if "://" in request.db or rulebook.plugin_hashes or reader.finder.streams():
        return
    store, roots = Path(os.path.realpath(os.path.expanduser(request.db))), reader.finder.roots
    folders = [Path(os.path.realpath(root)) for root in roots if os.path.isdir(root)]
    exists = os.path.exists(store)
    may_be_named = exists and len(folders) < len(roots)
    if not may_be_named and set(folders).isdisjoint(store.parents):
        reader.begin(may_skip=exists and request.reuses_files)


def _run(request: Request, rulebook: Rulebook, reader: Reading, bar: ProgressBar) -> "Batch":
    from models.database import Access, open_store
    from pipeline.run.conditions import observe
    from pipeline.run.exploring import Exploring
    from pipeline.run.solving import Solving

    with (
        _open_executor(request, rulebook) as executor,
        open_store(request.db, Access.CREATE) as store,
    ):
        command, kind = ("explore", Exploring) if request.question else ("solve", Solving)
        limits, solver = executor.job.limits, rulebook.solver_hash()
        if not (limits.memory or request.cluster):  # The most that one exploration gets.
            limits = limits._replace(memory=machine.memory_share())
        facts = observe(command, request.label, request.engine, limits, executor.workers, solver)
        batch = kind(request, store, executor, facts)
        gc.freeze()
        try:
            batch.run(reader, bar)
        except CommandError as error:
            if batch.tally.searched and error.exit_code is ExitCode.CANNOT_WORK:
                raise CommandError(f"{error}\n{request.how_to_go_on()}") from error
            raise
    return batch
