"""Listing, counting and uniqueness, against playing every game of small random graphs."""

from dataclasses import dataclass
from fractions import Fraction
from itertools import islice
from math import comb
from random import Random

import pytest

import solver
from examples.lunar_lockout import LunarLockout
from examples.pancakes import Pancakes
from examples.tiles import Tiles
from solver import LimitReached, Limits, Puzzle, parse
from solver.search.counting import corridor, count_distinct, is_unique, shortest_solutions
from tests.support import needs_kernels


@dataclass
class Graph(Puzzle[int]):
    edges: list[dict[str, int]]
    ends: set[int]

    def start(self):
        return 0

    def moves(self, state):
        return self.edges[state].items()

    def is_goal(self, state):
        return state in self.ends


def random_graph(rng):
    """Layers with few names for their moves, so that many swaps win, and some stray moves back."""
    width, depth, names = rng.randint(1, 3), rng.randint(2, 6), "abc"[: rng.randint(2, 3)]

    def target(state):
        onward = (state // width + 1) * width + rng.randrange(width)
        return onward if rng.random() < 0.9 and state < width * depth else rng.randint(0, state)

    states = range(width * (depth + 1))
    edges = [{name: target(x) for name in names if rng.random() < 0.8} for x in states]
    return Graph(edges, set(rng.sample(states[-width:], rng.randint(1, width))))


def random_orders(rng):
    """Each way to win makes the same moves. States with the same moves behind them may differ."""
    moves, kinds = rng.choice(["abc", "aabb", "aabc", "abcd", "aabbc"]), rng.randint(1, 3)
    states, edges = [(moves, 0)], []
    for left, _ in states:
        edges.append({})
        for move in (move for move in dict.fromkeys(left) if rng.random() < 0.8):
            if (after := (left.replace(move, "", 1), rng.randrange(kinds))) not in states:
                states.append(after)
            edges[-1][move] = states.index(after)
    return Graph(edges, {number for number, (left, _) in enumerate(states) if not left})


def brute_force(puzzle, longest):
    """The shortest solutions, each with its chance, by playing every sequence of moves."""
    games = {(): (puzzle.start(), Fraction(1))}
    for _ in range(longest + 1):
        if won := {path: chance for path, (x, chance) in games.items() if puzzle.is_goal(x)}:
            return won
        games = {
            (*path, move): (after, chance / len(moves))
            for path, (state, chance) in games.items()
            for moves in [list(puzzle.moves(state))]
            for move, after in moves
        }
    return {}


def families(paths):
    left, count = set(paths), 0
    while left:
        family, count = [left.pop()], count + 1
        for p in family:
            swaps = {(*p[:i], p[i + 1], p[i], *p[i + 2 :]) for i in range(len(p) - 1)}
            family += swaps & left
            left -= swaps
    return count


def check(puzzle, longest):
    won, found = brute_force(puzzle, longest), shortest_solutions(puzzle, Limits())
    assert list(solver.solutions(puzzle)) == [list(path) for path in won]
    assert found.odds() == (sum(won.values()), len(won))
    assert (count_distinct(found), is_unique(found)) == (families(won), families(won) == 1)
    return len(won), families(won)


def test_random_graphs_agree_with_playing_every_game():
    graphs = [random_graph(Random(seed)) for seed in range(500)]
    counts = [check(each, 8) for each in graphs if (solver.solve(each).length or 0) <= 8]
    assert {0, 1, 2, 3} < {distinct for _, distinct in counts}


def test_random_orders_of_the_same_moves_agree_with_playing_every_game():
    counts = [check(random_orders(Random(seed)), 5) for seed in range(1000)]
    assert sum(distinct == 1 < count for count, distinct in counts) > 100
    assert sum(1 < distinct < count for count, distinct in counts) > 100


def test_a_swap_may_pass_through_other_states():
    # Both orders of a and b are won by c, though they give different states.
    edges = [{"a": 1, "b": 2}, {"b": 3}, {"a": 4}, {"c": 5}, {"c": 6}, {}, {}]
    assert check(Graph(edges, {5, 6}), 3) == (2, 1)


def test_the_same_moves_differ_if_no_swaps_lead_from_one_order_to_the_other():
    edges = [{"a": 1, "c": 2}, {"b": 3}, {"b": 4}, {"c": 5}, {"a": 5}, {}]
    assert check(Graph(edges, {5}), 3) == (2, 2)


@pytest.mark.parametrize(
    "line",
    [
        *["clock 6 1 4", "clock 2 1 2", "clock 5 3 3", "water 4 5 3", "water 1 3 3 5"],
        *["water 1 4 2", "chess RRR/RR1", "chess QKR/NB1 rules=solo", "chess PP"],
        *["fruitcake c b a word=abc", "fruitcake ab a b word=abba tower=any"],
    ],
)
def test_built_in_puzzles_agree_with_playing_every_game(line):
    puzzle = parse(line)
    check(puzzle, solver.solve(puzzle).length or 4)


@pytest.mark.parametrize("seed", range(40))
def test_cell_puzzles_agree_with_playing_every_game(seed):
    rng = Random(seed)
    check(Pancakes(tuple(rng.sample(range(1, 6), 5))), longest=5)
    if (length := solver.solve(level := LunarLockout.random(rng, {})).length) in range(7):
        check(level, length)


@needs_kernels
def test_tables_searches_and_both_sweeps_agree(monkeypatch):
    puzzle = parse("tiles 8,6,7/2,5,4/3,0,1", {"tiles": Tiles})
    found = [list(solver.solutions(puzzle))]
    for way in "tables_for", "_meets_quickly", "_listed":
        monkeypatch.setattr(corridor, way, lambda *_: {})
        found.append(list(solver.solutions(puzzle)))
    assert found == [found[0]] * 4
    assert len(found[0]) == solver.explore(puzzle).solutions == 40


class Town(Puzzle[tuple[int, int]]):
    """An endless grid of streets."""

    def start(self):
        return 0, 0

    def moves(self, state):
        return [("east", (state[0] + 1, state[1])), ("north", (state[0], state[1] + 1))]

    def is_goal(self, state):
        return state == (40, 40)


def test_countless_solutions_are_streamed_counted_and_found_to_be_one():
    first, second = islice(solver.solutions(Town()), 2)
    assert (first[39:41], second[39:41]) == (["east", "north"], ["north", "east"])
    found = shortest_solutions(Town(), Limits())
    assert found.odds() == (Fraction(comb(80, 40), 2**80), comb(80, 40))
    assert is_unique(found)


def test_a_board_too_big_to_count_still_gives_its_first_solutions():
    board = "chess QQQQQ/QQQQQ/QQQQQ/QQQQQ"
    assert next(solver.solutions(board)) == solver.solve(board).moves


@pytest.mark.parametrize("limits", [Limits(seconds=0.1), Limits(memory=10_000)])
def test_a_list_that_is_cut_short_says_so(limits):
    with pytest.raises(LimitReached):
        sum(1 for _ in solver.solutions(Town(), limits))
