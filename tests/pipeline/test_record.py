"""A run keeps what happened in it, whatever later runs and edits do."""

import pytest

from tests.models.conftest import location, make_database, server  # noqa: F401

FILES = {"a.txt": "water 4 5 3", "bad.txt": "water x", "list.txt": "clock 9 1 2\nwater 4 5 3\n"}


@pytest.fixture
def cli(cli, location):  # noqa: F811
    cli.env["PIPELINE_DB"] = location
    for name, text in FILES.items():
        cli.write(f"in/{name}", text)
    return cli


def record(cli, run):
    rows = cli.json("report", "--run", run)
    return [(row["source"].rpartition("/")[2], row["status"], row["run"]) for row in rows]


def test_later_runs_neither_add_to_a_record_nor_take_from_it(cli):
    cli("solve", "in", code=1)
    first = cli.json("report", "--run", 1)
    assert first == cli.json("report")

    cli.write("in/copy.txt", FILES["a.txt"])
    cli("solve", "in", code=1)
    assert record(cli, 2) == [("copy.txt", "solved", 1), ("bad.txt", "invalid", 2)]

    cli.write("in/bad.txt", "water 1 2 3")
    cli.write("in/list.txt", "clock 8 1 2\nwater 4 5 3\n")
    (cli.folder / "in/a.txt").unlink()
    cli("solve", "in")
    assert record(cli, 3) == [("bad.txt", "solved", 3), ("list.txt:1", "solved", 3)]
    cli("solve", "in/copy.txt", "--force")
    assert record(cli, 4) == [("copy.txt", "solved", 4)]

    assert cli.json("report", "--run", 1) == first
    assert [line.split()[-4] for line in cli("runs").stdout.splitlines()[1:3]] == ["1", "1"]


@pytest.mark.parametrize("command", [["explore"], ["bench", "--engine=python", "--repeat=1"]])
def test_every_kind_of_run_keeps_the_files_that_it_could_not_read(cli, command):
    cli(*command, "in", code=1)
    assert ("bad.txt", "invalid", 1) in record(cli, 1)
    assert cli.json("report") == []


def test_forgetting_a_file_or_a_run_takes_just_its_part_of_the_record(cli):
    cli("solve", "in", code=1)
    (cli.folder / "in/bad.txt").unlink()
    cli.write("in/copy.txt", FILES["a.txt"])
    cli("solve", "in")
    assert "Deleted 1 reading" in cli("forget", "--source", "bad.txt", "--yes").stdout
    assert "Deleted 1 source." in cli("forget", "--source", "a.txt", "--yes").stdout
    assert [source for source, *_ in record(cli, 1)] == ["list.txt:2", "list.txt:1"]
    cli("forget", "--run", 2, "--yes")
    assert len(cli.json("report")) == 3
    assert "is sound" in cli("check").stdout
