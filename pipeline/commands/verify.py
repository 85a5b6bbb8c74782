"""`pipeline verify`"""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from pipeline.commands import options
from pipeline.errors import CommandError, ExitCode
from pipeline.files import read_instance
from pipeline.plugins import load_rulebook
from pipeline.searching import DEFAULT_TIMEOUT, search_limits, warn_if_uncompiled
from pipeline.submissions import Marker, class_submissions
from pipeline.tabular import Column, Format, Row, write_rows
from pipeline.terminal import counted, say
from solver.marking import Mark, Verdict

FIELDS = ("solution", *Mark._fields)
# Nothing shrinks: a message that is cut short has lost what was expected.
_COLUMNS = (
    Column("verdict"),
    Column("length", "{:,}".format, right=True),
    Column("shortest", "{:,}".format, right=True),
    Column("message"),
)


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
            metavar="DIR", help="Mark each folder's solution.txt against its initial_state.txt."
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
    context = options.reading_context(load_rulebook(plugins).catalog, puzzle, settings)
    marker = Marker(search_limits(timeout, memory))
    warn_if_uncompiled()
    rows: list[Row]
    if each:
        rows = [
            (str(work.solution), *marker.mark_submission(work, context), work.student)
            for work in class_submissions(each, instances)
        ]
    else:
        instance = read_instance(paths[0], context)
        rows = [(str(path), *marker.mark_file(instance, path)) for path in paths[1:]]
    _print_rows(format, rows, by_student=bool(each))
    _sum_up(Counter(row[1] for row in rows))


def _print_rows(format: Format, rows: Sequence[Row], *, by_student: bool) -> None:
    """A mark book wants the student's name, but the fields of the JSON are always the same."""
    named = by_student and format not in (Format.JSON, Format.JSONL)
    fields = (*FIELDS, "student") if named else FIELDS
    columns = (Column("student" if named else "solution"), *_COLUMNS)
    write_rows(format, fields, [row[: len(fields)] for row in rows], columns)


def _sum_up(verdicts: Counter[Verdict]) -> None:
    if verdicts.total() > 1:
        counts = (f"{verdicts[verdict]:,} {verdict}" for verdict in Verdict if verdict in verdicts)
        say(f"{counted(verdicts.total(), 'solution')}: {', '.join(counts)}")
    if not all(verdict.passes for verdict in verdicts):
        raise typer.Exit(ExitCode.BAD_NEWS)
