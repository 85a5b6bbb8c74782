"""Explorations against a plain count, written out here once more, and against known answers."""

import threading
from collections import Counter
from functools import cache
from itertools import combinations
from math import comb
from random import Random

import pytest
from hypothesis import given, settings

from examples.pancakes import Pancakes
from examples.pegs import Pegs
from examples.rush_hour import RushHour
from examples.tiles import Tiles
from solver import Limits, Puzzle, Rule, explore, kernels, parse, solve
from solver.search.exploring import compiled
from tests.solver.strategies import instances
from tests.solver.test_cells import Listed, WithGoals, any_rules, reversible_rules
from tests.support import DATA, SHARED, needs_kernels, needs_shared, read_tsv

LEVELS = ["portable"] if kernels.problem() else kernels.module("vectors").LEVELS
SWEEPS = [("as chosen", 1, LEVELS[-1]), ("big", 1, "portable"), *(("big", 3, x) for x in LEVELS)]


def distances_from(roots, neighbours, most=None):
    distances, queue = dict.fromkeys(roots, 0), list(roots)
    for state in queue:
        for other in neighbours(state):
            if other not in distances:
                distances[other] = distances[state] + 1
                queue.append(other)
        if most and len(queue) > most:
            return None
    return distances


def plain_count(puzzle, most=3000):
    """By origin: states, layers, dead, length, solutions, the last layer. Empty past `most`."""
    children = cache(lambda state: [child for _, child in puzzle.moves(state)])
    if not (onward := distances_from([puzzle.start()], children, most)):
        return {}
    parents = {state: [] for state in onward}
    for state in onward:
        for child in children(state):
            parents[child].append(state)
    back = distances_from(list(filter(puzzle.is_goal, onward)), parents.get)
    ways = {}
    for state, distance in back.items():
        nearer = [child for child in children(state) if back.get(child) == distance - 1]
        ways[state] = sum(map(ways.get, nearer)) if distance else 1

    def facts(distances, *more):
        layers = list(Counter(distances.values()).values())
        last = [puzzle.format_state(s) for s in distances if distances[s] == len(layers) - 1]
        return len(onward), layers, *more, sorted(last)

    dead, solutions = len(onward) - len(back), ways.get(puzzle.start(), 0)
    length = back.get(puzzle.start())
    return {"start": facts(onward, None, None, None), "goal": facts(back, dead, length, solutions)}


def facts_of(found):
    assert (found.status, found.message) == ("explored", None)
    return found.states, found.layers, found.dead, found.length, found.solutions, found.farthest


def explored(puzzle, origin, size, threads, level, memory=2**27, **options):
    """A `big` sweep takes the routes of a big space, threads and all, however small it is."""
    with pytest.MonkeyPatch.context() as patch:
        if size == "big" and not kernels.problem():
            patch.setattr(compiled, "FEW_STATES", 0)
            patch.setattr(compiled, "_BYTES_A_LISTING", 2**64)
            patch.setattr(kernels.module("space"), "PIECES_A_THREAD", 1)
            patch.setattr(kernels.module("dense"), "STRETCHES_A_PIECE", 1)
            kernels.module("vectors").use(level)
        try:
            return explore(puzzle, origin, Limits(memory=memory), threads=threads, **options)
        finally:
            kernels.problem() or kernels.module("vectors").use(LEVELS[-1])


class InPython(Puzzle):
    def __init__(self, puzzle):
        self.puzzle, self.format_state = puzzle, puzzle.format_state

    def start(self):
        return self.puzzle.start()

    def moves(self, state):
        return self.puzzle.moves(state)

    def is_goal(self, state):
        return self.puzzle.is_goal(state)


def check_every_sweep(puzzle, most=3000):
    for origin, expected in plain_count(puzzle, most).items():
        assert facts_of(explore(InPython(puzzle), origin, examples=most)) == expected
        for sweep in SWEEPS:
            assert facts_of(explored(puzzle, origin, *sweep, examples=most)) == expected, sweep


