"""`pipeline verify`"""

from pathlib import Path
from typing import Annotated

import typer

from pipeline.cli import options
from pipeline.errors import CommandError, ExitCode
from pipeline.inputs.option_values import reading_context
from pipeline.inputs.plugins import load_rulebook
from pipeline.output.tabular import Format
from pipeline.teaching.marker import Marker
from pipeline.teaching.marksheet import print_marks
from pipeline.workers.runner import Runner
from pipeline.workers.search_limits import DEFAULT_TIMEOUT, search_limits, warn_if_uncompiled


def verify(
    paths: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="[INSTANCE SOLUTION...]",
            readable=False,
            help="An instance file, and then the solution files to judge.",
        ),
    ] = None,
    each: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR|ZIP",
            help="Mark a class: a folder a student, or a Canvas, Moodle or Gradescope download.",
        ),
    ] = None,
    instances: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR", help="With `--each`, trust only DIR/NAME/initial_state.txt as the start."
        ),
    ] = None,
    format: options.OutputFormat = Format.TABLE,
    puzzle: options.PuzzleHint = None,
    settings: options.Settings = None,
    timeout: options.Timeout = DEFAULT_TIMEOUT,
    memory: options.Memory = None,
    plugins: options.Plugins = None,
) -> None:
    """Judge anybody's solution files: legal, complete, and how far from shortest.

    A file may hold states, moves or both, or say "No solution". The exit code is 1 unless every
    verdict is `shortest`, `longer` or `legal`.

    Example: `pipeline verify initial_state.txt submissions/*/solution.txt`
    """
    paths = paths or []
    if paths if each else len(paths) < 2:
        raise CommandError("give either an instance file and its solution files, or --each DIR")
    if instances and not each:
        raise CommandError("--instances goes with --each DIR")
    rulebook = load_rulebook(plugins)
    context = reading_context(rulebook.catalog, puzzle, settings)
    warn_if_uncompiled()
    with Runner(rulebook, context, search_limits(timeout, memory)) as runner:
        marker = Marker(runner)
        marks = marker.mark_class(each, instances) if each else marker.mark_files(*paths)
    print_marks(format, marks)
    if not all(row.mark.verdict.passes for row in marks):
        raise typer.Exit(ExitCode.BAD_NEWS)
