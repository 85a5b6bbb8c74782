from importlib.resources import files

import pytest
from alembic.script import ScriptDirectory

from models.database import Access, open_store
from models.errors import StoreError
from models.tables import REVISION
from tests.models.support import add_outcomes, add_run, outcome, query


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
