"""Decks for any puzzle: unique, hardest and graded levels, with no twins."""

import csv
import re
from dataclasses import dataclass
from itertools import permutations, product
from random import Random

import pytest

import solver
from examples.lunar_lockout import LunarLockout
from examples.sokoban import Sokoban
from solver import CellPuzzle, Limits, Puzzle, Rule, Water, kernels, parse
from solver.generation import CannotGenerate, Wanted, generate, generator_for
from solver.generation.twins import Twins
from solver.search.exploring import Origin, positions
from tests.solver.test_counting import brute_force, families
from tests.support import ROOT, needs_kernels

LUNAR = "--plugin", ROOT / "examples" / "lunar_lockout.py"
CATALOG = {"lunar-lockout": LunarLockout}
FOLDERS = ["1-beginner", "2-intermediate", "3-advanced", "4-expert"]


def made(kind, count, typed=None, **wanted):
    return list(generate(generator_for(kind, Wanted(**wanted), typed or {}), count, seed=1))


def images(board):
    rows = [board[row : row + 5] for row in range(0, 25, 5)]
    for _ in range(4):
        rows = list(map("".join, zip(*rows[::-1], strict=True)))
        yield from ("".join(rows), "".join(rows[::-1]))


def test_a_graded_deck_is_unique_rises_and_has_no_mirror_images(cli):
    wanted = "--count", 40, "--unique", "--graded", "--hardest", "--max-length", 6, "--seed", 1
    cli("generate", "lunar-lockout", "deck", *wanted, *LUNAR)
    files = sorted((cli.folder / "deck").glob("*/*"))
    assert [file.parent.name for file in files] == sorted(FOLDERS * 10)
    levels = [parse(file.read_text(), CATALOG) for file in files]
    games = [brute_force(level, 6) for level in levels]
    assert set(map(families, games)) == {1}
    ranks = [(len(min(won)), -sum(won.values())) for won in games]
    assert ranks == sorted(ranks)
    assert len({min(images(level.board)) for level in levels}) == 40


def test_a_short_request_writes_what_it_found(cli):
    done = cli("generate", "clock", "out", "--hours", 3, "--count", 40, "--graded", code=1)
    assert "only 6 of the 40" in done.stderr
    assert len(list(cli.folder.glob("out/*/clock-*.txt"))) == 6


def test_the_hardest_start_is_the_farthest_of_its_space():
    for level in made(LunarLockout, 20, hardest=True):
        assert solver.solve(level).length == len(solver.explore(level).layers) - 1


def test_one_space_gives_its_starts_from_the_far_end():
    clocks = made(solver.Clock, 9 * 3, {"hours": "9"}, hardest=True, max_length=3)
    for goal in {clock.goal_hour for clock in clocks}:
        lengths = [solver.solve(clock).length for clock in clocks if clock.goal_hour == goal]
        assert lengths == [3, 3, 2, 2, 1, 1][: len(lengths)]


def test_the_hardest_water_has_the_hardest_amount_for_its_jugs():
    for level in made(Water, 5, {"jugs": "3"}, hardest=True):
        others = (Water(amount + 1, level.capacities) for amount in range(level.capacities[0]))
        assert solver.solve(level).length == max(solver.solve(x).length or 0 for x in others)


@needs_kernels
def test_the_hardest_fruitcakes_come_first():
    cakes = made(solver.Fruitcake, 30, {"word": "abcde", "allow_empty": "yes"}, hardest=True)
    lengths = [solver.solve(cake).length for cake in cakes]
    assert lengths == sorted(lengths, reverse=True)
    assert lengths[0] == len(solver.explore(cakes[0]).layers) - 1


@needs_kernels
def test_the_kernels_change_no_hardest_level(monkeypatch):
    compiled = made(LunarLockout, 10, hardest=True, unique=True)
    monkeypatch.setattr(kernels, "problem", lambda: kernels.MISSING)
    assert made(LunarLockout, 10, hardest=True, unique=True) == compiled


@dataclass
class Walk(Puzzle[tuple[int, int]]):
    """To the middle of a square, whose size is part of the rules."""

    reach: int
    place: tuple[int, int]

    name = "walk"

    @classmethod
    def parse(cls, words, options):
        return cls(int(words[0]), (int(words[1]), int(words[2])))

    @classmethod
    def random(cls, rng, options):
        reach = rng.randint(1, 2)
        return cls(reach, (rng.randint(-reach, reach), rng.randint(-reach, reach)))

    def arguments(self):
        return "{} {} {}".format(self.reach, *self.place)

    def start(self):
        return self.place

    def moves(self, state):
        x, y = state
        steps = {"l": (x - 1, y), "r": (x + 1, y), "u": (x, y - 1), "d": (x, y + 1)}
        return [(move, to) for move, to in steps.items() if max(map(abs, to)) <= self.reach]

    def is_goal(self, state):
        return state == (0, 0)

    def canonical(self, state):
        return tuple(sorted(map(abs, state)))


