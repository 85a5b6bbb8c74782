"""A store in a PostgreSQL database, which several machines can share."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy import Connection, create_engine, event
from sqlalchemy.exc import DBAPIError, OperationalError

from models.database.backend import Backend
from models.database.urls import Address
from models.errors import StoreError
from models.tables import alembic_version, metadata

_WRITERS_LOCK = int.from_bytes(b"pipeline")
_TIMED_OUT = ("55P03", "57014")  # By our lock_timeout, or a shorter statement_timeout.
_GOING_DOWN = ("08", "57P")
_TURNED_AWAY = re.compile('(database|role) ".*" does not exist|authentication failed')
_DEFAULTS = {
    "application_name": "puzzle-pipeline",
    "connect_timeout": "10",
    # A server that vanishes without a word is then noticed in about a minute.
    "keepalives_idle": "30",
    "keepalives_interval": "10",
    "keepalives_count": "3",
    "tcp_user_timeout": "60000",
}
_ADVICE = {
    'database ".*" does not exist': "make it with `createdb`",
    "permission denied for schema": "the user must own the database, or be granted CREATE",
}
# What an extension brings, such as the view pg_stat_statements, is no sign of another program.
_TABLES = """
    SELECT relname FROM pg_class AS c
    WHERE relkind IN ('r', 'p', 'v') AND relpersistence <> 't' AND pg_table_is_visible(c.oid)
      AND relnamespace NOT IN ('pg_catalog'::regnamespace, 'information_schema'::regnamespace)
      AND NOT EXISTS (
        SELECT FROM pg_depend WHERE classid = c.tableoid AND objid = c.oid AND deptype = 'e'
      )
"""
_OTHER_OWNER = """
    SELECT pg_get_userbyid(relowner) FROM pg_class
    WHERE oid = to_regclass('attempts') AND NOT pg_has_role(relowner, 'USAGE')
"""
_GRANTS = """
    SELECT privilege_type, CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END
    FROM pg_class, aclexplode(coalesce(relacl, acldefault('r', relowner)))
    WHERE oid = 'attempts'::regclass
"""


class Postgres(Backend):
    remote = True

    def __init__(self, address: Address) -> None:
        self.name = address.name
        parameters = {**_DEFAULTS, **address.parameters, "client_encoding": "utf8"}
        try:
            self.engine = create_engine(
                "postgresql+psycopg://",
                pool_pre_ping=True,
                # A plan that was prepared for an empty table would go on scanning the full one.
                connect_args={**parameters, "prepare_threshold": None},
            )
        except ImportError as error:
            raise StoreError(
                "PostgreSQL needs the postgres extra: install psycopg[binary] with pip"
            ) from error
        from models.database.charsets import keep_any_text

        event.listen(self.engine, "connect", keep_any_text)

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        with self.engine.connect() as connection:
            connection.exec_driver_sql("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
            yield connection

    def begin_writing(self, connection: Connection) -> None:
        """One writer at a time, as in SQLite, keeps ids rising in the order of reading."""
        # At a higher level we would see the store as it was before we waited for the lock.
        connection.exec_driver_sql("SET TRANSACTION ISOLATION LEVEL READ COMMITTED")
        self._lock(connection, f"SELECT pg_advisory_xact_lock({_WRITERS_LOCK})")

    def table_names(self, connection: Connection) -> set[str]:
        return set(connection.exec_driver_sql(_TABLES).scalars())

    def is_outage(self, error: BaseException) -> bool:
        if not isinstance(error, DBAPIError):
            return False
        if error.connection_invalidated or _sqlstate(error).startswith(_GOING_DOWN):
            return True
        has_begun = error.statement or _sqlstate(error)
        connecting = isinstance(error, OperationalError) and not has_begun
        return connecting and not _TURNED_AWAY.search(str(error.orig))

    @contextmanager
    def upgrading(self, connection: Connection, revision: str | None) -> Iterator[None]:
        """Whoever may use the old tables may use the new ones likewise."""
        if owner := connection.exec_driver_sql(_OTHER_OWNER).scalar():
            raise StoreError(
                f"cannot write to {self.name}: it needs an upgrade, "
                f"which any `solve` by its owner, {owner}, makes"
            )
        before = self.table_names(connection)
        # Altering a table has to wait for its readers. Other commands can still see the revision.
        if altered := (before & metadata.tables.keys()) - {alembic_version.name}:
            self._lock(connection, f"LOCK TABLE {', '.join(altered)}")
        yield
        if revision and (added := ", ".join(self.table_names(connection) - before)):
            for privilege, role in connection.exec_driver_sql(_GRANTS).all():
                grant = f"GRANT {privilege} ON {added} TO {role}"
                connection.exec_driver_sql(grant, execution_options={"no_parameters": True})

    def explain(self, error: BaseException) -> str:
        cause = " ".join(str(error).partition("\n")[0].split())
        advice = (advice for symptom, advice in _ADVICE.items() if re.search(symptom, cause))
        return "; ".join([cause, *advice])

    def _lock(self, connection: Connection, statement: str) -> None:
        """Wait in short tries, between which we can give up, or say that we are waiting."""
        still_waiting = self.start_waiting()
        connection.exec_driver_sql("SET LOCAL lock_timeout = '300ms'; SAVEPOINT waiting")
        while True:
            try:
                connection.exec_driver_sql(statement)
                break
            except OperationalError as error:
                if _sqlstate(error) not in _TIMED_OUT:
                    raise
            connection.exec_driver_sql("ROLLBACK TO waiting")
            still_waiting()
        connection.exec_driver_sql("RELEASE waiting; SET LOCAL lock_timeout = 0")


def _sqlstate(error: DBAPIError) -> str:
    return getattr(error.orig, "sqlstate", None) or ""
