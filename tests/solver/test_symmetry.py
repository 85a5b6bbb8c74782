"""The symmetries that are found in rules, against their meaning and against known counts."""

from itertools import permutations, product
from random import Random

import pytest

from benchmarks.baselines.topspin import TopSpin
from examples.cube import Cube
from examples.pancakes import Pancakes
from examples.tiles import Tiles
from solver import Rule
from solver.rules.automorphisms import orbit
from solver.rules.symmetry import symmetries
from tests.solver.test_backwards import one_way_rules
from tests.solver.test_cells import Listed, holds, plain_moves


def twins(puzzle):
    start = puzzle.start()
    return orbit(start, list(symmetries(len(start), list(puzzle.rules()), puzzle.goal_patterns())))


@pytest.mark.parametrize(
    ("puzzle", "count"),
    [
        (Cube(["F2", "R", "U2", "D'", "L", "R'", "B'", "L"]), 48),
        (Tiles(tuple(Random(1).sample(range(16), 16)), 4), 2),
        (Tiles(tuple(Random(1).sample(range(12), 12)), 4), 1),
        (TopSpin(tuple(Random(1).sample(range(16), 16))), 32),
        (Pancakes((3, 1, 4, 2, 6, 5)), 1),
    ],
)
def test_well_known_puzzles_have_their_symmetries(puzzle, count):
    assert len(twins(puzzle)) == count


def test_values_that_no_rule_tells_apart_can_change_places():
    rules = [Rule("slide", {0: set("abc"), 1: "."}, {0: "."}, {1: 0})]
    assert sorted(twins(Listed("a.", rules, [{0: "."}]))) == ["a.", "b.", "c."]


def test_a_rule_that_can_never_be_played_is_not_like_one_that_always_can():
    rules = [Rule("a", {2: set()}, {0: 1}), Rule("b", {}, {1: 1})]
    assert twins(Listed((1, 0, 0), rules, [{0: 1, 1: 1}])) == [(1, 0, 0)]


@pytest.mark.parametrize("seed", range(40))
def test_a_symmetry_maps_each_move_to_a_move_and_each_goal_to_a_goal(seed):
    rng = Random(seed)
    start, rules, values = one_way_rules(rng, most_cells=4)
    size, goals = len(start), [{0: 1}]
    images = rng.choice([p for p in permutations(range(size)) if p[0] and p[p[0]] == 0])
    rules += [
        Rule(
            "",
            {images[cell]: want for cell, want in rule.needs.items()},
            {images[cell]: value for cell, value in rule.sets.items()},
            {images[cell]: images[source] for cell, source in rule.copies.items()},
        )
        for rule in rules
    ]
    goals.append({images[0]: 1})
    found = list(symmetries(size, rules, goals))
    assert any(list(each.cells) != list(range(size)) for each in found)
    for each, state in product(found, product(values, repeat=size)):
        assert any(holds(state, g) for g in goals) == any(holds(each(state), g) for g in goals)
        for rule, image in zip(rules, each.rules, strict=True):
            after = [each(child) for _, child in plain_moves([rule], state)]
            assert after == [child for _, child in plain_moves([rules[image]], each(state))]
