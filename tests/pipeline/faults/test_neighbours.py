"""A store as another user sees it, and as another container does."""

import json
import os
import shutil
import subprocess
import sys
from urllib.request import ProxyHandler, build_opener

import pytest

from tests.pipeline.cluster.support import closed_port
from tests.pipeline.faults.support import (
    SOLVE,
    await_trouble,
    clocks,
    finish,
    query,
    run_statuses,
    without_privileges,
    write_batch,
)

_NOBODY = 65534


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a file to another user")
@pytest.mark.parametrize(("journal", "folder"), [("wal", 0o755), ("wal", 0o777), ("delete", 0o755)])
def test_a_user_who_cannot_write_follows_the_owners_batches(cli, journal, folder):
    def page(id):
        place = address.replace("?", f"instances/{id}?")
        return build_opener(ProxyHandler({})).open(place).read().decode()

    cli.env |= {"PIPELINE_JOURNAL_MODE": journal, "PIPELINE_DB": "theirs/results.db"}
    write_batch(cli, *clocks(1))
    cli(*SOLVE, "-j1")
    theirs = cli.folder / "theirs"
    for path, mode in (theirs, folder), (theirs / "results.db", 0o644):
        os.chown(path, _NOBODY, _NOBODY)  # SQLite gives the side files to the same owner.
        path.chmod(mode)
    serve = "serve", "--port", closed_port(), "--no-browser"
    address = cli.start(*serve, preexec_fn=without_privileges).stdout.readline().strip()
    assert "clock 5 1 3" in page(1)
    assert os.listdir(theirs) == ["results.db"]

    write_batch(cli, *clocks(500), "trouble wait 1")
    batch = cli.start(*SOLVE, "-j1")
    await_trouble(cli, "wait")
    assert "clock 504 1 3" in page(500)
    cli.write("go", "")
    finish(batch, 0)
    assert "solved" in page(501)
    assert os.listdir(theirs) == ["results.db"]


@pytest.mark.parametrize("proc", [["--mount-proc"], []], ids=["own /proc", "outer /proc"])
def test_a_run_in_another_pid_namespace_lives_until_it_falls_silent(cli, proc):
    unshare = ["unshare", "--pid", "--fork", *proc]
    if not shutil.which("unshare") or subprocess.run([*unshare, "true"]).returncode:
        pytest.skip("a PID namespace needs privileges")

    def from_container(*command):
        command = [*unshare, sys.executable, "-m", "pipeline", *command]
        return subprocess.run(command, cwd=cli.folder, env=cli.env, capture_output=True, text=True)

    write_batch(cli, "trouble wait 1")
    batch = cli.start(*SOLVE, "-j1")
    await_trouble(cli, "wait")
    assert "still running" in from_container("forget", "--run", "1", "--yes").stderr
    batch.kill()
    batch.wait()
    assert run_statuses(cli) == ["abandoned"]
    query(cli, "UPDATE runs SET updated_at = datetime('now', '-3 minutes')")
    assert json.loads(from_container("runs", "--format", "json").stdout)[0]["status"] == "abandoned"
