"""A subclass is searched, proved and replayed by its own rules, wherever it is made."""

import pytest

from examples.tiles import Tiles
from solver import (
    Chess,
    Clock,
    Engine,
    Fruitcake,
    Puzzle,
    Water,
    parse,
    replay,
    solution_text,
    solve,
)
from solver.shortcuts import trusted
from solver.testing import check_puzzle
from tests.solver.test_engines import naive_path, path_of
from tests.support import needs_kernels


class Total(Water):
    def is_goal(self, state):
        return sum(state) == self.amount


class NoDrain(Water):
    def moves(self, state):
        return [pair for pair in super().moves(state) if not pair[0].startswith("empty")]


class HeadStart(Water):
    def start(self):
        return 1, 0


class Spilling(Water):
    def _pour(self, state, source, target):
        return tuple(max(0, level - 1) for level in super()._pour(state, source, target))


class Jumping(Clock):
    def moves(self, state):
        yield from super().moves(state)
        yield "jump", (state + 4) % self.hours + 1


class Striding(Clock):
    def apply(self, state, move):
        return super().apply(super().apply(state, move), move)


class AnyOrder:
    def is_goal(self, state):
        return len(state[2]) == len(self.word)


class Heap(AnyOrder, Fruitcake):
    pass


class TwoLeft(Chess):
    def is_goal(self, state):
        return len(state.pieces.replace(".", "")) == 2


class Grandchild(Jumping):
    name = "grandchild"


class Evens(Puzzle):
    def start(self):
        return 0

    def moves(self, state):
        return [("two", (state + 2) % 10)]

    def is_goal(self, state):
        return state == 5

    def why_unsolvable(self, state):
        return "only even numbers can be reached"


class Threes(Evens):
    def moves(self, state):
        return [("three", (state + 3) % 10)]


@pytest.mark.parametrize(
    ("puzzle", "length"),
    [
        (Total(8, (5, 3)), 2),
        (NoDrain(4, (5, 3)), None),
        (HeadStart(1, (4, 2)), 0),
        (Spilling(1, (4, 2)), 2),
        (Jumping(15, 2, 8), 2),
        (Grandchild(15, 2, 8), 2),
        (Striding(15, 2, 8), 3),
        (Heap(("ab", "c", ""), word="abc"), 3),
        (TwoLeft(("RR..", "...N")), 1),
        (Threes(), 5),
    ],
    ids=lambda value: type(value).__name__,
)
def test_a_variant_is_solved_and_replayed_by_its_own_rules(puzzle, length):
    expected = naive_path(puzzle, puzzle.start())
    assert (None if expected is None else len(expected)) == length
    for engine in Engine:
        assert path_of(solve(puzzle, engine)) == expected, engine
    if expected:
        *_, last = replay(puzzle, expected)
        assert puzzle.is_goal(last)
        assert f"{expected[-1]}\n" in "".join(solution_text(puzzle, expected))


def test_a_variant_with_an_extra_move_passes_the_checks():
    check_puzzle(Grandchild, ["grandchild 15 2 8"])


@needs_kernels
def test_a_subclass_with_the_same_rules_keeps_the_shortcuts():
    class Litres(Water):
        name = "litres"

        def format_state(self, state):
            return " ".join(f"{level}L" for level in state)

    assert solve(Litres(4, (5, 3))).engine is Engine.BFS


def test_filling_in_an_abstract_method_changes_no_rule():
    class Family(Puzzle):
        equal_lengths = True

    class Member(Family):
        start, moves, is_goal = Evens.start, Evens.moves, Evens.is_goal

    assert solve(Member()).engine is Engine.DFS


@pytest.mark.parametrize("reason", [False, "", 0, None])
def test_an_empty_reason_proves_nothing(reason):
    class Unsure(Threes):
        def why_unsolvable(self, state):
            return reason

    assert solve(Unsure()).length == 5


def test_waters_proof_allows_for_the_state_that_it_is_given():
    assert solve(Water(3, (4, 2)), start=(1, 0)).length == 2


def test_other_goals_are_other_rules_for_a_cell_puzzle():
    class Odd(Tiles):
        def goals(self):
            return [(2, 1, 3, 4, 5, 0)]

    assert solve(Odd((2, 1, 3, 4, 0, 5), 3)).moves == ["R"]


@pytest.mark.parametrize("line", ["clock 3 1 2", "water 1 2", "fruitcake fruit cake -", "chess QR"])
def test_a_puzzle_that_is_no_variant_is_searched_as_it_is(line):
    assert trusted(puzzle := parse(line)) is puzzle


class Ring(Puzzle[int]):
    def start(self):
        return 0

    def moves(self, state):
        return [("up", (state + 1) % 10), ("down", (state - 1) % 10)]

    def is_goal(self, state):
        return state == 3


class Listed(Ring):
    reversible = True

    def goals(self):
        return [3]

    def is_goal(self, state):
        return state in self.goals()


class Later(Listed):
    def start(self):
        return 1


class OneWay(Listed):
    def moves(self, state):
        return [("down", (state - 1) % 10)]


class ListedClock(Clock):
    def is_goal(self, state):
        return state in self.goals()


class EitherSide(Fruitcake):
    def is_goal(self, state):
        return self.canonical(state) == ("", "", "ab")


class Pruned(Water):
    def moves(self, state):
        assert self.why_unsolvable(state)
        return []


@pytest.mark.parametrize(
    ("puzzle", "length"),
    [
        (Later(), 2),
        (OneWay(), 7),
        (ListedClock(15, 2, 14), 3),
        (EitherSide(("b", "a", ""), word="ab"), 1),
        (Pruned(3, (6, 4)), None),
    ],
    ids=lambda value: type(value).__name__,
)
def test_a_variants_rules_may_call_the_shortcuts_that_it_inherits(puzzle, length):
    assert {solve(puzzle, engine).length for engine in Engine} == {length}
