"""An open store, and the transactions in which every query runs."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Self

from sqlalchemy import Connection, inspect
from sqlalchemy.exc import DBAPIError

from models.database.backend import Backend
from models.errors import StoreError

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
