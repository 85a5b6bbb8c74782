"""Rules as data: every engine against the rules' plain meaning, written out here once more."""

import pickle
from collections import namedtuple
from itertools import permutations
from random import Random

import pytest

from solver import (
    CellPuzzle,
    Engine,
    IllegalMove,
    InvalidInstance,
    Limits,
    Rule,
    SlowSearchWarning,
    replay,
    solve,
)
from solver.testing import check_puzzle
from tests.solver.test_engines import path_of
from tests.support import needs_kernels


class Listed(CellPuzzle):
    def __init__(self, start, rules, patterns=()):
        self._start, self._rules, self._patterns = start, rules, patterns

    def start(self):
        return self._start

    def rules(self):
        return self._rules

    def goal_patterns(self):
        return self._patterns


class WithGoals(CellPuzzle):
    def __init__(self, start, rules, goals):
        self._start, self._rules, self._goals = start, rules, goals

    start, rules = Listed.start, Listed.rules

    def goals(self):
        return self._goals


def holds(state, pattern):
    choices = {c: v if isinstance(v, set | frozenset | range) else {v} for c, v in pattern.items()}
    return all(
        pattern[at](*[state[c] for c in at]) if isinstance(at, tuple) else state[at] in choice
        for at, choice in choices.items()
    )


def plain_moves(rules, state):
    for move, needs, sets, copies, changes in rules:
        if not holds(state, needs):
            continue
        after = {c: sets.get(c, state[copies.get(c, c)]) for c in range(len(state))}
        for cells, function in changes.items():
            if (values := function(*map(after.get, cells))) is None:
                break
            after.update(zip(cells, values, strict=True))
        else:
            yield move, tuple(after.values())


def plain_search(rules, start, is_goal):
    """The first shortest path, and the number of states stored on the way."""
    paths, queue = {start: []}, [start]
    for state in queue:
        if is_goal(start):
            return [], 1
        for move, child in plain_moves(rules, state):
            if child not in paths:
                paths[child] = [*paths[state], move]
                queue.append(child)
                if is_goal(child):
                    return paths[child], len(paths)
    return None, len(paths)


def wander(rng, rules, state):
    for _ in range(rng.randrange(30)):
        state = rng.choice([after for _, after in plain_moves(rules, state)] or [state])
    return state


def any_rules(rng):
    """A few lively cells, spread over a row that other rules make many words wide."""
    size = rng.choice([1, 3, 6, 40, 150])
    values = rng.sample([0, 1, 2, "a", "bb", None, (7, 8), 300], rng.randint(2, 4))
    lively = rng.sample(range(size), min(size, 5))

    def some(most):
        return rng.sample(lively, rng.randint(0, min(most, len(lively))))

    def pattern():
        wants = (rng.choice([*values, set(rng.sample(values, 2)), "absent"]) for _ in lively)
        return dict(zip(some(2), wants, strict=False))

    rules = [Rule(f"never{c}", {c: set()}, {c: rng.choice(values)}) for c in range(size)]
    for number in range(rng.choice([0, 3, 8, 70])):
        sets = {cell: rng.choice(values) for cell in some(2)}
        copies = {cell: rng.randrange(size) for cell in some(2) if cell not in sets}
        rules.insert(rng.randint(0, len(rules)), Rule(f"r{number}", pattern(), sets, copies))
    start = tuple(rng.choice(values) for _ in range(size))
    goal = wander(rng, rules, start)
    return start, rules, rng.choice([[pattern()], [{c: goal[c] for c in lively}, pattern()], []])


def reversible_rules(rng):
    """Swaps, turns and flips, each with its inverse. Without flips they only rearrange."""
    size = rng.choice([3, 5, 7, 16, 20, 64, 70])
    values = rng.choice([range(size), range(2), range(3)])
    start = tuple(rng.choice([rng.choices(values, k=size), rng.sample(range(size), size)]))
    lively, rules = rng.sample(range(size), min(size, 6)), []
    for number in range(rng.randint(1, 5)):
        a, b, c = rng.sample(lively, 3)
        gap, other = start[a], start[b]
        one, two = {a: gap, b: other}, {a: other, b: gap}
        pair = rng.choice([
            [({}, {}, {a: b, b: c, c: a}), ({}, {}, {b: a, c: b, a: c})],
            [({a: gap}, {b: gap}, {a: b}), ({b: gap}, {a: gap}, {b: a})],
            [(one, two, {}), (two, one, {})],
            [({c: gap}, {c: other}, {}), ({c: other}, {c: gap}, {})],
        ])  # fmt: skip
        rules += [Rule(f"r{number}{way}", *rule) for way, rule in zip("+-", pair, strict=True)]
    if rng.random() < 0.5:  # A turn of the whole row that is never allowed joins all its cells.
        rules.append(
            Rule("never", {0: set()}, {}, {c: c - 1 if c else size - 1 for c in range(size)})
        )
    goals = [wander(rng, rules, start), tuple(rng.sample(start, size)), (0,) * size]
    return start, rules, rng.sample(goals, rng.randint(1, 3))


