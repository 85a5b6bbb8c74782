"""One-way rules with listed goals: every engine against the rules' plain meaning."""

from collections import Counter
from itertools import product
from random import Random

import pytest

from solver import Engine, Limits, Rule, explore, solve
from solver.rules.backwards import run_backwards
from tests.solver.test_cells import Listed, WithGoals, plain_moves, plain_search, swaps, wander
from tests.solver.test_engines import path_of, uncompiled
from tests.solver.test_heuristic import Grouped
from tests.support import needs_kernels


def one_way_rules(rng, most_cells=6):
    """Rules that overwrite, duplicate or only rearrange, over a few cells."""
    size, values = rng.randint(2, most_cells), range(rng.randint(2, 4))
    cells, rules, only_turns = range(size), [], rng.random() < 0.4
    for number in range(rng.randint(2, 9)):
        wants = [*values, set(rng.sample(values, 2)), range(1, 9)]
        needs = {cell: rng.choice(wants) for cell in rng.sample(cells, rng.randint(0, 2))}
        if only_turns:
            turned = rng.sample(cells, rng.randint(2, min(size, 3)))
            sets, copies = {}, dict(zip(turned, turned[1:] + turned[:1], strict=True))
        else:
            sets = {cell: rng.choice(values) for cell in rng.sample(cells, rng.randint(0, 2))}
            copies = {c: rng.choice(cells) for c in rng.sample(cells, 2) if c not in sets}
        rules.append(Rule(f"r{number}", needs, sets, copies))
    return tuple(rng.choices(values, k=size)), rules, values


@pytest.mark.parametrize("seed", range(100))
def test_backward_rules_lead_to_just_the_states_before(seed):
    start, rules, values = one_way_rules(Random(seed), most_cells=4)
    states = list(product(values, repeat=len(start)))
    backward = [rule for _, rule in run_backwards(rules, [values] * len(start))]
    ahead = Counter((s, move, after) for s in states for move, after in plain_moves(rules, s))
    back = Counter((before, move, s) for s in states for move, before in plain_moves(backward, s))
    assert back == ahead


@needs_kernels
def test_every_engine_finds_the_first_shortest_path_over_one_way_moves():
    ran = Counter()
    for seed in range(200):
        rng = Random(seed)
        start, rules, values = one_way_rules(rng)
        goals = [wander(rng, rules, start), tuple(rng.sample(start, len(start)))]
        goals = rng.sample(goals, rng.randint(1, 2))
        groups = rng.choice([[[v] for v in values[1:]], [rng.sample(values, 2)], [[0], [1]]])
        puzzle = Grouped(start, rules, goals, groups)
        for state in (start, tuple(rng.choices([*values, "alien"], k=len(start)))):
            expected = plain_search(rules, state, goals.__contains__)[0]
            for engine in Engine:
                result = solve(puzzle, engine, Limits(memory=2**24), start=state)
                assert path_of(result) == expected, (seed, engine)
                ran[result.engine] += result.engine is engine
            with uncompiled():
                assert path_of(solve(puzzle, start=state)) == expected, seed
        assert explore(puzzle).length == solve(puzzle).length
    assert min(ran[Engine.BIDIRECTIONAL], ran[Engine.HEURISTIC]) > 100
    assert ran[Engine.TABLE] > 3


@pytest.mark.parametrize("engine", Engine)
def test_a_chute_that_loses_two_steps_is_not_taken_for_a_step_closer(engine):
    """The side road widens the forward search, so the backward one covers the chute."""
    rules = [Rule("chute", {0: 8}, {0: 6}), Rule("side", {0: 0}, {0: 20})]
    rules += [Rule("on", {0: square}, {0: square + 1}) for square in range(12)]
    assert solve(WithGoals((0,), rules, [(12,)]), engine).moves == ["on"] * 12


@needs_kernels
def test_rules_that_forget_too_much_are_searched_forwards():
    rules = [*swaps(16), Rule("wipe", sets=dict.fromkeys(range(16), "a"))]
    result = solve(WithGoals("bcd" + "a" * 13, rules, ["a" * 16]), "bidirectional")
    assert (result.engine, result.moves) == ("bfs", ["wipe"])


@pytest.mark.parametrize("engine", Engine)
def test_patterns_decide_over_goals(engine):
    class Both(Listed):
        def goals(self):
            return ["abcd"]

    patterns = [dict(enumerate(goal)) for goal in ("abcd", "dcba")]
    assert solve(Both("cdba", swaps(4), patterns), engine).moves == ["s0"]
    assert solve(Both("cdba", swaps(4), patterns[:1])).engine is Engine.BIDIRECTIONAL
