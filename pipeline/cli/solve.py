import shlex
from time import perf_counter
from typing import Annotated

import typer

from pipeline.cli import options
from pipeline.errors import ExitCode
from pipeline.inputs import option_values
from pipeline.output.terminal import printable, say
from pipeline.run.request import Request
from pipeline.workers.search_limits import DEFAULT_TIMEOUT
from solver import Engine


def solve(
    paths: options.Paths,
    workers: options.Workers = None,
    engine: options.EngineChoice = Engine.AUTO,
    timeout: options.Timeout = DEFAULT_TIMEOUT,
    memory: options.Memory = None,
    force: Annotated[bool, typer.Option("--force", help="Solve settled instances again.")] = False,
    label: options.Label = None,
    cluster: options.Cluster = None,
    cluster_wait: options.ClusterWait = options.CLUSTER_WAIT,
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
    from pipeline.inputs.plugins import load_rulebook
    from pipeline.output.progress_bar import ProgressBar
    from pipeline.run.launch import launch
    from pipeline.run.summary import summary_lines

    request = Request.of(locals())
    batch = launch(request, load_rulebook(plugins), ProgressBar())
    tally = batch.tally
    db_option = "" if db == option_values.usual_db() else f" --db {shlex.quote(batch.store.name)}"
    plugin_options = "".join(f" --plugin {shlex.quote(str(path))}" for path in plugins or ())
    seconds = perf_counter() - started
    for line in summary_lines(tally, engine, seconds, db_option, plugin_options):
        print(printable(line))
    if tally.interrupted:
        say(f"Interrupted. {request.how_to_go_on()}")
        raise typer.Exit(ExitCode.INTERRUPTED)
    raise typer.Exit(ExitCode.DONE if tally.all_settled else ExitCode.BAD_NEWS)
