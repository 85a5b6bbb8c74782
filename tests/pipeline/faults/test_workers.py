"""Whatever befalls a worker costs at most the instance in its hands."""

import os
import re
import signal
from contextlib import closing
from itertools import chain

import psutil
import pytest

from pipeline.inputs.plugins import load_rulebook
from pipeline.workers.executor import Job
from pipeline.workers.local import LocalPool
from solver import Engine, Limits
from tests.pipeline.faults.support import (
    SOLVE,
    TROUBLE,
    await_trouble,
    clocks,
    count,
    finish,
    is_gone,
    query,
    run_statuses,
    statuses,
    troubled,
    write_batch,
)
from tests.support import wait_for

MIB = 2**20
BIG_TOWER = "fruitcake lkjihg fedcb a word=abcdefghijkl"
BIG_WATER = "water 500001 1000003 999983 999979 999961 999959"
BIG_BOARD = "chess PPPPPP/PPPPPP/PPPPPP/PPPPPP/PPPPPP/K5"


@pytest.fixture
def pool_of(tmp_path, monkeypatch):
    """A pool of one worker, which knows the trouble plugin."""
    monkeypatch.chdir(tmp_path)

    def make(limits, engine=Engine.AUTO, start_method=None):
        rulebook = load_rulebook([TROUBLE])
        job = Job(engine, limits, rulebook.files, rulebook.plugin_hashes)
        return closing(LocalPool(job, 1, start_method))

    return make


def attempt(pool, *lines):
    outcomes = sorted(chain(*pool.run(enumerate(lines), lambda: False)))
    assert [outcome.instance_id for outcome in outcomes] == list(range(len(lines)))
    return outcomes


def only_worker(pool, folder):
    attempt(pool, "trouble fragile 1")
    return psutil.Process(troubled(folder, "fragile")[-1])


@pytest.mark.parametrize(
    ("engine", "line"),
    [
        ("python", BIG_TOWER),
        ("bfs", BIG_TOWER),
        ("bidirectional", BIG_TOWER),
        ("table", BIG_WATER),
        ("dfs", BIG_BOARD),
        ("auto", BIG_WATER),
    ],
)
@pytest.mark.parametrize(
    ("limits", "status"), [(Limits(0.02), "timeout"), (Limits(60, MIB), "out-of-memory")]
)
def test_every_engine_stops_at_a_limit_and_says_how_far_it_got(
    pool_of, engine, line, limits, status
):
    with pool_of(limits, Engine(engine)) as pool:
        stopped, neighbour = attempt(pool, line, "clock 5 1 1")
    assert (stopped.status, neighbour.status) == (status, "solved")
    assert stopped.states > 0
    assert re.search(f"reached {stopped.states:,} states at depth [0-9]+", stopped.message)


def test_each_kind_of_trouble_spoils_only_its_own_instance(cli, start_method):
    expected = {
        "hang": ("timeout", "no answer within 0.5 s; reached"),
        "freeze": ("timeout", "no answer within 0.5 s"),
        "hog": ("out-of-memory", "no answer within 16 MiB of memory; reached"),
        "segfault": ("crashed", "killed by SIGSEGV"),
        "exit": ("crashed", "exit code 7"),
        "quit": ("crashed", "SystemExit"),
        "shout": ("crashed", "Traceback"),
        "cheat": ("crashed", "path fails replay"),
    }
    lines = []
    for kind in [*expected, "stumble"]:  # Enough easy ones in between that chunks grow large.
        lines += [*clocks(150, first=len(lines)), f"trouble {kind} 1"]
    write_batch(cli, *lines)
    cli(*SOLVE, "-j2", "--timeout", 0.5, "--memory", "16M", code=1)

    rows = query(cli, "SELECT instance, status, message FROM results WHERE status != 'solved'")
    found = {instance.split()[1]: (status, message) for instance, status, message in rows}
    assert found.keys() == expected.keys()
    for kind, (status, cause) in expected.items():
        assert found[kind][0] == status
        assert cause in found[kind][1]
    assert count(cli, "attempts") == len(lines)
    assert count(cli, "solutions") == len(lines) - len(expected)
    assert [len(troubled(cli.folder, kind)) for kind in ("segfault", "exit", "hang")] == [2, 2, 1]


