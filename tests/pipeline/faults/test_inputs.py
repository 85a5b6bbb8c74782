"""Folders as they really are, and text that tries to be more than text."""

import csv
import io
import os
import re
import subprocess
import sys
import tracemalloc
from pathlib import Path

import pytest

from pipeline.inputs.files import Found
from solver import InvalidInstance
from tests.pipeline.faults.support import (
    SOLVE,
    TROUBLE,
    await_trouble,
    clocks,
    finish,
    statuses,
    without_privileges,
    write_batch,
)


def by_name(cli):
    return {row["source"].rpartition("/in/")[2]: row for row in cli.json("report")}


def test_each_odd_entry_is_reported_and_the_rest_is_solved(cli):
    folder = cli.write("in/good.txt", "clock 15 2 14").parent
    cli.write("in/caf\udce9.txt", "clock 12 1 6")
    cli.write("in/binary.txt", bytes(range(256)) * 4)
    cli.write("in/secret.txt", "clock 9 1 2").chmod(0)
    cli.write("in/closed/inner.txt", "clock 9 1 3").parent.chmod(0)
    os.mkfifo(folder / "fifo.txt")
    (folder / "loop").symlink_to(folder)
    (folder / "self.txt").symlink_to("self.txt")
    (folder / "dangling.txt").symlink_to("nowhere")
    causes = {
        "binary.txt": "binary|not text",
        "secret.txt": "Permission denied",
        "closed": "Permission denied",
        "fifo.txt": "not a regular file",
        "loop": "loop",
        "self.txt": "symbolic links",
        "dangling.txt": "No such file",
    }
    for _ in range(2):  # The second run must not take any of them for gone.
        said = finish(cli.start("solve", "in", preexec_fn=without_privileges), 1)
        rows = by_name(cli)
        assert [rows.pop(name)["status"] for name in ("good.txt", r"caf\xe9.txt")] == ["solved"] * 2
        assert rows.keys() == causes.keys()
        for name, cause in causes.items():
            assert rows[name]["status"] == "invalid"
            assert re.search(cause, rows[name]["message"])
            assert name in said
    (folder / "closed").chmod(0o700)


def test_files_whose_names_are_spelt_alike_keep_their_own_rows(cli):
    def solve(*names):
        for name in names:
            cli.write(f"in/{name}", texts.setdefault(name, clocks(1, len(texts))[0]))
        cli("solve", "in")
        rows = {name: row["instance"] for name, row in by_name(cli).items()}
        assert sorted(rows.values()) == sorted(texts.values())
        return rows

    texts, latin, literal = {}, "caf\udce9", r"caf\xe9"
    assert solve(latin) == {literal: texts[latin]}
    assert solve(literal) == {literal: texts[literal], f"{literal}~1": texts[latin]}
    assert cli("export", 1, f"in/{latin}", code=2).stderr.count("is an input") == 1

    pairs = [f"{folder}.d/{name}" for folder in (latin, literal) for name in (latin, literal)]
    solve(*pairs, f"{literal}~1", f"{latin}~01")
    for name in (literal, pairs[1]):
        (cli.folder / "in" / name).unlink()
        del texts[name]
    assert solve()[literal] == texts[latin]


def test_a_file_that_vanishes_before_it_is_read_is_reported(cli):
    pipe, doomed = cli.folder / "in/first.txt", cli.write("in/second.txt", "clock 9 1 2")
    os.mkfifo(pipe)
    batch = cli.start("solve", pipe, doomed)
    with pipe.open("w") as writer:  # The batch has seen both, and waits here.
        doomed.unlink()
        writer.write("clock 9 1 3")
    finish(batch, 1)
    rows = by_name(cli)
    assert rows["first.txt"]["status"] == "solved"
    assert "No such file" in rows["second.txt"]["message"]


