"""The rows of a report: one for each source, with the attempt that is its result."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from sqlalchemy import (
    ColumnElement,
    CompoundSelect,
    Connection,
    Select,
    Text,
    case,
    cast,
    exists,
    false,
    func,
    literal,
    literal_column,
    null,
    select,
    union_all,
)

from models.database.bulk import AnyRow, stream
from models.filters import FIELDS, NEWEST_FIRST, Filters, Order
from models.globs import search_pattern, source_pattern
from models.queries.hosts import is_listed, is_ours
from models.records import MEASURES, AttemptStanding, storable
from models.tables import attempts, instances, sources
from models.views import RESULT_OF

_Fields = dict[str, ColumnElement[Any]]

SOURCE_LABEL = case(
    (sources.c.line == 0, sources.c.path), else_=sources.c.path + ":" + cast(sources.c.line, Text)
)
_SORTED_BY = {"source": ["path", "line"], NEWEST_FIRST.field: ["run", "attempt"]}
_UNLISTED = ("solution_number", "plugin_hash")
_OF_AN_ATTEMPT = ("status", "length", *MEASURES, "engine", "message", *_UNLISTED)


def list_results(
    connection: Connection,
    filters: Filters,
    order: Order = Order(),  # noqa: B008
    limit: int | None = None,
    offset: int = 0,
    fields: Sequence[str] = FIELDS,
) -> Iterator[AnyRow]:
    """Stream the rows. Each starts with `fields`, and ends with what it was sorted by.

    Besides FIELDS there are `path`, `line`, `attempt`, `solution_number` and `plugin_hash`.
    """
    leading = _SORTED_BY.get(order.field, [order.field])
    keys = leading if order.field == "source" else [*leading, "id", "path", "line"]
    query = _rows(connection, filters, list(dict.fromkeys((*fields, *keys))))
    for key in dict.fromkeys(keys):
        column: ColumnElement[Any] = query.selected_columns[key]
        if order.descending and key in leading:
            column = column.desc()
        # Saying where nulls go can cost the use of an index, so say it only where they occur.
        query = query.order_by(column if key in ("path", "line") else column.nulls_last())
    return stream(connection, query.limit(limit).offset(offset or None), rows_at_once=2000)


def count_results(connection: Connection, filters: Filters) -> int:
    rows = _rows(connection, filters, ["id"]).subquery()
    return connection.execute(select(func.count()).select_from(rows)).scalar_one()


def has_results(connection: Connection, filters: Filters) -> bool:
    return connection.execute(_rows(connection, filters, ["id"]).limit(1)).first() is not None


def count_waiting(connection: Connection) -> int:
    """Sources that have been read but not yet attempted, and so have no row."""
    attempted = exists().where(
        attempts.c.instance_id == sources.c.instance_id,
        attempts.c.standing > int(AttemptStanding.BENCHMARK),
    )
    query = select(func.count()).where(sources.c.instance_id.is_not(None), ~attempted)
    return connection.execute(query.where(is_listed(connection))).scalar_one()


def stored_puzzles(connection: Connection) -> set[str]:
    """The puzzles of the instances, and of the sources that could not be read."""
    unread = select(sources.c.puzzle).filter_by(instance_id=None).distinct()
    names, name = set(filter(None, connection.scalars(unread))), ""
    # Hopping along the index, where DISTINCT would read all of it.
    first = select(func.min(instances.c.puzzle))
    while name := connection.scalar(first.where(instances.c.puzzle > name)):
        names.add(name)
    return names


def _rows(connection: Connection, filters: Filters, names: Sequence[str]) -> CompoundSelect[Any]:
    listed = is_ours(connection) if filters.ours else is_listed(connection)
    unreadable = _unreadable(filters, names)
    if filters.run is None:  # A run's own are all of one machine.
        unreadable = unreadable.where(listed)
    return union_all(_attempted(filters, names, listed), unreadable)


def _attempted(filters: Filters, names: Sequence[str], listed: ColumnElement[bool]) -> Select[Any]:
    fields: _Fields = {
        "id": sources.c.instance_id,
        "puzzle": instances.c.puzzle,
        "instance": instances.c.text,
        "source": SOURCE_LABEL,
        "path": sources.c.path,
        "line": sources.c.line,
        "run": attempts.c.run_id,
        "attempt": attempts.c.id,
        **{name: attempts.c[name] for name in _OF_AN_ATTEMPT},
    }
    if filters.run is None:
        # The three ids are equal, but SQLite reads them in order only from the index it filters by.
        if len(filters.statuses) == 1:
            fields["id"] = attempts.c.instance_id
        elif filters.puzzle is not None:
            fields["id"] = instances.c.id
        shown = attempts.c.id == literal_column(RESULT_OF.format("instances.id"))
        joined = sources.join(instances).join(attempts, attempts.c.instance_id == instances.c.id)
        return _filtered(fields, names, filters).select_from(joined).where(shown, listed)
    fields["id"] = attempts.c.instance_id
    fields["source"] = func.coalesce(SOURCE_LABEL, instances.c.origin)
    fields["path"] = func.coalesce(sources.c.path, instances.c.origin)
    fields["line"] = func.coalesce(sources.c.line, 0)
    joined = attempts.join(instances).outerjoin(sources, sources.c.instance_id == instances.c.id)
    return _filtered(fields, names, filters).select_from(joined).where(listed)


def _unreadable(filters: Filters, names: Sequence[str]) -> Select[Any]:
    fields: _Fields = {name: null() for name in (*FIELDS, *_UNLISTED, "attempt")}
    fields |= {name: sources.c[name] for name in ("puzzle", "path", "line", "message")}
    fields |= {"source": SOURCE_LABEL, "status": literal("invalid"), "run": sources.c.run_id}
    query = _filtered(fields, names, filters._replace(min_length=None, max_length=None))
    has_length = filters.min_length is not None or filters.max_length is not None
    return query.select_from(sources).where(
        false() if has_length else sources.c.instance_id.is_(None)
    )


def _filtered(fields: _Fields, names: Sequence[str], filters: Filters) -> Select[Any]:
    query = select(*(fields[name].label(name) for name in names))
    if filters.puzzle is not None:
        query = query.where(fields["puzzle"] == storable(filters.puzzle))
    if filters.statuses:
        query = query.where(fields["status"].in_([str(status) for status in filters.statuses]))
    if filters.run is not None:
        query = query.where(fields["run"] == filters.run)
    if filters.source is not None:
        query = query.where(fields["source"].regexp_match(source_pattern(storable(filters.source))))
    if start := re.split("[^ -~]", filters.path_prefix)[0]:  # Only ASCII sorts alike everywhere.
        after = start[:-1] + chr(ord(start[-1]) + 1)
        query = query.where(fields["path"] >= start, fields["path"] < after)
    if filters.find is not None:
        query = query.where(fields["source"].regexp_match(search_pattern(storable(filters.find))))
    if filters.min_length is not None:
        query = query.where(fields["length"] >= filters.min_length)
    if filters.max_length is not None:
        query = query.where(fields["length"] <= filters.max_length)
    return query
