"""Rules that compute: random functions, against their plain meaning and the Python engine."""

from collections import Counter, deque
from copy import deepcopy
from dataclasses import dataclass
from functools import partial
from itertools import permutations, product
from operator import eq
from random import Random
from time import sleep

import pytest

from examples import ball_sort
from examples.ball_sort import BallSort
from examples.lights_out import LightsOut
from solver import (
    CellPuzzle,
    Engine,
    InvalidInstance,
    Limits,
    Rule,
    RuleError,
    Status,
    explore,
    kernels,
    solutions,
    solve,
)
from solver.rules import tabulating
from solver.rules.backwards import run_backwards
from solver.rules.rule import Recode, possible_values
from solver.search import ruleset
from solver.search.ruleset import RuleSet
from tests.solver.test_cells import (
    Listed,
    WithGoals,
    holds,
    plain_moves,
    plain_search,
    swaps,
    wander,
)
from tests.solver.test_engines import path_of, uncompiled
from tests.support import needs_kernels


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


@pytest.mark.parametrize("seed", range(100))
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


@pytest.fixture(params=["tabulated", "learned"])
def both_ways(request, monkeypatch):
    monkeypatch.setattr(ruleset, "_recent", deque(maxlen=1))
    if request.param == "learned":
        monkeypatch.setattr(tabulating, "_MOST_WORK", -1)


def summary(found):
    return found.states, found.layers, found.length, found.solutions, sorted(found.farthest)


@pytest.mark.usefixtures("both_ways")
@pytest.mark.parametrize("seed", range(60))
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
        with uncompiled():
            expected = summary(explore(puzzle)), list(solutions(puzzle))
        assert (summary(explore(puzzle)), list(solutions(puzzle))) == expected


def mix(seed, modulus, *old):
    """Its values appear one by one, so cells outgrow their bits many times."""
    new = [(value * (seed + at) + sum(old) + 1) % modulus for at, value in enumerate(old)]
    return new if sum(new) % 7 else None


@needs_kernels
@pytest.mark.parametrize("seed", range(6))
def test_threads_that_learn_together_find_what_python_does(seed, monkeypatch):
    monkeypatch.setattr(kernels.module("space"), "PIECES_A_THREAD", 1)
    rng = Random(seed)
    size, modulus = [(2, 70), (3, 17), (5, 5)][seed % 3]
    rules = [
        Rule(f"r{n}", changes={tuple(rng.sample(range(size), count)): partial(mix, n, modulus)})
        for n, count in enumerate([size, 1, 2, 2, size])
    ]
    puzzle = Listed((0,) * size, rules, [{(0, 1): lambda a, b: a == b == modulus - 1}])
    with uncompiled():
        expected = explore(puzzle)
    assert max(explore(puzzle, "start").layers) > 256
    assert (solve(puzzle).engine, solve(puzzle).moves) == ("bfs", solve(puzzle, "python").moves)
    for threads in 1, 4:
        assert summary(explore(puzzle, threads=threads)) == summary(expected)


def symmetric_rules(rng):
    """Like rules for every pair of some cells, but perhaps for one rule or goal that differs."""
    size, values = rng.randint(3, 5), (0, 1, 2)
    alike = rng.sample(range(size), rng.randint(2, size))
    rules = [
        Rule(f"{a}to{b}", changes={(a, b): partial(scrambled, seed, values)})
        for seed in [rng.random()]
        for a, b in permutations(alike, 2)
    ]
    rules += [Rule(f"set{cell}", {cell: [0, 1]}, {cell: 2}) for cell in range(size)]
    pattern = {(cell,): lambda value: value == 1 for cell in alike}
    a, b = alike[:2]
    match rng.randrange(6):
        case 0:
            rules.pop(rng.randrange(len(rules)))
        case 1:
            pattern[a,] = lambda value: value == 0
        case 2:
            rules.append(Rule("copy", copies={a: b}))
    return tuple(rng.choices(values, k=size)), rules, [pattern]


@needs_kernels
@pytest.mark.usefixtures("both_ways")
def test_swapping_cells_changes_no_path_and_no_count_of_positions():
    folded = 0
    for seed in range(80):
        puzzle = Listed(*symmetric_rules(Random(seed)))
        ours, python = solve(puzzle, "bfs"), solve(puzzle, "python")
        assert path_of(ours) == path_of(python), seed
        folded += ours.states < python.states
        with uncompiled():
            expected = summary(explore(puzzle))
        assert summary(explore(puzzle)) == expected, seed
    assert folded > 5


