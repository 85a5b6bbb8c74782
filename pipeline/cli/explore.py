from pathlib import Path
from time import perf_counter
from typing import Annotated

import typer

from models.filters import LARGEST_NUMBER
from pipeline.cli import options
from pipeline.errors import CutShort, ExitCode
from pipeline.inputs import option_values
from pipeline.output.tabular import Format
from pipeline.output.terminal import counted, format_seconds, say
from pipeline.run.request import Request
from solver import Engine
from solver.search.exploring import Origin


def explore(
    paths: options.Paths,
    origin: Annotated[
        Origin,
        typer.Option(
            "--from",
            case_sensitive=False,
            help="Count distances to the nearest goal, or from the start.",
        ),
    ] = Origin.GOAL,
    examples: Annotated[
        int,
        typer.Option(
            min=0, max=LARGEST_NUMBER, metavar="N", help="How many farthest positions to keep."
        ),
    ] = 10,
    write: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write those positions as instance files.")
    ] = None,
    positions: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Write one instance's every position, as CSV."),
    ] = None,
    workers: Annotated[
        int | None,
        typer.Option(
            "--workers",
            "-j",
            min=1,
            max=option_values.MOST_WORKERS,
            metavar="N",
            help="Cores in all, for many small instances or one big one. By default, every one.",
        ),
    ] = None,
    timeout: Annotated[
        float | None,
        typer.Option(
            parser=options.seconds,
            metavar="SECONDS",
            help="Time for one instance. By default, no limit.",
        ),
    ] = None,
    memory: options.Memory = None,
    force: Annotated[bool, typer.Option("--force", help="Explore stored instances again.")] = False,
    format: options.OutputFormat = Format.TABLE,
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
    """Visit every position of each instance, and find the hardest.

    It counts the positions at each distance, the dead ends and the shortest solutions. One instance
    is shown with a histogram, and many are ranked by difficulty. Results are stored, so asking
    again is instant.

    Example: `pipeline explore instances/chess --write hardest/`
    """
    started = perf_counter()
    from models.records import Question
    from pipeline.inputs.plugins import load_rulebook
    from pipeline.output.progress_bar import ProgressBar
    from pipeline.output.writing import STANDARD_OUTPUT, refuse_to_harm
    from pipeline.results.explorations.positions import write_positions
    from pipeline.results.explorations.printing import print_results
    from pipeline.results.explorations.writing import require_folder, write_farthest
    from pipeline.run.exploring import Exploring
    from pipeline.run.launch import launch
    from pipeline.workers.search_limits import search_limits

    request = Request.of(locals(), engine=Engine.AUTO, question=Question(str(origin), examples))
    if write:
        require_folder(write)
    if positions:
        refuse_to_harm(positions, paths)
    rulebook = load_rulebook(plugins)
    batch = launch(request, rulebook, ProgressBar())
    assert isinstance(batch, Exploring)
    if (tally := batch.tally).interrupted:
        raise CutShort(f"Interrupted. {request.how_to_go_on()}")
    results = list(batch.results())
    # First, since a reader such as `head` may end the command in the middle of its output.
    written, notes = write_farthest(write, results, rulebook) if write else (None, [])
    if positions:
        limits = search_limits(memory=memory)._replace(seconds=timeout)
        notes += write_positions(positions, results, rulebook, origin, limits)
    if str(positions) != STANDARD_OUTPUT:
        print_results(results, str(origin), format)
    if format is Format.TABLE and (tally.searched or tally.reused):
        say("", _work_done(tally.searched, tally.reused, perf_counter() - started))
    for note in notes:
        say(note)
    explored = all(outcome and outcome.space for _, outcome in results)
    raise typer.Exit(ExitCode.DONE if explored and written != 0 else ExitCode.BAD_NEWS)


def _work_done(tried: int, reused: int, seconds: float) -> str:
    if not tried:
        return "This is from the store; --force explores again."
    stored = f"; {reused:,} had a result already" if reused else ""
    return f"Took {format_seconds(seconds)} over {counted(tried, 'instance')}{stored}."
