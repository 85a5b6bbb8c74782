"""How the fields of the store's rows are shown, alike in a terminal and on a page."""

from pipeline.output.tabular import Column
from pipeline.output.terminal import format_count, format_seconds, nearby
from solver.limits import format_bytes


def count(field: str, heading: str | None = None) -> Column:
    return Column(field, format_count, heading, right=True)


def time(field: str, heading: str) -> Column:
    return Column(field, format_seconds, heading, right=True)


_USUAL = {
    column.field: column
    for column in (
        *(Column(field, right=True) for field in ("id", "run")),
        *(Column(field, shrink="end") for field in ("instance", "puzzle", "label", "host")),
        *map(count, ("length", "states", "dead", "solutions")),
        count("depth", "farthest"),
        time("seconds", "time"),
        Column("peak_memory", format_bytes, "memory", right=True),
        Column("origin", heading="from"),
        Column("source", nearby, shrink="start"),
    )
}


def columns(*fields: str | Column) -> list[Column]:
    """A field that is only named is shown in its usual way, or else as plain text."""
    return [_USUAL.get(each, Column(each)) if isinstance(each, str) else each for each in fields]