def test_input_past_a_limit_is_refused_by_the_limits_name(cli):
    limits = {
        "64 KiB": "water 1 " + "2 " * 40_000,
        "100 digits": f"clock {'9' * 101} 1 2",
        "26 x 26": "chess " + "/".join(["N"] * 27),
        "26 letters": f"fruitcake {'a' * 27} - - word={'a' * 27}",
        "10,000,000 moves": "clock 100000000 1 50000000",
        "64 MiB": "",
    }
    for limit, text in limits.items():
        path = cli.write(f"in/{limit}.txt", text)
    os.truncate(path, 2**40)
    cli("solve", "in", code=1)
    for limit, row in zip(sorted(limits), cli.json("report", "--sort", "source"), strict=True):
        assert row["status"] == "invalid"
        assert limit in row["message"].rpartition(".txt")[2]


def test_a_file_past_the_limit_is_not_read_into_memory(cli):
    os.truncate(path := cli.write("huge.txt", ""), 2**30)
    tracemalloc.start()
    try:
        with pytest.raises(InvalidInstance, match="64 MiB"):
            Found(str(path)).read()
        assert tracemalloc.get_traced_memory()[1] < 2**20
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("paths", [["."], [".", "--include", "*"], ["batch.txt", "store"]])
def test_a_batch_never_opens_its_own_store_as_input(cli, paths):
    """Closing it would drop the batch's locks, and the next reader would delete its log."""
    write_batch(cli, "trouble wait 1")
    cli.write("store", "")
    batch = cli.start("solve", *paths, "--plugin", TROUBLE, "--db", "store")
    await_trouble(cli, "wait")
    cli("report", "--db", "store")
    assert (cli.folder / "store-wal").exists()
    cli.write("go", "")
    finish(batch, 0)
    assert [row["status"] for row in cli.json("report", "--db", "store")] == ["solved"]


@pytest.mark.parametrize("entry", ["script", "module"])
def test_a_users_own_modules_do_not_stand_in_for_ours(cli, entry):
    cli.env["PIPELINE_START_METHOD"] = "spawn"  # Then the workers import everything too.
    for name in ("models", "solver", "migrations", "psutil"):
        cli.write(f"{name}.py", "raise SystemExit('imported the wrong module')")
    write_batch(cli, *clocks(2))
    script = [Path(sys.executable).with_name("pipeline")]
    command = script if entry == "script" else [sys.executable, "-m", "pipeline"]
    subprocess.run([*command, "solve", ".", "-j1"], cwd=cli.folder, env=cli.env, check=True)
    assert statuses(cli) == dict.fromkeys(clocks(2), "solved")


def test_a_report_into_a_closed_pipe_ends_quietly(cli):
    write_batch(cli, *clocks(3000))
    cli(*SOLVE)
    for format in ("table", "csv"):
        report = cli.start("report", "--format", format, "--limit", 3000)
        report.stdout.readline()
        report.stdout.close()
        assert (report.stderr.read(), report.wait()) == ("", 0)


def test_names_and_messages_stay_text_wherever_they_go(cli):
    cli.write("in/[bold]\x1b[2J|`a`\n.txt", "=cmd|\x1b]0;title\x07")
    cli.write("in/=1+1.txt", "trouble shout 1")
    said = cli("solve", "in", "--plugin", TROUBLE, "--label", "\x1b[2J", code=1).stdout
    assert r"[bold]\x1b[2J" in said
    table, comma, markdown = (
        cli("report", "--format", format).stdout for format in ("table", "csv", "markdown")
    )
    shown = cli("show", 1, "--plugin", TROUBLE).stdout
    forgotten = cli("forget", "--run", 1, "--dry-run").stdout
    for text in (said, table, comma, markdown, shown, forgotten):
        assert text.replace("\n", "").isprintable()
    assert "=[red]" in shown
    cells = [cell for row in csv.reader(io.StringIO(comma)) for cell in row]
    assert not any(cell.startswith(("=", "+", "-", "@")) for cell in cells)
    bars = [len(re.findall(r"(?<!\\)\|", line)) for line in markdown.splitlines()]
    assert bars == [14] * 4
