"""Ctrl-C, SIGTERM and SIGKILL, at each stage of a batch."""

import os
import signal
import subprocess
import sys
import time

import psutil
import pytest
from sqlalchemy import event

from models.database import Access, open_store
from pipeline.workers.interruption import Interrupted
from tests.pipeline.faults.support import (
    SOLVE,
    TROUBLE,
    await_trouble,
    clocks,
    count,
    finish,
    holding,
    is_gone,
    query,
    run_statuses,
    statuses,
    troubled,
    write_batch,
)
from tests.support import wait_for

ADVICE = "run the same command again"


def start_stuck(cli, *troubles):
    """A batch with 200 results saved and a worker in each trouble, and all its descendants."""
    write_batch(cli, *clocks(200), *(f"trouble {kind} 1" for kind in troubles))
    batch = cli.start(*SOLVE, "-j", len(troubles) + 1, start_new_session=True)
    for kind in troubles:
        await_trouble(cli, kind)
    wait_for(lambda: count(cli, "attempts") == 200)
    return batch, psutil.Process(batch.pid).children(recursive=True)


@pytest.mark.parametrize(
    ("start_method", "send", "number"),
    [
        ("fork", os.killpg, signal.SIGINT),
        ("spawn", os.killpg, signal.SIGINT),
        ("fork", os.kill, signal.SIGTERM),
        ("spawn", os.killpg, signal.SIGTERM),
    ],
    indirect=["start_method"],
)
def test_a_signal_ends_the_run_cleanly(cli, start_method, send, number):
    batch, workers = start_stuck(cli, "wait")
    send(batch.pid, number)
    assert ADVICE in finish(batch, 130)
    wait_for(lambda: all(map(is_gone, workers)))
    assert run_statuses(cli) == ["interrupted"]
    assert statuses(cli) == dict.fromkeys(clocks(200), "solved")


def test_ctrl_c_saves_the_results_that_were_still_on_their_way(cli):
    write_batch(cli, *clocks(200), "trouble wait 1")
    batch = cli.start(*SOLVE, "-j1")
    await_trouble(cli, "wait")
    batch.send_signal(signal.SIGINT)
    finish(batch, 130)
    assert count(cli, "attempts") == 200

    cli.write("go", "")
    assert "Searched 1 instance;" in cli(*SOLVE).stdout


def test_workers_do_not_outlive_a_killed_parent(cli, start_method):
    batch, workers = start_stuck(cli, "hang", "freeze")
    assert run_statuses(cli) == ["running"]
    batch.kill()
    wait_for(lambda: all(map(is_gone, [psutil.Process(batch.pid), *workers])))
    assert run_statuses(cli) == ["abandoned"]
    assert query(cli, "PRAGMA integrity_check") == [("ok",)]
    assert count(cli, "attempts") == 200


def test_workers_notice_that_they_are_orphans_without_linuxs_help(cli, start_method):
    """The kernel is only asked to help workers that the main thread started."""
    script = f"""
from threading import Thread
from pathlib import Path
from pipeline.inputs.plugins import load_rulebook
from pipeline.workers.local import Job, LocalPool
from solver import Engine, Limits

rules = load_rulebook([Path({str(TROUBLE)!r})])
pool = LocalPool(Job(Engine.AUTO, Limits(), rules.files, rules.plugin_hashes), 2)
thread = Thread(target=list, args=[pool.run(enumerate(["trouble hang 1"] * 2), bool)])
thread.start()
thread.join()
"""
    cli.started.append(
        subprocess.Popen([sys.executable, "-c", script], cwd=cli.folder, env=cli.env)
    )
    await_trouble(cli, "hang", times=2)
    workers = [*map(psutil.Process, troubled(cli.folder, "hang"))]
    cli.close()
    wait_for(lambda: all(map(is_gone, workers)))


def test_a_pause_by_ctrl_z_does_not_count_towards_the_timeout(cli):
    write_batch(cli, *clocks(1), "trouble wait 1")
    batch = cli.start(*SOLVE, "-j1", "--timeout", 2, start_new_session=True)
    await_trouble(cli, "wait")
    wait_for(lambda: count(cli, "attempts") and psutil.Process(batch.pid).status() == "sleeping")
    os.killpg(batch.pid, signal.SIGSTOP)
    time.sleep(3)
    cli.write("go", "")
    os.killpg(batch.pid, signal.SIGCONT)
    finish(batch, 0)


