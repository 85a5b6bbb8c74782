"""Bringing a new or older store to today's schema, all in one transaction."""

from importlib.resources import files
from threading import Lock

from sqlalchemy import Connection, insert

from models.database.backend import Backend, log
from models.errors import StoreError
from models.tables import LONG_SOURCES, REVISION, alembic_version, counters, metadata
from models.views import define_views

HISTORY = str(files("migrations"))
_ALEMBIC = Lock()  # It keeps the connection in a global.


def upgrade(backend: Backend) -> None:
    with backend.engine.connect() as connection:
        if connection.dialect.name == "sqlite":
            # Altering a table there means copying it, and dropping the old one would cascade.
            connection.exec_driver_sql("PRAGMA foreign_keys = OFF")
            connection.detach()  # So that nothing else ever writes without them.
        backend.begin_writing(connection)
        revision = backend.revision(connection)
        if revision == REVISION:
            return  # Another process got here first.
        with backend.upgrading(connection, revision) as backup:
            if revision:
                migrate(connection)
            else:
                _create(connection)
            define_views(connection)
            if fault := next(backend.faults(connection), None):
                raise StoreError(f"cannot upgrade {backend.name}, which is left as it was: {fault}")
        backend.commit(connection)
    if revision:
        kept = f" The old store is kept as {backup.name}." if backup else ""
        log.warning(f"Upgraded {backend.name}.{kept}")


def migrate(connection: Connection, revision: str = "head") -> None:
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", HISTORY.replace("%", "%%"))
    with _ALEMBIC:
        command.upgrade(config, revision)


def _create(connection: Connection) -> None:
    """From the models, since Alembic takes 0.2 s to load."""
    metadata.create_all(connection, checkfirst=False)
    if connection.dialect.name == "postgresql":
        connection.exec_driver_sql(LONG_SOURCES)
    counted = [table.name for table in metadata.tables.values() if "id" in table.c]
    connection.execute(insert(counters), [{"name": name, "last_id": 0} for name in counted])
    connection.execute(insert(alembic_version).values(version_num=REVISION))
