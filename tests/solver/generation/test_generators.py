from collections import Counter
from itertools import product
from math import gcd

import pytest

from solver import Limits, Water, kernels, solve
from solver.generation import CannotGenerate, Wanted, generate
from solver.generation.grades import Grade
from solver.limits import UNLIMITED
from solver.puzzles import BUILT_IN
from solver.puzzles.chess.generating import ChessGenerator, mirror_images
from solver.puzzles.chess.grading import chess_grade
from solver.puzzles.clock.generating import ClockGenerator
from solver.puzzles.fruitcake.generating import FruitcakeGenerator
from solver.puzzles.water.generating import WaterGenerator
from solver.reading import Context, read_one
from solver.search.counting import count_distinct

needs_kernels = pytest.mark.skipif(bool(kernels.problem()), reason="sweeps need the kernels")
ANY = Wanted()


def made(generator, count=8, seed=1, limits=UNLIMITED):
    return list(generate(generator, count, seed, limits))


def every(generator):
    found = []
    with pytest.raises(CannotGenerate, match="no other instance"):
        found.extend(generate(generator, 10**6, seed=1))
    return found


@pytest.mark.parametrize(
    "generator",
    [
        ClockGenerator(Wanted(True, 30, 31)),
        ClockGenerator(Wanted(True, 6, 9), hours=12),
        WaterGenerator(Wanted(True, 100, 120)),
        WaterGenerator(Wanted(True, 7, 7), jugs=3, max_capacity=15),
        FruitcakeGenerator(Wanted(True, 5, 6), tower="any"),
        FruitcakeGenerator(Wanted(True, 12, 20), word="pudding", tower="C", allow_empty=True),
        ChessGenerator(Wanted(True, 7, 8), size=(3, 5)),
        ChessGenerator(Wanted(True, 9, 9), size=(8, 8), rules="solo"),
    ],
    ids=lambda generator: type(generator).__name__,
)
def test_instances_are_distinct_of_the_length_wanted_and_read_back(generator):
    puzzles = made(generator)
    assert len(set(puzzles)) == 8
    assert made(generator, count=3) == puzzles[:3] != made(generator, count=3, seed=-1)
    for puzzle in puzzles:
        assert generator.wanted.min_length <= solve(puzzle).length <= generator.wanted.max_length
        assert read_one(generator.file_text(puzzle).encode(), "", Context(BUILT_IN)) == puzzle


@pytest.mark.parametrize("kind", [WaterGenerator, ChessGenerator])
@pytest.mark.parametrize(
    ("solvable", "statuses"),
    [(True, {"solved"}), (False, {"unsolvable"}), (None, {"solved", "unsolvable"})],
)
def test_instances_are_solvable_unless_asked_otherwise(kind, solvable, statuses):
    assert {solve(puzzle).status for puzzle in made(kind(Wanted(solvable)), 40)} == statuses


def test_towers_are_never_empty_unless_allowed():
    assert all(all(puzzle.towers) for puzzle in made(FruitcakeGenerator(ANY), 200))
    assert not all(all(p.towers) for p in made(FruitcakeGenerator(ANY, allow_empty=True), 200))


def test_one_of_every_pair_of_near_twins_is_found():
    found = every(FruitcakeGenerator(Wanted(True, 4, 4), allow_empty=True))
    assert len({(p.towers[0], frozenset(p.towers[1:])) for p in found}) == len(found) == 17


@needs_kernels
def test_the_hardest_fruitcake_is_found_and_none_is_harder():
    (hardest,) = every(FruitcakeGenerator(Wanted(min_length=26), allow_empty=True))
    assert str(hardest) in ("fruitcake - - fkecaitru", "fruitcake - fkecaitru -")
    with pytest.raises(CannotGenerate, match="needs more than 26 moves"):
        made(FruitcakeGenerator(Wanted(min_length=27)))


@needs_kernels
def test_the_kernels_change_no_instance(monkeypatch):
    generators = [WaterGenerator(ANY, jugs=3), ChessGenerator(Wanted(False))]
    compiled = [*map(made, generators), made(FruitcakeGenerator(Wanted(min_length=9), "abcde"), 40)]
    monkeypatch.setattr(kernels, "problem", lambda: kernels.MISSING)
    plain = [*map(made, generators), made(FruitcakeGenerator(Wanted(min_length=9), "abcde"), 40)]
    assert plain == compiled


@pytest.mark.parametrize("grade", Grade)
def test_graded_boards_have_their_grade_and_keep_to_their_set(grade):
    generator = ChessGenerator(Wanted(unique=True), 6, from_set="KRRBBNPP", grade=grade)
    for board in made(generator, count=2):
        assert count_distinct(generator.solutions(board, UNLIMITED)) == 1
        assert chess_grade(board) == grade
        assert len(board.posts) == 6
        assert Counter(board.start().pieces) <= Counter("KRRBBNPP")


def test_mirror_images_are_duplicates():
    # The rook takes the pawn along either row, upwards or downwards, or the pawn takes the rook.
    assert len(every(ChessGenerator(ANY, size=(2, 2), from_set="RR"))) == 1
    assert len(every(ChessGenerator(ANY, size=(2, 2), from_set="RP"))) == 5
    assert mirror_images(("P.", "..")) == [("P.", ".."), (".P", "..")]


def test_two_jugs_take_one_move_or_an_even_number():
    for amount, first, second in product(range(1, 13), repeat=3):
        length = solve(Water(amount, (first, second))).length
        measurable = amount <= max(first, second) and amount % gcd(first, second) == 0
        assert (length is not None) == measurable
        assert length in (None, 1) or length % 2 == 0


@pytest.mark.parametrize(
    ("generator", "reason"),
    [
        (ClockGenerator(Wanted(False)), "every clock can be solved"),
        (ClockGenerator(Wanted(min_length=7), hours=12), "has length 6"),
        (WaterGenerator(Wanted(max_length=0)), "every answer takes a move"),
        (WaterGenerator(Wanted(min_length=2), jugs=1), "one move long"),
        (WaterGenerator(Wanted(True, 7, 7)), "even length"),
        (WaterGenerator(Wanted(min_length=30), max_capacity=5), "no such instance"),
        (FruitcakeGenerator(Wanted(max_length=1)), "has an empty tower"),
        (ChessGenerator(ANY, pieces=17), "17 pieces were asked for, but the board holds 16"),
        (ChessGenerator(ANY, pieces=4, grade=Grade.EXPERT), "takes at least 5 pieces"),
        (ChessGenerator(Wanted(min_length=3), from_set="KQ"), "the set gives 2"),
        (ChessGenerator(ANY, size=(1, 4), from_set="PP"), "no such instance"),
    ],
)
def test_an_impossible_request_ends_with_its_reason(generator, reason):
    with pytest.raises(CannotGenerate, match=reason):
        made(generator)


@pytest.mark.parametrize(
    ("limits", "advice"), [(Limits(seconds=0.05), "more time"), (Limits(memory=1), "more memory")]
)
def test_a_limit_ends_the_series_rather_than_change_it(limits, advice):
    with pytest.raises(CannotGenerate, match=advice):
        made(ChessGenerator(ANY, pieces=14, grade=Grade.EXPERT), limits=limits)