@settings(max_examples=80)
@given(instances)
def test_built_in_puzzles_match_the_plain_count(puzzle):
    check_every_sweep(puzzle, most=1300)


@pytest.mark.parametrize("seed", range(40))
def test_any_rules_match_the_plain_count(seed):
    check_every_sweep(Listed(*any_rules(Random(seed))))


@pytest.mark.parametrize("seed", range(60))
def test_reversible_rules_match_the_plain_count(seed):
    check_every_sweep(WithGoals(*reversible_rules(Random(seed))))


class WiderGoal(WithGoals):
    def goal_patterns(self):
        return [{0: "0"}]


def toggles(size):
    return [Rule(f"t{n}", {n: a}, {n: b}) for n in range(size) for a, b in ("01", "10")]


def turn(*cells):
    return Rule(
        f"turn{cells[0]}{cells[1]}", copies=dict(zip(cells, cells[1:] + cells, strict=False))
    )


@pytest.mark.parametrize(
    "puzzle",
    [
        Pancakes((2, 4, 1, 3, 6, 5)),
        Tiles((1, 2, 3, 5, 4, 0), 3),
        Tiles((4, 1, 2, 0, 5, 3), 3),
        Pegs.parse(["oooo/o.oo/oooo"], {"finish": "any"}),
        parse("fruitcake ab c de word=edcba tower=C"),
        parse("fruitcake aab b ca word=abcaba tower=any"),
        parse("chess KQR1/BN1P/Q2R rules=solo"),
        parse("water 2 3 3 5 5"),
        parse("clock 2 1 2"),
        WithGoals("aabbccdd", [turn(a, b) for a, b in combinations(range(8), 2)], ["abcdabcd"]),
        # Of three goals, the start can reach two.
        WithGoals("abcd", [turn(0, 1, 2), turn(2, 1, 0)], ["bcad", "bacd", "cabd"]),
        # These claim, by `goals`, that their moves can be undone.
        WithGoals("abcde", [turn(0, 1, 2, 3, 4), turn(0, 1)], ["edcba"]),
        WithGoals("....", [Rule(f"set{n}", sets={n: "o"}) for n in range(4)], ["oo.."]),
        # Only one move in all cannot be undone.
        WithGoals(
            "0" * 10,
            [
                *toggles(10),
                Rule("reset", dict.fromkeys(range(10), "1"), dict.fromkeys(range(10), "0")),
            ],
            ["0" * 10],
        ),
        Listed(tuple("abcde"), list(Pancakes((1, 2, 3, 4, 5)).rules()), [{0: "e", 4: "b"}]),
        WiderGoal("111111", toggles(6), ["000000"]),
    ],
    ids=lambda puzzle: puzzle.format_state(puzzle.start()),
)
def test_chosen_puzzles_match_the_plain_count(puzzle):
    assert plain_count(puzzle)
    check_every_sweep(puzzle)


@needs_kernels
@pytest.mark.parametrize("level", LEVELS)
def test_ranks_past_32_bits_are_restored(level):
    row = tuple(range(13))
    never = turn(*row)._replace(needs={0: set()})
    puzzle = WithGoals(row, [never, turn(0, 12), *(turn(n, n + 1) for n in range(8, 12))], [row])
    found = explored(puzzle, "goal", "big", 1, level, memory=2**32, examples=720)
    assert facts_of(found) == plain_count(puzzle)["goal"]


def test_solutions_are_exact_past_a_machine_word():
    places = [(x, y) for x in range(41) for y in range(41)]
    right, down = (
        [Rule(f"{axis}", {axis: n}, {axis: n + 1}) for n in range(40)] for axis in (0, 1)
    )
    grid = Listed((0, 0), right + down, [{0: 40, 1: 40}])
    for found in explore(grid), explore(InPython(grid)):
        assert (found.states, found.solutions) == (len(places), comb(80, 40))


