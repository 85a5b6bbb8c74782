import json
import re

import pytest

from models.queries.runs import RunStatus
from pipeline.benchmarking.charts import gallery
from pipeline.benchmarking.comparing import caveats
from pipeline.benchmarking.comparing.printing import as_json, objections, print_comparisons
from pipeline.benchmarking.comparing.wording import conclusion
from pipeline.errors import CommandError
from pipeline.output.tabular import Format
from solver import Engine, Result, Status, parse
from solver.search import checked
from tests.pipeline.benchmarking.comparing.support import (
    CLOCKS,
    JUGS,
    add_run,
    attempt,
    compared,
    each,
)

FIRST, *REST = CLOCKS


def verdicts(comparison):
    return {group.name: group.estimate.verdict for group in comparison.groups}


def test_the_ratio_is_the_geometric_mean_of_b_over_a(store):
    found = compared(store, each(CLOCKS + JUGS), each(CLOCKS, 0.02) + each(JUGS, 0.08))
    ratios = {group.name: group.estimate.ratio for group in found.groups}
    assert ratios == pytest.approx({"overall": 4, "bfs": 4, "clock": 2, "water": 8})
    assert found.verdict == "slower"


@pytest.mark.parametrize(
    ("change", "told"),
    [
        ({"moves": "x y z"}, "3 moves"),
        ({"moves": "y x"}, "2 moves, another path"),
        ({"status": "unsolvable"}, "unsolvable"),
    ],
)
def test_another_answer_disagrees_however_fast_it_is(store, change, told):
    found = compared(store, each(CLOCKS, 1), [attempt(FIRST, **change), *each(REST)])
    assert found.verdict == "disagree"
    assert [each[1:4] for each in found.disagreements] == [(FIRST, "2 moves", told)]
    assert list(objections(found, None)) == ["the runs disagree on 1 instance"]


def test_a_path_that_fails_replay_disagrees(store):
    clock = parse(FIRST)
    wrong = checked(
        clock, clock.start(), Result(Status.SOLVED, ["forward"], Engine.BFS, 0, 0, 0, 0), {}
    )
    found = compared(store, each([FIRST]), each([FIRST], status="crashed", message=wrong.message))
    assert (found.verdict, found.lost) == ("disagree", [])
    assert list(objections(found, 10)) == ["the runs disagree on 1 instance"]
    assert compared(store, 2, 1).gained == compared(store, 2, 2).unfinished == []


def test_a_quick_wrong_answer_enters_no_ratio(store, capsys):
    a = add_run(store, each(CLOCKS + JUGS), builds={JUGS[0]: [1] * 5})
    wrong = each(CLOCKS) + each(JUGS, 1e-5, status="unsolvable")
    found = compared(store, a, add_run(store, wrong, builds={JUGS[0]: [0.1] * 5}))
    ratios = {group.name: group.estimate.ratio for group in found.groups}
    assert ratios == {"overall": 1, "bfs": 1, "clock": 1}
    assert "Faster" not in " ".join(conclusion(found).sentences)
    print_comparisons([found], Format.JSONL)
    rows = map(json.loads, capsys.readouterr().out.splitlines())
    assert {(row["puzzle"], row["ratio"]) for row in rows} == {("clock", 1), ("water", None)}


def test_a_wrong_answer_is_in_no_chart(store):
    found = compared(store, each(JUGS), each(JUGS, status="unsolvable"))
    assert list(gallery.of_comparison(found)) == []


def test_one_wrong_round_or_one_unpaired_engine_is_enough_to_disagree(store):
    once = add_run(store, [attempt(FIRST, moves="y x"), *each([FIRST] * 4)], rounds=1)
    assert compared(store, each([FIRST]), once).verdict == "disagree"
    with_dfs = [attempt(FIRST), attempt(FIRST, engine="dfs", moves="x")]
    (found,) = compared(store, each([FIRST]), with_dfs).disagreements
    assert found.b == "bfs: 2 moves; dfs: 1 move"


