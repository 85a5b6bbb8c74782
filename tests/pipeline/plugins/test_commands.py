"""A user's puzzle through every command."""

import shlex

import multiprocess
import pytest
from fastapi.testclient import TestClient

from models.database import open_store
from pipeline.web.app import create_app
from tests.pipeline.faults.support import statuses, write_batch
from tests.pipeline.plugins.support import BOARDS, RUSH_HOUR, importing, install_plugin
from tests.pipeline.web.archives import site_over

PLUGIN = ("--plugin", RUSH_HOUR)
FIRST = BOARDS / "first.rush-hour"
METHODS = ("start", "moves", "is_goal", "apply", "why_unsolvable", "canonical", "goals", "kernel")

FAULTY = f"""
from dataclasses import dataclass
from solver import Puzzle

@dataclass
class Faulty(Puzzle):
    '''`faulty moves` is a step from 0 to 1, under rules whose `moves` raises.'''
    name = "faulty"
    method: str

    @classmethod
    def parse(cls, words, options): return cls(*words)
    def arguments(self): return self.method
    def start(self): return 0
    def moves(self, state): yield "step", 1
    def is_goal(self, state): return state == 1

    def __getattribute__(self, name):
        if name in {(*METHODS, "goal_key", "draw_state")} and name == self.method:
            raise RuntimeError(f"no {{name}} today")
        return super().__getattribute__(name)
"""


def get(cli, plugin, address):
    with open_store(str(cli.folder / "results.db")) as store:
        site = site_over(store, plugin)
        return TestClient(create_app(site), "http://127.0.0.1").get(address)


@pytest.mark.parametrize("start_method", multiprocess.get_all_start_methods())
def test_files_and_packages_are_solved_under_any_start_method(cli, start_method):
    site = install_plugin(cli.folder / "site", "mine", {"mine.py": FAULTY})
    cli.env |= importing(site) | {"PIPELINE_START_METHOD": start_method}
    cli("solve", FIRST, write_batch(cli, "faulty nothing"), *PLUGIN, "-j", 1)
    assert list(statuses(cli).values()) == ["solved", "solved"]


def test_every_command_takes_the_plugin(cli):
    cli("solve", BOARDS, *PLUGIN)
    lengths = [row["length"] for row in cli.json("report", "--puzzle", "rush-hour")]
    assert lengths == [4, 3, 6, 9, 12, None]

    cli("export", 1, *PLUGIN)
    assert (cli.folder / "solution.txt").read_text().splitlines()[5:8] == [
        "......",
        "B-1",
        "...BC.",
    ]
    assert cli.json("verify", FIRST, "solution.txt", *PLUGIN)[0]["verdict"] == "shortest"
    assert cli("hint", FIRST, *PLUGIN).stdout == "B-1\n"
    assert "....AA" in cli("show", 1, *PLUGIN).stdout
    assert "5 solutions replayed" in cli("check", *PLUGIN).stdout
    cli("bench", FIRST, "--repeat", 1, *PLUGIN)
    assert [row["length"] for row in cli.json("report", "--run", 2)] == [4, 4]
    steps = get(cli, RUSH_HOUR, "/instances/1/steps").json()
    assert [step["move"] for step in steps[1:]] == ["B-1", "D-3", "C+3", "A+4"]


def test_a_store_loads_no_code_and_commands_say_which_plugin_they_need(cli):
    plugin = cli.write("rush_hour.py", RUSH_HOUR.read_text() + "open('loaded', 'w').close()")
    cli("solve", FIRST, "--plugin", plugin)
    (cli.folder / "loaded").unlink()
    one = cli.write("one.txt", next(iter(statuses(cli))))
    for command in (("export", 1), ("show", 1), ("check",), ("verify", one, one)):
        ended = cli(*command, code=None)
        assert ended.returncode
        assert "rush-hour" in ended.stdout + ended.stderr
        assert "--plugin" in ended.stdout + ended.stderr
    assert not (cli.folder / "loaded").exists()


def test_an_edit_reopens_only_that_puzzles_instances(cli):
    plugin = cli.write("faulty.py", FAULTY)
    paths = FIRST, cli.write("a.txt", "faulty nothing"), cli.write("b.txt", "water 4 5 3")
    solve = ("solve", *paths, "--plugin", plugin, *PLUGIN)
    cli(*solve)
    assert "Searched 0 instances" in cli(*solve).stdout

    plugin.write_text(FAULTY.replace('"step"', '"stride"'))
    cli(*solve)
    assert [row["run"] for row in cli.json("report")] == [1, 3, 1]
    assert cli("export", 2, "-", "--plugin", plugin).stdout == "0\nstride\n1\n"


def test_whichever_method_raises_spoils_only_its_own_instance(cli):
    plugin = cli.write("faulty.py", FAULTY)
    unharmed = ["faulty draw_state", "faulty goal_key", "water 4 5 3"]
    write_batch(cli, *unharmed, *(f"faulty {method}" for method in METHODS))
    cli("solve", "batch.txt", "--plugin", plugin, code=1)
    rows = cli.json("report")
    assert [row["instance"] for row in rows if row["status"] == "solved"] == unharmed
    for row, method in zip(rows[3:], METHODS, strict=True):
        assert (row["status"], row["message"].split(": ")[-1]) == ("crashed", f"no {method} today")

    assert "no draw_state today" in cli("export", "--all", "out", "--plugin", plugin, code=1).stderr
    assert sorted(path.parent.name for path in cli.folder.glob("out/*/*")) == ["2", "3"]
    assert "no draw_state today" in cli("show", 1, "--plugin", plugin, code=2).stderr
    assert "no draw_state today" in get(cli, plugin, "/instances/1/steps").text
    one = cli.write("one.txt", "faulty moves")
    assert "no moves today" in cli("hint", one, "--plugin", plugin, code=2).stderr

    two = write_batch(cli, "faulty start", "faulty nothing")
    cli("bench", two, "--repeat", 1, "--plugin", plugin, code=1)
    assert [row["status"] for row in cli.json("report", "--run", 2)] == ["crashed", "solved"]


def test_the_export_that_solve_suggests_works(cli):
    suggestion = cli("solve", FIRST, *PLUGIN).stdout.splitlines()[-1]
    cli(*shlex.split(suggestion)[1:])
    assert "shortest" in cli("verify", FIRST, "solution.txt", *PLUGIN).stdout


def test_a_plugin_whose_positions_cannot_be_written_is_told_what_it_lacks(cli):
    cli.write("faulty.py", FAULTY)
    cli.write("in.txt", "faulty never")
    done = cli("explore", "in.txt", "--plugin", "faulty.py", "--write", "out", code=1)
    assert "give it a starting_at method" in done.stderr
