import pytest

from models.queries.deletion import Counts, Target, delete_doomed
from models.queries.exploration_audit import farthest_claims
from models.queries.explorations import find_explorations, record_explorations
from models.records import Outcome, Question, Space
from pipeline.inputs.plugins import load_rulebook
from pipeline.results.checking import Audit
from tests.models.support import add_instances, add_outcomes, add_run, outcome, query

CLOCK = Space(6, [1, 2, 2, 1], 0, 2, ["1"], ["clock 6 1 4"], ["1"], 3)
FROM_START = CLOCK._replace(dead=None, solutions=None)


@pytest.fixture
def store(store):
    with store.writing() as connection:
        add_instances(connection, "/six.txt", ["clock 6 1 4"])
    return store


def explore(store, space, origin="goal", rules=None):
    """Store a run that explored instance 1 or, without a space, ran out of time."""
    run = add_run(store)
    found = Outcome(1, "explored" if space else "timeout", plugin_hash=rules, space=space)
    with store.writing() as connection:
        record_explorations(connection, run, [found], Question(origin, 10))
    return run


def results(store):
    with store.reading() as connection:
        found = list(find_explorations(connection, [1]))
    in_view = query(store, "SELECT run FROM spaces ORDER BY origin")
    assert [(stored.run_id,) for stored in found] == in_view
    return found


def findings(store):
    return [finding.message for finding in Audit(store, load_rulebook())]


def test_counts_of_any_size_and_any_text_come_back_as_they_were(store):
    space = Space(2**70 + 4, [1, 2**70], 3, 10**5000 + 1, ["\0'é\udce9"], [], ["a\nb"], 1)
    explore(store, space)
    assert [stored.outcome.space for stored in results(store)] == [space]
    assert query(store, "SELECT solutions FROM spaces") == [(f"1{'0' * 4999}1",)]


def test_the_views_give_numbers_and_a_row_for_each_layer(store):
    explore(store, CLOCK)
    explore(store, None, "start")
    assert query(store, "SELECT depth, states + dead FROM spaces WHERE depth > 0") == [(3, 6)]
    layers = query(store, "SELECT distance, states FROM layers ORDER BY distance")
    assert layers == [(0, 1), (1, 2), (2, 2), (3, 1)]


def test_the_result_is_the_latest_that_finished_under_the_latest_rules(store):
    goal, start = explore(store, CLOCK, rules="a"), explore(store, FROM_START, "start", "a")
    explore(store, None, rules="a")
    assert [stored.run_id for stored in results(store)] == [goal, start]
    edited = explore(store, None, rules="b")
    assert [stored.run_id for stored in results(store)] == [edited]


def test_an_instance_is_forgotten_with_its_last_run_or_its_file(store):
    def forget(**what):
        with store.writing() as connection:
            return delete_doomed(connection, Target(**what))

    first, second = explore(store, CLOCK), explore(store, CLOCK)
    solve = add_run(store)
    add_outcomes(store, solve, outcome(1, status="timeout"))
    assert forget(run_ids=[solve, second]) == Counts(2, 0, 0, 1, 0, explorations=1)
    assert [stored.run_id for stored in results(store)] == [first]
    assert forget(globs=["/six.txt"], host="far away") == Counts(0, 0, 1, 0, 0, explorations=1)

    with store.writing() as connection:
        add_instances(connection, "/six.txt", ["clock 6 1 4"])
        record_explorations(connection, first, [Outcome(2, "timeout")], Question("goal", 1))
    assert forget(run_ids=[first]) == Counts(1, 0, 1, 0, 0, explorations=1)


def test_a_farthest_position_claims_the_depth(store):
    explore(store, CLOCK)
    explore(store, FROM_START, "start")
    with store.reading() as connection:
        (claim,) = farthest_claims(connection)
    assert (claim.instance, claim.length) == ("clock 6 1 4", 3)


def test_the_audit_finds_each_way_that_a_row_can_be_wrong(store):
    faults = {
        "states = '7'": "do not add up",
        "layers = '[1,2,2,1'": "is damaged",
        "farthest = '[1]'": "is damaged",
        "solutions = '2.5'": "is damaged",
        "layers = '[3,0,2,1]'": "too low",
        "depth = 4": "depth",
        "solutions = '0'": "none with one",
        "dead = NULL": "lacks counts",
        "farthest = '[]'": "farthest positions",
        "status = 'solved'": "unknown status",
    }
    for change in faults:
        run = explore(store, CLOCK)
        with store.writing() as connection:
            connection.exec_driver_sql(f"UPDATE explorations SET {change} WHERE run_id = {run}")
    explore(store, CLOCK)
    for message, fault in zip(findings(store), faults.values(), strict=True):
        assert fault in message


def test_the_audit_sets_explorations_beside_each_other_and_beside_answers(store):
    explore(store, CLOCK)
    explore(store, FROM_START, "start")
    explore(store, CLOCK._replace(layers=[1, 4, 1]), rules="another")
    add_outcomes(store, add_run(store), outcome(1, moves=["forward"] * 3))
    assert findings(store) == []

    explore(store, CLOCK._replace(layers=[1, 4, 1]))
    assert findings(store) == [
        "its explorations in runs 1 and 5 disagree on layers",
        "run 4 found a path of length 3, but its exploration in run 5 ends at 2 moves",
    ]
    add_outcomes(store, add_run(store), outcome(1, status="unsolvable"))
    assert "run 6 found no solution, but its exploration in run 1 reaches a goal" in findings(store)