@pytest.mark.parametrize("status", ["timeout", "out-of-memory", "crashed"])
def test_a_limit_is_a_lost_instance_and_never_a_time(store, status):
    failing = [attempt(FIRST, 60, status=status), *each(REST)]
    found = compared(store, each(CLOCKS), failing)
    facts = as_json(found)
    assert (facts["ratio"], facts["gained"]) == (1, [])
    assert [
        (lost["instance"], lost["b_status"], lost["b_cpu_seconds"]) for lost in facts["lost"]
    ] == [(FIRST, status, None)]
    assert list(objections(found, None)) == []
    assert list(objections(found, 1000)) == ["run 2 lost 1 instance"]
    back = compared(store, 2, 1)
    assert (len(back.gained), list(objections(back, 0))) == (1, [])


@pytest.mark.parametrize(
    ("limit", "expected"), [(60, ["slower", "faster"]), (2, ["incomparable"] * 2)]
)
def test_a_timeout_is_a_change_only_if_its_limit_is_far_above_the_other_time(
    store, limit, expected
):
    a = add_run(store, each([FIRST], 1))
    b = add_run(store, each([FIRST], status="timeout"), timeout=limit)
    assert [compared(store, *runs).verdict for runs in ((a, b), (b, a))] == expected


@pytest.mark.parametrize("others", [[], REST])
def test_a_crash_is_never_passed_as_no_change_or_faster(store, others):
    found = compared(store, each(CLOCKS, 1), [attempt(FIRST, status="crashed"), *each(others)])
    assert found.verdict == "incomparable"


def test_failing_in_only_some_rounds_is_still_a_loss(store):
    flaky = add_run(store, [*each([FIRST] * 4), attempt(FIRST, status="timeout")], rounds=1)
    (lost,) = compared(store, each([FIRST]), flaky).lost
    assert lost.b.outcome == "timeout in 1 of 5"


def test_with_nothing_finished_there_is_no_ratio_and_the_instances_are_listed(store):
    found = compared(store, *[each(CLOCKS, status="timeout")] * 2)
    facts = as_json(found)
    assert (facts["verdict"], facts["ratio"], len(facts["unfinished"])) == (
        "incomparable",
        None,
        10,
    )
    assert list(objections(found, 10)) == ["no search finished in both runs"]


def test_one_slower_engine_shows_though_the_mean_hides_it(store):
    many = each([f"clock {hours} 1 3" for hours in range(20, 220)])
    a, b = (many + each(CLOCKS, seconds, engine="dfs") for seconds in (0.01, 0.013))
    found = compared(store, a, b)
    assert (verdicts(found)["overall"], found.verdict) == ("no-change", "slower")
    assert [group.name for group in found.slower_than(25)] == ["dfs"]
    assert found.slower_than(35) == []


def test_slower_long_searches_show_among_many_quick_ones(store):
    quick = each([f"clock {hours} 1 3" for hours in range(20, 220)])
    found = compared(store, quick + each(CLOCKS, 1), quick + each(CLOCKS, 1.3))
    assert [group.name for group in found.slower_than(10)] == ["searches over 0.1 s"]


def test_the_gate_holds_a_slower_part_against_a_faster_whole(store):
    found = compared(store, each(CLOCKS + JUGS), each(CLOCKS, 0.001) + each(JUGS, 0.015))
    assert found.verdict == "faster"
    assert list(objections(found, 10)) == ["run 2 is more than 10% slower (water)"]


def test_slower_table_building_shows_apart_from_the_searches(store):
    a, b = (add_run(store, each(CLOCKS), builds={FIRST: [seconds] * 5}) for seconds in (1, 2))
    found = compared(store, a, b)
    assert found.overall.estimate.ratio == 1
    assert (verdicts(found)["table building"], found.verdict) == ("slower", "slower")


def test_different_engines_are_paired_by_instance(store):
    found = compared(store, each(CLOCKS, 1, engine="python"), each(CLOCKS, states=50))
    assert verdicts(found)["python to bfs"] == "faster"
    assert found.states == (1000, 500, pytest.approx(0.5), 10)


@pytest.mark.parametrize("session", [None, "another"])
def test_only_runs_of_one_session_can_show_a_small_change(store, session):
    assert compared(store, each(CLOCKS, 1), each(CLOCKS, 1.2)).verdict == "slower"
    found = compared(store, 1, add_run(store, each(CLOCKS, 1.2), sitting=session))
    assert found.verdict == "no-change"
    assert "a smaller change from drift" in " ".join(caveats.notes(found))


def test_a_large_move_that_noise_could_explain_asks_for_more_rounds(store):
    noisy = [attempt(FIRST, seconds) for seconds in (0.01, 0.03, 0.007, 0.02, 0.01)]
    found = compared(store, each([FIRST]), add_run(store, noisy, rounds=1))
    assert found.verdict == "no-change"
    assert "--repeat" in next(caveats.notes(found))


@pytest.mark.parametrize("kinds", [("solve", "bench"), ("bench", "solve")])
def test_runs_of_two_kinds_get_no_word_on_speed(store, capsys, kinds):
    slow = [attempt(FIRST, status="timeout"), *each(REST, 1)]
    ids = add_run(store, slow, kind=kinds[0]), add_run(store, each(CLOCKS), kind=kinds[1])
    found = compared(store, *ids)
    facts = as_json(found)
    assert (facts["verdict"], facts["ratio"], facts["groups"]) == ("incomparable", None, [])
    assert (len(facts["gained"]), facts["states"]["ratio"]) == (1, 1)
    assert [chart.title for chart in gallery.of_comparison(found)] == ["Distribution of lengths"]
    for format in Format:
        print_comparisons([found], format)
    assert not re.search("(?i)faster|slower|no-change", capsys.readouterr().out)
    assert not any(map(found.is_timed, found.pairs))
    assert list(objections(found, None)) == []
    assert "two runs of one kind" in next(objections(found, 10))


def test_runs_of_two_kinds_can_still_disagree(store):
    found = compared(store, each(CLOCKS), add_run(store, each(CLOCKS, moves="x"), kind="solve"))
    assert found.verdict == "disagree"


def test_single_attempts_admit_how_little_they_tell(store):
    a, b = (add_run(store, each(CLOCKS, s), rounds=1, kind="solve", sitting=None) for s in (1, 9))
    found = compared(store, a, b)
    assert found.verdict == "slower"
    assert "one attempt at each instance" in next(caveats.notes(found))


@pytest.mark.parametrize(
    ("difference", "warning"),
    [
        ({"cpu": "Another CPU"}, "the machines differ"),
        ({"timeout": 1.0}, "the time limits differ: 60 s in A, 1 s in B"),
        ({"memory": 2**20}, "the memory limits differ"),
        ({"workers": 4}, "the numbers of workers differ"),
        ({"load": 9.0}, "load differed"),
        ({"status": RunStatus.INTERRUPTED}, "B, run 2, is interrupted"),
    ],
)
def test_unlike_conditions_are_warned_of(store, difference, warning):
    a, b = add_run(store, each(CLOCKS)), add_run(store, each(CLOCKS), **difference)
    assert list(caveats.warnings(compared(store, a, a))) == []
    (given,) = caveats.warnings(compared(store, a, b))
    assert warning in given


def test_whatever_has_no_partner_is_warned_of(store):
    found = compared(store, each(CLOCKS) + each(REST, engine="dfs"), each(REST + JUGS))
    assert list(caveats.warnings(found)) == [
        "the instance sets differ: 1 only in A, 10 only in B",
        "only A ran dfs in 9 cases, left out here",
    ]


def test_a_round_that_was_cut_short_is_left_out(store):
    cut = add_run(store, [*each(CLOCKS * 3), attempt(FIRST, 9)], rounds=1)
    assert compared(store, each(CLOCKS), cut).overall.estimate.ratio == 1


def test_runs_with_no_instance_in_common_cannot_be_compared(store):
    with pytest.raises(CommandError, match="--force"):
        compared(store, each(CLOCKS), add_run(store, [], kind="solve"))