@pytest.mark.parametrize(("hang_up", "ending"), [(False, "finished"), (True, "interrupted")])
def test_losing_the_terminal_does_not_fail_the_run(cli, hang_up, ending):
    write_batch(cli, *clocks(5), "trouble wait 1", *clocks(5, first=5))
    window, terminal = os.openpty()
    cli.env["TERM"] = "xterm"
    batch = cli.start(*SOLVE, "-j1", stdout=terminal, stderr=terminal)
    os.close(terminal)
    with open(window, "rb") as screen:
        while not troubled(cli.folder, "wait"):
            screen.read1()
    if hang_up:  # A shell sends this to its jobs, unless they are disowned.
        batch.send_signal(signal.SIGHUP)
    else:
        cli.write("go", "")
    batch.wait()
    assert run_statuses(cli) == [ending]


def test_ctrl_c_reaches_a_batch_that_is_stuck_reading_a_pipe(cli):
    os.mkfifo(cli.folder / "batch.txt")
    batch = cli.start("solve", "batch.txt")
    with open(cli.folder / "batch.txt", "w"):
        batch.send_signal(signal.SIGINT)
        assert ADVICE in finish(batch, 130)
    assert run_statuses(cli) == ["interrupted"]


def test_ctrl_c_reaches_a_batch_that_is_stuck_in_a_plugins_reader(cli):
    write_batch(cli, "trouble unreadable 1")
    batch = cli.start(*SOLVE)
    await_trouble(cli, "unreadable")
    batch.send_signal(signal.SIGINT)
    assert ADVICE in finish(batch, 130)
    assert statuses(cli) == {}


def test_ctrl_c_while_a_table_is_built_leaves_none_half_made(cli):
    cli.env["PIPELINE_CACHE"] = str(cli.folder / "cache")
    write_batch(cli, "fruitcake jihg fedcb a word=abcdefghij")
    batch = cli.start("solve", "batch.txt", "--engine", "table")
    wait_for(lambda: psutil.Process(batch.pid).num_threads() > 1)  # The sweep has its own.
    batch.send_signal(signal.SIGINT)
    assert ADVICE in finish(batch, 130)
    assert not list(cli.folder.glob("cache/*"))
    assert run_statuses(cli) == ["interrupted"]


def test_ctrl_c_while_another_program_holds_the_store_says_what_was_not_saved(cli):
    batch, workers = start_stuck(cli, "wait", "hang")
    with holding(cli, "BEGIN IMMEDIATE"):
        cli.write("go", "")
        assert "Waiting for results.db" in batch.stderr.readline()
        batch.send_signal(signal.SIGINT)
        said = finish(batch, 130)
    assert "1 result could not be saved" in said
    assert ADVICE in said
    assert all(map(is_gone, workers))


@pytest.mark.parametrize(
    ("journal", "lock"), [("wal", "BEGIN IMMEDIATE"), ("delete", "BEGIN EXCLUSIVE")]
)
def test_ctrl_c_reaches_a_batch_that_is_waiting_to_begin(cli, journal, lock):
    cli.env["PIPELINE_JOURNAL_MODE"] = journal
    write_batch(cli, *clocks(2))
    cli(*SOLVE)
    with holding(cli, lock):
        batch = cli.start(*SOLVE)
        assert "Waiting for results.db" in batch.stderr.readline()
        batch.send_signal(signal.SIGINT)
        finish(batch, 130)
    assert run_statuses(cli) == ["finished"]


def test_ctrl_c_in_the_middle_of_a_query_frees_the_store(cli):
    def interrupt(cursor, statement, parameters, context):
        cursor.execute(statement, parameters)
        raise Interrupted

    with open_store(str(cli.folder / "results.db"), Access.CREATE) as store:
        store.backend.keep_waiting = lambda: False
        with pytest.raises(Interrupted) as held, store.writing() as connection:  # noqa: PT012
            connection.exec_driver_sql("UPDATE counters SET last_id = 9")
            event.listen(connection.engine, "do_execute", interrupt, once=True)
            connection.exec_driver_sql("SELECT * FROM counters WHERE last_id > ?", (0,))
        with store.writing() as connection:
            assert connection.exec_driver_sql("SELECT max(last_id) FROM counters").scalar() == 0
        del held  # Until now its traceback kept the cursor alive, as in a batch that is stopping.
