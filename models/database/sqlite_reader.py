"""Reading an SQLite store that others may write to, replace or delete, and that we may not write.

Each transaction opens the file anew, so it finds whichever store is there by then.

SQLite reads a store that keeps a write-ahead log through side files. A user who cannot write the
store must not make them, as they would lock its owner out. While the owner has a log, we use it.
Otherwise the main file is the whole store: we read it as `immutable`, and check that it kept still.
"""

import sqlite3
import struct
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager

from sqlalchemy import Connection, NullPool

from models.database.sqlite import CACHE_KIB, SECONDS_BETWEEN_TRIES, Sqlite
from models.database.sqlite_errors import is_busy, primary_code
from models.database.sqlite_files import FileConnection
from models.errors import NoStore, StoreError

_SHARED_LOCK = 0x40000002, 510  # The first byte and the length, which SQLite's format fixes.


class SqliteReader(Sqlite):
    _pool = NullPool

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        with super().reading() as connection:
            stamp = connection.connection.expected_stamp
            try:
                yield connection
            except Exception:
                self._check_unchanged(stamp)  # What looks like damage may be only that.
                raise
            self._check_unchanged(stamp)

    def _check_unchanged(self, stamp: object) -> None:
        if stamp and stamp != self._files.stamp():
            raise StoreError(f"{self.name} changed while it was being read; try again")

    def _connect(self) -> sqlite3.Connection:
        still_waiting = self.start_waiting()
        while True:
            if not (stamp := self._files.stamp()):
                raise NoStore(self.name)
            try:
                return self._try_to_connect()
            except BlockingIOError:
                pass
            except sqlite3.Error as error:
                if not is_busy(error) and stamp == self._files.stamp():
                    raise
            still_waiting()
            time.sleep(SECONDS_BETWEEN_TRIES)

    def _try_to_connect(self) -> FileConnection:
        with ExitStack() as held:
            mode, stamp = self._choose_mode(held)
            connection = held.enter_context(closing(self._files.connect(mode)))
            connection.execute(f"PRAGMA cache_size = -{CACHE_KIB}")
            connection.expected_stamp, connection.held = stamp, held.pop_all()
        return connection

    def _choose_mode(self, held: ExitStack) -> tuple[str, object]:
        """How to open the file, and the stamp that it must then keep, if any."""
        if self._files.writable():
            return "mode=rw", None  # The last to close the store tidies its side files away.
        if not self._keeps_a_log():
            return "mode=ro", None
        self._keep_log_in_place(held)
        stamp = self._files.stamp()
        return ("mode=ro", None) if self._files.log_bytes() else ("immutable=1", stamp)

    def _keeps_a_log(self) -> bool:
        """Only such a store refuses to open without locks. Asking so makes no side files."""
        with closing(self._files.connect("mode=ro&nolock=1")) as probe:
            try:
                probe.execute("PRAGMA schema_version")
            except sqlite3.Error as error:
                return primary_code(error) == sqlite3.SQLITE_CANTOPEN
        return False

    def _keep_log_in_place(self, held: ExitStack) -> None:
        """Take a reader's lock, so that an owner who closes the store leaves its files as they are.

        Only Linux has a lock that outlasts another thread's closing of the file.
        """
        if sys.platform == "linux":
            import fcntl

            lock = struct.pack("hhqqi0q", fcntl.F_RDLCK, 0, *_SHARED_LOCK, 0)
            try:
                fcntl.fcntl(held.enter_context(self.path.open("rb")), fcntl.F_OFD_SETLK, lock)
            except BlockingIOError:
                raise
            except OSError:
                pass  # A file system without locks has no writer with a log either.
