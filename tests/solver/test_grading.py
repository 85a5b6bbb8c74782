from fractions import Fraction
from math import sqrt
from statistics import median

import pytest
from hypothesis import given
from hypothesis import strategies as st

from solver import Chess, Limits, parse
from solver.generation.grades import Grade
from solver.puzzles.chess.generating import ChessGenerator
from solver.puzzles.chess.grading import LEAST_CHANCE, chess_grade, grade_of
from solver.search.counting import count_distinct, is_unique, shortest_solutions
from tests.support import SHARED, needs_shared, read_tsv


def every_game(puzzle, position, standing, chance=Fraction(1), taken=()):
    """Each won game's chance and captures, by plain enumeration. A piece is its first post."""
    if puzzle.is_goal(position):
        yield chance, frozenset(taken)
    moves = list(puzzle.moves(position))
    for move, after in moves:
        source, target = move[1:].split("x")
        capture = move, standing[source], standing[target]
        moved = standing | {target: standing[source]}
        yield from every_game(puzzle, after, moved, chance / len(moves), (*taken, capture))


@given(
    st.dictionaries(st.integers(0, 11), st.sampled_from("KQRBNP"), min_size=1, max_size=6),
    st.sampled_from(["standard", "solo"]),
)
def test_odds_agree_with_playing_every_game(pieces, rules):
    squares = "".join(pieces.get(square, ".") for square in range(12))
    puzzle = Chess((squares[:4], squares[4:8], squares[8:]), rules)
    games = list(every_game(puzzle, puzzle.start(), {name: name for name in puzzle.post_names}))
    distinct = len({captures for _, captures in games})
    own, general = ChessGenerator.solutions(puzzle, Limits()), shortest_solutions(puzzle, Limits())
    assert own.odds() == general.odds() == (sum(chance for chance, _ in games), len(games))
    assert (count_distinct(own), is_unique(own)) == (distinct, distinct == 1)
    assert count_distinct(general) <= distinct


def test_a_board_without_a_solution_has_no_grade():
    assert chess_grade(parse("chess PP")) is None


@pytest.mark.parametrize("limits", [Limits(seconds=0.01), Limits(memory=10_000)])
def test_odds_past_the_limits_are_unknown(limits):
    assert chess_grade(parse("chess QQQQQ/QQQQQ/QQQQQ/QQQQQ"), limits) is None


def test_a_band_includes_its_least_chance():
    assert grade_of(Fraction(1, 12)) is Grade.BEGINNER
    assert grade_of(Fraction(1, 13)) is Grade.INTERMEDIATE
    assert grade_of(Fraction(1, 400)) is Grade.ADVANCED
    assert grade_of(Fraction(1, 401)) is Grade.EXPERT


@needs_shared
def test_bands_lie_between_the_quarters_of_the_published_levels():
    quarters = [[], [], [], []]
    for row in read_tsv(SHARED / "known-answers" / "published.tsv"):
        if " level " in row["source"]:
            level = int(row["source"].split()[-1])
            solutions = ChessGenerator.solutions(parse(row["instance"]), Limits())
            quarters[(level - 1) // 15].append(solutions.odds().chance)
    assert (quarters[0][0], quarters[-1][-1]) == (Fraction(1, 3), Fraction(1, 4800))
    medians = list(map(median, quarters))
    for grade, easier, harder in zip(Grade, medians, medians[1:], strict=False):
        assert LEAST_CHANCE[grade] == pytest.approx(sqrt(easier * harder), rel=0.1)
