"""From what a user gives as --db to a store with today's schema."""

import re
from pathlib import Path

from sqlalchemy import make_url
from sqlalchemy.exc import ArgumentError

from models.database.backend import Access, Backend
from models.database.postgres import Postgres
from models.database.sqlite import Sqlite
from models.database.store import Store
from models.errors import StoreError
from models.tables import REVISION

_MISTYPED_URL = re.compile(r"^postgres(ql)?(\+\w+)?:|\bpassword *=|:/[^/]*:[^/]*@", re.IGNORECASE)


def open_store(location: str, access: Access = Access.READ) -> Store:
    """Open a path or a URL, and bring an older schema up to date."""
    store = Store(_backend(location, access))
    try:
        with store.reading() as connection:
            revision = store.revision(connection)
        if revision is None and access is not Access.CREATE:
            raise StoreError(f"there is no store at {store.name}; `pipeline solve` makes one")
        if revision != REVISION:
            from models.database.upgrade import upgrade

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
