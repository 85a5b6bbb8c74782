"""Stores of earlier releases, in both databases: reading them unchanged, and upgrading them."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from sqlalchemy import MetaData, NullPool, create_engine, inspect, make_url, select

from models.database import Access, open_store
from models.database.backend import Backend
from models.database.upgrade import migrate
from models.errors import StoreError
from models.queries.runs import list_runs
from models.tables import REVISION
from tests.models.support import add_files, add_outcomes, add_run, execute, outcome, query, results
from tests.pipeline.faults.support import finish, without_privileges
from tests.support import DATA, ROOT

FIELDS = "id", "instance", "status", "length"
FIRST_RESULTS = [
    (1, "clock 15 2 14", "solved", 3),
    (2, "water 4 5 3", "solved", 6),
    (3, "fruitcake krf uict ae", "solved", 20),
    (4, "chess N4/1B1R1/P4/5", "solved", 3),
    (5, "water 3 2 4", "unsolvable", None),
    (6, "clock 2001 1 1000", "solved", 999),
    (7, "water 500001 1000003 999983 999979 999961 999959", "out-of-memory", None),
    (None, None, "invalid", None),
]
# It stops at the given statement of the upgrade, until it is killed or reads a line.
PAUSING_UPGRADE = """
import sys
from sqlalchemy import Engine, event
from models.database import Access, open_store

@event.listens_for(Engine, "after_cursor_execute")
def pause(connection, cursor, statement, *_):
    if statement.lstrip().startswith(sys.argv[2]):
        input("paused\\n")

