"""What differs between the kinds of database that can hold a store."""

import logging
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from enum import Enum, auto
from pathlib import Path
from time import monotonic
from typing import NamedTuple

from sqlalchemy import Connection, Engine

from models.errors import StoreBusy, StoreError
from models.tables import REVISION
from solver.errors import quote

log = logging.getLogger("pipeline")
"""A command sets no handler, so Python prints each warning. A caller from Python sees none."""

_SILENT_SECONDS = 3
_KNOWN = [f"{number:04}" for number in range(1, int(REVISION) + 1)]
_SIGNATURE = {"alembic_version", "counters", "instances", "attempts"}


class Wait(NamedTuple):
    cause: str
    seconds: float


# To give up would cost a night's work, and waiting costs nothing.
FOR_A_LOCK = Wait("another program is using it", 8 * 60 * 60)
# Enough for a reboot. Unlike a lock, a server may be gone for good.
FOR_A_SERVER = Wait("its server does not answer", 15 * 60)


class Access(Enum):
    READ = auto()
    WRITE = auto()
    CREATE = auto()
    """Write, and make the store if there is none."""


class Backend(ABC):
    engine: Engine
    name: str
    """How messages call the store. It holds no password."""
    path: Path | None = None
    remote = False
    """Whether a commit may go unanswered."""
    keep_waiting: Callable[[], bool] = staticmethod(lambda: True)
    """Asked while the store is busy or its server is away. False gives up with StoreBusy."""

    def start_waiting(self, wait: Wait = FOR_A_LOCK) -> Callable[[], None]:
        """A function to call after each try that fails. It raises when the wait is over."""
        started, silent = monotonic(), True

        def still_waiting() -> None:
            nonlocal silent
            waited = monotonic() - started
            if waited > wait.seconds or not self.keep_waiting():
                raise StoreBusy(f"cannot use {self.name}: {wait.cause}")
            if silent and waited > _SILENT_SECONDS:
                silent = False
                log.warning(f"Waiting for {quote(self.name, len(self.name))[1:-1]}: {wait.cause}.")

        return still_waiting

    def revision(self, connection: Connection) -> str | None:
        """None for an empty database. Refuses another program's, and a newer version's."""
        tables = self.table_names(connection)
        if not tables:
            return None
        if not tables >= _SIGNATURE:
            raise StoreError(f"{self.name} is another program's database; choose another --db")
        found = connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()
        if found is None:
            raise StoreError(f"cannot use {self.name}: it is damaged (it has no schema version)")
        if found not in _KNOWN:
            raise StoreError(
                f"{self.name} is from a newer version (schema {found}); upgrade puzzle-pipeline"
            )
        return str(found)

    @abstractmethod
    def reading(self) -> AbstractContextManager[Connection]:
        """A transaction that sees one state of the store and can change nothing."""

    @abstractmethod
    def begin_writing(self, connection: Connection) -> None:
        """Start a transaction that is the only writer, waiting while another is."""

    @abstractmethod
    def explain(self, error: BaseException) -> str:
        """The cause of a driver's error, in words that follow the store's name."""

    @abstractmethod
    def table_names(self, connection: Connection) -> set[str]:
        """The tables and views that some program has made."""

    def is_outage(self, error: BaseException) -> bool:
        """Whether the error is that of a server which has gone away, and may come back."""
        return False

    def commit(self, connection: Connection) -> None:
        connection.commit()

    def faults(self, connection: Connection) -> Iterator[str]:
        """What the database's own checks find. A server makes them as it writes."""
        return iter(())

    def files(self) -> list[str]:
        """The real paths of the files that hold the store, or may come to."""
        return []

    def tune_for_writing(self) -> None:  # noqa: B027
        """Called once the store is known to be ours, since it may change the database."""

    @abstractmethod
    def upgrading(
        self, connection: Connection, revision: str | None
    ) -> AbstractContextManager[Path | None]:
        """Surrounds the migrations from `revision`, and gives the backup if it makes one."""
