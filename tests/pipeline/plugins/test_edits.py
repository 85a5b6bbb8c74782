"""What the commands say once a plugin has been edited."""

import httpx
import pytest

from tests.pipeline.plugins.support import importing, install_plugin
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
    plugin = cli.folder / "counter.py"
    assert "Another version of the plugin" in get(cli, plugin, "/instances/1").text
    assert "does not end at a goal" in get(cli, plugin, "/instances/1/solution.txt").text


STRIDING = COUNTER.replace("state + 1", "state + stride()").replace("state < 3", "state < 9")
BESIDE = "os.path.join(os.path.dirname(__file__), 'stride.py')"
WAYS_TO_READ = {
    "data as it loads": f"TEXT = open({BESIDE}).read()\ndef stride(): return len(TEXT)",
    "data as it plays": f"def stride(): return len(open({BESIDE}).read())",
    "data by a relative path": "def stride(): return len(open('stride.py').read())",
    "a module as it loads": "from stride import N\ndef stride(): return N",
    "a module as it plays": "def stride():\n    import stride\n    return stride.N",
}


@pytest.mark.parametrize("way", WAYS_TO_READ)
def test_an_edit_to_a_file_that_the_plugin_reads_is_an_edit_to_the_plugin(cli, way):
    def lengths_with(stride):
        cli.write("stride.py", "#" * stride if "data" in way else f"N = {stride}" + " " * stride)
        searched = "Searched 0" not in cli("solve", "in.txt", *PLUGIN).stdout
        return searched, cli.json("report")[0]["length"]

    cli.env |= importing(cli.folder)
    cli.write("counter.py", STRIDING + WAYS_TO_READ[way])
    cli.write("in.txt", "counter 6")
    assert [lengths_with(stride) for stride in (1, 1, 2)] == [(True, 6), (False, 6), (True, 3)]
    assert WARNING not in cli("export", 1, *PLUGIN).stderr
    assert cli.json("explore", "in.txt", *PLUGIN)[0]["states"] == 6
    cli.write("stride.py", "N=3")
    assert WARNING in cli("show", 1, *PLUGIN, code=None).stderr
    assert cli.json("explore", "in.txt", *PLUGIN)[0]["states"] == 4


def test_a_copy_of_the_plugin_reads_its_own_files(cli):
    cli.write("in.txt", "counter 6")
    for folder, stride in ("a", 1), ("b", 2):
        cli.write(f"{folder}/stride.py", "#" * stride)
        plugin = cli.write(f"{folder}/counter.py", STRIDING + WAYS_TO_READ["data as it plays"])
        cli("solve", "in.txt", "--plugin", plugin)
        assert cli.json("report")[0]["length"] == 6 // stride


def test_a_file_that_only_parse_reads_is_read_again(cli):
    by_name = "int(open(words[0]).read() if words[0] == 'level' else words[0])"
    cli.write("counter.py", COUNTER.replace("int(words[0])", by_name))
    cli.write("in.txt", "counter level")
    for goal in "23":
        cli.write("level", goal)
        cli("solve", "in.txt", *PLUGIN)
        assert cli.json("report")[0]["instance"] == f"counter {goal}"


def test_a_plugins_own_log_and_another_plugins_files_are_no_edits(cli):
    other = COUNTER.replace('"counter"', '"other"') + "open('notes').read()"
    cli.write("counter.py", COUNTER + "print('loaded', file=open('log', 'a+'), flush=True)")
    cli.write("in.txt", "counter 2")
    for searched, notes in (1, "a"), (0, "b"):
        cli.write("notes", notes)
        said = cli("solve", "in.txt", *PLUGIN, "--plugin", cli.write("other.py", other)).stdout
        assert f"Searched {searched} instance" in said


def test_a_file_changes_with_the_installed_plugin_that_it_builds_on(cli):
    cli.write("counter.py", "import mine\nclass Own(mine.Counter): name = 'own'")
    cli.write("in.txt", "own 6")
    cli.env |= importing(cli.folder / "site") | {"PYTHONDONTWRITEBYTECODE": "1"}
    for stride in 1, 2:
        source = STRIDING + f"def stride(): return {stride}"
        install_plugin(cli.folder / "site", "mine", {"mine/__init__.py": source})
        cli("solve", "in.txt", *PLUGIN)
        assert cli.json("report")[0]["length"] == 6 // stride


@pytest.mark.parametrize("edited", ["counter.py", "move.txt"])
def test_a_server_that_is_older_than_an_edit_blames_no_solution(cli, edited):
    cli.write("counter.py", COUNTER.replace('"up"', "MOVE") + "MOVE = open('move.txt').read()")
    cli.write("move.txt", "up")
    cli("solve", cli.write("in.txt", "counter 2"), *PLUGIN)
    address = cli.start("serve", *PLUGIN, "--port", 0, "--no-browser").stdout.readline().strip()
    cli.write(edited, COUNTER.replace('"up"', '"on"') if edited == "counter.py" else "on")
    cli("solve", "in.txt", *PLUGIN)
    for path in "", "/steps", "/solution.txt":
        said = httpx.get(address.replace("/?", f"/instances/1{path}?"), trust_env=False).text
        # The replay's process starts after the edit, and so reads the new data.
        assert ("on" if path and edited == "move.txt" else "has changed") in said
        assert "fails replay" not in said
