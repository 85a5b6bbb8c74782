"""A store in an SQLite file."""

import os
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, ClassVar

from sqlalchemy import Connection, Pool, QueuePool, create_engine, event
from sqlalchemy.engine import ExceptionContext

from models.database.backend import Access, Backend
from models.database.mounts import is_local
from models.database.sqlite_errors import explain, is_busy
from models.database.sqlite_files import Files
from models.errors import StoreError

_OLDEST_VERSION = (3, 30)  # For NULLS LAST.
_BUSY_TIMEOUT = 0.1
SECONDS_BETWEEN_TRIES = 0.005
CACHE_KIB = 40 * 1024
_PAGE_BYTES = 16 * 1024  # Only for a new store. Big pages make for shallow indexes and few writes.
_LOG_BYTES = 64 * 2**20  # A page that many batches touch is copied to the main file less often.
_TUNING = {
    "wal": ("synchronous = NORMAL", f"journal_size_limit = {_LOG_BYTES}"),
    # Spilling would wait for the readers at every statement, and not just once at the commit.
    "delete": ("cache_spill = OFF",),
}
_TABLES = """
    SELECT name FROM sqlite_master WHERE type IN ('table', 'view') AND name NOT GLOB 'sqlite_*'
"""


class Sqlite(Backend):
    path: Path
    _pool: ClassVar[type[Pool]] = QueuePool

    def __init__(self, path: Path, access: Access) -> None:
        _check_version()
        self._files = Files(path)
        self.name, self.path = self._files.name, self._files.path
        self._files.check(access)
        self._mode = "mode=rwc" if access is Access.CREATE else "mode=rw"
        self._identity: tuple[int, int] | None = None
        self._tuning: tuple[str, ...] = ()
        self.engine = create_engine("sqlite://", creator=self._connect, poolclass=self._pool)
        event.listen(self.engine, "handle_error", _keep_connection)

    def files(self) -> list[str]:
        return self._files.all()

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        with self.engine.connect() as connection:
            connection.exec_driver_sql("PRAGMA query_only = ON")
            connection.exec_driver_sql("BEGIN")
            # The first read takes the lock, so no later one can find the store busy.
            self._execute_when_free(_driver(connection), "PRAGMA schema_version")
            yield connection

    def begin_writing(self, connection: Connection) -> None:
        connection.exec_driver_sql("PRAGMA query_only = OFF")
        self._check_identity()
        writer = _driver(connection)
        for setting in self._tuning:
            self._execute_when_free(writer, f"PRAGMA {setting}")
        if self._files.log_bytes() > _LOG_BYTES:
            self._checkpoint(writer)
        # Taking the lock first matters: a read that later turns into a write fails without waiting.
        self._execute_when_free(writer, "BEGIN IMMEDIATE")

    def commit(self, connection: Connection) -> None:
        """Without a write-ahead log, this has to wait for the readers."""
        self._check_identity()
        self._execute_when_free(_driver(connection), "COMMIT")
        connection.commit()

    def tune_for_writing(self) -> None:
        """A write-ahead log lets reports run beside a batch, but only works on one host."""
        mode = os.environ.get("PIPELINE_JOURNAL_MODE", "").lower()
        if mode not in _TUNING:
            mode = "wal" if is_local(self.path) else "delete"
        with self.engine.connect() as connection:
            for setting in ("query_only = OFF", f"journal_mode = {mode}"):
                self._execute_when_free(_driver(connection), f"PRAGMA {setting}")
        self._tuning = _TUNING[mode]

    @contextmanager
    def upgrading(self, connection: Connection, revision: str | None) -> Iterator[Path | None]:
        if revision is None:
            self._files.clear_remains()
            yield None
            return
        with closing(self._connect()) as source:
            backup = self._files.back_up(source, revision)
        try:
            yield backup
        except BaseException:
            backup.unlink()  # The store is as it was, and copies would pile up at each new try.
            raise

    def table_names(self, connection: Connection) -> set[str]:
        return set(connection.exec_driver_sql(_TABLES).scalars())

    def faults(self, connection: Connection) -> Iterator[str]:
        for report in connection.exec_driver_sql("PRAGMA integrity_check").scalars():
            yield from (line for line in report.splitlines() if not line.startswith(("ok", "***")))
        dangling = 'SELECT "table", parent, count(*) FROM pragma_foreign_key_check GROUP BY 1, 2'
        for table, parent, rows in connection.exec_driver_sql(dangling):
            yield f"rows of {table} that refer to a missing row of {parent}: {rows:,}"

    def explain(self, error: BaseException) -> str:
        return explain(error)

    def _connect(self) -> sqlite3.Connection:
        self._check_identity()
        connection = self._files.connect(self._mode, timeout=_BUSY_TIMEOUT)
        self._identity = self._identity or self._files.identity()
        try:
            connection.execute(f"PRAGMA page_size = {_PAGE_BYTES}")
            connection.execute("PRAGMA foreign_keys = ON")
            connection.execute("PRAGMA wal_autocheckpoint = 0")
            self._execute_when_free(connection, f"PRAGMA cache_size = -{CACHE_KIB}")
        except BaseException:
            connection.close()
            raise
        return connection

    def _check_identity(self) -> None:
        """SQLite would go on writing to a file that has no name."""
        if self._identity and self._identity != self._files.identity():
            raise StoreError(f"{self.name} was deleted, moved or replaced while it was in use")

    def _checkpoint(self, writer: sqlite3.Connection) -> None:
        """Copy the log to the main file, while keeping every writer out.

        Up to SQLite 3.51.2, a commit that races with a checkpoint can be lost: its "WAL-reset bug".
        SQLite's automatic checkpoints allow that race. The one on closing locks the whole store.
        """
        self._execute_when_free(writer, "BEGIN IMMEDIATE")
        with writer, closing(self._connect()) as copier:
            copier.execute("PRAGMA wal_checkpoint(PASSIVE)")

    def _execute_when_free(self, connection: sqlite3.Connection, statement: str) -> None:
        """Retry here, since SQLite's own wait is deaf to Ctrl-C and skips some statements."""
        still_waiting = self.start_waiting()
        while True:
            try:
                connection.execute(statement).fetchall()
                return
            except sqlite3.OperationalError as error:
                if not is_busy(error):
                    raise
            still_waiting()
            time.sleep(SECONDS_BETWEEN_TRIES)


def _driver(connection: Connection) -> Any:
    return connection.connection.dbapi_connection


def _check_version() -> None:
    if sqlite3.sqlite_version_info < _OLDEST_VERSION:
        raise StoreError(
            f"a store needs SQLite {'.'.join(map(str, _OLDEST_VERSION))} or later, and this Python "
            f"has {sqlite3.sqlite_version}; use a Python from conda or uv, or a PostgreSQL store"
        )


def _keep_connection(context: ExceptionContext) -> None:
    """On Ctrl-C SQLAlchemy would close it, and with a cursor open that leaves the store locked."""
    context.is_disconnect = False
