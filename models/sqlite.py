"""A store in an SQLite file."""

import os
import sqlite3
import time
from collections.abc import Callable
from contextlib import closing
from itertools import count
from pathlib import Path

from sqlalchemy import Connection, QueuePool, create_engine
from sqlalchemy.exc import OperationalError

from models.backend import Access, Backend
from models.errors import StoreError

_PATIENT_MS, _IMPATIENT_MS = 120_000, 200
_HEADER_BYTES = 100
_CACHE_KIB = 24 * 1024
_NETWORK_FILE_SYSTEMS = (
    *("9p", "afpfs", "afs", "beegfs", "ceph", "cifs", "davfs", "drvfs", "fuse.", "glusterfs"),
    *("gpfs", "lustre", "nfs", "ocfs", "gfs", "panfs", "smb", "vboxsf", "virtiofs", "webdav"),
)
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
        self._uri = f"{self.path.as_uri()}?mode={'rwc' if access is Access.CREATE else 'rw'}"
        if access is Access.READ and self._frozen():
            self._uri = f"{self.path.as_uri()}?immutable=1"
        self.engine = create_engine("sqlite://", creator=self._connect, poolclass=QueuePool)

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
            self._uri, _PATIENT_MS / 1000, isolation_level=None, check_same_thread=False, uri=True
        )
        try:
            connection.execute("PRAGMA foreign_keys = ON")
            connection.execute(f"PRAGMA cache_size = -{_CACHE_KIB}")
        except sqlite3.Error:
            connection.close()
            raise
        return connection

    def begin_reading(self, connection: Connection) -> None:
        connection.exec_driver_sql("PRAGMA query_only = ON")
        connection.exec_driver_sql("BEGIN")

    def begin_writing(self, connection: Connection, still_waiting: Callable[[], None]) -> None:
        # Taking the lock first matters: a read that later turns into a write fails without waiting.
        connection.exec_driver_sql("PRAGMA query_only = OFF")
        _when_free(connection, "BEGIN IMMEDIATE", still_waiting)

    def tune_for_writing(self) -> None:
        """A write-ahead log lets reports run beside a batch, but only works on one host."""
        mode = os.environ.get("PIPELINE_JOURNAL_MODE", "").lower()
        if mode not in ("wal", "delete"):
            mode = "delete" if on_network(self.path) else "wal"
        deadline = time.monotonic() + _PATIENT_MS / 1000

        def still_waiting() -> None:
            if time.monotonic() > deadline:
                raise StoreError(f"cannot use {self.name}: another program keeps it busy")

        with self.engine.connect() as connection:
            connection.exec_driver_sql("PRAGMA query_only = OFF")
            _when_free(connection, f"PRAGMA journal_mode = {mode}", still_waiting)
            if mode == "wal":
                connection.exec_driver_sql("PRAGMA synchronous = NORMAL")
                # A page that many batches touch is then copied to the main file less often.
                connection.exec_driver_sql("PRAGMA wal_autocheckpoint = 16000")

    def back_up(self, revision: str) -> Path:
        names = (f"{self.path.name}.{revision}{f'-{n}' if n else ''}.bak" for n in count())
        backup = next(path for path in map(self.path.with_name, names) if not path.exists())
        try:
            with closing(self._connect()) as source, closing(sqlite3.connect(backup)) as copy:
                source.backup(copy)
        except BaseException:
            backup.unlink(missing_ok=True)
            raise
        return backup

    def explain(self, error: BaseException) -> str:
        cause = _CAUSES.get(_primary_code(error))
        return f"{cause} ({error})" if cause else str(error)


def on_network(path: Path) -> bool:
    import psutil

    real = path.resolve()
    mounts = [m for m in psutil.disk_partitions(all=True) if real.is_relative_to(m.mountpoint)]
    # Of two mounts at one place, the later hides the earlier.
    mount = max(reversed(mounts), key=lambda mount: len(mount.mountpoint), default=None)
    return real.drive.startswith("\\\\") or bool(
        mount
        and (mount.fstype.startswith(_NETWORK_FILE_SYSTEMS) or "remote" in mount.opts.split(","))
    )


def _when_free(connection: Connection, statement: str, still_waiting: Callable[[], None]) -> None:
    """Retry here rather than in SQLite, whose wait is deaf to Ctrl-C and skips some statements."""
    connection.exec_driver_sql(f"PRAGMA busy_timeout = {_IMPATIENT_MS}")
    try:
        while True:
            try:
                connection.exec_driver_sql(statement).close()
                return
            except OperationalError as error:
                if _primary_code(error.orig) != sqlite3.SQLITE_BUSY:
                    raise
            still_waiting()
            time.sleep(0.005)
    finally:
        connection.exec_driver_sql(f"PRAGMA busy_timeout = {_PATIENT_MS}")


def _primary_code(error: BaseException | None) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF
