"""Sources: which file, or line of a file, holds which instance. A machine changes only its own.

`sources` says that of today's files, and `readings` keeps it for each run.
"""

import os
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, Table, exists, func, select

from models.database.bulk import execute_many, insert_rows, select_among
from models.paths import stored_path
from models.queries.hosts import is_ours, our_host
from models.records import LAST_LINE, AttemptStanding, SourceRow, source_label
from models.tables import instances, readings, sources
from models.views import RESULT_OF

Span = tuple[str, int, int]
"""A file, and the first and the last of its lines that have been read again."""


class SettledFile(NamedTuple):
    fingerprint: bytes
    status: str
    plugin_hash: str | None
    solver_hash: str


def has_sources(connection: Connection) -> bool:
    return connection.scalar(select(sources.c.line).limit(1)) is not None


def count_sources(connection: Connection) -> int:
    return connection.execute(select(func.count()).select_from(sources)).scalar_one()


def settled_files(connection: Connection, paths: Sequence[str]) -> dict[str, SettledFile]:
    """Those of these files that hold one instance, which is settled."""
    query = f"""
        SELECT s.path, s.host, s.fingerprint, a.status, a.plugin_hash, r.solver_hash
        FROM sources AS s JOIN attempts AS a ON a.id = {RESULT_OF.format("s.instance_id")}
        JOIN runs AS r ON r.id = a.run_id
        WHERE s.path IN (?) AND s.line = 0 AND a.standing = {AttemptStanding.SETTLED:d}
    """
    rows, ours = select_among(connection, query, paths), ("", our_host(connection))
    return {row[0]: SettledFile._make(row[2:]) for row in rows if row[1] in ours}


def replace_sources(
    connection: Connection,
    run_id: int,
    spans: Sequence[Span],
    found: Sequence[SourceRow],
    ids: Mapping[str, int],
) -> set[tuple[str, int, int]]:
    """Make `found` all that is in these spans. Gives each path, line and id that was there."""
    first_runs = _clear(connection, spans)
    rows = [
        (path, line, ids[text], mark, first_runs.get((path, line, ids[text]), run_id))
        for path, line, _, text, mark, _ in found
        if text
    ]
    names, host = ("path", "line", "instance_id", "fingerprint", "run_id"), our_host(connection)
    insert_rows(connection, sources, names, rows, host=host)
    _insert_unread(connection, sources, found, run_id=run_id, host=host)
    return set(first_runs)


def record_readings(
    connection: Connection,
    run_id: int,
    found: Sequence[SourceRow],
    ids: Mapping[str, int],
    reused: Mapping[int, int],
) -> None:
    """Put sources on a run's record. `reused` has, by instance, the run whose result stands."""
    rows = [
        (at, line, ids[text], reused.get(ids[text])) for at, line, _, text, _, _ in found if text
    ]
    names = "path", "line", "instance_id", "reused_from"
    insert_rows(connection, readings, names, rows, run_id=run_id)
    _insert_unread(connection, readings, found, run_id=run_id)


def _insert_unread(
    connection: Connection, table: Table, found: Sequence[SourceRow], **shared: object
) -> None:
    rows = [(path, line, name, why) for path, line, name, text, _, why in found if not text]
    insert_rows(connection, table, ("path", "line", "puzzle", "message"), rows, **shared)


def _clear(connection: Connection, spans: Sequence[Span]) -> dict[Any, int | None]:
    """Delete their rows. Gives, by path, line and instance, the run that had first read each."""
    paths, firsts, lasts = zip(*spans, strict=True)
    # Files come in sorted order, so one look spares a new folder a deletion for each.
    nearby = (sources.c.path >= min(paths)) & (sources.c.path <= max(paths))
    # Beyond ASCII, a server's encoding may order them otherwise than Python does.
    unsure = connection.dialect.name != "sqlite" and not all(map(str.isascii, paths))
    if not unsure and connection.scalar(select(sources.c.line).where(nearby).limit(1)) is None:
        return {}
    query = f"""
        SELECT path, line, instance_id, run_id, host FROM sources
        WHERE path IN (?) AND line BETWEEN {min(firsts):d} AND {max(lasts):d}
    """
    rows, ours = select_among(connection, query, paths), ("", our_host(connection))
    first_runs = {row[:3]: row[3] for row in rows if row[4] in ours}
    _delete(connection, spans)
    return first_runs


def _delete(connection: Connection, spans: Sequence[Span]) -> None:
    statement = "DELETE FROM sources WHERE host IN ('', ?) AND path = ? AND line BETWEEN ? AND ?"
    host = our_host(connection)
    execute_many(connection, statement, [(host, *span) for span in spans])


def count_files(connection: Connection, folder: str) -> int:
    query = select(func.count(sources.c.path.distinct())).where(_under(folder), is_ours(connection))
    return connection.execute(query).scalar_one()


def files_under(connection: Connection, folder: str) -> Iterator[str]:
    """The stored paths in a folder, and the folder's own if it once could not be listed."""
    query = select(sources.c.path).distinct().where(_under(folder), is_ours(connection))
    yield from connection.scalars(query.execution_options(yield_per=2000))


def retire(connection: Connection, paths: Sequence[str]) -> None:
    """Drop these files' rows. Their instances and attempts stay."""
    _delete(connection, [(path, 0, LAST_LINE) for path in paths])


def labels_of(connection: Connection, instance_id: int) -> list[str]:
    query = select(sources.c.path, sources.c.line).distinct().filter_by(instance_id=instance_id)
    return [source_label(*row) for row in connection.execute(query.order_by("path", "line"))]


def files_of(connection: Connection, instance_id: int) -> Sequence[str]:
    query = select(sources.c.path).distinct().where(sources.c.instance_id == instance_id)
    return connection.scalars(query).all()


def is_source(connection: Connection, path: str, *, readable: bool = False) -> bool:
    """Whether the file has rows. With `readable`, only those that hold an instance count."""
    query = select(sources.c.line).where(sources.c.path == stored_path(path)).limit(1)
    if readable:
        query = query.where(sources.c.instance_id.is_not(None))
    return connection.scalar(query) is not None


def is_input(connection: Connection, path: str) -> bool:
    """Whether any run has read the file. Benchmarks leave only origins, which have no index."""
    origin, stored = instances.c.origin, stored_path(path)
    read = (origin == stored) | origin.startswith(f"{stored}:", autoescape=True)
    return is_source(connection, path) or bool(connection.scalar(select(exists().where(read))))


def _under(folder: str) -> ColumnElement[bool]:
    prefix = os.path.join(folder, "")
    after = prefix[:-1] + chr(ord(prefix[-1]) + 1)
    return (sources.c.path == folder) | ((sources.c.path >= prefix) & (sources.c.path < after))
