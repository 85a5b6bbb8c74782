import signal
from collections import Counter

import psutil
import pytest

import pipeline
from models.database import open_store
from models.filters import Filters
from models.queries.results import count_results, list_results
from models.queries.runs import list_runs
from solver.puzzles import BUILT_IN
from solver.sources import solver_hash
from tests.support import ROOT, needs_kernels, wait_for

pytestmark = needs_kernels

CAKE, BOARD, JUGS = "fruitcake ba c - word=abc", "chess RB1/2B/3", "water 4 5 3"
NO_KERNEL = f"water {2**70} {2**70} 3"
ENDLESS = "chess P7" + "/1RRRRRRR" * 7
STUCK_PLUGIN = """
import time
from solver import CellPuzzle

class Stuck(CellPuzzle):
    name = "stuck"
    parse = classmethod(lambda cls, arguments, options: cls())
    arguments = lambda self: "1"
    start = lambda self: (0, 1)
    goals = lambda self: [(1, 0)]
    rules = lambda self: time.sleep(600)
"""
CHATTY_PLUGIN = """
from solver.puzzles.clock import Clock

class Cuckoo(Clock):
    name = "cuckoo"
    def kernel(self, start): print("{}", flush=True)
"""
BAD_GOAL_PLUGIN = """
from solver.puzzles.clock import Clock

class Cuckoo(Clock):
    name = "cuckoo"
    def goals(self): return ["midnight"]
    def kernel(self, start): return None
"""


def stored(cli, run_id, *fields):
    with open_store(str(cli.folder / "results.db")) as store, store.reading() as connection:
        rows = list_results(connection, Filters(run=run_id), fields=fields)
        attempts = Counter(tuple(row[: len(fields)]) for row in rows)
        return attempts, list_runs(connection), count_results(connection, Filters())


def test_each_compiled_engine_is_timed_on_what_it_suits_and_on_nothing_else(cli):
    cli.write("set.txt", "\n".join([CAKE, BOARD, JUGS, JUGS, NO_KERNEL]))
    done = cli("bench", "set.txt", "--repeat", "2", "--label", "mine")
    attempts, (run,), results = stored(cli, 1, "instance", "engine", "status")
    cases = [(CAKE, "bidirectional"), (CAKE, "table"), (CAKE, "heuristic"), (BOARD, "dfs")]
    cases += [(instance, "bfs") for instance in (CAKE, BOARD, JUGS)]
    assert attempts == {(*case, "solved"): 2 for case in cases}
    assert (run.conditions.label, run.conditions.solver_hash) == ("mine", solver_hash())
    assert run.setup_seconds > 0
    assert results == 0
    assert "building 2 tables" in done.stdout
    assert "1 instance unsuited to any compiled engine" in done.stderr


def test_several_engines_make_a_run_each_and_end_in_a_comparison(cli):
    cli.write("set.txt", "water 50 97 89 83\nclock 1440 1 700\n")
    found = cli.json("bench", "set.txt", "--engine", "python", "--engine", "bfs", "--repeat", "2")
    assert (found["a"]["label"], found["b"]["label"]) == ("python", "bfs")
    assert (found["interleaved"], found["disagreements"]) == (True, [])
    assert stored(cli, 1, "engine")[0] == {("python",): 4}
    assert stored(cli, 2, "engine")[0] == {("bfs",): 4}


def test_rules_that_never_come_are_a_timeout(cli):
    cli.write("set.txt", "stuck 1\n")
    cli.write("rules.py", STUCK_PLUGIN)
    options = "--engine", "bfs", "--timeout", "0.1", "--repeat", "1", "--plugin", "rules.py"
    cli("bench", "set.txt", *options, code=1)
    assert stored(cli, 1, "status")[0] == {("timeout",): 1}


def test_timeouts_and_bad_lines_are_bad_news_and_the_rest_is_timed(cli):
    cli.write("set.txt", f"{ENDLESS}\nwatr 4 5 3\ncuckoo 12 1 3\n")
    cli.write("rules.py", CHATTY_PLUGIN)
    options = "--engine", "auto", "--timeout", "0.1", "--repeat", "1", "--plugin", "rules.py"
    done = cli("bench", "set.txt", *options, code=1)
    assert "set.txt:2" in done.stderr
    assert "no answer within 0.1 s" in done.stderr
    assert stored(cli, 1, "puzzle", "status")[0] == {
        ("chess", "timeout"): 1,
        ("cuckoo", "solved"): 1,
        (None, "invalid"): 1,
    }


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--engine", "dfs"], "no instance here suits dfs"),
        (["--fail-if-slower", "5"], "needs a comparison"),
        (["--html", "set.txt"], "is an input"),
    ],
)
def test_what_cannot_work_is_refused_before_a_store_is_made(cli, options, cause):
    cli.write("set.txt", JUGS)
    assert cause in cli("bench", "set.txt", *options, code=2).stderr
    assert not (cli.folder / "results.db").exists()


def test_an_interrupted_benchmark_says_so_and_leaves_no_process(cli):
    cli.write("set.txt", ENDLESS)
    bench = cli.start("bench", "set.txt", "--engine", "dfs")

    def timekeeper_and_worker():
        family = psutil.Process(bench.pid).children(recursive=True)
        return (cli.folder / "results.db").exists() and len(family) > 1 and family

    family = wait_for(timekeeper_and_worker)
    bench.send_signal(signal.SIGINT)
    bench.communicate(timeout=60)  # It returns only when no process holds the pipes.
    assert bench.returncode == 130
    assert not family[0].is_running()
    assert [run.status for run in stored(cli, 1, "id")[1]] == ["interrupted"]


def test_the_suite_is_readable_and_covers_every_puzzle():
    files = (ROOT / "benchmarks" / "suite").glob("*.txt")
    assert {puzzle.name for file in files for puzzle in pipeline.read(file)} == set(BUILT_IN)


@pytest.mark.parametrize("engines", [("python", "bidirectional"), ("bidirectional", "python")])
def test_an_engine_that_crashes_in_a_comparison_is_bad_news(cli, engines):
    cli.write("set.txt", "cuckoo 12 1 3\n")
    cli.write("rules.py", BAD_GOAL_PLUGIN)
    options = [f"--engine={engine}" for engine in engines]
    done = cli("bench", "set.txt", *options, "--repeat", 1, "--plugin", "rules.py", code=1)
    assert "cuckoo 12 1 3 on bidirectional: crashed" in done.stderr
