"""Whose file a source is.

Machines that share a PostgreSQL store may keep different files under one path, so there each
source has the host that read it. An SQLite store travels with its files, from machine to machine
or container to container, so its sources have an empty host, which makes them everybody's.
"""

from sqlalchemy import ColumnElement, Connection, literal_column, true

from models.records import storable, this_host
from models.tables import sources
from models.views import IS_LISTED

EVERY_HOST = "*"


def our_host(connection: Connection) -> str:
    return "" if connection.dialect.name == "sqlite" else this_host()


def is_ours(
    connection: Connection, column: ColumnElement[str] = sources.c.host, host: str | None = None
) -> ColumnElement[bool]:
    """Whether a row is this machine's, or else the given host's."""
    if host:
        return true() if host == EVERY_HOST else column == storable(host)
    return column.in_(["", ours]) if (ours := our_host(connection)) else true()


def is_listed(connection: Connection) -> ColumnElement[bool]:
    """A source that several machines have read alike is listed once."""
    return literal_column(IS_LISTED) if our_host(connection) else true()
