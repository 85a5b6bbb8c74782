from importlib.resources import files

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Column, Integer, MetaData

from models.database import Access, open_store
from models.errors import StoreError
from models.tables import REVISION, metadata
from tests.models.empty_store import migrate, statements
from tests.models.support import add_outcomes, add_run, outcome, query


def differences(store, tables):
    with store.reading() as connection:
        # A table that only PostgreSQL has, and that inherits its columns.
        options = {"include_name": lambda name, *_: name != "long_sources"}
        context = MigrationContext.configure(
            connection, opts=options | {"compare_server_default": True}
        )
        return compare_metadata(context, tables)


def test_the_migrations_build_just_what_the_models_describe(store):
    assert differences(store, metadata) == []

    changed = MetaData(naming_convention=metadata.naming_convention)
    for table in metadata.sorted_tables:
        table.to_metadata(changed)
    changed.tables["runs"].append_column(Column("unmigrated", Integer))
    assert [change[0] for change in differences(store, changed)] == ["add_column"]


def test_a_new_sqlite_store_is_just_what_the_migrations_make(tmp_path):
    migrate(tmp_path / "migrated.db")
    open_store(str(tmp_path / "new.db"), Access.CREATE).close()
    expected = statements(tmp_path / "migrated.db")
    assert statements(tmp_path / "new.db") == expected, "run `make dump`"


def test_the_revision_that_the_models_name_is_the_only_head():
    assert ScriptDirectory(str(files("migrations"))).get_heads() == [REVISION]


@pytest.mark.parametrize("access", [Access.READ, Access.WRITE])
def test_only_those_that_may_create_a_store_do(location, access):
    for _ in range(2):
        with pytest.raises(StoreError, match="there is no store"):
            open_store(location, access)


def test_a_store_from_a_newer_version_is_refused(store, location):
    with store.writing() as connection:
        connection.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(StoreError, match="newer version"):
        open_store(location, Access.CREATE)


def test_another_programs_database_is_left_alone(store, location):
    with store.writing() as connection:
        connection.exec_driver_sql("DROP TABLE counters")
    with pytest.raises(StoreError, match="another program's database"):
        open_store(location, Access.CREATE)


def test_reading_can_change_nothing(store):
    with pytest.raises(StoreError, match=r"read-?only"):
        query(store, "DELETE FROM counters")


def test_a_write_that_breaks_a_reference_is_refused_whole(store):
    run = add_run(store)
    with pytest.raises(StoreError, match=r"(?i)foreign key"):
        add_outcomes(store, run, outcome(404, status="timeout"))
    assert query(store, "SELECT last_id FROM counters WHERE name = 'attempts'") == [(0,)]