@needs_kernels
def test_a_few_cells_that_are_alike_do_not_keep_the_rules_from_being_analysed():
    turn = partial(turned, 1, range(6))
    rules = [Rule(f"w{wheel}", changes={(wheel,): turn}) for wheel in range(15)]
    code = (1, 2, 3, 4, 5) * 3
    result = solve(WithGoals((0,) * 15, rules, [code]), limits=Limits(60, 2**24))
    assert result.moves == [f"w{wheel}" for wheel, digit in enumerate(code) for _ in range(digit)]


@needs_kernels
def test_tubes_are_stored_once_and_each_argument_is_asked_about_once(monkeypatch):
    class Sorted(BallSort):
        def canonical(self, state):
            return tuple(sorted(state))

    tubes, asked, drop = ("abcd", "dcba", "bdac", "cadb", "", ""), Counter(), ball_sort.drop
    python = solve(Sorted(tubes), "python")
    monkeypatch.setattr(ball_sort, "drop", lambda *tubes: asked.update([tubes]) or drop(*tubes))
    result = solve(BallSort(tubes))
    assert (result.engine, result.moves, result.states) == ("bfs", python.moves, python.states)
    repacks = 3
    assert asked.total() - len(asked) <= result.length + repacks


@needs_kernels
@pytest.mark.parametrize("levels", [2, 3])
def test_a_toggle_is_one_plain_rule_and_is_searched_from_both_ends(levels):
    puzzle = LightsOut((1, 0, 0, 0, 0, 0, 0, 0, 0), 3, levels)
    rules = tuple(puzzle.rules())
    assert len(RuleSet(puzzle.start(), rules, (*puzzle.goals(),), None).plain[0]) == len(rules)
    result = solve(puzzle, "bidirectional")
    assert (result.engine, result.moves) == ("bidirectional", solve(puzzle, "python").moves)


def counter(function, goal=-1, move="step"):
    return Listed((1, 0), [Rule("idle"), Rule(move, changes={(0,): function})], [{0: goal}])


@pytest.mark.parametrize("function", [lambda n: (n + 1,), lambda n: (2 * n,)])
def test_values_that_never_stop_appearing_end_at_the_memory_limit(function):
    result = solve(counter(function), limits=Limits(memory=2**22))
    assert result.status is Status.OUT_OF_MEMORY
    assert result.peak_memory <= 2**22


@needs_kernels
def test_answers_count_towards_memory_though_the_states_are_few():
    def shift(step, *cells):
        return (cells[0] + step) % 1000, *cells[1:]

    rules = [Rule(f"r{n}", changes={tuple(range(40)): partial(shift, n)}) for n in range(50)]
    puzzle = Listed((0,) * 40, rules, [{0: -1}])
    assert solve(puzzle).peak_memory > 1000 * 50 * 80 * 4
    assert solve(puzzle, limits=Limits(memory=2**23)).status is Status.OUT_OF_MEMORY
    assert explore(puzzle, limits=Limits(memory=2**23)).status == Status.OUT_OF_MEMORY


@pytest.mark.parametrize("engine", ["auto", "python"])
@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (lambda: 1 // 0, "raised ZeroDivisionError"),
        (lambda: (1, 2), r"returned \(1, 2\), and not a tuple of 1"),
        (lambda: 7, "returned 7, and not a tuple"),
        (lambda: ([],), "hashable"),
    ],
)
def test_a_function_that_fails_is_named_with_its_rule_and_arguments(answer, cause, engine):
    def climb(n):
        return answer() if n == 3000 else (n + 1,)

    for search in partial(solve, engine=engine), explore:
        with pytest.raises(RuleError, match=rf"^rule 2, 'step': climb\(3000\) .*{cause}"):
            search(counter(climb))


@pytest.mark.parametrize(
    ("puzzle", "cause"),
    [
        (Listed("a", [Rule("r", changes={(0,): lambda a: ["bb"]})], [{0: "b"}]), "one character"),
        (Listed("a", [], [{0: "b"}, {(0,): int}]), r"goal pattern 2: int\('a'\) raised"),
    ],
)
def test_a_bad_character_and_a_failing_goal_are_named(puzzle, cause):
    with pytest.raises(RuleError, match=cause):
        solve(puzzle)


