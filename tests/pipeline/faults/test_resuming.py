"""The same command again does only what is left to do."""

import os

import pytest

from tests.pipeline.faults.support import (
    SOLVE,
    TROUBLE,
    clocks,
    count,
    query,
    statuses,
    write_batch,
)

HUGE = "water 500001 1000003 999983 999979 999961 999959"


def attempted_last(cli):
    last = "SELECT max(id) FROM runs"
    sql = (
        f"SELECT text FROM attempts JOIN instances AS i ON i.id = instance_id AND run_id = ({last})"
    )
    return {text for (text,) in query(cli, sql)}


def test_a_crash_is_tried_again_and_what_is_settled_is_not(cli):
    write_batch(cli, *clocks(2), "water 3 2 4", "trouble fragile 1")
    breaker = cli.write("break", "")
    cli(*SOLVE, code=1)
    breaker.unlink()
    cli(*SOLVE)
    assert attempted_last(cli) == {"trouble fragile 1"}


@pytest.mark.parametrize(
    ("limit", "status"), [(("--timeout", 0.02), "timeout"), (("--memory", "1M"), "out-of-memory")]
)
def test_a_limit_is_not_met_twice_under_the_same_conditions(cli, limit, status):
    write_batch(cli, HUGE)
    for _ in range(2):
        cli(*SOLVE, *limit, code=1)
    assert (statuses(cli), count(cli, "attempts")) == ({HUGE: status}, 1)


def test_a_limit_is_tried_again_when_the_limits_the_engine_or_the_solver_differ(cli):
    write_batch(cli, HUGE)
    command = ["solve", "batch.txt", "--timeout", 0.02]
    changes = (), ("--timeout", 0.03), ("--memory", "1M"), ("--engine", "python"), SOLVE[2:]
    for change in changes:
        command += change
        cli(*command, code=1)
        assert attempted_last(cli) == {HUGE}


def test_an_edited_plugin_is_a_different_solver(cli):
    write_batch(cli, *clocks(1), "trouble fine 1")
    for edit in ("", "# Edited.\n"):
        cli.write("plugin.py", TROUBLE.read_text() + edit)
        cli("solve", "batch.txt", "--plugin", "plugin.py")
    assert attempted_last(cli) == {"trouble fine 1"}


def test_a_later_failure_does_not_hide_a_solution(cli):
    write_batch(cli, "trouble fragile 1")
    cli(*SOLVE)
    cli.write("break", "")
    cli(*SOLVE, "--force", code=1)
    assert query(cli, "SELECT status FROM attempts ORDER BY id") == [("solved",), ("crashed",)]
    assert [(row["status"], row["length"]) for row in cli.json("report")] == [("solved", 3)]


def test_files_are_followed_through_edits_moves_and_deletions(cli):
    names = "kept", "edited", "moved", "deleted"
    files = [cli.write(f"in/{name}.txt", line) for name, line in zip(names, clocks(4), strict=True)]
    cli.write("in/list.txt", "water 1 2 3\nwater 1 3 4\nwater 1 4 5\n")
    cli("solve", "in")
    ids = {row["instance"]: row["id"] for row in cli.json("report")}

    _, edited, moved, deleted = files
    before = edited.stat()
    edited.write_text("clock 6 1 4")  # Neither its size nor its time gives the edit away.
    os.utime(edited, ns=(before.st_atime_ns, before.st_mtime_ns))
    cli.write("in/deeper/moved.txt", moved.read_text())
    moved.unlink()
    deleted.unlink()
    cli.write("in/list.txt", "water 1 4 5\nwater 1 2 3\n")
    cli("solve", "in")

    assert attempted_last(cli) == {"clock 6 1 4"}
    assert {row["source"].rpartition("/in/")[2]: row["id"] for row in cli.json("report")} == {
        "kept.txt": ids["clock 5 1 3"],
        "edited.txt": 8,
        "deeper/moved.txt": ids["clock 7 1 3"],
        "list.txt:1": ids["water 1 4 5"],
        "list.txt:2": ids["water 1 2 3"],
    }
    assert count(cli, "solutions") == 8
