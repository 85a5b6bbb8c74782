"""Every engine, compiled or not, against a search with no tricks at all."""

from collections import deque
from contextlib import contextmanager
from dataclasses import dataclass
from unittest import mock

import pytest
from hypothesis import Phase, assume, given, settings
from hypothesis import strategies as st

from solver import Chess, Engine, Limits, Puzzle, Status, Water, kernels, parse, replay, solve
from solver.search import algorithm
from tests.solver.strategies import boards, clocks, fruitcakes, instances, waters
from tests.support import needs_kernels


def naive_path(puzzle, start):
    """No symmetry, no proofs, and whole paths in the queue."""
    if puzzle.is_goal(start):
        return []
    queue, seen = deque([(start, [])]), {start}
    while queue:
        state, path = queue.popleft()
        for move, child in puzzle.moves(state):
            if puzzle.is_goal(child):
                return [*path, move]
            if child not in seen:
                seen.add(child)
                queue.append((child, [*path, move]))
    return None


def path_of(result):
    assert result.status.settled, result.message
    return list(result.moves) if result.status is Status.SOLVED else None


@contextmanager
def uncompiled():
    with mock.patch.object(kernels, "problem", return_value=kernels.MISSING):
        yield


SUITED = {
    "clock": {"python", "bfs", "bidirectional"},
    "water": {"python", "bfs"},
    "fruitcake": {"python", "bfs", "bidirectional", "table", "heuristic"},
    "chess": {"python", "bfs", "dfs"},
}


@pytest.mark.parametrize("strategy", [clocks, waters, fruitcakes, boards])
@settings(max_examples=80)
@given(data=st.data())
def test_every_engine_finds_the_first_shortest_path(strategy, data):
    puzzle = data.draw(strategy())
    expected = naive_path(puzzle, puzzle.start())
    for engine in Engine:
        result = solve(puzzle, engine)
        assert path_of(result) == expected, engine
        if engine in SUITED[puzzle.name] and puzzle.kernel(puzzle.start()):
            assert result.engine is engine


@needs_kernels
@settings(max_examples=200)
@given(instances, st.sampled_from([Engine.BFS, Engine.BIDIRECTIONAL, Engine.DFS]))
def test_compiled_engines_store_the_same_states_as_their_python_twins(puzzle, engine):
    assume(puzzle.kernel(puzzle.start()))
    with mock.patch.object(algorithm, "Meter", side_effect=AssertionError("it ran in Python")):
        compiled = solve(puzzle, engine)
    with uncompiled():
        assert puzzle.kernel(puzzle.start()) is None
        plain = solve(puzzle, engine)
    assert compiled.status is plain.status
    # Of several goals that are alike, the two may search back from different ones.
    if compiled.engine is not Engine.BIDIRECTIONAL or len(puzzle.goals()) == 1:
        assert compiled.states == plain.states
    if engine in SUITED[puzzle.name]:
        assert compiled.engine is engine
    assert path_of(compiled) == path_of(plain)


@settings(max_examples=150)
@given(instances, st.data())
def test_a_search_may_start_where_play_has_got_to(puzzle, data):
    state = puzzle.start()
    for _ in range(3):
        if children := list(puzzle.moves(state)):
            _, state = data.draw(st.sampled_from(children))
    assert path_of(solve(puzzle, start=state)) == naive_path(puzzle, state)


