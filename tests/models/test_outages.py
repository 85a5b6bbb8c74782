"""A PostgreSQL server that goes away, and may come back."""

import os
import signal
from glob import glob

import pytest

from models.database import Access, open_store
from models.database.backend import FOR_A_SERVER
from models.errors import StoreBusy, StoreError
from models.queries.runs import start_run
from tests.models.servers import BadLine, OwnServer
from tests.models.support import CONDITIONS, add_run, query, results
from tests.pipeline.cluster.support import closed_port
from tests.pipeline.faults.support import SOLVE, await_trouble, clocks, finish, write_batch
from tests.support import unavailable


@pytest.fixture(scope="module")
def own_server():
    if os.geteuid() or not glob("/usr/lib/postgresql/*/bin/initdb"):
        unavailable("starting a server takes root, and Debian's PostgreSQL")
    with OwnServer() as server:
        yield server


def start_batch(cli, url, *lines):
    write_batch(cli, *lines, "trouble wait 1")
    batch = cli.start(*SOLVE, "--db", url, "--force", "-j1")
    await_trouble(cli, "wait")
    return batch


def test_a_batch_waits_for_its_server_to_restart(cli, own_server):
    batch = start_batch(cli, own_server.url, *clocks(50))
    own_server.control("stop --mode immediate")
    cli.write("go", "")
    assert "its server does not answer" in batch.stderr.readline()
    own_server.control("restart")
    finish(batch, 0)
    with open_store(own_server.url) as store:
        assert results(store, "status") == ["solved"] * 51
        assert query(store, "SELECT count(*) FROM attempts WHERE run_id = 1") == [(51,)]
        assert query(store, "SELECT status FROM runs WHERE id = 1") == [("finished",)]


def test_a_wait_for_the_server_ends_on_ctrl_c_or_in_time(cli, own_server, monkeypatch):
    monkeypatch.setattr("models.database.store.FOR_A_SERVER", FOR_A_SERVER._replace(seconds=0.1))
    batch = start_batch(cli, own_server.url)
    with open_store(own_server.url, Access.WRITE) as store:
        own_server.control("stop --mode fast")
        try:
            batch.send_signal(signal.SIGINT)
            assert "Interrupted while waiting" in finish(batch, 130)
            with pytest.raises(StoreBusy, match="does not answer"):
                store.write(start_run, CONDITIONS)
        finally:
            own_server.control("restart")


def test_a_socket_folder_may_be_the_host(own_server):
    folder = own_server.socket_folder.replace("/", "%2F")
    with open_store(own_server.url.replace("127.0.0.1", folder), Access.CREATE) as store:
        assert query(store, "SELECT inet_server_addr()") == [(None,)]


def test_a_commit_in_doubt_is_neither_lost_nor_stored_twice(cli, make_database):
    """The writes start the run, store its sources and save its results. Each meets both fates."""
    url, fates = make_database(), dict(enumerate(["commit lost", "answer lost"] * 3, start=2))
    write_batch(cli, *clocks(20))
    with BadLine(url, fates) as line:
        # Workers that were forked from this process would hold the proxy's sockets open.
        finish(cli.start(*SOLVE, "--db", line.url, "-j1"), 0)
    assert not fates
    with open_store(url) as store:
        assert results(store, "id", "status") == [(id, "solved") for id in range(1, 21)]
        assert query(store, "SELECT count(*) FROM attempts") == [(20,)]
        assert query(store, "SELECT id, status FROM runs") == [(1, "finished")]


def test_a_commit_that_was_given_up_in_doubt_is_not_made_again(make_database):
    with (
        BadLine(url := make_database(), {2: "answer lost"}) as line,
        open_store(line.url, Access.CREATE) as store,
    ):
        target, line.target, store.backend.keep_waiting = (
            line.target,
            ("127.0.0.1", closed_port()),
            lambda: False,
        )
        with pytest.raises(StoreBusy):
            store.write(start_run, CONDITIONS)
        line.target = target
        with pytest.raises(StoreError, match="kept a write"):
            store.write(start_run, CONDITIONS)
    with open_store(url) as store:
        assert query(store, "SELECT count(*) FROM runs") == [(1,)]


def test_a_server_that_comes_back_with_an_earlier_state_is_not_written_to(server, make_database):
    url = make_database()
    name = url.rpartition("/")[2]
    with open_store(url, Access.CREATE) as store:
        add_run(store)
        store.close()
        server.exec_driver_sql(f"CREATE DATABASE {name}_standby TEMPLATE {name}")
        add_run(store)
        server.exec_driver_sql(f"DROP DATABASE {name} WITH (FORCE)")
        with pytest.raises(StoreError, match="does not exist"):
            store.write(start_run, CONDITIONS)
        server.exec_driver_sql(f"ALTER DATABASE {name}_standby RENAME TO {name}")
        with pytest.raises(StoreError, match="lost writes"):
            store.write(start_run, CONDITIONS)
