"""The rows of a report: one for each source, with the attempt or exploration that is its result."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from sqlalchemy import (
    BigInteger,
    ColumnElement,
    CompoundSelect,
    Connection,
    FromClause,
    Select,
    Text,
    case,
    cast,
    exists,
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
from models.records import AttemptStanding, storable
from models.tables import attempts, explorations, instances, readings, sources
from models.views import IS_RESULT, RESULT_OF

_Fields = dict[str, ColumnElement[Any]]

_SORTED_BY = {"source": ["path", "line"], NEWEST_FIRST.field: ["arrival", "attempt"]}
_DIGITS = ("states", "dead", "solutions")
"""An exploration has these as text, so they sort by their lengths first."""
_EXPLORATIONS = explorations.alias("e")


def list_results(
    connection: Connection,
    filters: Filters,
    order: Order = Order(),  # noqa: B008
    limit: int | None = None,
    offset: int = 0,
    fields: Sequence[str] = FIELDS,
) -> Iterator[AnyRow]:
    """Stream the rows. Each starts with `fields`, and ends with what it was sorted by.

    Besides FIELDS there are `path`, `line`, `attempt` and the other columns of its table.
    """
    leading = _SORTED_BY.get(order.field, [order.field])
    if filters.explored and order.field in _DIGITS:
        leading = [f"{order.field}_digits", order.field]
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


def label_of(table: FromClause) -> ColumnElement[str]:
    """As `source_label`, for `sources` or `readings`."""
    path, line = table.c.path, table.c.line
    return case((line == 0, path), else_=path + ":" + cast(line, Text))


def _rows(connection: Connection, filters: Filters, names: Sequence[str]) -> CompoundSelect[Any]:
    if filters.run is not None or filters.explored:
        return union_all(*_on_record(filters, names))
    listed = is_ours(connection) if filters.ours else is_listed(connection)
    parts = _results(filters, names), _unread(sources, filters, names)
    return union_all(*(part.where(listed) for part in parts))


def _results(filters: Filters, names: Sequence[str]) -> Select[Any]:
    read, searched = sources.c.run_id, attempts.c.run_id
    fields = _of_work(attempts) | _of_source(sources)
    fields["arrival"] = case((read > searched, read), else_=searched)
    # The three ids are equal, but SQLite reads them in order only from the index it filters by.
    if len(filters.statuses) != 1:
        fields["id"] = sources.c.instance_id if filters.puzzle is None else instances.c.id
    shown = attempts.c.id == literal_column(RESULT_OF.format("instances.id"))
    joined = sources.join(instances).join(attempts, attempts.c.instance_id == instances.c.id)
    return _filtered(fields, names, filters).select_from(joined).where(shown)


def _on_record(filters: Filters, names: Sequence[str]) -> Iterator[Select[Any]]:
    """What a run did, reused and could not read. With no run, the explorations that stand."""
    work = _EXPLORATIONS if filters.explored else attempts
    worked = work.join(instances, instances.c.id == work.c.instance_id)
    its_instance = readings.c.instance_id == work.c.instance_id
    fields = _of_work(work) | {
        "source": func.coalesce(label_of(readings), instances.c.origin),
        "path": func.coalesce(readings.c.path, instances.c.origin),
        "line": func.coalesce(readings.c.line, 0),
        "arrival": work.c.run_id,
    }
    own = worked.outerjoin(readings, its_instance & (readings.c.run_id == work.c.run_id))
    query = _filtered(fields, names, filters).select_from(own)
    if filters.run is None:
        yield query.where(literal_column(IS_RESULT))
        return
    yield query.where(work.c.run_id == filters.run)
    reused = worked.join(readings, its_instance & (readings.c.reused_from == work.c.run_id))
    query = _filtered(fields | _of_source(readings), names, filters).select_from(reused)
    for part in query, _unread(readings, filters, names):
        yield part.where(readings.c.run_id == filters.run)


def _of_work(table: FromClause) -> _Fields:
    fields: _Fields = dict(table.c.items())
    fields |= {f"{name}_digits": func.length(fields[name]) for name in _DIGITS if name in fields}
    fields |= {"id": table.c.instance_id, "run": table.c.run_id, "attempt": table.c.id}
    return fields | {"puzzle": instances.c.puzzle, "instance": instances.c.text}


def _of_source(table: FromClause) -> _Fields:
    place = {"source": label_of(table), "path": table.c.path, "line": table.c.line}
    return place | {"arrival": table.c.run_id}


def _unread(table: FromClause, filters: Filters, names: Sequence[str]) -> Select[Any]:
    fields: _Fields = {name: null() for name in names} | _of_source(table)
    fields |= dict.fromkeys(("length", "attempt"), cast(null(), BigInteger))
    fields |= {"puzzle": table.c.puzzle, "message": table.c.message, "run": table.c.run_id}
    fields |= {"status": literal("invalid")}
    return _filtered(fields, names, filters).where(table.c.instance_id.is_(None))


def _filtered(fields: _Fields, names: Sequence[str], filters: Filters) -> Select[Any]:
    query = select(*(fields[name].label(name) for name in names))
    if filters.puzzle is not None:
        query = query.where(fields["puzzle"] == storable(filters.puzzle))
    if filters.statuses:
        query = query.where(fields["status"].in_([str(status) for status in filters.statuses]))
    if filters.since is not None:
        run, attempt = filters.since
        query = query.where((fields["arrival"] > run) | (fields["attempt"] > attempt))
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