@pytest.mark.parametrize("seed", range(300))
def test_any_rules_are_searched_as_they_read(seed):
    start, rules, patterns = any_rules(Random(seed))
    path, states = plain_search(rules, start, lambda s: any(holds(s, each) for each in patterns))
    puzzle = Listed(start, rules, patterns)
    assert list(puzzle.moves(start)) == list(plain_moves(rules, start))
    for engine in Engine:
        result = solve(puzzle, engine)
        assert path_of(result) == path, engine
        assert result.states == states or result.engine not in (Engine.BFS, Engine.PYTHON)
    if puzzle.kernel(start):
        assert solve(puzzle).engine is Engine.BFS


@pytest.mark.parametrize("seed", range(300))
def test_reversible_rules_give_every_engine_the_same_path(seed):
    rng = Random(seed)
    start, rules, goals = reversible_rules(rng)
    for start in (start, wander(rng, rules, start), tuple(rng.sample(start, len(start)))):  # noqa: B020
        path, states = plain_search(rules, start, goals.__contains__)
        puzzle = WithGoals(start, rules, goals)
        results = {engine: solve(puzzle, engine, Limits(memory=2**24)) for engine in Engine}
        assert [path_of(result) for result in results.values()] == [path] * len(Engine)
        assert results[Engine.BFS].states == states
        assert results[Engine.AUTO].engine is Engine.BIDIRECTIONAL


def swaps(size):
    return [Rule(f"s{c}", copies={c: c + 1, c + 1: c}) for c in range(size - 1)]


@needs_kernels
@pytest.mark.parametrize("goal", ["abcde", "aabbc", "abbbb"])
def test_instances_with_the_same_rules_and_goal_share_a_table(goal):
    puzzles = [WithGoals("".join(row), swaps(5), [goal]) for row in set(permutations(goal))]
    assert len({puzzle.goal_key(puzzle.start()) for puzzle in puzzles}) == 1
    assert puzzles[0].kernel(goal).key_range == len(puzzles)
    for puzzle in puzzles:
        result = solve(puzzle, "table")
        assert (result.engine, result.moves) == ("table", solve(puzzle, "python").moves)
    other_rules, other_goal = swaps(5)[:3], [goal[::-1][1:] + goal[-1], goal]
    others = [WithGoals(goal, other_rules, [goal]), WithGoals(goal, swaps(5), other_goal)]
    assert len({puzzle.goal_key(puzzle.start()) for puzzle in [puzzles[0], *others]}) == 3


def test_hundreds_of_goals_can_be_searched_back_from():
    goals = ["".join(row) + "g" for row in permutations("abcdef")]
    puzzle = WithGoals("gabcdef", swaps(7), goals)
    for engine in Engine:
        assert solve(puzzle, engine).moves == [f"s{cell}" for cell in range(6)]


@needs_kernels
def test_depth_first_search_takes_rules_whose_solutions_have_one_length():
    class Pegs(Listed):
        equal_lengths = True

    jumps = [(a, a + way, a + 2 * way) for a in range(10) for way in (1, -1)]
    rules = [
        Rule(f"{a}to{c}", {a: "o", b: "o", c: "."}, {a: ".", b: ".", c: "o"})
        for a, b, c in jumps
        if 0 <= c < 10
    ]
    puzzle = Pegs("o.oooooooo", rules, [{c: ".o"[c == n] for c in range(10)} for n in range(10)])
    result = solve(puzzle)
    assert (result.engine, result.length, result.moves) == ("dfs", 8, solve(puzzle, "python").moves)


@needs_kernels
def test_tens_of_thousands_of_rules_over_many_words_are_compiled():
    hops = [(a, b) for a in range(600) for b in range(a + 1, min(a + 51, 600))]
    rules = [Rule(f"to{b}", {a: 1}, {a: 0, b: 1}) for a, b in hops]
    result = solve(Listed((1,) + (0,) * 599, rules, [{599: 1}]))
    assert (len(rules), result.engine, result.length) == (28_725, "bfs", 12)
    assert result.moves[:2] == ["to49", "to99"]


@needs_kernels
@pytest.mark.parametrize(
    ("puzzle", "limit"),
    [
        (
            Listed((0,), [Rule(f"to{n}", sets={0: n}) for n in range(5000)], [{0: 7}]),
            "4,096 values",
        ),
        (Listed((0,) * 9000, [Rule("all", sets=dict.fromkeys(range(9000), 7))], [{0: 7}]), "128"),
    ],
    ids=["values", "words"],
)
def test_past_the_kernels_limits_it_runs_in_python_and_says_so(puzzle, limit):
    with pytest.warns(SlowSearchWarning, match=limit):
        result = solve(puzzle)
    assert (result.engine, result.length) == ("python", 1)


