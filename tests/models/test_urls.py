"""PostgreSQL's URLs mean what they do to libpq."""

import pytest
from sqlalchemy import make_url

from models.database import Access, open_store
from models.database.urls import parse_url
from tests.models.support import query
from tests.pipeline.cluster.support import closed_port


@pytest.mark.parametrize(
    "rest",
    [
        "",
        "/db",
        "host",
        "host:5433/my%20db",
        "ann:p%40ss@a:1,b:2/db?target_session_attrs=read-write",
        "a,b/db",
        "a,b:2,[::1]:3/db",
        "[::1]/db",
        "%2Fvar%2Frun%2Fpostgresql/db",
        "ann@%2Ftmp:5433/db",
        "/db?host=/var/run/c++&port=5433",
        "/db?host=a,b&port=5433",
        "/db?host=::1",
        "other:5433/db?host=/tmp",
        "host:5433/db?user=ann@example&password=a+b",
        "/db?options=-csearch_path%3Dmine%20-cjit%3Doff",
    ],
)
def test_a_url_is_read_as_libpq_reads_it(rest):
    conninfo = pytest.importorskip("psycopg.conninfo")
    url = f"postgresql://{rest}"
    expected = {key: value for key, value in conninfo.conninfo_to_dict(url).items() if value != ","}
    assert parse_url(url).parameters == expected


@pytest.mark.parametrize(
    ("url", "parameters"),
    [
        ("postgres://ann:12/%?@h", {"user": "ann", "password": "12/%?", "host": "h"}),
        ("postgres://ann@corp:x@h", {"user": "ann@corp", "password": "x", "host": "h"}),
    ],
)
def test_a_login_need_not_be_escaped(url, parameters):
    assert parse_url(url).parameters == parameters


def test_a_host_that_is_down_is_passed_over(make_database):
    url = make_database()
    with open_store(url.replace("@", f"@127.0.0.1:{closed_port()},"), Access.CREATE) as store:
        assert query(store, "SELECT current_database()") == [(make_url(url).database,)]
        assert ":***@127.0.0.1:" in store.name
