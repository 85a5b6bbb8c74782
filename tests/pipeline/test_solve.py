"""`pipeline solve` on real files, real workers and a real store."""

import os
import random
import sqlite3
import sys
from contextlib import closing

import pytest

from solver import Fruitcake, solve
from tests.support import ROOT, needs_kernels


def rows_by_source(cli, *args):
    return {os.path.relpath(row["source"], cli.folder): row for row in cli.json("report", *args)}


@needs_kernels
def test_the_sample_instances_are_all_settled(cli):
    done = cli("solve", ROOT / "instances")
    assert done.stderr == ""  # No progress bar in a pipe.
    rows = cli.json("report")
    assert {row["puzzle"] for row in rows} == {"chess", "clock", "fruitcake", "water"}
    assert {row["status"] for row in rows} == {"solved", "unsolvable"}
    assert sorted({row["id"] for row in rows})[:100] == list(range(1, 101))
    cli("export", 42, "solution.txt")
    assert (cli.folder / "solution.txt").stat().st_size > 0


def test_a_bad_line_spoils_only_itself(cli):
    cli.write("in/jugs.txt", "# jugs\nwater 4 5 3\nwater 4 5 -3\nwatr 4 5 3\nwater 3 6 4\n")
    done = cli("solve", "in", code=1)
    assert "in/jugs.txt:3: capacity must be positive, got -3" in done.stdout
    assert "pipeline report --status invalid" in done.stdout
    rows = rows_by_source(cli)
    assert {source: (row["id"], row["status"]) for source, row in rows.items()} == {
        "in/jugs.txt:2": (1, "solved"),
        "in/jugs.txt:3": (None, "invalid"),
        "in/jugs.txt:4": (None, "invalid"),
        "in/jugs.txt:5": (2, "unsolvable"),
    }
    assert rows["in/jugs.txt:3"]["message"].endswith(
        "jugs.txt:3: capacity must be positive, got -3"
    )


def test_one_instance_in_two_files_has_one_id_and_is_solved_once(cli):
    cli.write("in/a.water", "4 5 3")
    cli.write("in/b.txt", "water 4 5 3")
    assert "Searched 1 instance." in cli("solve", "in").stdout
    assert [(row["id"], row["length"]) for row in cli.json("report")] == [(1, 6), (1, 6)]


def test_solving_again_follows_the_files(cli):
    for name, amount in (("kept", 1), ("edited", 2), ("removed", 3), ("excluded", 5)):
        cli.write(f"in/{name}.txt", f"water {amount} 5 3")
    cli.write("in/list.txt", "clock 9 1 2\nclock 9 1 3\nclock 9 1 4\n")
    cli.write("in-too/other.txt", "clock 9 1 5")
    cli("solve", "in", "in-too", "--label", "first")
    before = rows_by_source(cli)

    edited = cli.folder / "in/edited.txt"
    times = edited.stat()
    edited.write_text("water 4 5 3")
    os.utime(edited, ns=(times.st_atime_ns, times.st_mtime_ns))
    (cli.folder / "in/removed.txt").unlink()
    cli.write("in/list.txt", "clock 9 1 4\nclock 9 1 2\n")
    assert "Searched 1 instance;" in cli("solve", "in", "--exclude", "excluded*").stdout

    after = rows_by_source(cli)
    assert set(before) - set(after) == {"in/removed.txt", "in/list.txt:3"}
    assert after["in/kept.txt"] == before["in/kept.txt"]
    assert after["in/list.txt:1"]["id"] == before["in/list.txt:3"]["id"]
    assert (after["in/edited.txt"]["id"], after["in/edited.txt"]["run"]) == (9, 2)
    assert len(cli.json("report", "--run", "first")) == 8
    assert cli("export", before["in/removed.txt"]["id"], "-").stdout == "0 0\nfill(2)\n0 3\n"


def test_the_same_bytes_under_other_options_are_another_instance(cli):
    cli.write("numbers.txt", "5 3 4")
    cli.write("towers.txt", "fruitcak\ne\n-\n")
    cli("solve", "numbers.txt", "towers.txt", "--puzzle", "clock")
    cli("solve", "numbers.txt", "towers.txt", "--puzzle", "water", "--set", "tower=any", code=0)
    assert [row["instance"] for row in cli.json("report")] == [
        "water 5 3 4",
        "fruitcake fruitcak e - tower=any",
    ]