class MovableWalk(Walk):
    def starting_at(self, state):
        return type(self)(self.reach, state)


@pytest.mark.parametrize("kind", [Walk, MovableWalk])
def test_canonical_makes_twins_only_under_the_same_rules(kind):
    found = []
    with pytest.raises(CannotGenerate):
        found.extend(generate(generator_for(kind, Wanted(), {}), 99, seed=1))
    assert sorted((level.reach, *level.canonical(level.place)) for level in found) == [
        *[(1, 0, 1), (1, 1, 1)],
        *[(2, 0, 1), (2, 0, 2), (2, 1, 1), (2, 1, 2), (2, 2, 2)],
    ]


def test_the_hardest_need_a_puzzle_that_starts_anywhere():
    with pytest.raises(solver.InvalidInstance, match="starting_at"):
        made(Walk, 1, hardest=True)


def test_twins_are_just_the_mirror_images():
    twins, seen = Twins(), set()
    for red, other in product((0, 1, 4, 5, 7, 12), range(25)):
        board = "".join("X" if at == red else ".o"[at == other] for at in range(25))
        assert twins.is_new(LunarLockout(board)) == (board not in seen)
        seen.update(images(board))


def test_walls_are_mirrored_with_the_level():
    rows, twins = ["######", "#@$-.#", "#--###", "####--"], Twins()
    mirrored, turned = [row[::-1] for row in rows], list(map("".join, zip(*rows, strict=True)))
    other_wall = [*rows[:2], "#-####", rows[3]]
    levels = [Sokoban.parse(["|".join(x)], {}) for x in (rows, mirrored, turned, other_wall)]
    assert list(map(twins.is_new, levels)) == [True, False, False, True]


@dataclass
class Tubes(CellPuzzle):
    tubes: tuple[str, ...]
    depth: int = 9

    def start(self):
        return self.tubes

    def rules(self):
        def drop(source, target, depth=self.depth):
            if source and len(target) < depth:
                return source[:-1], target + source[-1]
            return None

        return [Rule(f"{a}to{b}", changes={(a, b): drop}) for a, b in permutations(range(3), 2)]

    def goal_patterns(self):
        return [{(cell,): lambda tube: len(set(tube)) < 2 for cell in range(3)}]


def test_tubes_in_another_order_are_twins_whatever_their_functions_do():
    tubes, twins = ("abcab", "cabc", ""), Twins()
    assert Tubes(tubes).rule_analysis(tubes) is None
    assert [twins.is_new(Tubes(order)) for order in permutations(tubes)] == [True] + [False] * 5
    assert twins.is_new(Tubes(("abcab", "cacb", "")))
    assert twins.is_new(Tubes(tubes, depth=8))


def test_explore_writes_one_of_each_pair_of_twins(cli):
    cli("explore", cli.write("in.txt", "fruitcake ab c - word=abc tower=any"), "--write", "out")
    written = [parse(file.read_text()) for file in (cli.folder / "out").iterdir()]
    farthest = solver.explore("fruitcake ab c - word=abc tower=any").farthest
    assert sorted(sorted(each.arguments().split()) for each in written) == sorted(
        map(list, {tuple(sorted(position.split())) for position in farthest})
    )


@pytest.mark.parametrize("compiled", [True, False])
@pytest.mark.parametrize("origin", Origin)
def test_positions_agree_with_a_search_from_each(monkeypatch, origin, compiled):
    if not compiled:
        monkeypatch.setattr(kernels, "problem", lambda: kernels.MISSING)
    lines = "water 4 5 3", "water 1 4 2", "chess RRR/1N1", "fruitcake ab b - word=abb tower=any"
    for puzzle in *map(parse, lines), *(LunarLockout.random(Random(n), {}) for n in range(9)):
        found, space = list(positions(puzzle, origin, Limits())), solver.explore(puzzle, origin)
        assert len(dict(found)) == len(found) == space.states
        layers = [distance for distance, size in enumerate(space.layers) for _ in range(size)]
        assert [distance for _, distance in found] == layers[::-1] + [None] * (space.dead or 0)
        for state, distance in found if origin is Origin.GOAL else ():
            assert solver.solve(puzzle, start=state).length == distance


