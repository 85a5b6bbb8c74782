"""What `explore` prints: data for each source, one instance in full, or many by difficulty."""

import json
import sys
from collections.abc import Sequence
from typing import Any, NamedTuple

from models.records import EXPLORED, Outcome, Source, source_label
from pipeline.output.columns import columns
from pipeline.output.tabular import Format, write_rows
from pipeline.output.terminal import cause_line, counted, printable, say
from pipeline.results.explorations.describing import outcome_lines
from solver import Status

ExploredSource = tuple[Source, Outcome | None]

_TABLE_ROWS = 200
_CAUSES_SHOWN = 20
_REMEDIES = {
    str(Status.TIMEOUT): "a longer --timeout",
    str(Status.OUT_OF_MEMORY): "more --memory",
}


class ExplorationRow(NamedTuple):
    id: int | None
    instance: str | None
    source: str
    status: str
    states: int | None = None
    layers: list[int] | None = None
    dead: int | None = None
    solutions: int | None = None
    farthest: list[str] | None = None
    seconds: float | None = None
    message: str | None = None
    # Only the table shows these.
    length: int | None = None
    depth: int | None = None


_FIELDS = ExplorationRow._fields[: ExplorationRow._fields.index("length")]


def row_of(source: Source, outcome: Outcome | None) -> ExplorationRow:
    label = source_label(source.path, source.line)
    if outcome is None:
        return ExplorationRow(None, None, label, str(Status.INVALID), message=source.message)
    row = ExplorationRow(outcome.instance_id, source.instance, label, outcome.status)
    space = outcome.space
    found = {name: getattr(space, name) for name in ExplorationRow._fields if hasattr(space, name)}
    return row._replace(seconds=outcome.seconds, message=outcome.message, **found)


def print_results(results: Sequence[ExploredSource], origin: str, format: Format) -> None:
    rows = [row_of(*result) for result in results]
    _, first = results[0]
    if format is not Format.TABLE:
        _print_data(rows, format)
    elif first and len({row.id for row in rows}) == 1:
        print(printable(f"Instance {rows[0].id}: {rows[0].instance}"))
        print(*map(printable, outcome_lines(first, origin)), sep="\n")
    else:
        _print_ranking(rows, origin)
    for status in sorted({row.status for row in rows} & _REMEDIES.keys()):
        say(f"For {status}, explore again with {_REMEDIES[status]}.")


def _print_data(rows: Sequence[ExplorationRow], format: Format) -> None:
    sys.set_int_max_str_digits(0)  # A count of solutions may have any number of digits.
    flat = format not in (Format.JSON, Format.JSONL)
    values = (row[: len(_FIELDS)] for row in rows)
    write_rows(format, _FIELDS, ([*map(_cell, row)] for row in values) if flat else values)


def _cell(value: Any) -> Any:
    return json.dumps(value, ensure_ascii=False) if isinstance(value, list) else value


def _print_ranking(rows: Sequence[ExplorationRow], origin: str) -> None:
    ranked = sorted(rows, key=_difficulty, reverse=True)[:_TABLE_ROWS]
    status = ["status"] * any(row.status != EXPLORED for row in ranked)
    counts = "length depth states dead solutions" if origin == "goal" else "depth states"
    shown = columns("id", "instance", *status, *counts.split(), "source")
    write_rows(Format.TABLE, ExplorationRow._fields, ranked, shown)
    if len(rows) > _TABLE_ROWS:
        say(f"These are the hardest {_TABLE_ROWS} of {len(rows):,}. --format csv gives them all.")
    _print_causes([row for row in rows if row.status != EXPLORED])


def _difficulty(row: ExplorationRow) -> tuple[int, ...]:
    """The longest ways to go; then the fewest solutions, the most dead ends, the most positions."""
    counts = -(row.solutions or 0), row.dead or 0, row.states or 0
    return row.status == EXPLORED, row.length or 0, len(row.layers or ()), *counts


def _print_causes(failures: Sequence[ExplorationRow]) -> None:
    if failures:
        print()
    for row in failures[:_CAUSES_SHOWN]:
        print(cause_line(row.id, row.source, row.message))
    if len(failures) > _CAUSES_SHOWN:
        print(f"and {counted(len(failures) - _CAUSES_SHOWN, 'other')}")