@pytest.mark.parametrize(
    ("start_method", "kills", "status"),
    [("spawn", 1, "solved"), ("fork", 2, "crashed")],
    indirect=["start_method"],
)
def test_an_instance_whose_worker_is_killed_is_tried_once_more(cli, start_method, kills, status):
    write_batch(cli, *clocks(50), "trouble wait 1", *clocks(50, first=50))
    batch = cli.start(*SOLVE, "-j1")
    for time in range(kills):
        await_trouble(cli, "wait", time + 1)
        os.kill(troubled(cli.folder, "wait")[time], signal.SIGKILL)
    cli.write("go", "")
    assert ("SIGKILL" in finish(batch, kills - 1)) == (status == "crashed")
    assert statuses(cli) == dict.fromkeys(clocks(100), "solved") | {"trouble wait 1": status}


def test_a_worker_killed_while_idle_is_replaced_and_nobody_is_blamed(
    pool_of, tmp_path, start_method
):
    with pool_of(Limits(60), start_method=start_method) as pool:
        for _ in range(3):
            only_worker(pool, tmp_path).kill()
        assert [outcome.status for outcome in attempt(pool, *clocks(20))] == ["solved"] * 20


@pytest.mark.parametrize("line", ["clock 5 1 3", f"trouble fine {'9' * 10**6}"], ids=len)
def test_a_worker_that_is_stopped_while_idle_does_not_stall_the_batch(
    pool_of, tmp_path, monkeypatch, line
):
    monkeypatch.setattr("pipeline.workers.handle._STALL_SECONDS", 1)
    with pool_of(Limits(60)) as pool:
        worker = only_worker(pool, tmp_path)
        worker.suspend()
        assert attempt(pool, line)[0].status == "solved"
        assert is_gone(worker)


def test_memory_is_given_back_after_a_search_that_ran_out(pool_of, tmp_path):
    with pool_of(Limits(60, 150 * MIB), Engine.BFS) as pool:
        before = only_worker(pool, tmp_path).memory_info().rss
        assert attempt(pool, BIG_TOWER)[0].status == "out-of-memory"
        assert only_worker(pool, tmp_path).memory_info().rss < before + 30 * MIB


def test_an_instance_is_not_blamed_for_memory_that_earlier_ones_kept(pool_of):
    with pool_of(Limits(60, MIB)) as pool:
        for number in range(3):
            attempt(pool, f"trouble leak {number}")
        assert attempt(pool, "trouble dawdle 1")[0].status == "solved"


def test_a_worker_that_leaks_is_retired(pool_of, tmp_path):
    with pool_of(Limits(60)) as pool:
        outcomes = attempt(pool, *(f"trouble leak {number}" for number in range(12)))
    assert {outcome.status for outcome in outcomes} == {"solved"}
    pids = troubled(tmp_path, "leak")
    assert len(pids) == 12
    assert len(set(pids)) > 1


@pytest.mark.parametrize(
    ("start_method", "failure", "cause"),
    [("spawn", "raise OSError('no licence')", "no licence"), ("fork", "os._exit(3)", "code 3")],
    indirect=["start_method"],
)
def test_workers_that_cannot_start_end_the_run_with_one_error(cli, start_method, failure, cause):
    sabotage = f"\nimport multiprocess\nif multiprocess.parent_process():\n    {failure}\n"
    cli.write("plugin.py", TROUBLE.read_text() + sabotage)
    write_batch(cli, *clocks(10))
    (error,) = cli("solve", "batch.txt", "--plugin", "plugin.py", "-j1", code=2).stderr.splitlines()
    assert error.startswith("error: the workers cannot start")
    assert cause in error
    assert (count(cli, "attempts"), run_statuses(cli)) == (0, ["failed"])


def test_results_do_not_wait_behind_a_slow_search(cli):
    write_batch(cli, *clocks(300), "trouble wait 1", *clocks(300, first=300))
    batch = cli.start(*SOLVE, "-j2")
    await_trouble(cli, "wait")
    wait_for(lambda: count(cli, "attempts") == 600)
    cli.write("go", "")
    finish(batch, 0)
