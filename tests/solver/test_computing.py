"""Rules that compute: random functions, against their plain meaning and the Python engine."""

from collections import Counter
from functools import partial
from itertools import product
from random import Random

import pytest

from solver import Engine, Limits, Rule, solve
from solver.rules.backwards import run_backwards
from solver.rules.rule import Recode, possible_values
from solver.search.ruleset import RuleSet
from tests.solver.test_cells import Listed, WithGoals, holds, plain_moves, plain_search, wander
from tests.solver.test_engines import path_of


def scrambled(seed, values, *old):
    rng = Random(repr((seed, old)))
    return rng.choices(values, k=len(old)) if rng.random() < 0.8 else None


def each_alone(seed, values, *old):
    new = [scrambled(seed, values, value) for value in old]
    return None if None in new else tuple(value for (value,) in new)


def turned(seed, values, *old):
    return [values[(values.index(value) + seed) % len(values)] for value in old]


def rotated(seed, values, *old):
    return old[1:] + old[:1]


def passes(seed, *values):
    return Random(repr((seed, values))).random() < 0.7


def computing_rules(rng, most_cells=5):
    size = rng.randint(1, most_cells)
    values = tuple(
        rng.sample([0, 1, 2, "a", "bb", None, (7, 8), frozenset([1])], rng.randint(2, 4))
    )

    def some(least, most):
        return tuple(rng.sample(range(size), rng.randint(least, min(most, size))))

    def pattern():
        tests = {some(1, 3): partial(passes, rng.randrange(3)) for _ in range(rng.randint(0, 2))}
        return tests | {cell: set(rng.sample(values, rng.randint(1, 2))) for cell in some(0, 1)}

    def function():
        kind = rng.choice([scrambled, each_alone, turned, turned, rotated])
        return partial(kind, rng.randrange(3), values)

    rules = []
    for number in range(rng.randint(1, 6)):
        sets = {cell: rng.choice(values) for cell in some(0, 1)}
        copies = {cell: rng.randrange(size) for cell in some(0, 2) if cell not in sets}
        changes = {some(1, 3): function() for _ in range(rng.randint(0, 2))}
        rules.append(Rule(f"r{number}", pattern(), sets, copies, changes))
    start = tuple(rng.choices(values, k=size))
    goal = wander(rng, rules, start)
    patterns = [
        {c: {goal[c]} for c in some(1, size)} | pattern(),
        {c: {goal[c]} for c in range(size)},
    ]
    return start, rules, patterns[: rng.randint(1, 2)], goal


@pytest.mark.parametrize("seed", range(150))
def test_plain_rules_have_the_same_moves_and_goals_both_ways(seed):
    start, rules, patterns, _ = computing_rules(Random(seed), most_cells=4)
    plain, plain_patterns = RuleSet(start, tuple(rules), (), tuple(patterns)).plain
    assert all(type(each) is Recode for rule in plain for each in rule.changes.values())
    values = possible_values(len(start), plain, [start])
    backward = [rule for _, rule in run_backwards(plain, values)]
    ahead, back = Counter(), Counter()
    for state in product(*values):
        assert list(plain_moves(plain, state)) == list(plain_moves(rules, state))
        is_goal = any(holds(state, each) for each in patterns)
        assert any(holds(state, each) for each in plain_patterns) == is_goal
        ahead.update((state, move, after) for move, after in plain_moves(rules, state))
        back.update((before, move, state) for move, before in plain_moves(backward, state))
    assert back == ahead


@pytest.mark.parametrize("seed", range(150))
def test_every_engine_finds_the_first_shortest_path(seed):
    rng = Random(seed)
    start, rules, patterns, goal = computing_rules(rng)
    for puzzle, is_goal in [
        (Listed(start, rules, patterns), lambda state: any(holds(state, p) for p in patterns)),
        (WithGoals(start, rules, [goal]), goal.__eq__),
    ]:
        for state in start, tuple(rng.sample(start, len(start))):
            assert list(puzzle.moves(state)) == list(plain_moves(rules, state))
            path, _ = plain_search(rules, state, is_goal)
            for engine in Engine:
                assert path_of(solve(puzzle, engine, Limits(memory=2**24), start=state)) == path
