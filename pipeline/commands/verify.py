"""`pipeline verify`"""

import shutil
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated

import typer

from pipeline.commands import options
from pipeline.errors import CommandError, ExitCode
from pipeline.files import read_instance
from pipeline.plugins import load_rulebook
from pipeline.searching import DEFAULT_TIMEOUT, search_limits, warn_if_uncompiled
from pipeline.tabular import Column, Format, Row, table_lines, write_rows
from pipeline.teaching.submissions import Marker, class_submissions
from pipeline.terminal import counted, printable, say
from solver.marking import Mark, Verdict

FIELDS = ("solution", *Mark._fields)
_COLUMNS = (
    Column("verdict"),
    Column("length", "{:,}".format, right=True),
    Column("shortest", "{:,}".format, right=True),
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
            (work.student, str(work.solution), *marker.mark_submission(work, context))
            for work in class_submissions(each, instances)
        ]
    else:
        instance = read_instance(paths[0], context)
        rows = [(str(path), *marker.mark_file(instance, path)) for path in paths[1:]]
    _print_rows(format, rows, by_student=bool(each))
    _sum_up(Counter(row[-len(Mark._fields)] for row in rows))


def _print_rows(format: Format, rows: Sequence[Row], *, by_student: bool) -> None:
    """A mark book wants the student's name, but the fields of the JSON are always the same."""
    named = by_student and format not in (Format.JSON, Format.JSONL)
    fields = ("student", *FIELDS) if named else FIELDS
    rows = [row[-len(fields) :] for row in rows]
    if format is Format.TABLE:
        print(*_table(fields, rows), sep="\n")
    else:
        write_rows(format, fields, rows)


def _table(fields: Sequence[str], rows: Sequence[Row]) -> Iterator[str]:
    """A message that does not fit goes below its row. Cut short, it would lose its point."""
    from rich.cells import cell_len

    heading, *lines = table_lines(fields, rows, (Column(fields[0]), *_COLUMNS))
    width = cell_len(heading) + 2
    room = shutil.get_terminal_size().columns - width
    yield f"{heading}  message" if room >= len("message") else heading
    for line, row in zip(lines, rows, strict=True):
        message = printable(row[-1] or "")
        if message and cell_len(message) > room:
            yield f"{line}\n  {message}"
        else:
            yield f"{line}{' ' * (width - cell_len(line))}{message}".rstrip()


def _sum_up(verdicts: Counter[Verdict]) -> None:
    if verdicts.total() > 1:
        counts = (f"{verdicts[verdict]:,} {verdict}" for verdict in Verdict if verdict in verdicts)
        say(f"{counted(verdicts.total(), 'solution')}: {', '.join(counts)}")
    if not all(verdict.passes for verdict in verdicts):
        raise typer.Exit(ExitCode.BAD_NEWS)
