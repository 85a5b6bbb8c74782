"""Batches on one healthy cluster of two workers, which must outlive them all."""

import os
import signal
import socket
from contextlib import closing

import psutil
import pytest

from pipeline.inputs.plugins import load_rulebook
from pipeline.workers.cluster import open_cluster
from pipeline.workers.executor import Job, TablePlan
from solver import Engine, Limits, kernels
from tests.pipeline.cluster.support import Cluster, answers
from tests.pipeline.faults.support import (
    SOLVE,
    TROUBLE,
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
from tests.pipeline.plugins.support import BOARDS, RUSH_HOUR
from tests.support import wait_for


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    with closing(Cluster(tmp_path_factory.mktemp("cluster"))) as cluster:
        cluster.workers = [
            cluster.add_worker(name, "--no-nanny", "--memory-limit", "700MiB") for name in "ab"
        ]
        cluster.await_workers(*"ab")
        yield cluster


@pytest.fixture
def cluster(shared):
    for trace in (*shared.folder.glob("*.pids"), *shared.folder.glob("go")):
        trace.unlink()
    yield shared
    assert not any(map(is_gone, shared.workers))


def attempt(cluster, tasks, limits=Limits(60), wait_seconds=60):  # noqa: B008
    """Each list of outcomes that the executor yields."""
    rulebook = load_rulebook([TROUBLE])
    job = Job(Engine.AUTO, limits, rulebook.files, rulebook.plugin_hashes)
    with open_cluster(cluster.address, job, None, wait_seconds) as executor:
        executor.prepare(TablePlan((), limits), lambda: None)
        yield from executor.run(tasks, lambda: False)


def test_a_cluster_gives_the_answers_of_one_machine(cluster, cli):
    towers = [f"fruitcake {start} word=cakes" for start in ("sek ac -", "c ka se", "- - sacke")]
    write_batch(cli, *towers, *clocks(300), "water 4 5 3", "water 1 4 6", "chess N4/1B1R1/P4/5")
    cli("solve", "batch.txt", "--engine", "table", "--cluster", cluster.address)
    cli("solve", "batch.txt", "--engine", "table", "--db", "local.db")

    rows = cli.json("report")
    assert answers(rows) == answers(cli.json("report", "--db", "local.db"))
    assert rows[0]["engine"] == ("python" if kernels.problem() else "table")
    assert query(cli, "SELECT DISTINCT host FROM attempts") == [(socket.gethostname(),)]
    assert query(cli, "SELECT workers, memory FROM runs") == [(2, None)]


def test_troubles_spoil_their_own_instances_and_no_worker(cluster):
    expected = {
        "trouble segfault 1": "crashed",
        "trouble exit 1": "crashed",
        "trouble shout 1": "crashed",
        "trouble freeze 1": "timeout",
        "trouble hog 1": "out-of-memory",
        "trouble stumble 1": "solved",
    }
    lines = [*clocks(100), *expected, *clocks(100, first=100)]
    batches = attempt(cluster, enumerate(lines), Limits(2, 20 * 2**20))
    found = [(lines[outcome.instance_id], outcome.status) for some in batches for outcome in some]
    assert sorted(found) == sorted((dict.fromkeys(lines, "solved") | expected).items())


def test_the_default_memory_is_the_workers_share(cluster):
    from distributed import Client

    from pipeline.workers.cluster.dask_tasks import _memory_share
    from pipeline.workers.machine import memory_share

    with Client(cluster.address, set_as_default=False) as client:
        shares = client.gather(client.map(_memory_share, [1, 1000]))
    assert shares == [min(700 * 2**20, memory_share()), memory_share(1000)]


def test_tasks_are_drawn_only_as_fast_as_they_are_answered(cluster):
    drawn = answered = 0

    def endless():
        nonlocal drawn
        while True:
            drawn += 1
            yield drawn, f"trouble dawdle {drawn}"

    with closing(attempt(cluster, endless())) as batches:
        while answered < 6:
            answered += len(next(batches))
            assert drawn - answered <= 8


def test_a_slow_search_holds_up_nothing_else_and_ctrl_c_ends_it(cluster, cli):
    write_batch(cli, *clocks(400), "trouble wait 1", *clocks(400, first=400))
    process = cli.start(*SOLVE, "--cluster", cluster.address)
    search = psutil.Process(wait_for(lambda: troubled(cluster.folder, "wait"))[0])
    wait_for(lambda: count(cli, "attempts") == 800)

    process.send_signal(signal.SIGINT)
    assert "Finished results are saved" in finish(process, 130)
    wait_for(lambda: is_gone(search), seconds=30)

    (cluster.folder / "go").touch()
    assert "Searched 1 instance;" in cli(*SOLVE, "--cluster", cluster.address).stdout
    assert set(statuses(cli).values()) == {"solved"}
    assert run_statuses(cli) == ["interrupted", "finished"]


def test_a_worker_that_stays_paused_gives_up_its_chunk(cluster):
    from distributed import Client

    def set_pause_fraction(fraction, dask_worker):
        dask_worker.memory_manager.memory_pause_fraction = fraction

    batches = attempt(cluster, [(1, "trouble wait 1")], wait_seconds=2)
    with Client(cluster.address, set_as_default=False) as client, closing(batches):
        wait_for(lambda: next(batches) or troubled(cluster.folder, "wait"))
        holder = psutil.Process(troubled(cluster.folder, "wait")[0]).ppid()
        paused = [address for address, pid in client.run(os.getpid).items() if pid == holder]
        try:
            client.run(set_pause_fraction, 0.001, workers=paused)
            wait_for(lambda: next(batches) or len(troubled(cluster.folder, "wait")) == 2)
            assert psutil.Process(troubled(cluster.folder, "wait")[1]).ppid() != holder
            (cluster.folder / "go").touch()
            assert [outcome.status for some in batches for outcome in some] == ["solved"]
        finally:
            client.run(set_pause_fraction, 0.8, workers=paused)


def test_a_worker_that_others_keep_busy_is_named_and_gives_up_its_chunk(cluster, capsys):
    from distributed import Client, Event

    job = Job(Engine.AUTO, Limits(60), (), {})
    with (
        Client(cluster.address, set_as_default=False) as client,
        open_cluster(cluster.address, job, None, 1) as executor,
    ):
        executor.prepare(TablePlan((), job.limits), lambda: None)
        wait_for(lambda: executor._members.refresh() or len(executor._members.available()) == 2)
        done = Event(client=client)
        theirs = client.submit(done.wait, 60, workers=["a"])
        try:
            wait_for(client.call_stack)
            tasks = [(hour, f"clock 12 1 {hour}") for hour in range(1, 13)]
            outcomes = [each for some in executor.run(tasks, lambda: False) for each in some]
            assert not theirs.done()
        finally:
            done.set()
    assert [outcome.status for outcome in outcomes] == ["solved"] * 12
    assert "is busy with other tasks" in capsys.readouterr().err


def test_a_killed_command_leaves_no_search_running(cluster, cli):
    write_batch(cli, "trouble hang 1")
    process = cli.start(*SOLVE, "--cluster", cluster.address)
    search = psutil.Process(wait_for(lambda: troubled(cluster.folder, "hang"))[0])
    process.kill()
    wait_for(lambda: is_gone(search), seconds=30)


def test_the_example_plugin_runs_on_a_cluster(cluster, cli):
    cli("solve", BOARDS, "--plugin", RUSH_HOUR, "--cluster", cluster.address)
    assert query(cli, "SELECT moves FROM results WHERE id = 1") == [("B-1 D-3 C+3 A+4",)]