@needs_kernels
@pytest.mark.parametrize("threads", [1, 2])
def test_fruitcake_has_its_known_depths(threads):
    found = explore("fruitcake krf uict ae", threads=threads)
    assert found.layers == [int(row["states"]) for row in read_tsv(DATA / "fruitcake-depths.tsv")]
    assert {solve(line).length for line in found.farthest_instances} == {len(found.layers) - 1}


@needs_kernels
@needs_shared
@pytest.mark.parametrize(
    ("file", "column", "name", "puzzle"),
    [
        ("pancake-distances.tsv", "n", "10", Pancakes(tuple(range(1, 11)))),
        ("sliding-distances.tsv", "board", "3x3", Tiles((*range(1, 9), 0), 3)),
        ("sliding-distances.tsv", "board", "2x5", Tiles((*range(1, 10), 0), 5)),
    ],
)
def test_published_distances(file, column, name, puzzle):
    rows = read_tsv(SHARED / "known-answers" / file)
    assert explore(puzzle).layers == [int(row["states"]) for row in rows if row[column] == name]


@needs_kernels
@needs_shared
def test_published_rush_hour_boards_are_the_hardest_of_their_clusters():
    for row in read_tsv(SHARED / "known-answers" / "rush-hour-clusters.tsv")[::4]:
        found = explore(RushHour.parse([row["board"]], {}), examples=10_000)
        assert (found.states, len(found.layers) - 1) == (int(row["states"]), int(row["length"]))
        assert row["board"] in found.farthest


@needs_kernels
def test_examples_depend_on_neither_threads_nor_earlier_instances():
    rules = [Rule(f"{a}{b}", {n: a}, {n: b}) for n in range(9) for a, b in ("ab", "ac", "ad")]
    puzzle = Listed("a" * 9, rules)
    first = explore(puzzle, "start", examples=5000, threads=1)
    assert first.layers[-1] == 3**9
    assert explore(Listed("dcb" * 3, rules), "start").states == 1
    assert explored(puzzle, "start", "big", 3, LEVELS[-1]).states == first.states
    for examples in 0, 7, 4500:
        again = explore(puzzle, "start", examples=examples, threads=3)
        assert again.farthest == first.farthest[:examples]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("clock 7 1 2", ["clock 7 5 2", "clock 7 6 2"]),
        ("fruitcake a b c word=abc tower=B", ["fruitcake - cba - tower=B word=abc"]),
        ("chess N4/1B1R1/P4/5", ["chess N4/1B1R1/P4/5"]),
        ("chess N4/1B1R1/P4/5 rules=solo", []),
        ("water 4 5 3", []),
    ],
)
def test_farthest_instances_are_given_where_a_puzzle_can_start_anywhere(line, expected):
    assert explore(line).farthest_instances == expected


class Mirror(Puzzle):
    """Its goal follows from its start, so another start is another puzzle."""

    def __init__(self, row):
        self.row = row

    @classmethod
    def parse(cls, words, options):
        return cls(words[0])

    def arguments(self):
        return self.row

    def start(self):
        return self.row

    def moves(self, state):
        return [("turn", state[1:] + state[0]), ("swap", state[1::-1] + state[2:])]

    def is_goal(self, state):
        return state == self.row[::-1]


class Rotor(Mirror):
    """Its moves follow from its start."""

    def moves(self, state):
        return [("swap", state[1::-1] + state[2:]), (f"turn{self.row[:2]}", state[1:] + state[0])]

    def is_goal(self, state):
        return state == "dcba"


@pytest.mark.parametrize("origin", ["goal", "start"])
@pytest.mark.parametrize("kind", [Mirror, Rotor])
def test_no_instance_is_given_whose_rules_would_differ(kind, origin):
    found = explore(kind("abcd"), origin)
    assert (bool(found.farthest), found.farthest_instances) == (True, [])


class Endless(Puzzle):
    def start(self):
        return 0

    def moves(self, state):
        return [("left", 2 * state + 1), ("right", 2 * state + 2)]

    def is_goal(self, state):
        return state == 5


