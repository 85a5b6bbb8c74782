"""From what a user gives as --db to a store with today's schema."""

import re
from pathlib import Path
from urllib.parse import unquote

from models.database.backend import Access, Backend
from models.database.postgres import Postgres
from models.database.sqlite import Sqlite
from models.database.sqlite_reader import SqliteReader
from models.database.store import Store
from models.database.upgrade import upgrade
from models.database.urls import parse_url
from models.errors import NoStore, StoreError
from models.tables import REVISION

_URL = re.compile(r"(?P<kind>\w+)(\+\w+)?://[^/]*/?(?P<path>[^?]*)")
_MISTYPED_URL = re.compile(
    r"^postgres(ql)?(\+\w+)?:|://|\bpassword *=|:/[^/]*:[^/]*@", re.IGNORECASE
)


def open_store(location: str, access: Access = Access.READ) -> Store:
    """Open a path or a URL. An older store is upgraded, unless it is only to be read."""
    store = Store(_backend(location, access), access)
    try:
        revision = store.revision()
        if revision is None and access is not Access.CREATE:
            raise NoStore(store.name)
        if access is not Access.READ:
            with store.explaining():
                if revision != REVISION:
                    upgrade(store.backend)
                store.backend.tune_for_writing()
    except BaseException:
        store.close()
        raise
    return store


def _backend(location: str, access: Access) -> Backend:
    if url := _URL.match(location):
        if url["kind"] in ("postgresql", "postgres"):
            return Postgres(parse_url(location))
        if url["kind"] != "sqlite":
            raise StoreError(f"a store is SQLite or PostgreSQL, not {url['kind']}")
        location = unquote(url["path"])
    elif _MISTYPED_URL.search(location):  # As a path it could put a password in a file's name.
        raise StoreError("--db is not a valid URL; write postgresql://USER:PASSWORD@HOST/DATABASE")
    if location in ("", ":memory:"):
        raise StoreError("--db must name a file: a store in memory would lose every result")
    kind = SqliteReader if access is Access.READ else Sqlite
    try:
        return kind(Path(location).expanduser(), access)
    except (OSError, RuntimeError) as error:
        raise StoreError(f"cannot use {location}: {getattr(error, 'strerror', error)}") from error
