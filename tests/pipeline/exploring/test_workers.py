"""Explorations in the pool and on a cluster: how they share the cores, and what they survive."""

import os
import pty
import signal
from contextlib import closing
from itertools import chain

import psutil

from models.records import Question
from pipeline.run.exploring import explore_all
from pipeline.workers.executor import Job
from pipeline.workers.explorer import SpaceAttempter
from pipeline.workers.local import LocalPool
from solver import Engine, Limits
from tests.pipeline.faults.support import (
    TROUBLE,
    await_trouble,
    clocks,
    count,
    finish,
    is_gone,
    query,
    run_statuses,
    troubled,
    write_batch,
)
from tests.support import needs_kernels, wait_for

EXPLORE = "explore", "batch.txt", "--plugin", TROUBLE
ENDLESS = "trouble none 1"
BIG = "fruitcake jihgfedcba - - word=abcdefghij"


class Telling(SpaceAttempter):
    def attempt(self, task):
        return super().attempt(task)._replace(message=(self.job.threads, self.job.limits.memory))


@needs_kernels
def test_small_instances_get_a_core_each_and_big_or_lone_ones_get_all():
    def shares(*instances):
        job = Job(Engine.AUTO, Limits(0.3), (), {}, Question("goal", 1))
        with closing(LocalPool(job, 2, attempter=Telling)) as pool:
            batches = explore_all(pool, list(enumerate(instances)), lambda: False)
            return [outcome.message for outcome in sorted(chain(*batches))]

    (lone,) = shares(*clocks(1))
    small = 1, lone[1] // 2
    assert lone[0] == 2
    assert shares(BIG, *clocks(2)) == [lone, small, small]


def test_a_fault_costs_only_its_own_instance_and_a_limit_is_not_met_twice(cli):
    write_batch(cli, "trouble segfault 1", "trouble freeze 1", "trouble shout 1", *clocks(1))
    rows = cli.json(*EXPLORE, "--timeout", 0.2, "-j", 2, code=1)
    assert [row["status"] for row in rows] == ["crashed", "timeout", "crashed", "explored"]
    assert "died twice" in rows[0]["message"]
    assert "\x1b" not in cli(*EXPLORE, "--timeout", 0.2, "-j", 2, code=1).stdout
    assert [len(troubled(cli.folder, kind)) for kind in ("freeze", "shout")] == [1, 2]


def test_an_endless_space_ends_at_the_limit_and_another_limit_tries_again(cli):
    write_batch(cli, ENDLESS)
    for size in "1M", "2M":
        (row,) = cli.json(*EXPLORE, "--memory", size, code=1)
        assert (row["status"], row["states"]) == ("out-of-memory", None)
        assert f"{size[0]} MiB" in row["message"]


def test_ctrl_c_saves_what_has_finished_and_leaves_no_worker(cli):
    write_batch(cli, *clocks(3), "trouble freeze 1")
    process = cli.start(*EXPLORE, "-j", 2, start_new_session=True)
    await_trouble(cli, "freeze")
    wait_for(lambda: count(cli, "explorations") == 3)
    workers = psutil.Process(process.pid).children()
    os.killpg(process.pid, signal.SIGINT)
    assert "Finished results are saved" in finish(process, 130)
    assert all(map(is_gone, workers))
    assert run_statuses(cli) == ["interrupted"]


def test_a_cluster_explores_and_its_progress_reaches_the_terminal(cli):
    write_batch(cli, *clocks(3), "trouble exit 1", ENDLESS)
    terminal, far_end = pty.openpty()
    cli.env["TERM"] = "xterm"
    process = cli.start(*EXPLORE, "--cluster", "local", "-j", 2, stderr=far_end)
    os.close(far_end)
    with open(terminal, "rb", buffering=0) as screen:
        seen = b""
        while b" states" not in seen:
            seen += screen.read(4096)
        wait_for(lambda: screen.read(4096) and count(cli, "explorations") == 4)
        process.terminate()
        assert process.wait(60) == 130
    assert b"depth " in seen
    statuses = query(cli, "SELECT status, states FROM spaces ORDER BY id")
    assert statuses == [("explored", 5), ("explored", 6), ("explored", 7), ("crashed", None)]
