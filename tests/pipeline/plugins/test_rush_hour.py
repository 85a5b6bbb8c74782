import pytest

from pipeline.inputs.plugins import load_rulebook
from solver import InvalidInstance, parse, solve
from solver.testing import check_puzzle
from tests.pipeline.plugins.support import RUSH_HOUR
from tests.support import SHARED, needs_shared, read_tsv

CATALOG = load_rulebook([RUSH_HOUR]).catalog


def board(*rows):
    return "rush-hour " + "".join(row.ljust(6, ".") for row in rows).ljust(36, ".")


@needs_shared
def test_the_lengths_of_foglemans_database_are_reproduced():
    rows = read_tsv(SHARED / "known-answers" / "rush-hour.tsv")
    assert rows
    for row in rows:
        assert solve(parse(row["instance"], CATALOG)).length == int(row["length"])


@pytest.mark.parametrize(
    ("rows", "moves"),
    [
        (["....AA"], []),
        (["AA"], ["A+4"]),
        (["", "..O", "AAO"], ["O-1", "A+4"]),
        (["..x", "..O", "AAO"], ["O+2", "A+4"]),
        (["", "..A", "XXA"], ["A-1", "X+4"]),
        (["AA...x"], None),
        (["AA..BB"], None),
    ],
)
def test_vehicles_slide_any_distance_until_blocked(rows, moves):
    result = solve(parse(board(*rows), CATALOG))
    assert (None if result.length is None else list(result.moves)) == moves


def test_both_ways_to_write_an_empty_square_give_one_instance():
    assert str(parse(board("AA"), CATALOG)) == board("AA").replace(".", "o")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("rush-hour AA", "36 squares"),
        (board("AAb"), "36 squares"),
        (board("BB"), "needs a car A"),
        (board("A", "A"), "needs a car A"),
        (board("AA.B"), "vehicle B"),
        (board("AAB.B"), "vehicle B"),
        (board("AABB", "..B"), "vehicle B"),
        (board("AA...B", "B"), "vehicle B"),
    ],
)
def test_a_bad_board_is_refused_with_the_cause(line, cause):
    with pytest.raises(InvalidInstance, match=cause):
        parse(line, CATALOG)


def test_it_passes_the_checks_for_plugins():
    check_puzzle(CATALOG["rush-hour"], [board("....C", "...BC", "AA.BC"), board("AA...x")])
