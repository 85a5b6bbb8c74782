"""Running batches that go wrong, and looking at what they leave."""

import ctypes
import os
import sqlite3
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import psutil

from models.database import open_store
from models.queries.runs import list_runs
from tests.support import wait_for

TROUBLE = Path(__file__).with_name("trouble.py")
SOLVE = ("solve", "batch.txt", "--plugin", TROUBLE)
_PR_CAPBSET_DROP, _CAP_DAC_OVERRIDE, _CAP_DAC_READ_SEARCH = 24, 1, 2


def clocks(count, first=0):
    """Easy instances, all different."""
    return [f"clock {hours} 1 3" for hours in range(first + 5, first + 5 + count)]


def write_batch(cli, *lines):
    return cli.write("batch.txt", "".join(f"{line}\n" for line in lines))


def query(cli, sql):
    with closing(sqlite3.connect(cli.folder / "results.db")) as connection, connection:
        return connection.execute(sql).fetchall()


def statuses(cli):
    return dict(query(cli, "SELECT instance, status FROM results"))


def count(cli, table):
    return query(cli, f"SELECT count(*) FROM {table}")[0][0]


def run_statuses(cli):
    with open_store(str(cli.folder / "results.db")) as store, store.reading() as connection:
        return [run.status for run in list_runs(connection)]


def troubled(folder, kind):
    """The id of the process at each time that one met this trouble."""
    path = folder / f"{kind}.pids"
    return [int(pid) for pid in path.read_text().split()] if path.exists() else []


def await_trouble(cli, kind, times=1):
    wait_for(lambda: len(troubled(cli.folder, kind)) >= times)


def is_gone(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


def finish(process, code):
    """What a started command printed, once it has ended with this code."""
    stdout, stderr = process.communicate(timeout=60)
    assert "Traceback" not in stderr, stderr
    assert process.returncode == code, (process.returncode, stdout, stderr)
    return stdout + stderr


@contextmanager
def holding(cli, *statements):
    """Another program in the middle of a transaction."""
    with closing(
        sqlite3.connect(cli.folder / "results.db", timeout=60, isolation_level=None)
    ) as other:
        for statement in statements:
            other.execute(statement).fetchall()
        yield other


def without_privileges():
    """For `preexec_fn`. Root stays root, so that it can still run this Python, but obeys modes."""
    if os.geteuid() == 0:
        for capability in (_CAP_DAC_OVERRIDE, _CAP_DAC_READ_SEARCH):
            ctypes.CDLL(None).prctl(_PR_CAPBSET_DROP, capability)