@pytest.mark.parametrize(
    ("rule", "cause"),
    [
        (Rule("far", needs={3: "o"}), "'far', names the cell 3, but the cells are 0 to 2"),
        (Rule("back", sets={-1: "o"}), "'back', names the cell -1"),
        (Rule("from", copies={0: 9}), "'from', names the cell 9"),
        (Rule("real", copies={0: 1.0}), "'real', names the cell 1.0"),
        (Rule("both", sets={1: "o"}, copies={1: 0}), "'both', both sets and copies to the cell 1"),
        (Rule("long", sets={1: "oo"}), "'long', has the value 'oo'"),
        (Rule("number", needs={1: {"o", 0}}), "'number', has the value 0"),
        (Rule("list", sets={1: ["o"]}), "'list', has a value that cannot be in a cell"),
        (Rule("pairs", needs=[(1, "o")]), "'pairs', must map cells"),
        (Rule("two words"), "'two words', has a move that is not one printable word"),
        (("move", {}), "not a solver.Rule"),
    ],
)
@pytest.mark.parametrize("engine", ["auto", "python"])
def test_a_wrong_rule_is_named(rule, cause, engine):
    with pytest.raises(InvalidInstance, match=f"^rule 2.*{cause}"):
        solve(Listed("o..", [Rule("fine"), rule], [{0: "o"}]), engine)


@pytest.mark.parametrize(
    ("puzzle", "cause"),
    [
        (Listed(["o"], []), "the start must be a str or a tuple"),
        (Listed("o", [], [{1: "o"}]), "goal pattern 1 names the cell 1"),
        (WithGoals("ab", [], [("a", "b")]), "is not a row like the start"),
        (WithGoals("ab", [], []), "needs a goal"),
    ],
)
def test_a_wrong_start_or_goal_is_explained(puzzle, cause):
    with pytest.raises(InvalidInstance, match=cause):
        solve(puzzle)


@pytest.mark.parametrize("start", ["ba", ("b", "a"), namedtuple("Pair", "x y")("b", "a")])
def test_states_keep_the_type_of_the_start(start):
    puzzle = Listed(start, swaps(2), [{0: "a"}])
    assert [type(state) for state in replay(puzzle, solve(puzzle).moves)] == [type(start)] * 2
    with pytest.raises(IllegalMove):
        puzzle.apply(start, "s1")


def test_a_solved_instance_can_be_pickled():
    puzzle = WithGoals("cba", swaps(3), ["abc"])
    assert solve(puzzle).moves == solve(pickle.loads(pickle.dumps(puzzle))).moves


def test_a_variant_keeps_its_parents_goal_but_none_of_its_claims():
    class OneWay(WithGoals):
        def rules(self):
            return [Rule("turn", copies={0: 1, 1: 2, 2: 3, 3: 0})]

    class OwnGoal(WithGoals):
        def is_goal(self, state):
            return state[0] == "c"

    assert solve(OneWay("bcda", [], ["abcd"])).moves == ["turn"] * 3
    assert solve(OwnGoal("abc", swaps(3), ["abc"])).moves == ["s1", "s0"]


def test_places_draw_a_board():
    class Cross(Listed):
        def cell_places(self):
            return [(0, 1), (1, 0), (1, 1), (1, 2)]

    assert Cross((), []).draw_state((10, " ", 2, 3)) == "   10\n .  2  3"
    with pytest.raises(InvalidInstance, match="each of 3 cells"):
        Cross((), []).draw_state("abc")


class Claims(CellPuzzle):
    """A counter up to 60, whose word says which claim is false."""

    name = "claims"

    def __init__(self, fault):
        self.fault = fault

    @classmethod
    def parse(cls, words, options):
        return cls(words[0])

    def arguments(self):
        return self.fault

    def start(self):
        return (0,)

    def rules(self):
        yield from (Rule("up", {0: n}, {0: n + 1}) for n in range(60))
        yield from (Rule("down", {0: n + 1}, {0: n}) for n in range(60))
        if self.fault == "twins":
            yield Rule("up", {0: 3}, {0: 2})

    def goals(self):
        return [(55,)]

    def goal_patterns(self):
        return [{0: {55, 57} if self.fault == "more-goals" else 55}]


@pytest.mark.parametrize(
    ("fault", "cause"),
    [("twins", "have one name"), ("more-goals", "goals leaves out")],
)
def test_check_puzzle_finds_a_false_claim(fault, cause):
    check_puzzle(Claims, ["claims none"], states=20)
    with pytest.raises(AssertionError, match=cause):
        check_puzzle(Claims, [f"claims {fault}"], states=20)