open_store(sys.argv[1], Access.WRITE).close()
"""


def engine_of(location):
    url = make_url(location if "://" in location else f"sqlite:///{location}")
    driver = "sqlite" if url.drivername == "sqlite" else "postgresql+psycopg"
    return create_engine(url.set(drivername=driver), poolclass=NullPool)


def tables_of(location):
    metadata = MetaData()
    with engine_of(location).connect() as connection:
        metadata.reflect(connection)
        rows = {
            table: connection.execute(select(table)).mappings() for table in metadata.sorted_tables
        }
        return {table: [*map(dict, each)] for table, each in rows.items()}


def rows_of(location):
    return {table.name: rows for table, rows in tables_of(location).items()}


def schema_of(location):
    with engine_of(location).connect() as connection:
        seen = inspect(connection)
        parts = seen.get_columns, seen.get_pk_constraint, seen.get_foreign_keys, seen.get_indexes
        return {
            name: [sorted(map(repr, [found] if "name" in found else found)) for found in described]
            for name in seen.get_table_names() + seen.get_view_names()
            for described in [[part(name) for part in parts]]
        }


@pytest.fixture(params=["0001", "0002"])
def revision(request):
    return request.param


@pytest.fixture
def old(location, revision, tmp_path):
    file = str(shutil.copyfile(DATA / f"store-{revision}.db", tmp_path / "store.db"))
    if location != file:
        with engine_of(location).begin() as connection:
            migrate(connection, revision)
            for table, rows in tables_of(file).items():
                connection.execute(table.delete())
                if rows:
                    connection.execute(table.insert(), rows)
    return location


@pytest.fixture
def make_role(old):
    """Gives the URL for a new role that has these grants."""
    url = make_url(old) if "://" in old else None
    role = url and f"{url.database}_user"

    def make(*grants):
        execute(
            old,
            f"CREATE ROLE {role} LOGIN PASSWORD 'open'",
            f"REVOKE TEMPORARY ON DATABASE {url.database} FROM PUBLIC",
            *(f"GRANT {grant} TO {role}" for grant in grants),
        )
        return url.set(username=role, password="open").render_as_string(hide_password=False)

    yield make
    if url:
        execute(old, f"DROP OWNED BY {role}", f"DROP ROLE {role}")


@pytest.fixture
def read_only(old, make_role):
    """The old store, for a user who may only read it."""
    if "://" in old:
        return make_role("SELECT ON ALL TABLES IN SCHEMA public")
    Path(old).chmod(0o444)
    return old


def paused_upgrade(location, statement):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    process = subprocess.Popen(
        [sys.executable, "-c", PAUSING_UPGRADE, location, statement], cwd=ROOT, **pipes
    )
    assert process.stdout.readline() == "paused\n"
    return process


def test_an_upgrade_keeps_every_value_and_the_store_takes_more(cli, old):
    before = rows_of(old)
    open_store(old, Access.WRITE).close()
    after = rows_of(old)
    assert after.pop("alembic_version") != before.pop("alembic_version")
    for name, rows in before.items():
        assert all(any(row.items() <= kept.items() for kept in after[name]) for row in rows)

    cli.write("more.txt", "clock 15 2 14\nclock 12 1 6\n")
    assert "Searched 1 instance;" in cli("solve", "more.txt", "--db", old).stdout
    with open_store(old) as store:
        assert results(store, "id", source="more.txt") == [1, 8]


def test_an_upgraded_store_is_just_like_a_new_one(old):
    open_store(old, Access.WRITE).close()
    upgraded = schema_of(old)
    if "://" in old:
        execute(old, "DROP SCHEMA public CASCADE", "CREATE SCHEMA public")
    else:
        Path(old).unlink()
    open_store(old, Access.CREATE).close()
    assert schema_of(old) == upgraded


def test_reading_leaves_a_store_for_its_own_release_and_follows_what_that_writes(old, revision):
    with open_store(old) as reader:
        assert results(reader, *FIELDS) == FIRST_RESULTS
        with engine_of(old).begin() as connection:
            connection.exec_driver_sql("DELETE FROM sources WHERE instance_id > 1")
        assert results(reader, "id") == [1, None]
        with pytest.raises(StoreError, match=r"read-?only"):
            query(reader, "DELETE FROM counters")
        assert reader.revision() == revision


@pytest.mark.parametrize("location", ["postgresql"], indirect=True)
def test_whoever_could_solve_still_can(cli, old, revision, make_role):
    since_the_first = ["SELECT, INSERT ON explorations, receipts, long_sources"]
    url = make_role(
        "SELECT ON alembic_version",
        "SELECT, INSERT ON attempts, instances, solutions, sources, runs",
        "UPDATE ON counters, runs",
        "SELECT ON counters",
        "DELETE ON sources",
        *(since_the_first if revision == "0002" else []),
    )
    cli.write("more.txt", "water 1 2 3")
    assert "any `solve` by its owner" in cli("solve", "more.txt", "--db", url, code=2).stderr
    open_store(old, Access.WRITE).close()
    for command in "solve", "explore":
        cli(command, "more.txt", "--db", url)
    with open_store(url, Access.WRITE) as store:
        run = add_run(store)
        (id,) = add_files(store, run, {"/mine": "mine 1"}).values()
        add_outcomes(store, run, outcome(id, ["a"], plugin_hash="A"))
        add_outcomes(store, run, outcome(id, None, "timeout", plugin_hash="B"))
        assert results(store, "status", source="/mine") == ["timeout"]
        with pytest.raises(StoreError, match="permission denied"):
            store.write(lambda to: to.exec_driver_sql("UPDATE attempts SET length = 0"))


@pytest.mark.parametrize("location", ["postgresql"], indirect=True)
def test_an_old_source_belongs_to_the_machine_that_solved_it(old, monkeypatch):
    execute(old, "UPDATE runs SET host = 'alpha'")
    with open_store(old, Access.WRITE) as store:
        path = query(store, "SELECT path FROM sources WHERE instance_id = 1")[0][0]
        for host, ids in ("beta", [1, None]), ("alpha", [None]):
            monkeypatch.setattr("socket.gethostname", lambda host=host: host)
            add_files(store, add_run(store), {path: None})
            assert results(store, "id", source=path) == ids


def test_a_read_only_store_is_read_as_it_is(cli, old, read_only):
    def run(*command, code=0):
        return finish(cli.start(*command, "--db", read_only, preexec_fn=without_privileges), code)

    before = rows_of(old)
    rows = json.loads(run("report", "--format", "json"))
    assert [tuple(map(row.get, FIELDS)) for row in rows] == FIRST_RESULTS
    assert "is sound; 5 solutions replayed" in run("check")
    assert run("export", 1, "-").split()[::2] == ["2", "1", "15", "14"]
    assert "solved in 6 moves" in run("show", 2)
    assert "finished" in run("runs")
    assert "would delete 1 run" in run("forget", "--run", 1, "--dry-run")
    assert re.search("read-only|needs an upgrade", run("forget", "--run", 1, "--yes", code=2))
    assert rows_of(old) == before


def test_a_reader_follows_an_upgrade(old, read_only, revision):
    with open_store(read_only) as reader:
        spaces, runs = query(reader, "SELECT id, states FROM spaces"), reader.read(list_runs)
        assert len(spaces) == {"0001": 0, "0002": 4}[revision]
        if "://" not in old:
            Path(old).chmod(0o644)
        with open_store(old, Access.WRITE) as owner:
            add_run(owner)
        assert reader.read(list_runs)[:-1] == runs
        assert sorted(query(reader, "SELECT id, states FROM spaces")) == sorted(spaces)


@pytest.mark.parametrize("statement", ["UPDATE attempts", "UPDATE alembic_version"])
def test_a_kill_in_mid_upgrade_loses_nothing(old, statement):
    before = rows_of(old)
    with paused_upgrade(old, statement) as upgrade:
        upgrade.kill()
    assert rows_of(old) == before
    with open_store(old, Access.WRITE) as store:
        assert store.revision() == REVISION
        assert results(store, *FIELDS) == FIRST_RESULTS


def test_of_two_upgrades_at_once_the_second_finds_it_done(cli, old):
    cli.write("one.txt", "clock 12 1 6")
    with paused_upgrade(old, "UPDATE attempts") as first:
        second = cli.start("solve", "one.txt", "-j1", "--db", old)
        assert "Waiting for" in second.stderr.readline()
        first.communicate("\n")
    assert first.returncode == 0
    assert "Upgraded" not in finish(second, 0)
    assert len(list(cli.folder.glob("*.bak"))) == ("://" not in old)
    with open_store(old) as store:
        assert results(store, *FIELDS[1:], source="one.txt") == [("clock 12 1 6", "solved", 5)]
        assert set(results(store, *FIELDS)) > set(FIRST_RESULTS)


def test_a_store_of_the_second_schema_opens_whole_and_takes_more(cli):
    file = shutil.copyfile(DATA / "store-0002.db", cli.folder / "results.db")
    cli.write("more.txt", "water 4 5 3\nwater 1 2 3\n")
    assert [(row["id"], row["states"]) for row in cli.json("explore", "more.txt")] == [
        (2, 16),
        (9, 10),
    ]
    with open_store(str(file)) as store:
        assert results(store, *FIELDS) == FIRST_RESULTS
        explored = query(store, "SELECT id, origin, run FROM spaces ORDER BY run, id")
    assert explored == [
        (2, "goal", 3),
        (8, "goal", 3),
        (2, "start", 4),
        (8, "start", 4),
        (9, "goal", 5),
    ]
    assert "is sound" in cli("check").stdout


@pytest.mark.parametrize("location", ["postgresql"], indirect=True)
def test_an_upgrade_that_waits_for_a_reader_can_give_up(old, monkeypatch):
    monkeypatch.setattr(Backend, "keep_waiting", staticmethod(lambda: False))
    with open_store(old) as reader, reader.reading() as connection:
        list_runs(connection)
        with pytest.raises(StoreError, match="another program is using it"):
            open_store(old, Access.WRITE)


def test_no_migration_has_changed_since_its_store_was_saved(tmp_path):
    for saved in DATA.glob("store-*.db"):
        with engine_of(str(tmp_path / saved.name)).begin() as connection:
            migrate(connection, saved.stem.removeprefix("store-"))
        copy = shutil.copyfile(saved, tmp_path / f"saved-{saved.name}")
        assert schema_of(str(tmp_path / saved.name)) == schema_of(str(copy))
    assert (DATA / f"store-{REVISION}.db").exists()


def test_an_old_run_keeps_its_rows_once_their_files_are_read_again(old):
    with open_store(old) as store:
        paths = results(store, "path")
        records = [results(store, "source", "status", run=run) for run in (1, 2)]
        assert {*results(store, "source", "status")} <= {*records[0], *records[1]}
    with open_store(old, Access.WRITE) as store:
        add_files(store, add_run(store), dict.fromkeys(paths, "clock 15 2 14"))
        assert [results(store, "source", "status", run=run) for run in (1, 2)] == records