@pytest.mark.parametrize(
    ("puzzle", "limits", "status"),
    [
        (Endless(), Limits(seconds=0.05), "timeout"),
        (Endless(), Limits(memory=2**20), "out-of-memory"),
        (parse("clock 1000000 1 2"), Limits(memory=2**20), "out-of-memory"),
        (parse("water 1 1000003 999983"), Limits(memory=2**20), "out-of-memory"),
        (parse("fruitcake abc defg hij word=abcdefghij"), Limits(seconds=0.02), "timeout"),
    ],
)
def test_a_limit_ends_it_with_no_counts(puzzle, limits, status):
    found = explore(puzzle, limits=limits)
    assert (found.status, found.states, found.layers, found.dead) == (status, None, [], None)
    assert "states at depth" in found.message


@needs_kernels
@pytest.mark.parametrize(
    ("puzzle", "message"),
    [
        (
            parse("fruitcake abcdefghijkl - - word=abcdefghijkl"),
            "43,589,145,600 positions need 8.5",
        ),
        (parse("fruitcake abcdefghijklmnop - - word=abcdefghijklmnop"), "000 positions need 2"),
        (Pancakes(tuple(range(1, 14))), "need 2.27 GiB of memory, past the limit of 64 MiB"),
        (Pancakes(tuple(range(1, 21))), "need more memory than the limit of 64 MiB"),
        (Tiles((*range(1, 16), 0), 4), "need 7.4 TiB"),
    ],
)
def test_a_space_that_cannot_fit_is_refused_before_its_memory_is_taken(puzzle, message):
    peaks = [0]
    found = explore(puzzle, limits=Limits(memory=2**26), watcher=lambda *at: peaks.append(at[2]))
    assert found.status == "out-of-memory"
    assert message in found.message
    assert max(peaks) < 2**24


@needs_kernels
def test_a_small_part_of_a_vast_rank_is_not_refused():
    swaps = [turn(cell, cell + 1) for cell in (*range(6), *range(7, 11), 12)]
    found = explore(
        WithGoals(tuple(range(14)), swaps, [tuple(range(14))]), limits=Limits(None, 2**26)
    )
    assert found.states == 5040 * 120 * 2


@needs_kernels
def test_a_goal_out_of_reach_in_a_vast_part_is_not_swept():
    locked = [rule._replace(needs={**rule.needs, 40: "1"}) for rule in toggles(40)[34:]]
    found = explore(
        WithGoals("0" * 41, toggles(17) + locked, ["1" * 41]), limits=Limits(None, 2**25)
    )
    assert (found.states, found.dead, found.layers) == (2**17, 2**17, [])


@needs_kernels
def test_a_goal_that_is_a_pattern_needs_only_an_array():
    stack = Pancakes(tuple(range(1, 10)))
    puzzle = Listed(stack.stack[::-1], list(stack.rules()), [dict(enumerate(stack.stack))])
    assert explore(puzzle, limits=Limits(memory=2**20)).layers == explore(stack).layers


@needs_kernels
def test_examples_do_not_depend_on_the_method():
    swaps = [turn(a, b) for a, b in combinations(range(8), 2)]
    puzzle = WithGoals(tuple(range(8)), swaps, [tuple(range(8))])
    listed, dense = explore(puzzle), explored(puzzle, "goal", "big", 2, LEVELS[-1])
    assert (listed.layers[-1], listed.farthest) == (5040, dense.farthest)


@needs_kernels
def test_an_interruption_leaves_no_thread_behind():
    def interrupt(states, depth, peak):
        if set(threading.enumerate()) - before:
            raise KeyboardInterrupt

    before = set(threading.enumerate())
    with pytest.raises(KeyboardInterrupt):
        explore("fruitcake abc defg hij word=abcdefghij", threads=3, watcher=interrupt)
    assert set(threading.enumerate()) <= before


@pytest.mark.parametrize("wrong", [{"origin": "end"}, {"examples": -1}, {"threads": 0}])
def test_wrong_arguments_are_refused(wrong):
    with pytest.raises(ValueError, match=r"end|or more"):
        explore("clock 3 1 2", **wrong)
