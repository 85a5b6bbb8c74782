"""Each thing that is worked out from rules, against a plain search of random ones."""

from collections import Counter
from contextlib import nullcontext, suppress
from itertools import accumulate, permutations, product
from math import inf
from random import Random

import pytest

from benchmarks.baselines.topspin import TopSpin
from examples.cube import Cube
from examples.pancakes import Pancakes
from examples.sokoban import Sokoban
from solver import Engine, Limits, Rule, kernels, solve
from solver.rules.goals import goal_states
from solver.rules.narrowing import narrow
from solver.rules.rule import Recode
from solver.rules.sequences import automaton
from solver.rules.tokens import NoTokens, Tokens
from solver.search import groups, objection, search
from solver.search.budget import Budget
from tests.solver.test_backwards import one_way_rules
from tests.solver.test_cells import Listed, WithGoals, holds
from tests.solver.test_engines import path_of, uncompiled
from tests.support import DATA, SHARED, needs_kernels, needs_shared, read_tsv


def token_puzzle(rng):
    """Turns, slides and twists, some one way only, of values that may repeat or go in pairs."""
    size = rng.randint(3, 6)
    values = rng.choice([range(size), range(size), range(3), [0, 1, 1, 2, 3, 4]])
    start, cells, rules = [values[cell % len(values)] for cell in range(size)], range(size), []
    twist = Recode({value: value ^ 8 for value in (*values, *(each ^ 8 for each in values))})
    kinds = rng.choice([["turn"], ["slide"], ["turn", "slide", "name"], ["turn", "twist"]])
    for _ in range(rng.randint(2, 6)):
        a, b, c = rng.sample(cells, 3)
        guard = {c: set(rng.sample(values, 2))} if rng.random() < 0.2 else {}
        pair = {
            "turn": [(guard, {}, {a: b, b: c, c: a}), ({}, {}, {b: a, c: b, a: c})],
            "slide": [({a: 0} | guard, {b: 0}, {a: b}), ({b: 0}, {}, {a: b, b: a})],
            "name": [({a: 1, b: 2}, {a: 2, b: 1}, {}), ({a: 2, b: 1}, {a: 1, b: 2}, {})],
            "twist": [({}, {}, {a: b, b: a}, {(a,): twist}), ({}, {}, {}, {(c,): twist})],
        }[rng.choice(kinds)]
        rules += [
            Rule(f"r{len(rules) + n}", *each) for n, each in enumerate(pair[: rng.randint(1, 4)])
        ]
    if rng.random() < 0.3:  # Every cell gets a twin that moves with it.
        start += [rng.choice([value, 0]) for value in start]
        rules = [with_twins(rule, size) for rule in rules]
    rng.shuffle(start)
    bare = Listed(tuple(start), rules)
    ends = rng.sample(list(first_paths(bare, 400)) * 2, 2)[: rng.randint(1, 2)]
    if rng.random() < 0.2:
        ends = [tuple(rng.sample(start, len(start)))]
    if rng.random() < 0.6:
        return WithGoals(tuple(start), rules, ends)
    return Listed(tuple(start), rules, [dict(rng.sample(list(enumerate(e)), 3)) for e in ends])


def with_twins(rule, size):
    twins = {cell + size: source + size for cell, source in rule.copies.items()}
    return rule._replace(copies=rule.copies | (twins if not rule.sets else {}))


def first_paths(puzzle, most=inf):
    """From each state that the start can reach, to the first shortest path there."""
    paths = {puzzle.start(): []}
    queue = [puzzle.start()]
    for state in queue:
        for move, child in puzzle.moves(state) if len(paths) < most else ():
            if child not in paths:
                paths[child] = [*paths[state], move]
                queue.append(child)
    return paths


def small_token_puzzles(count):
    for seed in range(count):
        puzzle = token_puzzle(Random(seed))
        if len(first_paths(puzzle, 3000)) < 3000 and not objection(Engine.HEURISTIC, puzzle):
            yield seed, puzzle


@pytest.fixture
def eager(monkeypatch):
    """Tables that grow at every round from next to nothing, and every round cut into pieces."""
    monkeypatch.setattr("solver.rules.groups._SIZES", [4, 30, 200, 1500, 50_000])
    monkeypatch.setattr(groups, "_BYTES_FILLED_A_STATE", 10**6)
    monkeypatch.setattr(kernels.module("heuristic"), "BIG_ROUND", 0)
    monkeypatch.setattr(kernels.module("heuristic"), "PIECES_A_THREAD", 2)


