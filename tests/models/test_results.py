import pytest

from models.filters import FIELDS, Filters, Order
from models.queries.attempts import earlier_results, moves_of, result_of
from models.queries.instances import texts_of
from models.queries.results import count_results, count_waiting
from models.queries.runs import find_run
from models.queries.source_rows import files_under, retire
from models.records import MEASURES, outcome_of, storable
from solver import Clock, solve
from tests.models.support import add_files, add_outcomes, add_run, outcome, query, results


@pytest.fixture
def filled(store):
    """Runs 1 and 2, and the benchmark 3, over every kind of row that a report has."""
    first, second = add_run(store), add_run(store, label="again")
    files = {
        "/p/a.txt": "water 4 5 3",
        "/p/B.txt": "water 4 5 3",
        "/p/bad.txt": None,
        "/p/list (1).txt": ["clock 9 1 2", None, "clock 99 1 50", "water 1 4 6"],
        "/p2/waiting.txt": "clock 5 1 2",
    }
    add_files(store, first, files)
    add_outcomes(
        store,
        first,
        outcome(1, ["a", "b"]),
        outcome(2, status="timeout"),
        outcome(3, status="crashed"),
        outcome(4, status="unsolvable", message="Odd"),
    )
    late = outcome(1, status="timeout"), outcome(2, ["c"]), outcome(3, status="timeout")
    add_outcomes(store, second, *late)
    add_outcomes(store, add_run(store, kind="bench"), outcome(3, ["d"]), benchmark=True)
    return store


def test_each_source_shows_its_latest_settled_attempt_or_else_its_latest(filled):
    assert results(filled, "id", "source", "status", "run") == [
        (1, "/p/B.txt", "solved", 1),
        (1, "/p/a.txt", "solved", 1),
        (2, "/p/list (1).txt:1", "solved", 2),
        (3, "/p/list (1).txt:3", "timeout", 2),
        (4, "/p/list (1).txt:4", "unsolvable", 1),
        (None, "/p/bad.txt", "invalid", 1),
        (None, "/p/list (1).txt:2", "invalid", 1),
    ]
    with filled.reading() as connection:
        assert (count_results(connection, Filters()), count_waiting(connection)) == (7, 1)
        earlier = earlier_results(connection, [1, 3, 5])
        assert {id: one.status for id, one in earlier.items()} == {1: "solved", 3: "timeout"}
        assert find_run(connection, "again").id == 2


def test_the_results_view_agrees_with_the_report(filled):
    viewed = query(filled, f"SELECT {', '.join(FIELDS)} FROM results")
    assert sorted(viewed, key=repr) == sorted(results(filled, *FIELDS), key=repr)
    assert query(filled, "SELECT DISTINCT moves FROM results WHERE id = 1") == [("a b",)]


def test_filters_choose_rows(filled):
    for filters, ids in [
        ({"puzzle": "clock"}, [2, 3]),
        ({"statuses": ("invalid",)}, [None, None]),
        ({"statuses": ("timeout", "unsolvable")}, [3, 4]),
        ({"run": 3}, [3]),
        ({"min_length": 2, "max_length": 2**63 - 1}, [1, 1]),
        ({"max_length": 1}, [2]),
        ({"source": "list (1).txt"}, [2, 3, 4, None]),
        ({"source": "[ab].t?t"}, [1]),
        ({"source": "/p/**/B*"}, [1]),
        ({"source": "%_\\[é\0"}, []),
    ]:
        assert results(filled, "id", **filters) == ids, filters


def test_every_field_sorts_by_code_point_with_nulls_last(filled):
    for field in FIELDS:
        for descending in (False, True):
            values = results(filled, field, order=Order(field, descending))
            present = sorted((value for value in values if value is not None), reverse=descending)
            assert values == present + [None] * (7 - len(present)), field


def test_reading_a_file_again_replaces_its_rows_and_keeps_every_id(filled):
    ids = add_files(filled, 2, {"/p/list (1).txt": ["clock 7 1 2", "water 1 4 6"]})
    assert ids == {"clock 7 1 2": 6, "water 1 4 6": 4}
    assert results(filled, "id", "source", source="list*") == [(4, "/p/list (1).txt:2")]
    assert results(filled, "source", run=3) == ["/p/list (1).txt:3"]


def test_a_folder_holds_only_its_own_files(filled):
    with filled.writing() as connection:
        retire(connection, ["/p/bad.txt", "/p/list (1).txt"])
        assert sorted(files_under(connection, "/p")) == ["/p/B.txt", "/p/a.txt"]


@pytest.mark.parametrize("moves", [[], ["\\N", "é"], ["left", "right"] * 40_000], ids=len)
def test_a_path_is_stored_once_and_comes_back_whole(store, moves):
    run = add_run(store)
    add_files(store, run, {"/a": "clock 5 1 2"})
    for path in (moves, ["other"], moves):
        add_outcomes(store, run, outcome(1, path))
    assert query(store, "SELECT count(*) FROM solutions") == [(2,)]
    with store.reading() as connection:
        assert list(moves_of(connection, 1, result_of(connection, 1).solution_number)) == moves


def test_every_measure_of_a_search_reaches_the_report_and_the_view(store):
    result, run = solve(Clock(15, 2, 14)), add_run(store)
    add_files(store, run, {"/a": "clock 15 2 14"})
    add_outcomes(store, run, outcome_of(1, result, None))
    fields = "status", "length", "engine", "message", *MEASURES
    expected = [tuple(getattr(result, field) for field in fields)]
    assert results(store, *fields) == expected
    assert query(store, f"SELECT {', '.join(fields)} FROM results") == expected
    assert set(result._fields) - {"moves", "derived"} <= set(FIELDS)


def test_large_numbers_and_odd_text_survive(store):
    run = add_run(store)
    instance = "water " + " ".join(str(7**power) for power in range(360))
    odd = storable("tab\t line\n nul\0 \\N %s ? ' \udce9 ♞")
    add_files(store, run, {f"/{odd}": instance})
    add_outcomes(store, run, outcome(1, None, "timeout", states=2**62, message=odd, seconds=1 / 3))
    fields = "instance", "source", "states", "message", "seconds"
    assert results(store, *fields) == [(instance, f"/{odd}", 2**62, odd, 1 / 3)]


def test_thousands_of_keys_are_looked_up_in_the_order_given(store):
    lines = [f"clock {hours} 1 2" for hours in range(2, 2502)]
    add_files(store, add_run(store), {"/many": lines})
    with store.reading() as connection:
        assert texts_of(connection, range(2600, 0, -1)) == list(enumerate(lines, 1))[::-1]
