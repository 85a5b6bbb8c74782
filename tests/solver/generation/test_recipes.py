from collections import Counter
from itertools import product

import pytest

from solver import Limits, Water, kernels, solve
from solver.generation import (
    CannotGenerate,
    ChessRecipe,
    ClockRecipe,
    FruitcakeRecipe,
    Wanted,
    WaterRecipe,
    generate,
)
from solver.generation.chess import mirror_images
from solver.grading import Grade, chess_odds
from solver.limits import UNLIMITED
from solver.reading import Context, read_one

needs_kernels = pytest.mark.skipif(bool(kernels.problem()), reason="sweeps need the kernels")
ANY = Wanted()


def made(recipe, count=8, seed=1, limits=UNLIMITED):
    return list(generate(recipe, count, seed, limits))


@pytest.mark.parametrize(
    "recipe",
    [
        ClockRecipe(Wanted(True, 30, 31)),
        ClockRecipe(Wanted(True, 6, 9), hours=12),
        WaterRecipe(Wanted(True, 100, 120)),
        WaterRecipe(Wanted(True, 7, 7), jugs=3, max_capacity=15),
        FruitcakeRecipe(Wanted(True, 5, 6), tower="any"),
        FruitcakeRecipe(Wanted(True, 12, 20), word="pudding", tower="C", allow_empty=True),
        ChessRecipe(Wanted(True, 7, 8), size=(3, 5)),
        ChessRecipe(Wanted(True, 9, 9), size=(8, 8), rules="solo"),
    ],
    ids=lambda recipe: type(recipe).__name__,
)
def test_instances_are_distinct_of_the_length_wanted_and_read_back(recipe):
    puzzles = made(recipe)
    assert len(set(puzzles)) == 8
    assert made(recipe, count=3) == puzzles[:3] != made(recipe, count=3, seed=-1)
    for puzzle in puzzles:
        assert recipe.wanted.min_length <= solve(puzzle).length <= recipe.wanted.max_length
        assert read_one(recipe.file_text(puzzle).encode(), "", Context()) == puzzle


@pytest.mark.parametrize("kind", [WaterRecipe, ChessRecipe])
@pytest.mark.parametrize(
    ("solvable", "statuses"),
    [(True, {"solved"}), (False, {"unsolvable"}), (None, {"solved", "unsolvable"})],
)
def test_instances_are_solvable_unless_asked_otherwise(kind, solvable, statuses):
    assert {solve(puzzle).status for puzzle in made(kind(Wanted(solvable)), 40)} == statuses


def test_towers_are_never_empty_unless_allowed():
    assert all(all(puzzle.towers) for puzzle in made(FruitcakeRecipe(ANY), 200))
    assert not all(all(p.towers) for p in made(FruitcakeRecipe(ANY, allow_empty=True), 200))


def test_every_near_position_is_found():
    assert len(made(FruitcakeRecipe(Wanted(True, 4, 4), allow_empty=True), count=33)) == 33


@needs_kernels
def test_the_two_hardest_fruitcakes_are_found_and_none_is_harder():
    hardest = made(FruitcakeRecipe(Wanted(min_length=26), allow_empty=True), count=2)
    assert sorted(map(str, hardest)) == ["fruitcake - - fkecaitru", "fruitcake - fkecaitru -"]
    with pytest.raises(CannotGenerate, match="needs more than 26 moves"):
        made(FruitcakeRecipe(Wanted(min_length=27)))


@needs_kernels
def test_the_kernels_change_no_instance(monkeypatch):
    recipes = [WaterRecipe(ANY, jugs=3), ChessRecipe(Wanted(False))]
    compiled = [*map(made, recipes), made(FruitcakeRecipe(Wanted(min_length=9), "abcde"), 40)]
    monkeypatch.setattr(kernels, "problem", lambda: kernels.MISSING)
    plain = [*map(made, recipes), made(FruitcakeRecipe(Wanted(min_length=9), "abcde"), 40)]
    assert plain == compiled


@pytest.mark.parametrize("grade", Grade)
def test_graded_boards_have_their_grade_and_keep_to_their_set(grade):
    for board in made(ChessRecipe(ANY, 6, from_set="KRRBBNPP", grade=grade, unique=True), count=2):
        assert chess_odds(board)[2:] == (1, grade)
        assert len(board.posts) == 6
        assert Counter(board.start().pieces) <= Counter("KRRBBNPP")


def test_mirror_images_are_duplicates():
    # The rook takes the pawn along either row, upwards or downwards, or the pawn takes the rook.
    with pytest.raises(CannotGenerate, match="only 1 of"):
        made(ChessRecipe(ANY, size=(2, 2), from_set="RR"))
    with pytest.raises(CannotGenerate, match="only 5 of"):
        made(ChessRecipe(ANY, size=(2, 2), from_set="RP"))
    assert mirror_images(("P.", "..")) == [("P.", ".."), (".P", "..")]


def test_two_jugs_take_one_move_or_an_even_number():
    for amount, first, second in product(range(1, 13), repeat=3):
        length = solve(Water(amount, (first, second))).length
        assert length in (None, 1) or length % 2 == 0


@pytest.mark.parametrize(
    ("recipe", "reason"),
    [
        (ClockRecipe(Wanted(False)), "every clock can be solved"),
        (ClockRecipe(Wanted(min_length=7), hours=12), "has length 6"),
        (WaterRecipe(Wanted(max_length=0)), "every answer takes a move"),
        (WaterRecipe(Wanted(min_length=2), jugs=1), "one move long"),
        (WaterRecipe(Wanted(True, 7, 7)), "even length"),
        (WaterRecipe(Wanted(min_length=30), max_capacity=5), "no such instance"),
        (FruitcakeRecipe(Wanted(max_length=1)), "has an empty tower"),
        (ChessRecipe(ANY, pieces=17), "17 pieces were asked for, but the board holds 16"),
        (ChessRecipe(ANY, pieces=4, grade=Grade.EXPERT), "takes at least 5 pieces"),
        (ChessRecipe(Wanted(min_length=3), from_set="KQ"), "the set gives 2"),
        (ChessRecipe(ANY, size=(1, 4), from_set="PP"), "no such instance"),
    ],
)
def test_an_impossible_request_ends_with_its_reason(recipe, reason):
    with pytest.raises(CannotGenerate, match=reason):
        made(recipe)


@pytest.mark.parametrize(
    ("limits", "advice"), [(Limits(seconds=0.05), "more time"), (Limits(memory=1), "more memory")]
)
def test_a_limit_ends_the_series_rather_than_change_it(limits, advice):
    with pytest.raises(CannotGenerate, match=advice):
        made(ChessRecipe(ANY, pieces=14, grade=Grade.EXPERT), limits=limits)