@needs_kernels
@pytest.mark.parametrize("threads", [1, 3])
def test_growing_tables_give_the_first_shortest_path(eager, threads):
    lengths = Counter()
    for seed, puzzle in small_token_puzzles(250):
        expected = path_of(solve(puzzle, "python"))
        if expected is not None or len(first_paths(puzzle)) < 100:
            result = search(
                puzzle, puzzle.start(), Engine.HEURISTIC, Limits(20), {}, threads=threads
            )
            assert (result.engine, path_of(result)) == (Engine.HEURISTIC, expected), seed
            lengths[result.length and min(result.length, 4)] += 1
    assert lengths[4] > 10
    assert lengths[None] > 5


@needs_kernels
def test_no_table_says_more_than_the_distance(eager):
    exact = 0
    for seed, puzzle in small_token_puzzles(120):
        tables = puzzle.rule_analysis(puzzle.start()).tables(puzzle.start())
        states = list(first_paths(puzzle))
        lengths = {s: solve(puzzle, "bfs", start=s).length for s in states[:: len(states) // 8 + 1]}
        for plan in tables._grouping.plans():
            level = groups.Level(tables._grouping, plan, Budget(Limits()), False)
            level.prepare(Budget(Limits()))
            for state, length in lengths.items():
                least = level.estimator(state, automaton(tables.tokens)).least
                assert length is None or least <= length, seed
                exact += least == length
    assert exact > 500


def test_no_first_shortest_path_has_a_move_that_is_called_needless():
    pruned = 0
    for seed in range(200):
        puzzle = token_puzzle(Random(seed))
        numbers = {rule.move: number for number, rule in enumerate(puzzle.rules())}
        with suppress(NoTokens):
            table = automaton(Tokens(puzzle.start(), puzzle.rules(), [{}]))
            pruned += 0 in table
            for path in first_paths(puzzle, 1000).values():
                walk = accumulate(path, lambda at, move: table[at + numbers[move]] - 1, initial=0)  # noqa: B023
                assert -1 not in walk, seed
    assert pruned > 150


def test_the_cube_is_left_with_its_known_numbers_of_sequences():
    cube = Cube(["U"])
    table = automaton(Tokens(cube.start(), cube.rules(), [{}]))
    layer, sizes = [0], []
    for _ in range(4):
        layer = [after - 1 for at in layer for after in table[at : at + 18] if after]
        sizes.append(len(layer))
    assert sizes == [18, 243, 3240, 43254]


@needs_kernels
@pytest.mark.parametrize("colour", [lambda sticker: sticker, lambda sticker: sticker // 8])
def test_a_cube_is_twenty_pieces_whether_its_stickers_are_numbered_or_coloured(colour):
    cube = Cube(["F2", "R", "U2", "D'", "L", "R'", "B'", "L", "F"])
    start, goal = (tuple(map(colour, state)) for state in (cube.start(), *cube.goals()))
    result = solve(WithGoals(start, cube.rules(), [goal]), "heuristic")
    assert result.derived.startswith("20 tokens; 48 symmetries")
    assert result.moves == solve(cube, "bidirectional").moves


def any_patterns(rng):
    if rng.random() < 0.5:
        puzzle = token_puzzle(rng)
        return Listed(puzzle.start(), puzzle.rules(), puzzle.goal_patterns())
    start, rules, values = one_way_rules(rng)
    wants = [*values, set(rng.sample(values, 2))]
    cells = (rng.sample(range(len(start)), rng.randint(1, len(start))) for _ in range(2))
    return Listed(start, rules, [{cell: rng.choice(wants) for cell in each} for each in cells])


def test_completed_goals_are_goals_and_leave_none_out():
    completed = 0
    for seed in range(300):
        puzzle = any_patterns(Random(seed))
        goals = goal_states(puzzle.start(), puzzle.rules(), puzzle.goal_patterns())
        if goals is not None:
            assert all(any(holds(g, each) for each in puzzle.goal_patterns()) for g in goals), seed
            assert set(filter(puzzle.is_goal, first_paths(puzzle, 2000))) <= set(goals), seed
            completed += 1
    assert completed > 200


def warehouse(rng):
    """A random level of Sokoban, whose keeper may have a few odd moves too."""
    floor = ["-"] * 20
    marks = "@" + "$." * rng.randint(1, 2) + "#" * rng.randint(0, 4)
    for cell, mark in zip(rng.sample(range(20), len(marks)), marks, strict=True):
        floor[cell] = mark
    rows = ["#" * 7, *(f"#{''.join(floor[at : at + 5])}#" for at in range(0, 20, 5)), "#" * 7]
    level = Sokoban.parse(["|".join(rows)], {})
    rules, start = list(level.rules()), level.start()
    for number in range(rng.choice([0, 3]) if len(start) > 2 else 0):
        a, b, c = rng.sample(range(len(start)), 3)
        needs = {a: "@", b: rng.choice("-$"), c: rng.choice([{"-", "@"}, {"$", "-"}, "-"])}
        rules.append(Rule(f"leap{number}", needs, copies={a: b, b: a}))
    return Listed(start, rules, level.goal_patterns())


@pytest.mark.parametrize("make", [any_patterns, warehouse])
@pytest.mark.parametrize("compiled", [pytest.param(True, marks=needs_kernels), False])
def test_goal_patterns_are_searched_from_both_ends(make, compiled):
    ran = Counter()
    for seed in range(200 if compiled else 60):
        with suppress(ValueError):  # The walls shut a box in.
            puzzle = make(Random(seed))
            if len(first_paths(puzzle, 5000)) < 5000:
                with nullcontext() if compiled else uncompiled():
                    result = solve(puzzle, "bidirectional")
                assert path_of(result) == path_of(solve(puzzle, "python")), seed
                ran[result.engine, bool(result.length)] += 1
    assert ran[Engine.BIDIRECTIONAL, True] > 10 < ran[Engine.BIDIRECTIONAL, False]


@needs_kernels
def test_a_box_is_never_pushed_where_it_cannot_get_home():
    level = Sokoban.parse(["#######|#-----#|#-@$-.#|#-----#|#######"], {})
    # Of its 28 pushes, only these keep to the middle row and out of its far end.
    kept = {("R", 2), ("R", 3), ("R", 4), ("L", 4), ("L", 3)}
    pushes = sum(rule.move.isupper() for rule in level.rules())
    assert f"lead nowhere: {pushes - len(kept)} of" in solve(level, "bidirectional").derived


def test_a_corridor_is_narrowed_with_a_few_looks_at_each_rule():
    class Counted(dict):
        def items(self):
            looks.append(self)
            return super().items()

    looks, steps = [], range(200)
    rules = [Rule("on", Counted({0: at}), {0: at + 1}) for at in reversed(steps)]
    assert narrow((0,), rules, [(150,)]).forward == rules[50:]
    assert len(looks) < 10 * len(rules)


@needs_kernels
@needs_shared
def test_microban_gets_its_known_lengths():
    rows = read_tsv(SHARED / "known-answers" / "microban.tsv")
    for row in [row for row in rows if 20_000 < int(row["states"]) < 100_000]:
        result = solve(Sokoban.parse([row["level"]], {}))
        assert result.length == int(row["length"])
        assert result.states < 1.5 * int(row["states"]) or result.engine is Engine.BFS


@needs_kernels
@pytest.mark.parametrize("number", [4, 8, 10, 16])
def test_deep_instances_get_their_known_answers(number):
    row = read_tsv(DATA / "deep.tsv")[number]
    kind, *words = row["instance"].split()
    result = solve({"ring": TopSpin, "stack": Pancakes, "cube": Cube}[kind].parse(words, {}))
    assert result.length == int(row["length"])
    assert " ".join(result.moves) == row["moves"] or not row["moves"]


@needs_kernels
@pytest.mark.parametrize(
    ("rule", "cause"),
    [
        (Rule("wipe", sets={0: "a"}), "a rule forgets what a cell held"),
        (Rule("copy", copies={0: 1}), "a rule forgets what a cell held"),
        (Rule("merge", changes={(0,): Recode({"a": "a", "b": "a"})}), "a rule forgets"),
    ],
)
def test_rules_that_lose_a_token_get_no_tables(rule, cause):
    puzzle = WithGoals("ba", [rule], ["aa"])
    assert cause in objection(Engine.HEURISTIC, puzzle)
    assert solve(puzzle, "heuristic").moves == [rule.move]


@needs_kernels
def test_rules_too_many_to_analyse_soon_get_no_tables():
    rules = [
        Rule(f"{a}to{b}", {a: "o"}, copies={a: b, b: a}) for a, b in permutations(range(150), 2)
    ]
    puzzle = WithGoals("o" + "." * 149, rules, ["." * 149 + "o"])
    assert objection(Engine.HEURISTIC, puzzle).endswith("it has too many rules")


@needs_kernels
def test_lights_need_no_more_than_their_rules():
    crosses = [
        [5 * y + x for y, x in product(range(5), repeat=2) if abs(y - row) + abs(x - column) < 2]
        for row, column in product(range(5), repeat=2)
    ]
    flip = Recode({0: 1, 1: 0})
    rules = [Rule(f"p{n}", changes={(c,): flip for c in cross}) for n, cross in enumerate(crosses)]
    assert solve(WithGoals((1,) * 25, rules, [(0,) * 25]), "heuristic").length == 15
