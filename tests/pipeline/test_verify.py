import csv
import json
import os

from pipeline.output.tabular import Format
from pipeline.teaching.marksheet import Marked, print_marks
from pipeline.workers import runner
from solver import solve
from solver.marking import Mark
from tests.pipeline.teaching.support import mark_class

START = "fruitca\ne\nk\n"
RIGHT = "move(C, A)\nmove(B, A)\n"
LADDER = """
from dataclasses import dataclass
from solver import Puzzle

@dataclass(frozen=True)
class Ladder(Puzzle):
    rungs: int
    name = "ladder"
    def start(self): return 0
    def moves(self, state): return [("Up", state + 1), ("up", state + 2 // (9 - self.rungs))]
    def is_goal(self, state): return state == self.rungs
    def arguments(self): return str(self.rungs)
    @classmethod
    def parse(cls, words, options): return cls(int(words[0]))
    @classmethod
    def random(cls, rng, options): return cls(rng.randint(0, 6))
"""


def test_one_start_for_all(cli):
    cli.write("start.txt", START)
    cli.write("ada.txt", RIGHT.replace("\n", "\r\n").encode("utf-16"))
    cli.write("bob.txt", "move(C,A)\nmove(C,A)\nmove(B,A)\n")
    assert cli.json("verify", "start.txt", "ada.txt", "bob.txt") == [
        {"solution": "ada.txt", "verdict": "shortest", "length": 2, "shortest": 2, "message": None},
        {"solution": "bob.txt", "verdict": "longer", "length": 3, "shortest": 2, "message": None},
    ]
    done = cli("verify", "start.txt", "ada.txt", "gone.txt", ".", "--set", "tower=B", code=1)
    assert "line 2: the file ends at 'fruitcake - -', which is not a goal" in done.stdout
    assert done.stderr.endswith("3 solutions: 1 incomplete, 1 unreadable, 1 missing\n")


def test_a_class_is_marked_against_the_markers_own_starts(cli):
    for name in ("ada", "=bob", "Cy", "absent"):
        cli.write(f"set/{name}/initial_state.txt", START)
    cli.write("in/ada/Solution.TXT", RIGHT)
    cli.write("in/=bob/initial_state.txt", "fruitcak\ne\n-\n")
    cli.write("in/=bob/solution.txt", "fruitcak\ne\n-\nmove(B,A)\nfruitcake\n-\n-\n")
    cli.write("in/cy/notes.txt", "")
    cli.write("in/stranger/initial_state.txt", START)
    cli.write("in/stranger/solution.txt", RIGHT)
    cli.write("in/.git/config", "")
    done = cli("verify", "--each", "in", "--instances", "set", "--format", "csv", code=1)
    rows = csv.DictReader(done.stdout.splitlines())
    assert rows.fieldnames == ["student", "solution", "verdict", "length", "shortest", "message"]
    assert [(row["student"], row["verdict"], row["shortest"]) for row in rows] == [
        ("'=bob", "wrong-start", "2"),
        ("absent", "missing", "2"),
        ("ada", "shortest", "2"),
        ("cy", "missing", "2"),
        ("stranger", "missing", ""),
    ]


def test_one_students_bad_files_stop_nobody_and_a_start_is_solved_once(cli, monkeypatch):
    for name, start in {"a": START, "b": "fruitca\nx\nk\n", "c": START, "d": START.upper()}.items():
        cli.write(f"{name}/initial_state.txt", start)
    os.mkfifo(cli.folder / "a" / "solution.txt")
    cli.write("c/solution.txt", bytes(range(256)))
    cli.write("d/solution.txt", RIGHT)
    solved = []
    monkeypatch.setattr(runner, "solve", lambda p, *rest: solved.append(p) or solve(p, *rest))
    marks = [row.mark for row in mark_class(cli.folder)]
    assert [mark.verdict for mark in marks] == ["unreadable"] * 3 + ["shortest"]
    assert "initial_state.txt:" in marks[1].message
    assert len(solved) == 1


def test_a_message_that_does_not_fit_is_not_cut(capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "50")
    rows = [
        Marked("a.txt", Mark("illegal", None, 2, "x" * 14), "ada"),
        Marked("b", Mark("legal", 3, None, "y" * 60), "bo"),
    ]
    print_marks(Format.TABLE, rows)
    assert capsys.readouterr().out.splitlines() == [
        "student  verdict  length  shortest  message",
        "ada      illegal                 2  " + "x" * 14,
        "bo       legal         3            " + "y" * 60,
    ]
    print_marks(Format.JSONL, rows[:1])
    assert (
        " ".join(json.loads(capsys.readouterr().out)) == "solution verdict length shortest message"
    )


def test_a_plugin_is_generated_and_marked_in_its_own_letter_case(cli):
    plugin = "--plugin", cli.write("ladder.py", LADDER)
    cli("generate", "ladder", "set", "--count", 1, "--min-length", 2, "--max-length", 2, *plugin)
    assert (cli.folder / "set/ladder-01.txt").read_text() == "ladder 2\n"
    files = [cli.write(f"{n}.txt", text) for n, text in enumerate(["Up\nUp", "Up\nup", "Up\nUP"])]
    rows = cli.json("verify", "set/ladder-01.txt", *files, *plugin, code=1)
    assert [row["verdict"] for row in rows] == ["shortest", "incomplete", "illegal"]
    broken = cli("verify", cli.write("nine.txt", "ladder 9"), files[0], *plugin, code=2)
    assert "the plugin ladder failed: ZeroDivisionError" in broken.stderr


def test_a_plugins_fault_spoils_only_that_students_row(cli):
    fragile = LADDER.replace("== self.rungs", "== self.rungs + 0 // (7 - state)")
    for name, rungs, moves in [("ada", 9, 9), ("bob", 2, 7), ("cy", 2, 2)]:
        cli.write(f"in/{name}/initial_state.txt", f"ladder {rungs}")
        cli.write(f"in/{name}/solution.txt", "Up\n" * moves)
    rows = cli.json("verify", "--each", "in", "--plugin", cli.write("ladder.py", fragile), code=1)
    assert [row["verdict"] for row in rows] == ["unreadable", "unreadable", "shortest"]
    assert all("the plugin ladder failed: ZeroDivisionError" in row["message"] for row in rows[:2])


def test_an_instance_alone_is_not_enough(cli):
    assert "--each" in cli("verify", cli.write("start.txt", START), code=2).stderr


def test_a_false_shortcut_is_an_error_and_the_rest_are_marked(cli):
    boastful = LADDER + "    def why_unsolvable(self, state): return 'tall' * (self.rungs == 3)\n"
    for name, rungs in [("ada", 3), ("bob", 2)]:
        cli.write(f"in/{name}/initial_state.txt", f"ladder {rungs}")
        cli.write(f"in/{name}/solution.txt", "Up\n" * rungs)
    rows = cli.json("verify", "--each", "in", "--plugin", cli.write("ladder.py", boastful), code=1)
    assert [row["verdict"] for row in rows] == ["unreadable", "shortest"]
    assert "error: the solver failed: `why_unsolvable`" in rows[0]["message"]
