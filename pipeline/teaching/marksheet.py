"""Printing marks: a row for each file, and the count of each verdict."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from pipeline.output.tabular import Column, Format, write_rows
from pipeline.output.terminal import counted, say
from solver.marking import Mark, Verdict

FIELDS = ("solution", *Mark._fields)
_COLUMNS = (
    Column("verdict"),
    Column("length", "{:,}".format, right=True),
    Column("shortest", "{:,}".format, right=True),
    Column("message"),  # Cut short, it would lose its point.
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
    write_rows(format, fields, rows, (Column(fields[0]), *_COLUMNS))
    if len(marks) > 1:
        verdicts = Counter(row.mark.verdict for row in marks)
        counts = (f"{verdicts[verdict]:,} {verdict}" for verdict in Verdict if verdict in verdicts)
        say(f"{counted(len(marks), 'solution')}: {', '.join(counts)}")
