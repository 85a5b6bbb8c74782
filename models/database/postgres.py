"""A store in a PostgreSQL database, which several machines can share."""

import re
from collections.abc import Callable, Sequence
from typing import Any

from sqlalchemy import URL, Connection, Row, create_engine
from sqlalchemy.exc import ArgumentError, DBAPIError, OperationalError

from models.database.backend import Backend
from models.errors import StoreError

_WRITERS_LOCK = int.from_bytes(b"pipeline")
_LOCK_NOT_AVAILABLE = "55P03"
_DEFAULTS = {
    "application_name": "puzzle-pipeline",
    "connect_timeout": "10",
    # A server that vanishes without a word is then noticed in about a minute.
    "keepalives_idle": "30",
    "keepalives_interval": "10",
    "keepalives_count": "3",
    "tcp_user_timeout": "60000",
}
_PUBLIC_PARAMETERS = {"dbname", "host", "hostaddr", "options", "port", "service", "sslmode", "user"}
_ADVICE = {
    'database ".*" does not exist': "make it with `createdb`",
    "permission denied for schema": "the user must own the database, or be granted CREATE",
}


class Postgres(Backend):
    def __init__(self, url: URL) -> None:
        # A password may also hide in the query, under more than one name.
        public = {name: value for name, value in url.query.items() if name in _PUBLIC_PARAMETERS}
        self.name = url.set(query=public).render_as_string(hide_password=True)
        query = {**_DEFAULTS, **url.query, "client_encoding": "utf8"}
        try:
            self.engine = create_engine(
                url.set(drivername="postgresql+psycopg", query=query),
                pool_pre_ping=True,
                # A plan that was prepared for an empty table would go on scanning the full one.
                connect_args={"prepare_threshold": None},
            )
        except ImportError as error:
            raise StoreError(
                "PostgreSQL needs the postgres extra: in the project's folder, run "
                "pip install '.[postgres]'"
            ) from error
        except ArgumentError as error:
            raise StoreError(f"cannot use {self.name}: its hosts or ports are malformed") from error

    def begin_reading(self, connection: Connection) -> None:
        connection.exec_driver_sql("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")

    def begin_writing(self, connection: Connection, still_waiting: Callable[[], None]) -> None:
        """One writer at a time, as in SQLite, keeps ids rising in the order of reading."""
        while True:
            connection.exec_driver_sql("SET LOCAL lock_timeout = '300ms'")
            try:
                connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_WRITERS_LOCK})")
                break
            except OperationalError as error:
                if getattr(error.orig, "sqlstate", None) != _LOCK_NOT_AVAILABLE:
                    raise
            connection.rollback()
            still_waiting()
        connection.exec_driver_sql("SET LOCAL lock_timeout = 0")

    def explain(self, error: BaseException) -> str:
        cause = " ".join(str(error).partition("\n")[0].split())
        advice = (advice for symptom, advice in _ADVICE.items() if re.search(symptom, cause))
        return "; ".join([cause, *advice])


def copy_rows(connection: Connection, target: str, rows: Sequence[tuple[Any, ...]]) -> None:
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
        if driver.broken:
            connection.invalidate()
        raise DBAPIError(statement, None, error) from error


def look_up(connection: Connection, sql: str, keys: Sequence[Any]) -> Sequence[Row[Any]]:
    """The rows of a query for an array of keys, found through an index.

    A batch outgrows the planner's statistics, which would then scan a whole table for each lookup.
    """
    if not keys:
        return ()
    connection.exec_driver_sql("SET LOCAL enable_seqscan = off; SET LOCAL jit = off")
    rows = connection.exec_driver_sql(sql, (list(keys),)).all()
    connection.exec_driver_sql("SET LOCAL enable_seqscan = DEFAULT")
    return rows