def test_positions_are_written_as_csv(cli):
    cli("explore", cli.write("in.txt", "chess R1R/3/2N"), "--positions", "all.csv")
    rows = list(csv.reader((cli.folder / "all.csv").read_text().splitlines()))
    assert rows[:2] == [["position", "distance"], ["R1R/3/2N", "2"]]
    assert ["R2/3/2N", ""] in rows
    towers = cli("explore", cli.write("in.txt", "fruitcake a - - word=a"), "--positions", "-")
    assert sorted(towers.stdout.splitlines()) == [
        "- - a,1",
        "- a -,1",
        "a - -,0",
        ",".join(rows[0]),
    ]


@pytest.mark.parametrize(
    ("text", "options", "code", "message"),
    [
        ("clock 3 1 2\nclock 4 1 2", ["all.csv"], 2, "takes one instance, got 2"),
        ("clock 3 1 2", ["in.txt"], 2, "is an input"),
        ("clock 3 1 2", ["results.db"], 2, "part of a store"),
        ("clock 3 1", ["all.csv"], 1, "Nothing was written"),
        ("fruitcake fruit cake -", ["all.csv", "--memory", "30M"], 1, "memory|Nothing was"),
    ],
)
def test_positions_that_cannot_be_had_leave_no_file(cli, text, options, code, message):
    done = cli("explore", cli.write("in.txt", text), "--positions", *options, code=code)
    assert re.search(message, done.stderr)
    assert not (cli.folder / "all.csv").exists()
    assert (cli.folder / "in.txt").read_text() == text


def test_show_gives_any_puzzles_chance_or_says_that_it_could_not(cli):
    cli("solve", cli.write("in.txt", "clock 6 1 4\nclock 4000 1 2000\nchess QQQQQ/QQQQQ/QQQQQ"))
    assert "2 solutions (2 distinct); chance that random play wins 0.25\n" in cli("show", 1).stdout
    assert "wins 1.74e-602\n" in cli("show", 2).stdout
    late = cli("show", 3, "--timeout", 0.1).stdout
    assert late.endswith("could not be counted: no answer within 0.1 s; try a larger --timeout.\n")


SUMS = """
import solver

class Sums(solver.Puzzle):
    name = "sums"
    parse = classmethod(lambda cls, words, options: cls())
    arguments = lambda self: "A1"
    start = lambda self: "=A1"
    is_goal = lambda self, state: state == "-SUM(1)"

    def moves(self, state):
        return [("on", "-SUM(1)"), ("off", "@ -")] if state == "=A1" else []
"""


def test_no_position_can_be_run_by_a_spreadsheet(cli):
    plugin = "--plugin", cli.write("sums.py", SUMS)
    done = cli("explore", cli.write("in.txt", "sums A1"), "--positions", "-", *plugin)
    assert done.stdout.splitlines()[1:] == ["'=A1,1", "'-SUM(1),0", "'@ -,"]


def test_show_outlasts_a_plugin_that_hangs_in_a_search(cli):
    plugin = "--plugin", cli.write("sums.py", SUMS)
    cli("solve", cli.write("in.txt", "sums A1"), *plugin)
    cli.write("sums.py", SUMS + "    canonical = lambda self, state: __import__('time').sleep(60)")
    shown = cli("show", 1, "--timeout", 0.2, *plugin).stdout
    assert "could not be counted: the plugin sums passed the timeout" in shown


FLAGGING = """
import itertools, os, time
import solver

DRAWS = itertools.count(1)

class Count(solver.Puzzle):
    name = "count"
    def __init__(self, left): self.left = left
    parse = classmethod(lambda cls, words, options: cls(int(words[0])))
    random = classmethod(lambda cls, rng, options: cls(next(DRAWS)))
    arguments, start = lambda self: str(self.left), lambda self: self.left
    is_goal = lambda self, state: state == 0
    moves = lambda self, state: [("on", state - 1)] if state < 3 else {}
"""


@pytest.mark.parametrize(
    ("fault", "news"), [("time.sleep(600)", "passed its --timeout"), ("os._exit(1)", "crashed")]
)
def test_a_plugin_that_hangs_or_crashes_leaves_the_levels_that_were_found(cli, fault, news):
    plugin = "--plugin", cli.write("count.py", FLAGGING.format(fault))
    done = cli("generate", "count", "deck", "--timeout", 0.5, *plugin, code=1)
    assert f"only 2 of the 10 asked for: the plugin {news}" in done.stderr
    assert len(list((cli.folder / "deck").iterdir())) == 2
