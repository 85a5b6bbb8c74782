"""Opening a store, and the transactions in which everything else in this package runs."""

import re
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Self

from sqlalchemy import Connection, inspect, make_url
from sqlalchemy.exc import ArgumentError, DBAPIError

from models.backend import Access, Backend
from models.errors import StoreError
from models.postgres import Postgres
from models.sqlite import Sqlite
from models.tables import REVISION

__all__ = ["Access", "Connection", "Store", "open_store"]

_MISTYPED_URL = re.compile(r"^postgres(ql)?(\+\w+)?:|\bpassword *=|:/[^/]*:[^/]*@", re.IGNORECASE)
_SIGNATURE = {"alembic_version", "counters", "instances", "attempts"}


class Store:
    def __init__(self, backend: Backend) -> None:
        self.backend = backend
        self.name, self.path = backend.name, backend.path

    @property
    def keep_waiting(self) -> Callable[[], bool]:
        """Asked while another process holds the store. False gives up with StoreBusy."""
        return self.backend.keep_waiting

    @keep_waiting.setter
    def keep_waiting(self, ask: Callable[[], bool]) -> None:
        self.backend.keep_waiting = ask

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def files(self) -> list[str]:
        """The real paths of the files that hold the store, or may come to."""
        real = self.path and self.path.resolve()
        return [f"{real}{side}" for side in ("", "-wal", "-shm", "-journal")] if real else []

    def close(self) -> None:
        self.backend.engine.dispose()

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """One consistent view, which can change nothing."""
        with self.explaining(), self.backend.engine.connect() as connection:
            self.backend.begin_reading(connection)
            yield connection

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        """All or nothing, with no other writer in between. Keep it short."""
        with self.explaining(), self.backend.engine.connect() as connection:
            self.begin_writing(connection)
            yield connection
            self.backend.commit(connection)

    def begin_writing(self, connection: Connection) -> None:
        self.backend.begin_writing(connection, self.backend.start_waiting())

    @contextmanager
    def explaining(self) -> Iterator[None]:
        """Turn a driver's error into a StoreError that gives the cause."""
        try:
            yield
        except (DBAPIError, sqlite3.Error) as error:
            cause = self.backend.explain(getattr(error, "orig", error))
            raise StoreError(f"cannot use {self.name}: {cause}") from error

    def revision(self, connection: Connection) -> str | None:
        """The schema's revision, or None for an empty database. Refuses another program's."""
        inspector = inspect(connection)
        tables = {*inspector.get_table_names(), *inspector.get_view_names()}
        if not tables:
            return None
        if not tables >= _SIGNATURE:
            raise StoreError(f"{self.name} is another program's database; choose another --db")
        found = connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()
        if found is None:
            raise StoreError(f"cannot use {self.name}: it is damaged (it has no schema version)")
        return str(found)


def open_store(location: str, access: Access = Access.READ) -> Store:
    """Open a path or a URL, and bring an older schema up to date."""
    store = Store(_backend(location, access))
    try:
        with store.reading() as connection:
            revision = store.revision(connection)
        if revision is None and access is not Access.CREATE:
            raise StoreError(f"there is no store at {store.name}; `pipeline solve` makes one")
        if revision != REVISION:
            from models.upgrade import upgrade

            upgrade(store)
        if access is not Access.READ:
            with store.explaining():
                store.backend.tune_for_writing()
    except BaseException:
        store.close()
        raise
    return store


def _backend(location: str, access: Access) -> Backend:
    if "://" in location:
        try:
            url = make_url(location)
        except (ArgumentError, ValueError):
            url = None
        # The text is not repeated: where it cannot be parsed, its password cannot be hidden.
        if url is None or "@" in f"{url.host}{url.database if url.host else ''}":
            raise StoreError(
                "--db is not a valid URL; write any @ or / in a password as %40 or %2F"
            )
        if url.get_backend_name() in ("postgresql", "postgres"):
            return Postgres(url)
        if url.get_backend_name() != "sqlite":
            raise StoreError(f"a store is SQLite or PostgreSQL, not {url.get_backend_name()}")
        location = url.database or ""
    elif _MISTYPED_URL.search(location):  # As a path it would put a password in a file's name.
        raise StoreError("--db is not a valid URL; write postgresql://USER:PASSWORD@HOST/DATABASE")
    if location in ("", ":memory:"):
        raise StoreError("--db must name a file: a store in memory would lose every result")
    try:
        return Sqlite(Path(location).expanduser(), access)
    except (OSError, RuntimeError) as error:
        raise StoreError(f"cannot use {location}: {getattr(error, 'strerror', error)}") from error
