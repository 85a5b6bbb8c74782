"""`compare`, `runs` and the pages that `--html` writes."""

import random
import re

import pytest

from pipeline.benchmarking.charts import figures, gallery, pages
from pipeline.benchmarking.comparing.caveats import ANY_PATH_HINT, notes
from pipeline.benchmarking.comparing.comparison import Comparison
from pipeline.benchmarking.comparing.samples import load_run
from pipeline.cli.verdicts import deliver, vet_page
from pipeline.errors import CommandError
from pipeline.output.tabular import Format
from tests.pipeline.benchmarking.comparing.support import (
    CLOCKS,
    JUGS,
    add_run,
    attempt,
    compared,
    each,
)
from tests.support import needs_kernels

MARKUP = "_<script>alert(1)</script> | $\\oops$ 名\x1b"
EITHER_WAY = """
import os
from pathlib import Path
from solver.puzzles.clock import Clock

class Either(Clock):
    name = "either"
    def obvious_path(self, state):
        # Each engine has a worker of its own, and the workers take the two ways in turn.
        folder = Path(__file__).parent
        (folder / f"{os.getpid()}.pid").touch()
        return [("forward", "backward")[len(list(folder.glob("*.pid"))) % 2]] * 2
"""


def titles(page):
    return re.findall('role="img" aria-label="([^"]*)"', page)


def test_a_label_means_its_latest_run_and_the_gate_sets_the_exit_code(cli, store):
    for label, seconds in (("before", 9), ("before", 1), ("after", 1.5)):
        add_run(store, each(CLOCKS, seconds), label=label)
    found = cli.json("compare", "before", "after", "--fail-if-slower", "60%")
    assert (found["verdict"], found["a"]["id"]) == ("slower", 2)
    assert found["low"] < found["ratio"] == pytest.approx(1.5)
    failed = cli("compare", "2", "after", "--fail-if-slower", "10", code=1)
    assert "Verdict: slower" in failed.stdout
    assert max(map(len, failed.stdout.splitlines())) <= 80
    assert "more than 10% slower" in failed.stderr
    assert "no run has the id or label" in cli("compare", "before", "later", code=2).stderr


def test_runs_lists_what_ran(cli, store):
    add_run(store, each(JUGS))
    add_run(store, [*each(CLOCKS), attempt(JUGS[0], status="timeout")], label="x", git_dirty=True)
    (run,) = cli.json("runs", "--limit", "1")
    assert (run["id"], run["instances"], run["attempts"], run["unsettled"]) == (2, 11, 55, 5)
    assert (run["solver_hash"], run["git_dirty"], run["cpu"]) == (
        "0123456789abcdef",
        True,
        "Some CPU",
    )
    assert re.search(r"2 +x +bench +compiled +c0ffeec\+ +11 +finished", cli("runs").stdout)


def test_markdown_opens_with_the_verdict_and_keeps_labels_as_text(store, capsys):
    found = compared(store, each(CLOCKS), add_run(store, each(CLOCKS), label=MARKUP, timeout=1))
    deliver([found], Format.MARKDOWN, None, None)
    text = capsys.readouterr().out
    assert text.startswith("### Verdict: no-change\n")
    assert "The time limits differ" in text
    assert "&lt;script&gt;alert(1)&lt;/script&gt; \\|" in text


def test_csv_has_a_row_for_each_pair(store, capsys):
    deliver([compared(store, each(CLOCKS, 1), each(CLOCKS, 2))], Format.CSV, None, None)
    heading, first, *rest = capsys.readouterr().out.splitlines()
    assert heading.startswith("id,puzzle,instance,ratio,a_run")
    assert (first.split(",")[:4], len(rest)) == (["1", "clock", CLOCKS[0], "2.0"], 9)


def test_a_comparison_page_needs_nothing_else_and_keeps_labels_as_text(store):
    b = add_run(store, each(CLOCKS) + each(JUGS, status="timeout"), label=MARKUP, sitting=None)
    page = pages.self_contained(pages.of_comparison(compared(store, each(CLOCKS + JUGS), b)))
    assert titles(page) == [
        *("A against B", "Cactus plot", "Time against states", "Distribution of lengths")
    ]
    assert "lost by B</text>" in page
    assert "<code>pipeline bench PATH --against REF</code>" in page
    assert "<script" not in page
    assert "\x1b" not in page
    assert re.findall(r'(?:src|href)="(?!#|data:)|url\((?!#)', page) == []


