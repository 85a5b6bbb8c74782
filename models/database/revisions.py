"""Which schema a store has."""

from sqlalchemy import Connection

from models.database.backend import Backend
from models.errors import StoreError
from models.tables import REVISION

_KNOWN = [f"{number:04}" for number in range(1, int(REVISION) + 1)]
_SIGNATURE = {"alembic_version", "counters", "instances", "attempts"}


def revision_of(backend: Backend, connection: Connection) -> str | None:
    """None for an empty database. Refuses another program's, and a newer version's."""
    tables = backend.table_names(connection)
    if not tables:
        return None
    if not tables >= _SIGNATURE:
        raise StoreError(f"{backend.name} is another program's database; choose another --db")
    found = connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()
    if found is None:
        raise StoreError(f"cannot use {backend.name}: it is damaged (it has no schema version)")
    if found not in _KNOWN:
        raise StoreError(
            f"{backend.name} is from a newer version (schema {found}); upgrade puzzle-pipeline"
        )
    return str(found)