def test_force_solves_again_with_the_engine_asked_for(cli):
    cli.write("a.txt", "water 4 5 3")
    cli("solve", "a.txt")
    cli("solve", "a.txt", "--force", "--engine", "python")
    assert [(row["engine"], row["run"]) for row in cli.json("report")] == [("python", 2)]


def test_results_from_another_solver_stand_and_are_mentioned(cli):
    cli.write("in/one.txt", "water 3 6 4")
    cli.write("in/two.txt", "water 4 5 3\nclock 9 1 2")
    cli("solve", "in")
    assert "Another version" not in cli("solve", "in").stdout
    with closing(sqlite3.connect(cli.folder / "results.db")) as store, store:
        store.execute("UPDATE runs SET solver_hash = 'older'")
    assert "Another version of the solver settled 3 of those" in cli("solve", "in").stdout


@needs_kernels
def test_a_big_batch_shares_a_table_and_gives_the_same_answers(cli):
    rng = random.Random(0)
    starts = {"".join(rng.sample("marzipan//", 10)) for _ in range(9000)}
    puzzles = [Fruitcake(tuple(start.split("/")), word="marzipan") for start in sorted(starts)]
    cli.write("many.txt", "".join(f"{puzzle}\n" for puzzle in puzzles))
    cli.env["PIPELINE_CACHE"] = str(cli.write("unwritable", ""))
    assert "Set-up of distance tables" in cli("solve", "many.txt", "-j", 3).stdout

    rows = cli.json("report")
    assert [(row["id"], row["instance"]) for row in rows] == list(enumerate(map(str, puzzles), 1))
    assert {row["engine"] for row in rows} == {"table"}
    assert [row["length"] for row in rows[::300]] == [solve(p).length for p in puzzles[::300]]
    assert "Searched 0 instances" in cli("solve", "many.txt").stdout


def test_numbers_past_64_bits_and_long_answers_survive_the_store(cli):
    cli.write("a.txt", f"water {10**30} {10**30 + 7} 7\nclock 300000 1 120001\n")
    cli("solve", "a.txt")
    assert cli("export", 1, "-").stdout.splitlines()[-1] == f"{10**30} 7"
    lines = cli("export", 2, "-").stdout.splitlines()
    assert (lines[1::2], lines[-1]) == (["forward"] * 120_000, "120001")


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (["nowhere"], "nowhere: no such file or folder"),
        (["empty"], "no instance files"),
        (["a.txt", "--puzzle", "go"], "unknown puzzle 'go'"),
        (["a.txt", "--set", "tower=D"], "tower must be one of"),
        (["a.txt", "--set", "colour=red"], "--set takes NAME=VALUE"),
        (["a.txt", "--memory", "lots"], "not a size"),
        (["a.txt", "--timeout", "nan"], "not a positive number"),
        (["a.txt", "--db", "a.txt"], "not a database"),
    ],
)
def test_a_mistake_is_named(cli, args, cause):
    source = cli.write("a.txt", "water 4 5 3")
    cli.write("empty/picture.png", "")
    assert cause in cli("solve", *args, code=2).stderr
    assert source.read_text() == "water 4 5 3"


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_a_terminal_gets_a_progress_bar(cli):
    cli.write("a.txt", "water 4 5 3")
    cli.env["TERM"] = "xterm"
    ours, theirs = os.openpty()
    assert cli.start("solve", "a.txt", stderr=theirs).wait() == 0
    assert b"Solving" in os.read(ours, 1 << 16)
    os.close(ours)
    os.close(theirs)


@needs_kernels
def test_a_set_up_that_fails_says_so_and_what_ran_instead(cli, tmp_path):
    cli.env["PIPELINE_CACHE"] = str(tmp_path / "cache")
    cli.write("in.txt", "fruitcake fruitca ek -")
    said = cli("solve", "in.txt", "--engine", "table", "--memory", "1M").stdout
    assert "Set-up of distance tables failed after" in said
    assert "past the limit of 1 MiB.\n  Without them, this ran bfs on 1 instance." in said


def test_the_three_commands_do_not_load_the_libraries_of_the_pages(cli):
    cli.env["PYTHONPROFILEIMPORTTIME"] = "1"
    cli.write("in.txt", "water 4 5 3")
    for command in ("solve", "in.txt"), ("report",), ("export", 1):
        imported = {line.split()[-1] for line in cli(*command).stderr.splitlines()}
        assert imported & {"typer", "pydantic", "fastapi", "alembic"} == {"typer"}