@pytest.mark.parametrize(
    ("rule", "cause"),
    [
        (Rule("bare", changes={0: abs}), "must map each tuple of cells to a function"),
        (Rule("value", needs={(0, 1): (1, 2)}), "must map each tuple of cells to a function"),
        (Rule("test", needs={0: abs}), "a test takes a tuple of cells"),
        (Rule("twice", changes={(0, 0): divmod}), "one cell twice"),
        (Rule("far", changes={(0, 2): divmod}), "names the cell 2"),
    ],
)
def test_a_function_in_the_wrong_place_is_explained(rule, cause):
    with pytest.raises(InvalidInstance, match=f"^rule 1, '{rule.move}'.*{cause}"):
        solve(Listed((1, 2), [rule], [{0: 2}]))


def spin():
    while True:
        pass


@pytest.mark.parametrize("hang", [spin, partial(sleep, 5)])
@pytest.mark.parametrize(
    "search", [solve, partial(solve, engine="python"), partial(explore, threads=2)]
)
def test_a_function_that_hangs_is_named_at_the_timeout(search, hang):
    def climb(n):
        return hang() if n == 300 else (n + 1,)

    result = search(counter(climb), limits=Limits(seconds=0.5))
    assert result.status == Status.TIMEOUT
    assert result.message.endswith("rule 2, 'step': climb(300) had not returned")


@pytest.mark.parametrize("trouble", [spin, lambda: 1 // 0])
def test_arguments_that_never_meet_in_play_may_fail(trouble):
    def swap(a, b):
        return trouble() if a == b else (b, a)

    assert solve(Listed((0, 1), [Rule("swap", changes={(0, 1): swap})], [{0: 1}])).moves == ["swap"]


def test_values_that_explode_are_not_tabulated_ahead_of_play():
    assert solve(counter(lambda n: (n * n + 1,), goal=26)).length == 3
    assert solve(counter(lambda n: (10 ** (4 * n),), goal=10_000)).length == 1


@pytest.mark.usefixtures("both_ways")
def test_a_function_that_answers_differently_on_replay_is_named():
    asked = set()

    def fickle(n):
        step = 1 if n != 3 or n not in asked else 2
        asked.add(n)
        return ((n + step) % 9,)

    result = solve(counter(fickle, goal=5), "bfs")
    assert result.status is Status.CRASHED
    assert result.message.endswith("the same answer each time: fickle in rule 2, 'step'")


@pytest.mark.usefixtures("both_ways")
def test_a_count_of_one_is_not_taken_for_a_flag():
    rules = [Rule("on", changes={(0, 1): lambda count, flag: (min(count + 1, 2), flag is False)})]
    assert explore(Listed((0, False), rules, [{0: 0}]), "start").farthest == ["(2, True)"]


@pytest.mark.parametrize("start", ["cab", ("c", "a", "b")])
def test_is_goal_alone_will_do(start):
    class Ordered(CellPuzzle):
        def start(self):
            return start

        def rules(self):
            return swaps(3)

        def is_goal(self, state):
            return type(state) is type(start) and list(state) == sorted(state)

    for engine in Engine:
        assert solve(Ordered(), engine).moves == ["s0", "s1"]
    assert explore(Ordered()).layers == [1, 2, 2, 1]


def test_an_instance_whose_rules_are_its_methods_can_be_copied_and_start_elsewhere():
    class Methodical(BallSort):
        def rules(self):
            return [Rule(f"to{b}", changes={(1 - b, b): self.drop}) for b in (0, 1)]

        def drop(self, *tubes):
            return ball_sort.drop(*tubes)

    puzzle = Methodical(("aa", "aa"))
    assert solve(puzzle).moves == solve(deepcopy(puzzle)).moves == ["to0", "to0"]
    assert explore(puzzle).farthest_instances == ["ballsort aa aa"]


@dataclass
class Shuffle(CellPuzzle):
    """Swap neighbours, to spell the target of the start."""

    row: str

    target = staticmethod(sorted)

    @classmethod
    def parse(cls, words, options):
        return cls(words[0])

    def arguments(self):
        return self.row

    start = arguments

    def rules(self):
        return swaps(len(self.row))


@pytest.mark.usefixtures("both_ways")
@pytest.mark.parametrize(
    "goal",
    [
        {"is_goal": lambda self, row: list(row) == self.target(self.row)},
        {"goal_patterns": lambda self: [{(0,): partial(eq, self.target(self.row)[0])}]},
    ],
)
def test_a_goal_that_is_computed_from_the_start_gives_no_farthest_instances(goal):
    fixed = type("Fixed", (Shuffle,), goal)
    moving = type("Moving", (fixed,), {"target": staticmethod(lambda row: [*row[1:], row[0]])})
    assert explore(fixed("abcd")).farthest_instances
    assert not explore(moving("abcd")).farthest_instances
