"""What `explore` prints: data for each source, one instance in full, or many by difficulty."""

import json
import sys
from collections.abc import Sequence
from typing import Any

from models.records import EXPLORED, Outcome, Source, Space, source_label
from pipeline.output.columns import columns
from pipeline.output.tabular import Format, write_rows
from pipeline.output.terminal import printable, say
from pipeline.results.explorations.describing import outcome_lines
from pipeline.results.reporting import TABLE_ROWS, print_table
from solver import Status

_FIELDS = (
    *("id", "instance", "source", "status", "states", "layers", "dead", "solutions"),
    *("farthest", "seconds", "message"),
)
_REMEDIES = {Status.TIMEOUT: "a longer --timeout", Status.OUT_OF_MEMORY: "more --memory"}

_Row = dict[str, Any]


def print_results(
    results: Sequence[tuple[Source, Outcome | None]], origin: str, format: Format
) -> None:
    rows = [_row(*result) for result in results]
    source, first = results[0]
    if format is not Format.TABLE:
        sys.set_int_max_str_digits(0)  # A count of solutions may have any number of digits.
        write_rows(format, _FIELDS, ([_cell(row[f], format) for f in _FIELDS] for row in rows))
    elif first and len({row["id"] for row in rows}) == 1:
        print(printable(f"Instance {first.instance_id}: {source.instance}"))
        print(*map(printable, outcome_lines(first, origin)), sep="\n")
    else:
        _print_ranking(rows, origin)
    for status in sorted({row["status"] for row in rows} & _REMEDIES.keys()):
        say(f"For {status}, explore again with {_REMEDIES[status]}.")


def _row(source: Source, outcome: Outcome | None) -> _Row:
    ended = outcome or Outcome(0, str(Status.INVALID), message=source.message)
    row = ended._asdict() | {"id": ended.instance_id or None}
    row |= {name: getattr(ended.space, name, None) for name in (*Space._fields, "depth")}
    return row | {"instance": source.instance, "source": source_label(source.path, source.line)}


def _cell(value: Any, format: Format) -> Any:
    is_flat = format not in (Format.JSON, Format.JSONL)
    return json.dumps(value, ensure_ascii=False) if is_flat and isinstance(value, list) else value


def _print_ranking(rows: Sequence[_Row], origin: str) -> None:
    failed = [row for row in rows if row["status"] != EXPLORED]
    explored = (row for row in rows if row["status"] == EXPLORED)
    ranked = sorted(explored, key=_difficulty, reverse=True)[:TABLE_ROWS] + failed[:TABLE_ROWS]
    counts = "length depth states dead solutions" if origin == "goal" else "depth states"
    status = ["status"] if failed else []
    print_table(ranked, columns("id", "instance", *status, *counts.split(), "source"))
    if len(rows) > len(ranked):
        say(f"These are {len(ranked)} of {len(rows):,}. --format csv gives them all.")


def _difficulty(row: _Row) -> tuple[int, ...]:
    """The longest ways to go; then the fewest solutions, the most dead ends, the most positions."""
    counts = -(row["solutions"] or 0), row["dead"] or 0, row["states"]
    return row["length"] or 0, len(row["layers"]), *counts
