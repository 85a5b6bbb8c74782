"""Machines that keep different files under one path."""

import shutil
import subprocess
import sys

import pytest

from models.database import open_store
from tests.models.support import query

# Python runs this as it starts, in the commands and in their children.
RENAMING = "import os, socket\nsocket.gethostname = lambda: os.environ['TEST_HOST']\n"


@pytest.fixture
def on(cli):
    """Runs a command on the named machine, whose folder `in` may first be given other files."""
    script = cli.write("site/sitecustomize.py", RENAMING)

    def run(host, *command, files=None, code=0):
        if files is not None:
            shutil.rmtree(cli.folder / "in", ignore_errors=True)
            for name, text in files.items():
                cli.write(f"in/{name}", text)
        env = cli.env | {"PYTHONPATH": str(script.parent), "TEST_HOST": host}
        ended = subprocess.run(
            [sys.executable, *command], cwd=cli.folder, env=env, capture_output=True, text=True
        )
        assert ended.returncode == code, ended.stderr
        return ended

    return run


@pytest.fixture
def shared(cli, make_database):
    cli.env["PIPELINE_DB"] = make_database()
    return cli.env["PIPELINE_DB"]


def listed(cli, *options):
    rows = cli.json("report", *options)
    return [(row["source"].rpartition("/")[2], row["instance"]) for row in rows]


SOLVE = "-m", "pipeline", "solve", "in", "-j1"
FORGET = "-m", "pipeline", "forget", "--source", "in", "--yes"
ALPHA = {"a.txt": "water 4 5 3", "b.txt": "clock 15 2 14"}
BETA = {"a.txt": "water 1 2 3", "c.txt": "clock 12 1 6"}


def test_neither_machine_loses_a_row_to_the_other(cli, shared, on):
    on("alpha", *SOLVE, files=ALPHA)
    on("beta", *SOLVE, files=BETA)
    assert listed(cli) == [*ALPHA.items(), *BETA.items()]

    cli("export", "--all", "key", "--by-source")
    assert len({file.read_text() for file in cli.folder.glob("key/**/solution.txt")}) == 4
    call = "import pipeline; print([row['id'] for row in pipeline.solve('in', workers=1)])"
    assert on("beta", "-c", call).stdout == "[3, 4]\n"

    on("alpha", *SOLVE, files={"b.txt": "clock 9 1 2"})
    assert listed(cli) == [*BETA.items(), ("b.txt", "clock 9 1 2")]
    assert "on beta stay" in on("alpha", *FORGET).stderr
    assert listed(cli) == [*BETA.items()]
    on("alpha", *FORGET, "--host", "beta")
    assert listed(cli) == []


def test_forgetting_spares_what_another_machine_explored_at_that_path(cli, shared, on):
    on("beta", "-m", "pipeline", "explore", "in", files=BETA)
    assert "Nothing matches" in on("alpha", *FORGET).stdout
    assert "Deleted 2 instances and 2 explorations" in on("alpha", *FORGET, "--host", "*").stdout


def test_files_that_are_alike_are_listed_once_until_both_machines_drop_them(cli, shared, on):
    rows = [*ALPHA.items(), ("bad.txt", None)]
    for host in "alpha", "beta":
        on(host, *SOLVE, files=ALPHA | {"bad.txt": "?"}, code=1)
    assert listed(cli) == listed(cli, "--run", 1) == listed(cli, "--run", 2) == rows
    with open_store(shared) as store:
        assert query(store, "SELECT count(*) FROM results") == [(3,)]
    on("alpha", *SOLVE, files={"b.txt": ALPHA["b.txt"]})
    assert listed(cli) == rows
    on("beta", *SOLVE)
    assert listed(cli) == [("b.txt", ALPHA["b.txt"])]


def test_an_sqlite_store_follows_its_files_from_host_to_host(cli, on):
    on("alpha", *SOLVE, files=ALPHA)
    on("beta", *SOLVE, files=BETA)
    assert listed(cli) == [*BETA.items()]
    on("gamma", *FORGET)
    assert listed(cli) == []