def test_a_report_page_has_only_the_charts_that_apply(cli, store):
    add_run(store, each(CLOCKS) + each(JUGS, status="unsolvable", states=0), label="night")
    cli("report", "--run", "1", "--puzzle", "water", "--html", "page.html")
    assert titles((cli.folder / "page.html").read_text()) == ["Cactus plot"]
    assert "<h1>Results: run 1 (night)</h1>" in cli("report", "--run", 1, "--html", "-").stdout
    assert "No results match" in cli("report", "--run=1", "--status=timeout", "--html=-").stdout


def test_charts_stay_small_at_a_hundred_thousand_instances():
    rng = random.Random(1)
    times = [rng.lognormvariate(-8, 2) for _ in range(100_000)]
    points = {"a": [(seconds, seconds * rng.uniform(0.5, 2)) for seconds in times]}
    charts = [
        figures.cactus({"a": times}, "instances"),
        figures.a_against_b(points, [], []),
        figures.lengths({"a": range(100_000)}),
    ]
    assert sum(len(chart.svg) for chart in charts) < 300_000


def test_the_trend_compares_like_with_like(store):
    ids = [
        add_run(store, each(CLOCKS, 4) + each(JUGS, 1000)),
        add_run(store, [*each(CLOCKS[1:], 2), attempt(CLOCKS[0], 60, status="timeout")]),
        add_run(store, each(CLOCKS, 1) + each(CLOCKS, engine="dfs")),
    ]
    assert gallery.relative_times(store, ids) == {
        "bfs": [(1, pytest.approx(4)), (2, pytest.approx(2)), (3, 1)]
    }


@pytest.mark.parametrize("wrong", [{"status": "unsolvable"}, {"moves": "y x"}])
def test_the_trend_leaves_out_answers_that_disagree(store, wrong):
    ids = [
        add_run(store, each(CLOCKS, 2) + each(JUGS, 2)),
        add_run(store, each(CLOCKS, 1) + each(JUGS, 0.001, **wrong)),
    ]
    assert gallery.relative_times(store, ids) == {"bfs": [(1, pytest.approx(2)), (2, 1)]}


def test_a_page_never_replaces_a_store_or_an_instance_file(cli, store):
    source = cli.write("jugs.txt", "water 4 5 3\nwater 2 5 3\n")
    cli("solve", source)
    for page, cause in ((source, "is an input"), (cli.folder / "no" / "page.html", "no folder")):
        with pytest.raises(CommandError, match=cause):
            vet_page(page, store)
    assert "part of a store" in cli("report", "--html", "results.db", code=2).stderr


def test_any_path_keeps_the_times_of_another_path_of_the_same_length(cli, store):
    add_run(store, each(CLOCKS, 2))
    add_run(store, each(CLOCKS, 1, moves="y x"))
    assert "--any-path" in cli("compare", "1", "2", code=1).stdout
    found = cli.json("compare", "1", "2", "--any-path", "--html", "page.html")
    assert (found["verdict"], found["disagreements"], found["any_path"]) == ("faster", [], True)
    assert found["ratio"] == pytest.approx(0.5)
    assert "The same status and length on the 10" in (cli.folder / "page.html").read_text()


@pytest.mark.parametrize(
    "wrong",
    [
        {"moves": "x y z"},
        {"status": "unsolvable"},
        {"status": "crashed", "message": "the bfs engine's path fails replay: no"},
    ],
)
def test_any_path_excuses_nothing_else_and_is_not_then_suggested(store, wrong):
    a = add_run(store, each(CLOCKS))
    b = add_run(store, [attempt(CLOCKS[0], **wrong), *each(CLOCKS[1:], moves="y x")])
    assert ANY_PATH_HINT not in notes(compared(store, a, b))
    lenient = Comparison(*(load_run(store, id, any_path=True) for id in (a, b)))
    assert [found.instance for found in lenient.disagreements] == CLOCKS[:1]
    assert len(lenient.timed) == 9


@needs_kernels
@pytest.mark.parametrize("engines", [(), ("--engine", "bfs", "--engine", "bidirectional")])
def test_bench_takes_any_legal_path_if_asked(cli, engines):
    cli.write("either.py", EITHER_WAY)
    cli.write("set.txt", "either 4 1 3")
    bench = "bench", "set.txt", "--plugin", "either.py", "--repeat", "1", *engines
    refused = cli(*bench, code=1)
    assert "--any-path" in refused.stdout + refused.stderr
    assert "disagree" not in cli(*bench, "--any-path").stdout
