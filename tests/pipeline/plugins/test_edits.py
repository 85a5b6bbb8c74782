"""What the commands say once a plugin has been edited."""

import pytest

from tests.pipeline.plugins.test_commands import get

COUNTER = """
import os
from dataclasses import dataclass
from solver import Puzzle

@dataclass
class Counter(Puzzle):
    name = "counter"
    goal: int

    @classmethod
    def parse(cls, words, options): return cls(int(words[0]))
    def arguments(self): return str(self.goal)
    def start(self): return 0
    def is_goal(self, state): return state == self.goal
    def moves(self, state):
        assert not os.path.exists("fail")
        if state < 3:
            yield "up", state + 1
"""
ENDLESS = COUNTER.replace("state < 3", "True").replace("state + 1", "state - 1")
PLUGIN = ("--plugin", "counter.py")
WARNING = "another version of the plugin counter"


@pytest.fixture
def solve(cli):
    def solve(source, code):
        cli.write("counter.py", source)
        return cli("solve", "in.txt", *PLUGIN, "--timeout", 0.2, "-j", 1, code=code).stdout

    cli.write("in.txt", "counter 2\ncounter 9\n")
    solve(COUNTER, code=0)
    return solve


def statuses(cli):
    return [row["status"] for row in cli.json("report")]


def test_a_failure_under_new_rules_replaces_the_old_answers_until_the_edit_is_undone(cli, solve):
    solve(ENDLESS, code=1)
    assert statuses(cli) == ["timeout", "timeout"]
    shown = cli("show", 2, *PLUGIN)
    assert (shown.stdout.splitlines()[1].partition(":")[0], shown.stderr) == ("timeout", "")
    assert "is timeout" in cli("export", 1, *PLUGIN, code=1).stderr
    assert get(cli, cli.folder / "counter.py", "/instances/1/solution.txt").status_code == 404
    assert "is sound" in cli("check", *PLUGIN).stdout
    assert "Searched 0 instances" in solve(ENDLESS, code=1)

    cli.write("fail", "")
    assert "crashed" not in solve(COUNTER, code=0)
    assert statuses(cli) == ["solved", "unsolvable"]


def test_an_edit_that_has_not_searched_yet_is_warned_of(cli, solve):
    cli.write("counter.py", COUNTER + "# A remark.")
    assert WARNING in cli("show", 2, *PLUGIN).stderr
    assert cli("export", "--all", "out", *PLUGIN).stderr.count(WARNING) == 1

    cli.write("counter.py", COUNTER.replace("== self.goal", "> self.goal"))
    refusal = cli("export", 1, *PLUGIN, code=2).stderr
    assert WARNING in refusal
    assert "does not end at a goal" in refusal
    assert not (cli.folder / "solution.txt").exists()
