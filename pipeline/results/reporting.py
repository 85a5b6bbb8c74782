"""Printing results: row by row, or summed up by puzzle."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from math import ceil
from operator import itemgetter
from typing import Any

from models.database import Store
from models.filters import FIELDS, Filters, Order
from models.queries.results import count_waiting, list_results
from models.queries.runs import RunStatus, list_runs
from models.records import SETTLED, UNSETTLED
from pipeline.output.columns import columns, count, time
from pipeline.output.sections import Section, print_plain
from pipeline.output.tabular import Column, Format, Row, table_lines, write_rows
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
_SUMMARY_TABLES = {
    "Rows by status": [count(field, field.replace("_", "-")) for field in SUMMARY_FIELDS[1:8]],
    "Lengths": [count(field, field.removesuffix("_length")) for field in SUMMARY_FIELDS[8:11]],
    "Times of the settled": [time(field, field.split("_")[0]) for field in SUMMARY_FIELDS[11:]],
}


def print_results(
    store: Store, filters: Filters, order: Order, limit: int | None, format: Format
) -> None:
    if format is not Format.TABLE:
        with store.reading() as connection:
            rows = list_results(connection, filters, order, limit)
            write_rows(format, FIELDS, map(itemgetter(slice(len(FIELDS))), rows))
        return
    most = TABLE_ROWS + 1 if limit is None else limit
    found = store.read(lambda connection: [*list_results(connection, filters, order, most)])
    shown = found[: limit or TABLE_ROWS]
    if shown:
        print_table([row._asdict() for row in shown], _COLUMNS)
    else:
        say(*why_empty(store, filters))
    if len(found) > len(shown):
        say(f"These are the first {TABLE_ROWS} rows. For more, use --limit N or --format csv.")


def print_table(rows: Sequence[Mapping[str, Any]], shown: Sequence[Column]) -> None:
    """It has no room for messages, so those that call for action follow it."""
    print(*table_lines(rows, shown), sep="\n")
    if failed := [row for row in rows if row["status"] in UNSETTLED]:
        print(
            "", *(cause_line(row["id"], row["source"], row["message"]) for row in failed), sep="\n"
        )


def mention_waiting(store: Store) -> None:
    """Only an unfinished run leaves sources waiting, which spares most reports the count."""
    with store.reading() as connection:
        solves = [run for run in list_runs(connection) if run.conditions.kind == "solve"]
        unfinished = solves and solves[-1].status is not RunStatus.FINISHED
        if unfinished and (waiting := count_waiting(connection)):
            say(f"Not listed: {counted(waiting, 'source')} that no run has reached yet.")


def print_summary(store: Store, filters: Filters, format: Format) -> None:
    if format is not Format.TABLE:
        write_rows(format, SUMMARY_FIELDS, summary_rows(store, filters))
    elif sections := summary_sections(store, filters):
        print_plain(sections)
    else:
        say(*why_empty(store, filters))


def summary_sections(store: Store, filters: Filters) -> list[Section]:
    rows = [dict(zip(SUMMARY_FIELDS, row, strict=True)) for row in summary_rows(store, filters)]
    return [
        Section(title, rows=[_cells(row, columns("puzzle", *shown)) for row in rows])
        for title, shown in _SUMMARY_TABLES.items()
        if rows
    ]


def _cells(row: Mapping[str, Any], shown: Sequence[Column]) -> dict[str, str]:
    return {column.title: column.text(row[column.field]) for column in shown}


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
