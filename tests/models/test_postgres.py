"""What only a store on a server has to get right."""

import json
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import combinations
from random import Random
from urllib.request import ProxyHandler, build_opener

import pytest
from sqlalchemy import make_url

import pipeline
from models.database import Access, open_store
from models.errors import StoreError
from models.queries.deletion import Target, delete_doomed
from models.queries.runs import find_run, start_run
from models.queries.source_rows import retire
from tests.models.support import (
    CONDITIONS,
    add_files,
    add_outcomes,
    add_run,
    execute,
    outcome,
    query,
    results,
)
from tests.pipeline.cluster.support import closed_port
from tests.support import wait_for

_TIMINGS = {"seconds", "cpu_seconds", "peak_memory"}


def test_every_command_works_as_on_sqlite(cli, make_database):
    url = make_database()
    cli.write("in/list.txt", "water 4 5 3\nwatr 1\nwater 1 4 6\nclock 2000 1 1001")
    cli.write("in/Board.chess", "N4/1B1R1/P4/5")
    said = []

    def run(*command, code=0):
        ended = cli(*command, "--db", url, code=code)
        said.extend([ended.stdout, ended.stderr])
        return ended.stdout

    def untimed(report):
        return [{name: row[name] for name in row.keys() - _TIMINGS} for row in json.loads(report)]

    run("solve", "in", "-j", 1, code=1)
    cli("solve", "in", "-j", 1, code=1)
    report = ("report", "--format", "json")
    assert untimed(run(*report)) == untimed(cli(*report).stdout)
    assert run("export", 4, "-") == cli("export", 4, "-").stdout
    assert "solved in 6 moves" in run("show", 2)
    assert "water" in run("report", "--summary")

    run("bench", "in/Board.chess", "--engine", "bfs", "--engine", "dfs", "--repeat", 2)
    assert json.loads(run("compare", 2, 3, "--format", "json"))["disagreements"] == []
    run("compare", 2, 3, "--html", "compare.html")
    run("report", "--html", "report.html")
    assert len(json.loads(run("runs", "--format", "json"))) == 3
    run("forget", "--run", 2, "--yes")
    run("forget", "--source", "list.txt", "--yes")
    assert "is sound; 1 solution replayed" in run("check")

    server = cli.start("serve", "--db", url, "--port", closed_port(), "--no-browser")
    address = next(word for word in server.stdout.readline().split() if word.startswith("http"))
    for page in ("", "instances/1"):
        said.append(
            build_opener(ProxyHandler({})).open(address.replace("?", f"{page}?")).read().decode()
        )
        assert "N4/1B1R1/P4/5" in said[-1]

    said += [page.read_text() for page in cli.folder.glob("*.html")]
    with open_store(url) as store:
        said.append(str(query(store, "SELECT * FROM runs")))
    assert not any(f":{make_url(url).password}@" in text for text in said)


@pytest.mark.parametrize(
    "url",
    [
        "postgresql://me:secret@127.0.0.1:{port}/db",
        "postgres://me@127.0.0.1:{port}/db?password=secret&sslpassword=secret",
        "postgresql://me:se@secret@127.0.0.1:{port}/db",
        "postgresql://me:secret@127.0.0.1/db?port=x",
        "postgresql:/me:secret@127.0.0.1:{port}/db",
    ],
)
def test_a_password_is_in_no_error(url):
    with pytest.raises(StoreError) as refusal:
        open_store(url.format(port=closed_port()), Access.CREATE)
    assert "secret" not in str(refusal.value)


def test_a_missing_extra_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "psycopg", None)
    with pytest.raises(StoreError, match=r"postgres extra: install psycopg"):
        open_store(f"postgresql://127.0.0.1:{closed_port()}/db")


def test_a_missing_database_says_how_to_make_it(server):
    url = server.engine.url.set(database="never_made").render_as_string(hide_password=False)
    with pytest.raises(StoreError, match="createdb"):
        open_store(url, Access.CREATE)


def test_a_database_without_an_encoding_keeps_text(make_database):
    url = make_database("TEMPLATE template0 ENCODING SQL_ASCII LOCALE_PROVIDER libc LOCALE 'C'")
    with open_store(url, Access.CREATE) as store:
        add_files(store, add_run(store), {"/♞.txt": None})
        assert results(store, "source") == ["/♞.txt"]


