"""Printing marks: a row for each file, and the count of each verdict."""

import shutil
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pipeline.output.tabular import Column, Format, Row, table_lines, write_rows
from pipeline.output.terminal import counted, printable, say
from solver.marking import Mark, Verdict

FIELDS = ("solution", *Mark._fields)
_COLUMNS = (
    Column("verdict"),
    Column("length", "{:,}".format, right=True),
    Column("shortest", "{:,}".format, right=True),
)


class Marked(NamedTuple):
    solution: str
    mark: Mark
    student: str | None = None


def print_marks(format: Format, marks: Sequence[Marked]) -> None:
    """A mark book wants the student's name, but the fields of the JSON are always the same."""
    named = format not in (Format.JSON, Format.JSONL) and any(row.student for row in marks)
    fields = ("student", *FIELDS) if named else FIELDS
    rows = [(row.student, row.solution, *row.mark)[-len(fields) :] for row in marks]
    if format is Format.TABLE:
        print(*_table(fields, rows), sep="\n")
    else:
        write_rows(format, fields, rows)
    if len(marks) > 1:
        verdicts = Counter(row.mark.verdict for row in marks)
        counts = (f"{verdicts[verdict]:,} {verdict}" for verdict in Verdict if verdict in verdicts)
        say(f"{counted(len(marks), 'solution')}: {', '.join(counts)}")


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
