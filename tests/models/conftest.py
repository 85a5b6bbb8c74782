"""Every test that takes `location` or `store` runs on SQLite and on PostgreSQL."""

import os
from uuid import uuid4

import pytest
from sqlalchemy import NullPool, create_engine, make_url

from models.database import Access, open_store
from tests.support import unavailable


@pytest.fixture
def server():
    """A connection to the PostgreSQL server, outside any store."""
    if not (url := os.environ.get("PIPELINE_TEST_POSTGRES")):
        unavailable("PIPELINE_TEST_POSTGRES names no PostgreSQL server")
    url = make_url(url).set(drivername="postgresql+psycopg")
    with create_engine(url, isolation_level="AUTOCOMMIT", poolclass=NullPool).connect() as server:
        yield server


@pytest.fixture
def make_database(server):
    """Makes an empty database, with any clauses of CREATE DATABASE, and returns its URL."""
    name = f"pipeline_test_{uuid4().hex}"

    def make(clauses=""):
        server.exec_driver_sql(f"CREATE DATABASE {name} {clauses}")
        url = server.engine.url.set(drivername="postgresql", database=name)
        return url.render_as_string(hide_password=False)

    yield make
    server.exec_driver_sql(f"DROP DATABASE IF EXISTS {name} WITH (FORCE)")


@pytest.fixture(params=["sqlite", "postgresql"])
def location(request, tmp_path):
    """What to pass as --db, for a store that does not exist yet."""
    if request.param == "sqlite":
        return str(tmp_path / "store.db")
    return request.getfixturevalue("make_database")()


@pytest.fixture
def store(location):
    with open_store(location, Access.CREATE) as store:
        yield store