def test_a_broken_connection_undoes_its_transaction_and_is_replaced(server, make_database):
    with open_store(make_database(), Access.CREATE) as store:
        add_files(store, add_run(store), {"/a.txt": None})

        def interrupted_write():
            with store.writing() as connection:
                retire(connection, ["/a.txt"])
                pid = connection.exec_driver_sql("SELECT pg_backend_pid()").scalar()
                server.exec_driver_sql(f"SELECT pg_terminate_backend({pid}, 10000)")

        with pytest.raises(StoreError, match="cannot use"):
            interrupted_write()
        assert results(store, "source") == ["/a.txt"]


def test_an_extension_is_no_other_program(make_database):
    execute(url := make_database(), "CREATE EXTENSION pg_stat_statements", "CREATE TABLE own ()")
    with pytest.raises(StoreError, match="another program's database"):
        open_store(url, Access.CREATE)
    execute(url, "DROP TABLE own")
    with open_store(url, Access.CREATE) as store:
        assert add_run(store) == 1


@pytest.mark.parametrize("level", ["repeatable read", "serializable"])
def test_a_writer_that_had_to_wait_goes_on_at_any_default_isolation(make_database, level):
    open_store(url := make_database(), Access.CREATE).close()
    name = make_url(url).database
    execute(url, f"ALTER DATABASE {name} SET default_transaction_isolation = '{level}'")
    waiters = f"SELECT 1 FROM pg_stat_activity WHERE wait_event = 'advisory' AND datname = '{name}'"
    with open_store(url, Access.WRITE) as store, ThreadPoolExecutor() as threads:
        with store.writing() as connection:
            start_run(connection, CONDITIONS)
            second = threads.submit(add_run, store)
            wait_for(lambda: query(store, waiters))
        assert second.result() == 2


def test_a_path_too_long_to_index_is_a_source_like_any_other(cli, make_database):
    cli.env["PIPELINE_DB"] = make_database()
    deep = "/".join(Random(at).randbytes(100).hex() for at in range(16))  # It must not compress.
    good, bad = cli.write(f"in/{deep}/a.txt", "water 4 5 3"), cli.write(f"in/{deep}/b.txt", "?")
    short = cli.write("in/z.txt", "clock 12 1 3")
    for _ in range(2):
        cli("solve", "in", "-j1", code=1)
    with open_store(cli.env["PIPELINE_DB"], Access.WRITE) as store:
        expected = [(str(good), "solved"), (str(short), "solved"), (str(bad), "invalid")]
        assert results(store, "source", "status") == expected
        assert query(store, "SELECT source FROM results WHERE id = 1") == [(str(good),)]
        store.write(delete_doomed, Target(globs=["a.txt"]))
        store.write(retire, [str(bad)])
        assert results(store, "source") == [str(short)]


def test_a_call_from_python_gives_the_rows_of_its_sources_however_they_sort(make_database, cli):
    url = make_database("TEMPLATE template0 ENCODING LATIN1 LOCALE_PROVIDER libc LOCALE 'C'")
    paths = [cli.write(f"{name}.txt", "clock 15 2 14") for name in "aé♞"]
    rows = pipeline.solve(*paths, db=url)
    assert {row["source"] for row in rows} == set(map(str, paths))
    assert rows == pipeline.report(url)


@pytest.mark.parametrize("encoding", ["LATIN1", "WIN1251", "EUC_JP"])
def test_text_that_the_encoding_lacks_comes_back_as_it_went_in(make_database, encoding):
    url = make_database(f"TEMPLATE template0 ENCODING {encoding} LOCALE_PROVIDER libc LOCALE 'C'")
    wide = "".join(chr(Random(at).randrange(0x1F300, 0x1F600)) for at in range(900))
    paths = ["/♞.txt", "/é.txt", "/\\u265e.txt", "/\x1a" + "\x11" * 7, "/¥\u203e\uff5e", f"/{wide}"]
    with open_store(url, Access.CREATE) as store:
        run = add_run(store, label="♞")
        ids = add_files(store, run, dict.fromkeys(paths, "toy ♞é"))
        add_outcomes(store, run, outcome(ids["toy ♞é"], ["♞x", "é"]))
        for pair in combinations(paths, 2):
            assert add_files(store, run, dict.fromkeys(pair, "toy ♞é")) == ids
        assert sorted(results(store, "source")) == sorted(paths)
        assert results(store, "source", "instance", source="♞.*") == [("/♞.txt", "toy ♞é")]
        assert results(store, "source", source="*[0-9]*") == ["/\\u265e.txt"]
        assert query(store, "SELECT DISTINCT moves FROM results") == [("♞x é",)]
        assert store.read(find_run, "♞").id == run
