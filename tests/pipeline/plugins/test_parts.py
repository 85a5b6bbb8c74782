"""A plugin can do all that a built-in puzzle can, by the same route."""

from pathlib import Path

import pytest

from pipeline.inputs.plugins import load_rulebook
from solver import parse, solve
from solver.marking import mark
from solver.puzzles import BUILT_IN
from solver.reading.entries import is_plugin
from tests.pipeline.plugins.test_commands import get
from tests.solver.reading.support import GRID, listed, read, refusal
from tests.support import needs_kernels

CRATES = Path(__file__).with_name("crates.py")
CATALOG = load_rulebook([CRATES]).catalog
LEVELS = "; one\n#@$ .#\n\n; two\n# @ $.#\n#@@#\n"
READ = {2: "crates #@$-.#", 5: "crates #-@-$.#", 6: None}
SLOW = """
import time
from solver import Clock, Fruitcake

class Slow(Clock):
    name = "slow"

    @classmethod
    def parse(cls, words, options):
        while words[0] == "99":
            try:
                time.sleep(600)
            except Exception:
                pass
        return super().parse(words, options)

class Tart(Fruitcake):
    name = "tart"
"""


@pytest.mark.parametrize("path", ["", "/a.xsb", "/water/a.txt"])
def test_a_reader_gets_raw_text_and_gives_several_instances(path):
    assert listed(LEVELS, path, catalog=CATALOG) == READ
    assert read("crates #@$-.# # mine", path, catalog=CATALOG) == READ[2]
    assert read(GRID, path, catalog=CATALOG).startswith("chess")


def test_a_plugin_reads_the_same_when_it_is_built_in():
    kind = CATALOG["crates"]
    members = {"__module__": "solver.puzzles.crates", "optional_parts": kind.optional_parts}
    built_in = type("Crates", (kind,), members)
    assert not is_plugin(built_in)
    assert listed(LEVELS, catalog={**CATALOG, "crates": built_in}) == READ


@pytest.mark.parametrize("name", BUILT_IN)
def test_a_built_in_puzzle_reads_the_same_as_a_plugin(name):
    kind = BUILT_IN[name]
    twin = type("Twin", (kind,), {"name": "twin", "optional_parts": kind.optional_parts})
    text = {"chess": GRID, "fruitcake": "A: krf\nB: uict\nC: ae"}.get(name, "Easy\n5, 4, 3")
    arguments = read(text, puzzle=name).removeprefix(name)
    assert read(text, catalog={"twin": twin}, puzzle="twin") == f"twin{arguments}"


def test_two_certain_readers_are_a_tie_that_only_a_hint_settles():
    parts = CATALOG["crates"].optional_parts
    twin = type("Twin", (CATALOG["crates"],), {"name": "twin", "optional_parts": parts})
    catalog = {**CATALOG, "twin": twin}
    assert "could be crates or twin" in refusal("#@$.#", catalog=catalog)
    assert read("#@$.#", catalog=catalog, puzzle="twin") == "twin #@$.#"


def test_a_readers_fault_spoils_only_what_is_left_of_its_file():
    assert listed("#@$.#\nraise\n#@$ .#", catalog=CATALOG) == {1: "crates #@$.#", 2: None}


@pytest.mark.parametrize(
    ("text", "verdict"),
    [("rRR", "shortest"), ("right\nR R", "shortest"), ("rlrRR", "longer"), ("lrRR", "illegal")],
)
def test_a_notation_reads_its_own_moves(text, verdict):
    puzzle = parse("crates #@-$-.#", CATALOG)
    assert mark(puzzle, text, solve(puzzle)).verdict == verdict


def test_a_generator_takes_settings_and_a_scene_draws(cli):
    plugin = "--plugin", CRATES
    cli("generate", "crates", "set", "--count", 2, "--set", "gap=3", "--seed", 1, *plugin)
    refused = cli("generate", "crates", "set", "--set", "gaps=3", *plugin, code=2)
    assert "crates has no option 'gaps'; it takes gap" in refused.stderr
    cli("solve", "set", *plugin)
    assert [row["instance"][-6:] for row in cli.json("report")] == ["$---.#"] * 2
    picture = get(cli, CRATES, "/instances/1/steps").json()[-1]["picture"]
    assert [spot["holds"] for spot in picture["spots"][0][-3:]] == ["@", "$", "wall"]
    assert "rgb(1, 2, 3)" in str(picture["ground"])


def test_a_parse_that_blocks_spoils_only_its_own_line(cli):
    cli.write("set.txt", "slow 9 1 2\nslow 99 1 2\nslow 9 1 3\n")
    cli("solve", "set.txt", "--timeout", 0.5, "--plugin", cli.write("slow.py", SLOW), code=1)
    rows = cli.json("report", "--sort", "source")
    assert [row["status"] for row in rows] == ["solved", "invalid", "solved"]
    assert "passed the timeout of 0.5 s" in rows[1]["message"]


@needs_kernels
def test_a_plugin_gets_a_table_and_the_summary_says_what_ran_where_none_suits(cli):
    cli.write("set.txt", "tart ta r t word=tart\nwater 4 5 3\nwater 2 5 3\n")
    done = cli("solve", "set.txt", "--engine", "table", "--plugin", cli.write("slow.py", SLOW))
    assert [row["engine"] for row in cli.json("report")] == ["table", "bfs", "bfs"]
    assert "In place of table, this ran bfs on 2 instances" in done.stdout
    assert "2 of water: the puzzle's instances share no goal" in done.stdout
    cli.write("set.txt", "fruitcake fruitca e k")
    cramped = cli("solve", "set.txt", "--engine", "table", "--memory", "1M")
    assert "1: its tables could not be built within the limits" in cramped.stdout
