"""What differs between the kinds of database that can hold a store."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from enum import Enum, auto
from pathlib import Path

from sqlalchemy import Connection, Engine

from models.database.waiting import start_waiting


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
    keep_waiting: Callable[[], bool] = staticmethod(lambda: True)
    """Asked while another process holds the store. False gives up with StoreBusy."""

    def start_waiting(self) -> Callable[[], None]:
        return start_waiting(self.name, self.keep_waiting)

    @abstractmethod
    def begin_reading(self, connection: Connection) -> None:
        """Start a transaction that sees one state of the store and can change nothing."""

    @abstractmethod
    def begin_writing(self, connection: Connection, still_waiting: Callable[[], None]) -> None:
        """Start a transaction that is the only writer.

        While another holds that place, calls `still_waiting` several times a second.
        """

    @abstractmethod
    def explain(self, error: BaseException) -> str:
        """The cause of a driver's error, in words that follow the store's name."""

    def commit(self, connection: Connection) -> None:
        connection.commit()

    def faults(self, connection: Connection) -> Iterator[str]:
        """What the database's own checks find. A server makes them as it writes."""
        return iter(())

    def tune_for_writing(self) -> None:  # noqa: B027
        """Called once the store is known to be ours, since it may change the database."""

    def back_up(self, revision: str) -> Path | None:
        """Copy the store before an upgrade, where that is a matter of copying a file."""
        return None
