import os
import signal
from pathlib import Path

import psutil
import pytest

from tests.support import wait_for

PLUGIN = "--plugin", Path(__file__).with_name("stuck.py")


def blocked(cli):
    path = cli.folder / "pids"
    return list(map(int, path.read_text().split())) if path.exists() else []


def is_gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_a_stuck_row_stops_no_other(cli):
    starts = ["freeze parse", "swallow aside", "program back", "exit aside", "sleep nowhere"]
    for number, start in enumerate(starts):
        cli.write(f"in/{number}/initial_state.txt", f"stuck {start}")
        cli.write(f"in/{number}/solution.txt", "on\non\n" + "back\n" * ("back" in start))
    rows = cli.json("verify", "--each", "in", "--timeout", 0.5, *PLUGIN, code=1)
    verdicts = ["unreadable", "legal", "unreadable", "unreadable", "shortest"]
    assert [row["verdict"] for row in rows] == verdicts
    assert "plugin passed the timeout of 0.5 s" in rows[0]["message"]
    assert rows[2]["message"] == "the plugin stuck passed the timeout of 0.5 s"
    assert rows[3]["message"].endswith("the plugin stuck crashed its process")
    assert len(blocked(cli)) == 5
    wait_for(lambda: all(map(is_gone, blocked(cli))))


def test_a_hint_times_out_in_a_spawned_process(cli):
    cli.env["PIPELINE_START_METHOD"] = "spawn"
    done = cli("hint", cli.write("a.txt", "stuck sleep aside"), "--timeout", 0.2, *PLUGIN, code=1)
    assert "timeout: no answer within 0.2 s" in done.stderr
    assert done.stdout == ""


@pytest.mark.parametrize(
    ("start_method", "send", "number", "code"),
    [
        ("fork", os.killpg, signal.SIGINT, 130),
        ("fork", os.kill, signal.SIGKILL, -9),
        ("spawn", os.kill, signal.SIGKILL, -9),
    ],
)
def test_no_process_outlives_the_command(cli, start_method, send, number, code):
    cli.env["PIPELINE_START_METHOD"] = start_method
    start = cli.write("a.txt", "stuck freeze aside")
    command = cli.start("hint", start, *PLUGIN, start_new_session=True)
    (pid,) = wait_for(lambda: blocked(cli))
    send(command.pid, number)
    assert "Traceback" not in command.communicate(timeout=60)[1]
    assert command.returncode == code
    wait_for(lambda: is_gone(pid))