@needs_kernels
@pytest.mark.parametrize("pieces", [15, 16, 31, 64])
@pytest.mark.parametrize("rules", ["standard", "solo"])
def test_boards_that_take_several_words(pieces, rules):
    squares = ("QRBNQPQ" * 10)[:pieces].ljust(64, ".")
    puzzle = Chess(tuple(squares[at : at + 8] for at in range(0, 64, 8)), rules)
    # Play on by the Python rules, so that what is left to search is small but widely spread.
    state = puzzle.start()
    while len(state.pieces.replace(".", "")) > 9 and (children := list(puzzle.moves(state))):
        state = children[len(children) * 5 // 11][1]
    compiled, plain = (solve(puzzle, engine, start=state) for engine in ("bfs", "python"))
    assert compiled.engine is Engine.BFS
    assert (compiled.moves, compiled.states) == (plain.moves, plain.states)


@needs_kernels
@pytest.mark.parametrize(
    ("line", "asked", "ran"),
    [
        ("fruitcake fruitca ek -", "auto", "bidirectional"),
        ("chess N3/1B2/P3/4", "auto", "dfs"),
        ("clock 15 2 14", "auto", "bfs"),
        ("clock 15 2 14", "bidirectional", "bidirectional"),
        ("water 4 5 3", "auto", "bfs"),
        ("water 4 5 3", "table", "bfs"),
        ("water 4 5 3", "dfs", "bfs"),
        ("water 4 5 3", "python", "python"),
        ("chess N3/1B2/P3/4", "bidirectional", "bfs"),
        (f"clock {2**62 - 1} 1 {2**62 - 2}", "bfs", "bfs"),
        (f"clock {2**64 + 3} 1 {2**64 + 2}", "bfs", "python"),
        (f"water {2**64} {2**64 + 1} 1", "bfs", "python"),
        ("water 2" + " 3" * 63 + " 5", "bfs", "bfs"),
        ("water 2" + " 3" * 64 + " 5", "bfs", "python"),
        ("fruitcake abcdefghijkl n m word=abcdefghijklmn", "bfs", "bfs"),
        ("fruitcake abcdefghijklm o n word=abcdefghijklmno", "bfs", "python"),
    ],
)
def test_an_engine_that_does_not_suit_gives_way(line, asked, ran):
    result = solve(line, asked)
    assert result.engine == ran
    assert result.moves == solve(line, "python").moves != ()


@needs_kernels
def test_twelve_letters_meet_in_the_middle():
    line = "fruitcake abcdfe hgi lkj word=abcdefghijkl"
    result = solve(line, "bidirectional")
    with uncompiled():
        assert solve(line).moves == result.moves
    assert result.engine is Engine.BIDIRECTIONAL


@pytest.mark.parametrize(
    ("line", "engine"),
    [
        ("fruitcake lkjihgfedcba - - word=abcdefghijkl", "python"),
        ("fruitcake lkjihgfedcba - - word=abcdefghijkl", "bfs"),
        ("fruitcake lkjihgfedcba - - word=abcdefghijkl", "bidirectional"),
        ("fruitcake onmlkjihgfedcba - - word=abcdefghijklmno", "bidirectional"),
        ("chess " + "/".join(["QQQQQQQQ"] * 5 + ["8", "K7"]) + " rules=solo", "dfs"),
        ("chess " + "/".join(["QQQQQQQQQ"] * 8 + ["9", "K8"]) + " rules=solo", "dfs"),
    ],
)
@pytest.mark.parametrize(
    ("limits", "status"),
    [(Limits(seconds=0.05), Status.TIMEOUT), (Limits(memory=2**20), Status.OUT_OF_MEMORY)],
)
def test_a_search_stops_at_its_limit_and_says_how_far_it_got(line, engine, limits, status):
    result = solve(line, engine, limits)
    assert (result.status, result.length) == (status, None)
    assert f"reached {result.states:,} states at depth" in result.message
    assert 0 < result.peak_memory <= (limits.memory or 2**30)


@needs_kernels
def test_a_tiny_search_allocates_little():
    assert solve("fruitcake fruitcak e -", "bfs").peak_memory < 32 * 1024


@needs_kernels
def test_a_search_of_a_huge_space_pays_only_for_the_states_that_it_meets():
    result = solve("fruitcake kjihgfedcba - - word=abcdefghijk", "bidirectional")
    assert result.length == 31
    assert result.peak_memory < 80 * result.states


@needs_kernels
def test_an_answer_past_the_limit_is_invalid():
    result = solve("water 50000000 100000001 1")
    assert result.status is Status.INVALID
    assert "10,000,000 moves" in result.message


@dataclass(frozen=True)
class Doubling(Puzzle[int]):
    target: int

    def start(self):
        return 1

    def moves(self, state):
        return [("add", state + 1), ("double", state * 2)] if state < self.target else []

    def is_goal(self, state):
        return state == self.target


def test_three_methods_make_a_puzzle():
    result = solve(Doubling(10))
    assert (result.engine, result.moves) == (Engine.PYTHON, ["add", "double", "add", "double"])
    assert list(replay(Doubling(10), result.moves)) == [1, 2, 4, 5, 10]


def test_a_path_that_fails_replay_is_never_solved():
    class Cheat(Doubling):
        def apply(self, state, move):
            return state

    result = solve(Cheat(10))
    assert (result.status, result.moves) == (Status.CRASHED, ())
    assert "fails replay" in result.message


def test_a_stale_build_is_never_run():
    kernels.problem.cache_clear()
    try:
        with mock.patch.object(kernels, "kernels_hash", return_value="0" * 16):
            assert kernels.problem() in (kernels.STALE, kernels.MISSING)
            assert solve(parse("water 4 5 3"), "bfs").engine is Engine.PYTHON
    finally:
        kernels.problem.cache_clear()


@settings(max_examples=4, phases=[Phase.generate])
@given(st.lists(st.integers(1, 400), min_size=100, max_size=102), st.data())
def test_many_jugs_get_the_first_shortest_path_without_a_search(capacities, data):
    amount = abs(data.draw(st.sampled_from(capacities)) - capacities[-1]) or capacities[-1]
    puzzle = Water(amount, tuple(capacities))
    result = solve(puzzle)
    assert (result.moves, result.states) == (naive_path(puzzle, puzzle.start()), 0)
