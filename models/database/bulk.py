"""Many rows at a time, without SQLAlchemy's work for each value, which would double the cost."""

import sqlite3
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any

from sqlalchemy import Connection, Executable, Row, Table, select, update
from sqlalchemy.exc import DBAPIError

from models.tables import counters, sources

AnyRow = Row[*tuple[Any, ...]]
_Rows = Sequence[tuple[Any, ...]]

_VALUES_A_QUERY = 500
_ROWS_AN_INSERT = 500
_LONGEST_KEY = 2600  # Bytes, for a B-tree in PostgreSQL. In some encodings a character takes eight.


def insert_rows(
    connection: Connection, table: Table, names: Sequence[str], rows: _Rows, **shared: object
) -> None:
    if rows:
        columns = dict(zip(names, zip(*rows, strict=True), strict=True))
        repeated = {name: [value] * len(rows) for name, value in shared.items()}
        insert_columns(connection, table, **columns, **repeated)


def insert_columns(connection: Connection, table: Table, **columns: Sequence[Any]) -> None:
    """Rows as one sequence for each column, which spares making a tuple for each."""
    names = [table.c[name].name for name in columns]
    if connection.dialect.name == "postgresql":
        rows: _Rows = list(zip(*columns.values(), strict=True))
        if table is sources:
            rows, too_long = _by_length(rows, names.index("path"))
            _copy(connection, f"long_sources ({', '.join(names)})", too_long)
        _copy(connection, f"{table.name} ({', '.join(names)})", rows)
    elif any(columns.values()):
        _insert_values(connection, table.name, columns)


def execute_many(connection: Connection, sql: str, rows: _Rows) -> None:
    if rows:
        mark = "?" if connection.dialect.name == "sqlite" else "%s"
        connection.exec_driver_sql(sql.replace("?", mark), rows)


def select_among(connection: Connection, sql: str, values: Sequence[Any]) -> Iterator[AnyRow]:
    """The rows of a query whose `IN (?)` stands for all these values."""
    if connection.dialect.name == "postgresql":
        yield from _look_up(connection, sql.replace("IN (?)", "= ANY(%s)"), values)
        return
    for at in range(0, len(values), _VALUES_A_QUERY):
        some = tuple(values[at : at + _VALUES_A_QUERY])
        query = sql.replace("?", ",".join("?" * len(some)))
        yield from connection.exec_driver_sql(query, some).all()


def stream(connection: Connection, query: Executable, rows_at_once: int = 500) -> Iterator[Any]:
    for rows in connection.execute(query.execution_options(yield_per=rows_at_once)).partitions():
        yield from rows


def new_ids(connection: Connection, table: Table, count: int) -> range:
    """Ids that no row of the table has ever had. The caller is the only writer."""
    last = last_ids(connection)[table.name]
    connection.execute(update(counters).filter_by(name=table.name).values(last_id=last + count))
    return range(last + 1, last + 1 + count)


def last_ids(connection: Connection) -> dict[str, int]:
    """By table."""
    return dict(map(tuple, connection.execute(select(counters))))


def _insert_values(connection: Connection, table: str, columns: dict[str, Sequence[Any]]) -> None:
    """Many rows to a statement, and once only a value that all share: binding is half the cost."""
    _, *others = columns.items()
    shared = {name: each[0] for name, each in others if each.count(each[0]) == len(each)}
    own = {name: each for name, each in columns.items() if name not in shared}
    values = [*chain.from_iterable(zip(*own.values(), strict=True))]
    most_values = connection.connection.getlimit(sqlite3.SQLITE_LIMIT_VARIABLE_NUMBER)
    step = len(own) * min(_ROWS_AN_INSERT, most_values // len(columns))
    # A failure undoes the whole transaction, so SQLite need keep no journal to undo the statement.
    start = f"INSERT OR FAIL INTO {table} ({','.join(shared | own)}) SELECT {'?,' * len(shared)} *"
    for at in range(0, len(values), step):
        some = values[at : at + step]
        marks = ",".join([f"({','.join('?' * len(own))})"] * (len(some) // len(own)))
        connection.exec_driver_sql(f"{start} FROM (VALUES {marks})", (*shared.values(), *some))


def _by_length(rows: _Rows, key: int) -> tuple[_Rows, _Rows]:
    """The rows whose key PostgreSQL can surely index, and the rest."""
    fitting: list[tuple[Any, ...]] = []
    rest: list[tuple[Any, ...]] = []
    for row in rows:
        size = len(row[key]) * (1 if row[key].isascii() else 8)
        (fitting if size <= _LONGEST_KEY else rest).append(row)
    return fitting, rest


def _copy(connection: Connection, target: str, rows: _Rows) -> None:
    """Insert into `table (columns)` as one stream, which is several times faster than by rows."""
    import psycopg

    if not rows:
        return
    statement, driver = f"COPY {target} FROM STDIN", connection.connection.driver_connection
    assert driver
    try:
        with driver.cursor() as cursor, cursor.copy(statement) as stream:
            for row in rows:
                stream.write_row(row)
    except psycopg.Error as error:
        if lost := driver.broken:
            connection.invalidate()
        raise DBAPIError(statement, None, error, connection_invalidated=lost) from error


def _look_up(connection: Connection, sql: str, keys: Sequence[Any]) -> Sequence[AnyRow]:
    """The rows of a query for an array of keys, found through an index.

    A batch outgrows the planner's statistics, which would then scan a whole table for each lookup.
    """
    if not keys:
        return ()
    connection.exec_driver_sql("SET LOCAL enable_seqscan = off; SET LOCAL jit = off")
    rows = connection.exec_driver_sql(sql, (list(keys),)).all()
    connection.exec_driver_sql("SET LOCAL enable_seqscan = DEFAULT")
    return rows
