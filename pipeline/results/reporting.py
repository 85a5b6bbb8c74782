"""Printing results: row by row, or summed up by puzzle."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from math import ceil
from operator import itemgetter
from typing import Any

from models.database import Store
from models.filters import FIELDS, Filters, Order
from models.queries.results import count_waiting, list_results
from models.queries.runs import RunStatus, list_runs
from models.records import SETTLED
from pipeline.output.columns import columns, count, time
from pipeline.output.tabular import Format, Row, write_rows
from pipeline.output.terminal import (
    cause_line,
    counted,
    say,
)
from pipeline.results.empty_report import why_empty
from solver import Status

TABLE_ROWS = 200
"""How many rows the terminal table shows unless told otherwise."""

_COLUMNS = columns("id", "instance", "status", "length", "seconds", "source")
SUMMARY_FIELDS = (
    *("puzzle", "count", *(status.replace("-", "_") for status in Status)),
    *("min_length", "median_length", "max_length"),
    *("p50_seconds", "p90_seconds", "p99_seconds", "max_seconds", "total_seconds"),
)
_SUMMARY_TABLES = (
    [count(field, field.replace("_", "-")) for field in SUMMARY_FIELDS[1:8]],
    [count(field, field.replace("_", " ")) for field in SUMMARY_FIELDS[8:11]],
    [time(field, field.replace("_seconds", " time")) for field in SUMMARY_FIELDS[11:]],
)


def print_results(
    store: Store, filters: Filters, order: Order, limit: int | None, format: Format
) -> None:
    capped = format is Format.TABLE and limit is None
    with store.reading() as connection:
        found = list_results(connection, filters, order, TABLE_ROWS + 1 if capped else limit)
        rows: Iterator[Row] = map(itemgetter(slice(len(FIELDS))), found)
        if format is not Format.TABLE:
            write_rows(format, FIELDS, rows)
            return
        shown = list(islice(rows, TABLE_ROWS if capped else None))
        more = next(rows, None) is not None
    if not shown:
        say(*why_empty(store, filters))
        return
    write_rows(format, FIELDS, shown, _COLUMNS)
    _print_causes(shown)
    if more:
        say(f"These are the first {TABLE_ROWS} rows. For more, use --limit N or --format csv.")


def _print_causes(rows: Sequence[Row]) -> None:
    """The table has no room for messages, so those that call for action follow it."""
    results = [dict(zip(FIELDS, row, strict=True)) for row in rows]
    unsettled = [result for result in results if result["status"] not in SETTLED]
    if unsettled:
        print()
    for result in unsettled:
        print(cause_line(result["id"], result["source"], result["message"]))


def mention_waiting(store: Store) -> None:
    """Only an unfinished run leaves sources waiting, which spares most reports the count."""
    with store.reading() as connection:
        solves = [run for run in list_runs(connection) if run.conditions.kind == "solve"]
        unfinished = solves and solves[-1].status is not RunStatus.FINISHED
        if unfinished and (waiting := count_waiting(connection)):
            say(f"Not listed: {counted(waiting, 'source')} that no run has reached yet.")


def print_summary(store: Store, filters: Filters, format: Format) -> None:
    rows = list(summary_rows(store, filters))
    if format is not Format.TABLE:
        write_rows(format, SUMMARY_FIELDS, rows)
    elif not rows:
        say(*why_empty(store, filters))
    else:
        for shown in _SUMMARY_TABLES:
            write_rows(format, SUMMARY_FIELDS, rows, columns("puzzle", *shown))
            if shown is not _SUMMARY_TABLES[-1]:
                print()


def summary_rows(store: Store, filters: Filters) -> Iterator[Row]:
    """Times are of settled instances only: a timeout says what the limit was, not the time."""
    statuses: dict[str, Counter[str]] = defaultdict(Counter)
    lengths: dict[str, array[int]] = defaultdict(lambda: array("q"))
    times: dict[str, array[float]] = defaultdict(lambda: array("d"))
    with store.reading() as connection:
        fields = ("puzzle", "status", "length", "seconds")
        for puzzle, status, length, seconds, *_ in list_results(connection, filters, fields=fields):
            statuses[puzzle or "unknown"][status] += 1
            if length is not None:
                lengths[puzzle].append(length)
            if status in SETTLED:
                times[puzzle].append(seconds)
    for puzzle, counts in sorted(statuses.items()):
        yield (
            *(puzzle, counts.total(), *(counts[status] for status in Status)),
            *percentiles(lengths[puzzle], (0, 50, 100)),
            *percentiles(times[puzzle], (50, 90, 99, 100)),
            sum(times[puzzle]) if times[puzzle] else None,
        )


def percentiles(values: Sequence[Any], ranks: Sequence[int]) -> list[Any]:
    """By nearest rank, so that each is a value that occurred.

    >>> percentiles([4, 1, 3, 2], (0, 50, 90, 100))
    [1, 2, 4, 4]
    """
    ordered = sorted(values)
    return [
        ordered[max(0, ceil(rank * len(ordered) / 100) - 1)] if ordered else None for rank in ranks
    ]
