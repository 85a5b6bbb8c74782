"""Answers that come from other solvers."""

import pytest

from solver import Engine, parse, solve
from tests.support import DATA, SHARED, needs_kernels, needs_shared, read_tsv

GENERATED = read_tsv(DATA / "generated.tsv")


def length_of(result):
    return str(result.status if result.length is None else result.length)


def assert_known(rows, engine):
    assert rows
    for row in rows:
        result = solve(row["instance"], engine)
        assert length_of(result) == row["length"], row["instance"]
        if row.get("moves"):
            assert " ".join(result.moves) == row["moves"], row["instance"]


def is_deep_fruitcake(row, depth):
    return row["instance"].startswith("fruitcake") and int(row["length"]) > depth


@needs_kernels
@pytest.mark.parametrize("engine", [Engine.AUTO, Engine.TABLE])
def test_every_first_shortest_path(engine):
    assert_known(GENERATED, engine)


@needs_kernels
def test_one_way_search_on_all_but_the_deepest():
    assert_known([row for row in GENERATED if not is_deep_fruitcake(row, 15)], Engine.BFS)


def test_the_reference_engine_on_the_smaller_instances():
    rows = [row for row in GENERATED if not is_deep_fruitcake(row, 9)]
    assert_known([row for row in rows if solve(row["instance"]).states < 5000], Engine.PYTHON)


def test_one_line_forms_print_as_they_were_written():
    assert [str(parse(row["instance"])) for row in GENERATED] == [r["instance"] for r in GENERATED]


@needs_shared
@needs_kernels
@pytest.mark.parametrize("engine", [Engine.AUTO, Engine.BFS])
def test_published_lengths(engine):
    assert_known(read_tsv(SHARED / "known-answers" / "published.tsv"), engine)


@needs_kernels
@pytest.mark.parametrize("row", read_tsv(DATA / "hard.tsv"), ids=lambda row: row["instance"])
def test_hard_instances_by_one_way_search(row):
    result = solve(row["instance"], Engine.BFS)
    assert (result.engine, result.length) == (Engine.BFS, int(row["length"]))
    assert result.peak_memory < 300 * 2**20
    if row["instance"].startswith("fruitcake"):
        assert result.moves == solve(row["instance"], Engine.BIDIRECTIONAL).moves
