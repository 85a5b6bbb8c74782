import csv
import json
from decimal import Decimal

import pytest

from pipeline.results.explorations.describing import histogram
from tests.pipeline.faults.support import count, query
from tests.support import ROOT
from tests.test_docs import blocks

PANCAKES = "--plugin", ROOT / "examples" / "pancakes.py"
LADDER = """
from solver import Puzzle

class Ladder(Puzzle):
    name = "ladder"
    parse = classmethod(lambda cls, words, options: cls())
    arguments = lambda self: "up"
    start = lambda self: 0
    is_goal = lambda self, rung: rung == {top}
    moves = lambda self, rung: [(foot, rung + 1) for foot in "lr" if rung < {top}]
"""


def test_each_source_has_a_row_in_reading_order_and_report_gets_none(cli):
    cli.write("a.txt", "water 3 2 4\nwatr 1\nclock 6 1 4\n")
    cli.write("b.txt", "clock 6 1 4")
    stuck, invalid, clock, same = cli.json("explore", "a.txt", "b.txt", code=1)
    assert clock | {"seconds": None} == {
        "id": 2,
        "instance": "clock 6 1 4",
        "source": f"{cli.folder / 'a.txt'}:3",
        "status": "explored",
        "states": 6,
        "layers": [1, 2, 2, 1],
        "dead": 0,
        "solutions": 2,
        "farthest": ["1"],
        "seconds": None,
        "message": None,
    }
    assert same == clock | {"source": str(cli.folder / "b.txt")}
    assert [stuck[name] for name in ("states", "layers", "dead", "solutions")] == [6, [], 6, 0]
    assert (invalid["id"], invalid["status"], invalid["layers"]) == (None, "invalid", None)
    assert query(cli, "SELECT * FROM results") == []

    table = cli("explore", "a.txt", code=1).stdout.splitlines()
    assert [line.split()[0] for line in table[1:4]] == ["2", "1", "invalid"]
    assert table[-1].startswith("a.txt:2")
    assert [run["instances"] for run in cli.json("runs")] == [2, 0]
    assert "run 1 explored" in cli("compare", 1, 2, code=2).stderr


def test_the_store_answers_only_the_question_that_it_holds(cli):
    def explore(*options):
        (row,) = cli.json("explore", cli.write("p.txt", "pancakes 2 1 3 4"), *PANCAKES, *options)
        return row, count(cli, "explorations")

    two, _ = explore("--examples", 2)
    assert two["layers"] == [1, 3, 6, 11, 3]
    assert explore("--examples", 1) == (two | {"farthest": two["farthest"][:1]}, 1)
    three, stored = explore("--examples", 3)
    assert (three["farthest"][:2], len(three["farthest"]), stored) == (two["farthest"], 3, 2)
    assert explore() == (three, 2)  # There are no more.
    from_start, stored = explore("--from", "start")
    assert (from_start["dead"], from_start["solutions"], stored) == (None, None, 3)
    assert explore("--force")[1] == 4


def test_an_edited_plugin_is_explored_again_and_a_huge_count_is_exact(cli):
    def explore(top, format):
        plugin = cli.write("ladder.py", LADDER.format(top=top))
        return cli("explore", cli.write("l.txt", "ladder up"), "--plugin", plugin, *format).stdout

    (row,) = csv.DictReader(explore(3, ["--format", "csv"]).splitlines())
    assert (row["solutions"], json.loads(row["layers"])) == ("8", [1, 1, 1, 1])
    (row,) = json.loads(explore(20_000, ["--format", "json"]), parse_int=Decimal)
    assert row["solutions"] == 2**20_000
    assert "about 3.98e+6020 shortest solutions" in cli("show", 1, "--plugin", "ladder.py").stdout


def test_written_positions_are_read_back_and_are_as_far_as_was_said(cli):
    cli.write("in.txt", "pancakes 2 1 3 4 5\nwater 4 5 3\n")
    command = "explore", "in.txt", *PANCAKES, "--write", "deep/out"
    done = cli(*command, "--format", "json")
    assert "1 source of water, which cannot start anywhere" in done.stderr
    assert "starting_at" not in done.stderr
    cli("solve", "deep/out", *PANCAKES)
    assert sorted(query(cli, "SELECT instance, length FROM results")) == [
        (f"pancakes {stack}", 5) for stack in json.loads(done.stdout)[0]["farthest"]
    ]

    edited, deleted, *_ = (cli.folder / "deep/out").iterdir()
    edited.write_text("precious")
    deleted.unlink()
    assert "holds something else" in cli(*command, code=2).stderr
    assert (edited.read_text(), deleted.exists()) == ("precious", False)
    assert "is not one" in cli("explore", "in.txt", "--write", "in.txt/out", code=2).stderr


def test_having_nothing_to_write_is_bad_news(cli):
    done = cli("explore", cli.write("in.txt", "water 4 5 3"), "--write", "out", code=1)
    assert "Wrote 0 instances" in done.stderr


def test_check_solves_a_farthest_position_to_test_its_distance(cli):
    cli("explore", cli.write("c.txt", "clock 6 1 4"))
    assert "1 farthest position: 1 confirmed" in cli("check", "--search", "all").stdout
    query(cli, "UPDATE explorations SET layers = '[1,1,1,2,1]', depth = 4")
    assert "explore stored a path of length 4" in cli("check", "--search", "all", code=1).stdout


@pytest.mark.parametrize("layers", [1, 5, 64, 65, 100_001])
def test_a_histogram_fits_the_screen_and_loses_no_position(layers, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    sizes = [10**9, *range(1, layers)]
    lines = list(histogram(sizes))
    assert len(lines) == layers or 10 < len(lines) <= 25
    assert max(map(len, lines)) <= 80
    _, counts, _ = zip(*map(str.split, lines), strict=True)  # Even the smallest has a bar.
    assert sum(int(written.replace(",", "")) for written in counts) == sum(sizes)


def test_the_manuals_queries(cli):
    page = ROOT / "docs" / "exploring.md"
    cli("explore", ROOT / "instances" / "chess" / "chessInitialSetup.txt")
    assert [len(query(cli, sql)) for sql in "".join(blocks(page, "sql")).splitlines()] == [1, 4]
