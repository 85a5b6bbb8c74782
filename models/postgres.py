"""A store in a PostgreSQL database, which several machines can share."""

from collections.abc import Callable

from sqlalchemy import URL, Connection, create_engine
from sqlalchemy.exc import OperationalError

from models.backend import Backend
from models.errors import StoreError

_WRITERS_LOCK = int.from_bytes(b"pipeline")
_LOCK_NOT_AVAILABLE = "55P03"


class Postgres(Backend):
    def __init__(self, url: URL) -> None:
        # A password may also hide in the query, so none of that is shown.
        self.name = url.set(query={}).render_as_string(hide_password=True)
        try:
            self.engine = create_engine(
                url.set(
                    drivername="postgresql+psycopg", query={"connect_timeout": "10", **url.query}
                ),
                pool_pre_ping=True,
            )
        except ImportError as error:
            raise StoreError(
                "PostgreSQL needs the postgres extra: in the project's folder, run "
                "pip install '.[postgres]'"
            ) from error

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
        return str(error).partition("\n")[0]
