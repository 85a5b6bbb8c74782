"""Reading an older store without changing it: the migrations run on a copy.

Its user may have no right to write it, and the release that made it may still be in use.
"""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from threading import RLock

from sqlalchemy import Connection, Engine, MetaData, StaticPool, create_engine, insert, select

from models.database.upgrade import migrate
from models.views import define_views

# Every command that writes moves one of these, in any revision.
_STAMP = """
    SELECT count(*), max(updated_at), (SELECT count(*) FROM sources),
           (SELECT count(*) FROM instances)
    FROM runs
"""
_NOT_RESULTS = ("alembic_version", "receipts")


class PrivateCopy:
    """An SQLite file with no name, which no other user can open and no kill leaves behind."""

    def __init__(self) -> None:
        self._engine: Engine | None = None
        self._stamp: object = None
        self._lock = RLock()  # Such a file has only one connection.

    @contextmanager
    def reading(self, original: Connection, revision: str) -> Iterator[Connection]:
        """What `original` sees, in today's schema. It is copied again only if it has changed."""
        with self._lock:
            stamp = revision, original.exec_driver_sql(_STAMP).one()
            if self._engine is None or stamp != self._stamp:
                self._engine, self._stamp = _migrated_copy(original, revision), stamp
            with self._engine.connect() as connection:
                yield connection

    def close(self) -> None:
        if self._engine:
            self._engine.dispose()


def _migrated_copy(original: Connection, revision: str) -> Engine:
    def connect() -> sqlite3.Connection:
        return sqlite3.connect("", check_same_thread=False)

    engine = create_engine("sqlite://", creator=connect, poolclass=StaticPool)
    with engine.begin() as copy:
        if original.dialect.name == "sqlite":
            original.connection.backup(copy.connection.dbapi_connection)
        else:
            _copy_rows(original, copy, revision)
        migrate(copy)
        define_views(copy)
        copy.exec_driver_sql("PRAGMA query_only = ON")
    return engine


def _copy_rows(original: Connection, copy: Connection, revision: str) -> None:
    migrate(copy, revision)
    schema = MetaData()
    schema.reflect(copy, only=lambda name, _: name not in _NOT_RESULTS)
    for table in schema.tables.values():
        copy.execute(table.delete())
        rows = original.execute(select(table).execution_options(yield_per=5000))
        for some in rows.mappings().partitions():
            copy.execute(insert(table), [dict(row) for row in some])
