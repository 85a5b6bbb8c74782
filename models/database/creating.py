"""A new SQLite store, from a dump of an empty one: Alembic takes 0.2 s to load and migrate."""

from importlib.resources import files

from models.database.revisions import revision_of
from models.database.store import Store

DUMP = files("migrations") / "empty.sql"


def create(store: Store) -> None:
    with store.writing() as connection:
        if revision_of(store.backend, connection):
            return  # Another process got here first.
        with store.backend.upgrading(connection, None):
            for statement in DUMP.read_text("utf-8").split(";\n"):
                connection.exec_driver_sql(statement)
