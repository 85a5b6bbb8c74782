import gc
import shlex
from contextlib import closing
from pathlib import Path
from time import perf_counter
from typing import Annotated

import typer

from pipeline import machine
from pipeline.commands import options
from pipeline.errors import CommandError, ExitCode
from pipeline.terminal import printable, say
from solver import Engine


def solve(
    paths: Annotated[
        list[Path], typer.Argument(metavar="PATH...", help="Instance files, and folders of them.")
    ],
    workers: Annotated[
        int | None,
        typer.Option(
            "--workers", "-j", min=1, max=4096, metavar="N", help="By default, one per usable core."
        ),
    ] = None,
    engine: options.EngineChoice = Engine.AUTO,
    timeout: options.Timeout = options.DEFAULT_TIMEOUT,
    memory: options.Memory = None,
    force: Annotated[bool, typer.Option("--force", help="Solve settled instances again.")] = False,
    label: Annotated[str | None, typer.Option(metavar="TEXT", help="A name for this run.")] = None,
    puzzle: options.PuzzleHint = None,
    settings: options.Settings = None,
    include: options.Include = None,
    exclude: options.Exclude = None,
    plugins: options.Plugins = None,
    db: options.Db = options.DEFAULT_DB,
) -> None:
    """Solve every instance in some files and folders, and store the results.

    What is already settled is skipped, so the same command carries on after an interruption.

    Example: `pipeline solve instances/`
    """
    started = perf_counter()
    from models.store import Access, open_store
    from pipeline.batch.intake import Policy
    from pipeline.batch.run import Batch
    from pipeline.batch.summary import summary_lines
    from pipeline.conditions import observe
    from pipeline.files import Finder
    from pipeline.plugins import load_rulebook
    from pipeline.pool.executor import Job
    from pipeline.pool.local import LocalPool

    rulebook = load_rulebook(plugins)
    reading = options.reading_context(rulebook.catalog, puzzle, settings)
    finder = Finder(paths, rulebook.catalog, include, exclude)
    workers = workers or machine.usable_cores()
    limits = options.search_limits(timeout, memory, workers)
    job = Job(engine, limits, rulebook.files, rulebook.plugin_hashes)
    conditions = observe("solve", label, engine, limits, workers, rulebook.solver_hash())
    options.warn_if_uncompiled(engine)

    with closing(LocalPool(job, workers)) as executor, open_store(db, Access.CREATE) as store:
        batch = Batch(store, executor, job, Policy(conditions, rulebook.plugin_hashes, force))
        gc.freeze()
        batch.run(finder, reading)

    db_option = "" if db == options.DEFAULT_DB else f" --db {shlex.quote(store.name)}"
    tally = batch.tally
    if not (tally.sources or tally.retired_files or batch.interrupted):
        raise CommandError(
            f"no instance files in {', '.join(map(str, paths))} ({tally.skipped_files:,} skipped); "
            "--include GLOB reads files of any name"
        )
    for line in summary_lines(tally, batch.run_id, perf_counter() - started, db_option):
        print(printable(line))
    if batch.interrupted:
        again = "the same command without --force" if force else "the same command again"
        say(f"Interrupted. Finished results are saved; run {again} to go on.")
        raise typer.Exit(ExitCode.INTERRUPTED)
    raise typer.Exit(ExitCode.DONE if tally.all_settled else ExitCode.BAD_NEWS)
