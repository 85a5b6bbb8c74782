"""Which schema a store has, and reading an older one without upgrading it.

Migrations only add, and `models.tables` marks each addition with its revision. Each query of an
older store is given a WITH clause in which later tables are empty and later columns are null. That
takes no privilege, where even a temporary table would.
"""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from sqlalchemy import Column, Connection, Dialect, Table, event

from models.database.backend import Backend
from models.errors import NoStore, StoreError
from models.tables import REVISION, metadata

_KNOWN = [f"{number:04}" for number in range(1, int(REVISION) + 1)]
_SIGNATURE = {"alembic_version", "counters", "instances", "attempts"}
_START_OF_QUERY = re.compile(r"\s*(?:(WITH(?: RECURSIVE)?)\s|(?=[\s(]*SELECT\b))")


def revision_of(backend: Backend, connection: Connection) -> str | None:
    """None for an empty database. Refuses another program's, and a newer version's."""
    tables = backend.table_names(connection)
    if not tables:
        return None
    if not tables >= _SIGNATURE:
        raise StoreError(f"{backend.name} is another program's database; choose another --db")
    found = connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()
    if found is None:
        raise StoreError(f"cannot use {backend.name}: it is damaged (it has no schema version)")
    if found not in _KNOWN:
        raise StoreError(
            f"{backend.name} is from a newer version (schema {found}); upgrade puzzle-pipeline"
        )
    return str(found)


def read_as_current(backend: Backend, connection: Connection) -> None:
    """Let this connection's queries take today's schema for granted."""
    revision = revision_of(backend, connection)
    if revision is None:
        raise NoStore(backend.name)
    if revision == REVISION:
        return
    stand_ins = ", ".join(_stand_ins(connection.dialect, revision))

    @event.listens_for(connection, "before_cursor_execute", retval=True)
    def add_stand_ins(_: Any, __: Any, sql: str, parameters: Any, *___: Any) -> tuple[str, Any]:
        if start := _START_OF_QUERY.match(sql):
            opening = f"{start[1]} {stand_ins}," if start[1] else f"WITH {stand_ins}"
            sql = f"{opening} {sql[start.end() :]}"
        return sql, parameters


def _stand_ins(dialect: Dialect, revision: str) -> Iterator[str]:
    """A term of the WITH clause for each table that has changed since the revision."""
    for table in metadata.tables.values():
        if _is_later(table, revision):
            yield f"{table.name} AS (SELECT {_nulls(table.c, dialect)} WHERE 1 = 0)"
        elif added := [column for column in table.c if _is_later(column, revision)]:
            # Unqualified, SQLite would take the name for that of the stand-in itself.
            real = f"main.{table.name}" if dialect.name == "sqlite" else table.name
            old = ", ".join(column.name for column in table.c if not _is_later(column, revision))
            yield f"{table.name} AS (SELECT {old}, {_nulls(added, dialect)} FROM {real})"


def _is_later(part: Table | Column[Any], revision: str) -> bool:
    return bool(part.info.get("since", "") > revision)


def _nulls(columns: Iterable[Column[Any]], dialect: Dialect) -> str:
    return ", ".join(f"CAST(NULL AS {c.type.compile(dialect)}) AS {c.name}" for c in columns)
