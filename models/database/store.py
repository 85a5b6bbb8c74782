"""An open store, and the transactions in which every query runs."""

import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Self, TypeVar, TypeVarTuple

from sqlalchemy import Connection
from sqlalchemy.exc import DBAPIError

from models.database.backend import FOR_A_SERVER, Access, Backend
from models.database.private_copy import PrivateCopy
from models.database.receipts import Receipts
from models.errors import NoStore, StoreError, StoreUnreachable
from models.tables import REVISION

_SECONDS_BETWEEN_TRIES = 0.2

_Arguments = TypeVarTuple("_Arguments")
_Result = TypeVar("_Result")


class Store:
    def __init__(self, backend: Backend, access: Access) -> None:
        self.backend, self._access = backend, access
        self.name, self.path = backend.name, backend.path
        self._receipts = Receipts(self.name)
        self._copy = PrivateCopy()
        self._waiting_for_server: Callable[[], None] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self._copy.close()
        self.backend.engine.dispose()

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """One consistent view, which can change nothing."""
        with self.explaining(), self.backend.reading() as connection:
            # Under a reader it may be old, and be upgraded or replaced at any time.
            may_be_old = self._access is Access.READ
            revision = self.backend.revision(connection) if may_be_old else REVISION
            if revision is None:
                raise NoStore(self.name)
            if revision == REVISION:
                yield connection
            else:
                with self._copy.reading(connection, revision) as copy:
                    yield copy

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        """All or nothing, with no other writer in between. Keep it short."""
        committing = False
        try:
            with self._as_only_writer() as connection:
                if self.backend.remote:
                    self._receipts.add(connection)
                yield connection
                committing = True
                self.backend.commit(connection)
        except StoreUnreachable:
            # We get the writer's place only once the transaction in doubt has ended, either way.
            if not (committing and self._retrying(self._as_only_writer, self._receipts.has_latest)):
                raise
        self._receipts.confirm()

    def read(
        self, query: Callable[[Connection, *_Arguments], _Result], *args: *_Arguments
    ) -> _Result:
        """Call `query` while `reading`, and again if the server restarts."""
        return self._retrying(self.reading, lambda connection: query(connection, *args))

    def write(
        self, change: Callable[[Connection, *_Arguments], _Result], *args: *_Arguments
    ) -> _Result:
        """Call `change` while `writing`, and again if the server restarts. It is stored once."""
        return self._retrying(self.writing, lambda connection: change(connection, *args))

    def revision(self) -> str | None:
        with self.explaining(), self.backend.reading() as connection:
            return self.backend.revision(connection)

    @contextmanager
    def explaining(self) -> Iterator[None]:
        """Turn a driver's error into a StoreError that gives the cause."""
        try:
            yield
        except (DBAPIError, sqlite3.Error) as error:
            kind = StoreUnreachable if self.backend.is_outage(error) else StoreError
            cause = self.backend.explain(getattr(error, "orig", error))
            raise kind(f"cannot use {self.name}: {cause}") from error

    @contextmanager
    def _as_only_writer(self) -> Iterator[Connection]:
        with self.explaining(), self.backend.engine.connect() as connection:
            self.backend.begin_writing(connection)
            yield connection

    def _retrying(
        self,
        begin: Callable[[], AbstractContextManager[Connection]],
        work: Callable[[Connection], _Result],
    ) -> _Result:
        """One outage has one wait, so that after giving up we do not wait again to say so."""
        while True:
            try:
                with begin() as connection:
                    result = work(connection)
            except StoreUnreachable:
                if self._access is Access.READ:  # It has no work to lose, and somebody is waiting.
                    raise
                if self._waiting_for_server is None:
                    self._waiting_for_server = self.backend.start_waiting(FOR_A_SERVER)
                self._waiting_for_server()
                time.sleep(_SECONDS_BETWEEN_TRIES)
            else:
                self._waiting_for_server = None
                return result
