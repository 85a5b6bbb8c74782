"""Many rows at a time, without SQLAlchemy's work for each value, which would double the cost."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any

from sqlalchemy import Connection, Row, Table, select, update

from models.database.postgres import copy_rows, look_up
from models.tables import counters

AnyRow = Row[*tuple[Any, ...]]

_VALUES_A_QUERY = 500
_ROWS_AN_INSERT = 500  # SQLite takes 32,766 values in a statement.


def insert_rows(
    connection: Connection, table: Table, columns: Sequence[str], rows: Sequence[tuple[Any, ...]]
) -> None:
    names = ", ".join(table.c[column].name for column in columns)
    if connection.dialect.name == "postgresql":
        copy_rows(connection, f"{table.name} ({names})", rows)
        return
    # Many rows to a statement are quicker than `executemany`.
    marks = f"({','.join('?' * len(columns))})"
    for at in range(0, len(rows), _ROWS_AN_INSERT):
        some = rows[at : at + _ROWS_AN_INSERT]
        statement = f"INSERT INTO {table.name} ({names}) VALUES {','.join([marks] * len(some))}"
        connection.exec_driver_sql(statement, tuple(chain.from_iterable(some)))


def execute_many(connection: Connection, sql: str, rows: Sequence[tuple[Any, ...]]) -> None:
    if rows:
        connection.exec_driver_sql(_in_dialect(connection, sql), rows)


def select_among(connection: Connection, sql: str, values: Sequence[Any]) -> Iterator[AnyRow]:
    """The rows of a query whose `IN (?)` stands for all these values."""
    if connection.dialect.name == "postgresql":
        yield from look_up(connection, sql.replace("IN (?)", "= ANY(%s)"), values)
        return
    for at in range(0, len(values), _VALUES_A_QUERY):
        some = tuple(values[at : at + _VALUES_A_QUERY])
        query = sql.replace("?", ",".join("?" * len(some)))
        yield from connection.exec_driver_sql(query, some).all()


def new_ids(connection: Connection, table: Table, count: int) -> range:
    """Ids that no row of the table has ever had. The caller is the only writer."""
    mine = counters.c.name == table.name
    last: int = connection.execute(select(counters.c.last_id).where(mine)).scalar_one()
    connection.execute(update(counters).where(mine).values(last_id=last + count))
    return range(last + 1, last + 1 + count)


def _in_dialect(connection: Connection, sql: str) -> str:
    return sql if connection.dialect.paramstyle == "qmark" else sql.replace("?", "%s")
