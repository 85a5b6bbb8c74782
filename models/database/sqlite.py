"""A store in an SQLite file."""

import os
import re
import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from itertools import count
from pathlib import Path
from typing import Any

from sqlalchemy import Connection, QueuePool, create_engine, event
from sqlalchemy.engine import ExceptionContext

from models.database.backend import Access, Backend
from models.database.mounts import on_network
from models.errors import StoreError

_SECONDS_A_TRY = 0.1
_HEADER_BYTES = 100
_CACHE_KIB = 40 * 1024
_TUNING = {
    # A page that many batches touch is copied to the main file less often.
    "wal": ("synchronous = NORMAL", "wal_autocheckpoint = 16000"),
    # Spilling would wait for the readers at every statement, and not just once at the commit.
    "delete": ("cache_spill = OFF",),
}
_CAUSES = {
    sqlite3.SQLITE_FULL: "the disk is full",
    sqlite3.SQLITE_READONLY: "it is read-only",
    sqlite3.SQLITE_CORRUPT: "it is damaged",
    sqlite3.SQLITE_NOTADB: "it is not a database, or is damaged",
    sqlite3.SQLITE_CANTOPEN: "it cannot be opened; is it, or its folder, read-only?",
    sqlite3.SQLITE_IOERR: "the disk failed or is full",
}


class Sqlite(Backend):
    path: Path

    def __init__(self, path: Path, access: Access) -> None:
        self.name, self.path = str(path), path.absolute()
        self._check_file(access)
        mode = "mode=rwc" if access is Access.CREATE else "mode=rw"
        if access is Access.READ and self._frozen():
            mode = "immutable=1"
        # SQLite takes no host in a URI, so a Windows share must be a path that starts with //.
        uri = re.sub("^file://(?=[^/])", "file:////", self.path.as_uri())
        self._uri = f"{uri}?{mode}"
        self.engine = create_engine("sqlite://", creator=self._connect, poolclass=QueuePool)
        event.listen(self.engine, "handle_error", _keep_connection)

    def _check_file(self, access: Access) -> None:
        if not self.path.exists():
            if access is not Access.CREATE:
                raise StoreError(f"there is no store at {self.name}; `pipeline solve` makes one")
            self.path.parent.mkdir(parents=True, exist_ok=True)
        elif not self.path.is_file():
            raise StoreError(f"{self.name} is not a file, so it cannot be a store")
        elif 0 < self.path.stat().st_size < _HEADER_BYTES:
            # SQLite would take a file of one byte for an empty database, and write over it.
            raise StoreError(f"cannot use {self.name}: {_CAUSES[sqlite3.SQLITE_NOTADB]}")
        elif access is not Access.READ and not os.access(self.path, os.W_OK):
            raise StoreError(f"cannot use {self.name}: {_CAUSES[sqlite3.SQLITE_READONLY]}")

    def _frozen(self) -> bool:
        """Whether the file is all there is, and SQLite could not keep side files to read it."""
        real = self.path.resolve()
        return not (
            (os.access(real, os.W_OK) and os.access(real.parent, os.W_OK))
            or any(os.path.exists(f"{real}{side}") for side in ("-wal", "-journal"))
        )

    def _connect(self) -> sqlite3.Connection:
        # With no isolation level the driver begins nothing itself, and DDL joins our transactions.
        connection = sqlite3.connect(
            self._uri,
            timeout=_SECONDS_A_TRY,
            isolation_level=None,
            check_same_thread=False,
            uri=True,
        )
        try:
            connection.execute("PRAGMA foreign_keys = ON")
            _when_free(connection, f"PRAGMA cache_size = -{_CACHE_KIB}", self.start_waiting())
        except BaseException:
            connection.close()
            raise
        return connection

    def begin_reading(self, connection: Connection) -> None:
        connection.exec_driver_sql("PRAGMA query_only = ON")
        connection.exec_driver_sql("BEGIN")
        # The first read takes the lock, so no later one can find the store busy.
        _when_free(_driver(connection), "PRAGMA schema_version", self.start_waiting())

    def begin_writing(self, connection: Connection, still_waiting: Callable[[], None]) -> None:
        # Taking the lock first matters: a read that later turns into a write fails without waiting.
        connection.exec_driver_sql("PRAGMA query_only = OFF")
        _when_free(_driver(connection), "BEGIN IMMEDIATE", still_waiting)

    def commit(self, connection: Connection) -> None:
        """Without a write-ahead log, this has to wait for the readers."""
        _when_free(_driver(connection), "COMMIT", self.start_waiting())
        connection.commit()

    def tune_for_writing(self) -> None:
        """A write-ahead log lets reports run beside a batch, but only works on one host."""
        mode = os.environ.get("PIPELINE_JOURNAL_MODE", "").lower()
        if mode not in _TUNING:
            mode = "delete" if on_network(self.path) else "wal"
        with self.engine.connect() as connection:
            for setting in ("query_only = OFF", f"journal_mode = {mode}", *_TUNING[mode]):
                _when_free(_driver(connection), f"PRAGMA {setting}", self.start_waiting())

    def back_up(self, revision: str) -> Path:
        names = (f"{self.path.name}.{revision}{f'-{n}' if n else ''}.bak" for n in count())
        backup = next(path for path in map(self.path.with_name, names) if not os.path.lexists(path))
        draft = self.path.with_name(f".{self.path.name}.tmp")  # A part must not pass for a backup.
        try:
            draft.unlink(missing_ok=True)
            draft.touch(self.path.stat().st_mode & 0o777)
            with closing(self._connect()) as source, closing(sqlite3.connect(draft)) as copy:
                source.backup(copy)
            return draft.replace(backup)
        finally:
            draft.unlink(missing_ok=True)

    def faults(self, connection: Connection) -> Iterator[str]:
        for report in connection.exec_driver_sql("PRAGMA integrity_check").scalars():
            yield from (line for line in report.splitlines() if not line.startswith(("ok", "***")))
        dangling = 'SELECT "table", parent, count(*) FROM pragma_foreign_key_check GROUP BY 1, 2'
        for table, parent, rows in connection.exec_driver_sql(dangling):
            yield f"rows of {table} that refer to a missing row of {parent}: {rows:,}"

    def explain(self, error: BaseException) -> str:
        incomplete = str(error).startswith(("no such table", "no such column", "Could not decode"))
        cause = _CAUSES.get(sqlite3.SQLITE_CORRUPT if incomplete else _primary_code(error))
        return f"{cause} ({error})" if cause else str(error)


def _keep_connection(context: ExceptionContext) -> None:
    """On Ctrl-C SQLAlchemy would close it, and with a cursor open that leaves the store locked."""
    context.is_disconnect = False


def _driver(connection: Connection) -> Any:
    return connection.connection.dbapi_connection


def _when_free(
    connection: sqlite3.Connection, statement: str, still_waiting: Callable[[], None]
) -> None:
    """Retry here rather than in SQLite, whose wait is deaf to Ctrl-C and skips some statements."""
    while True:
        try:
            connection.execute(statement).fetchall()
            return
        except sqlite3.OperationalError as error:
            if _primary_code(error) not in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_PROTOCOL):
                raise
        still_waiting()
        time.sleep(0.005)


def _primary_code(error: BaseException) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF
