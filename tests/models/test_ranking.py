"""An instance's result is one under the latest rules, wherever it is asked for."""

import random
from importlib import import_module

import pytest

from models.queries.attempts import earlier_results, result_of
from models.queries.audit import inconsistencies
from models.queries.deletion import Target, delete_doomed
from models.queries.source_rows import settled_files
from tests.models.support import add_files, add_outcomes, add_run, outcome, query, results

SECOND_UPGRADE = import_module("migrations.versions.0003_hosts")


def attempt(id, rules, status):
    return outcome(id, ["a"] if status == "solved" else None, status, plugin_hash=rules)


def play(store, history):
    """One run for each attempt, such as `A:solved`, at one instance."""
    for each in history.split():
        rules, status = each.split(":")
        run = add_run(store, solver_hash=rules)
        add_files(store, run, {"/a": "mine 1"})
        add_outcomes(store, run, attempt(1, rules, status))


def forget(store, run):
    with store.writing() as connection:
        delete_doomed(connection, Target(run_ids=[run]))


def viewed(store):
    return query(store, "SELECT id, run FROM results ORDER BY id")


def assert_result(store, status, run):
    assert results(store, "status", "run") == [(status, run)]
    assert results(store, "run", statuses=(status,)) == [run]
    with store.reading() as connection:
        assert result_of(connection, 1).run_id == run
        assert list(inconsistencies(connection)) == []


@pytest.mark.parametrize(
    ("history", "status", "run"),
    [
        ("A:unsolvable B:timeout", "timeout", 2),
        ("A:solved B:crashed B:timeout", "timeout", 3),
        ("A:solved A:timeout", "solved", 1),
        ("A:solved B:unsolvable B:timeout", "unsolvable", 2),
        ("A:solved B:timeout A:timeout", "solved", 1),
        ("A:solved B:unsolvable A:timeout", "solved", 1),
    ],
)
def test_only_attempts_under_the_latest_rules_count(store, history, status, run):
    play(store, history)
    assert_result(store, status, run)
    assert viewed(store) == [(1, run)]

    with store.writing() as connection:  # As version 1.0.0 left it.
        connection.exec_driver_sql("UPDATE attempts SET standing = 2 WHERE status LIKE '%%solv%%'")
        connection.exec_driver_sql(SECOND_UPGRADE.LOWER_OUTDATED_ANSWERS)
    assert_result(store, status, run)
    with store.reading() as connection:
        assert earlier_results(connection, [1])[1].status == status
        assert bool(settled_files(connection, ["/a"])) == (status != "timeout")


def test_an_answer_that_was_lowered_under_unchanged_rules_is_damage(store):
    play(store, "A:solved A:timeout")
    with store.writing() as connection:
        connection.exec_driver_sql("UPDATE attempts SET standing = 1")
        faults = list(inconsistencies(connection))
    assert faults == [(1, "its attempt in run 1 has the wrong standing")]


def test_random_histories_agree_with_the_rule_as_runs_come_and_go(store):
    rng, ids, history = random.Random(1), range(1, 81), {}
    add_files(store, add_run(store), {"/a": [f"mine {id}" for id in ids]})

    def expected():
        for id in ids:
            its = [(run, made[id]) for run, made in history.items() if id in made]
            current = [(run, one) for run, one in its if one.plugin_hash == its[-1][1].plugin_hash]
            settled = [run for run, one in current if one.status != "timeout"]
            if its:
                yield id, settled[-1] if settled else its[-1][0]

    for step in ("solve", "solve", "bench", "solve", "forget") * 3:
        if step == "forget":
            forget(store, run := rng.choice(list(history)))
            del history[run]
        else:
            statuses = "solved", "unsolvable", "timeout", "timeout"
            some = rng.sample(ids, 60)
            made = {id: attempt(id, rng.choice("ABC"), rng.choice(statuses)) for id in some}
            run = add_run(store, kind=step, solver_hash=str(rng.random()))
            add_outcomes(store, run, *made.values(), benchmark=step == "bench")
            history |= {} if step == "bench" else {run: made}
        assert results(store, "id", "run") == viewed(store) == list(expected())
        with store.reading() as connection:
            assert list(inconsistencies(connection)) == []
