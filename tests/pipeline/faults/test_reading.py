"""Batches that are solved while they are still being read."""

import os
import signal

import pytest

from pipeline.run.parcels import SOURCES_A_PARCEL
from tests.pipeline.faults.support import (
    SOLVE,
    await_trouble,
    clocks,
    count,
    finish,
    query,
    run_statuses,
    statuses,
    troubled,
    write_batch,
)
from tests.support import needs_kernels, wait_for

FIRST = clocks(20) * (SOURCES_A_PARCEL // 20 + 1)
"""Enough to be sent before the next line is read."""


def test_solving_starts_before_reading_ends_and_ctrl_c_keeps_it(cli):
    write_batch(cli, *FIRST, "trouble late 1")
    batch = cli.start(*SOLVE, "-j1")
    await_trouble(cli, "late")
    wait_for(lambda: count(cli, "attempts") == 20)
    batch.send_signal(signal.SIGINT)
    finish(batch, 130)
    assert run_statuses(cli) == ["interrupted"]
    assert statuses(cli) == dict.fromkeys(FIRST, "solved")


def test_a_reader_that_is_killed_is_replaced_and_each_source_counts_once(cli, start_method):
    lines = [*FIRST, "trouble late 1", *clocks(30)]
    write_batch(cli, *lines)
    batch = cli.start(*SOLVE, cli.write("last.txt", "water 4 5 3"), "-j1")
    await_trouble(cli, "late")
    wait_for(lambda: count(cli, "attempts") == 20)
    os.kill(troubled(cli.folder, "late")[0], signal.SIGKILL)
    cli.write("go", "")
    said = " ".join(finish(batch, 0).split())
    assert f"{len(lines) + 1:,} sources in 2 files" in said
    assert f"solved {len(lines) + 1:,} Searched 32 instances." in said
    in_order = query(cli, "SELECT text FROM instances ORDER BY id")
    assert [text for (text,) in in_order] == [*dict.fromkeys(lines), "water 4 5 3"]


def test_a_plugin_that_kills_the_reader_spoils_only_its_own_source(cli, start_method):
    write_batch(cli, "clock 3 1 2", "trouble fatal 1", "trouble none 1")
    assert (
        "crashed its process while reading this (killed by SIGSEGV)" in cli(*SOLVE, code=1).stdout
    )
    assert [row["status"] for row in cli.json("report", "--sort", "source")] == [
        *("solved", "invalid", "solved")
    ]


@needs_kernels
@pytest.mark.parametrize("cluster", [(), ("--cluster", "local")], ids=["here", "dask"])
def test_a_goal_that_comes_late_gets_its_table(cli, cluster):
    cli.env["PIPELINE_CACHE"] = str(cli.folder / "cache")
    cakes = [f"fruitcake {'ekac'[:n] or '-'} {'ekac'[n:]} - word=cake" for n in range(4)]
    write_batch(cli, *FIRST, "trouble late 1", *cakes)
    batch = cli.start(*SOLVE, "-j1", *cluster)
    await_trouble(cli, "late")
    wait_for(lambda: count(cli, "attempts") == 20)
    cli.write("go", "")
    finish(batch, 0)
    assert query(cli, "SELECT engine FROM results WHERE puzzle = 'fruitcake'") == [("table",)] * 4


def test_a_pipe_that_only_the_command_holds_is_read(cli, start_method):
    near, far = os.pipe()
    os.write(far, b"clock 15 2 14")
    os.close(far)
    finish(cli.start("solve", f"/dev/fd/{near}", pass_fds=[near]), 0)
    os.close(near)
    assert statuses(cli) == {"clock 15 2 14": "solved"}
