"""Search with a lower bound, against search without one."""

from dataclasses import dataclass
from itertools import permutations
from math import inf
from random import Random

import pytest

from examples.tiles import Tiles
from solver import Engine, Fruitcake, Limits, Puzzle, Rule, Status, parse, solve
from solver.testing import check_puzzle
from tests.solver.test_cells import WithGoals, plain_search, reversible_rules, wander
from tests.solver.test_engines import path_of
from tests.support import SHARED, needs_kernels, needs_shared, read_tsv

REVERSED = "fruitcake lkjihgfedcba - - word=abcdefghijkl"


def heuristic_path(puzzle):
    result = solve(puzzle, "heuristic")
    assert result.engine is Engine.HEURISTIC
    return path_of(result)


def scrambled(rng, puzzle, moves):
    state = rng.choice(puzzle.goals())
    for _ in range(moves):
        state = rng.choice(list(puzzle.moves(state)))[1]
    return state


@needs_kernels
@pytest.mark.parametrize("tower", ["A", "B", "C", "any"])
@pytest.mark.parametrize(
    "word", ["a", "blacksmith", "mississippi", "bookkeepers", "aaaaaaaaaabc", "abababababab"]
)
def test_any_word_and_goal_tower_get_the_first_shortest_path(word, tower):
    rng, solved = Random(word + tower), Fruitcake((word, "", ""), tower, word)
    for _ in range(4):
        puzzle = Fruitcake(scrambled(rng, solved, 150), tower, word)
        assert heuristic_path(puzzle) == path_of(solve(puzzle, "bidirectional"))


@needs_kernels
@pytest.mark.parametrize("word", ["abcdefghijklmnopqrstuvwxyz", "aabbccddeeffgghhiijjkk"])
def test_the_longest_words_are_split_in_three(word):
    rng, solved = Random(1), Fruitcake((word, "", ""), "any", word)
    puzzle = Fruitcake(scrambled(rng, solved, 40), "any", word)
    assert heuristic_path(puzzle) == path_of(solve(puzzle, "bidirectional"))


@needs_kernels
@needs_shared
def test_long_words_get_their_known_paths():
    rows = read_tsv(SHARED / "known-answers" / "long-words.tsv")[:32]
    assert [" ".join(heuristic_path(row["instance"])) for row in rows] == [r["moves"] for r in rows]


@needs_kernels
@pytest.mark.parametrize(
    ("line", "engine"),
    [
        (REVERSED, "heuristic"),
        ("fruitcake ekactiurf - -", "bidirectional"),
        ("fruitcake abcdefghijklm o n word=abcdefghijklmno", "bidirectional"),
    ],
)
def test_auto_prepares_tables_only_where_they_pay(line, engine):
    assert solve(line).engine == engine


@needs_kernels
def test_a_stopped_search_says_what_it_has_proved():
    word = "abcdefghijklmnopqrstuvwxyz"
    solve(f"fruitcake {word} - - word={word}", "heuristic")  # The tables take longer than this.
    line = f"fruitcake qwertyuio pasdfghjk lzxcvbnm word={word}"
    result = solve(line, "heuristic", Limits(seconds=0.3))
    assert (result.engine, result.status) == (Engine.HEURISTIC, Status.TIMEOUT)
    assert int(result.message.split("no solution has fewer than ")[1].split()[0]) > 40


class Grouped(WithGoals):
    def __init__(self, start, rules, goals, groups):
        super().__init__(start, rules, goals)
        self._groups = groups

    def groups(self):
        return self._groups


@needs_kernels
def test_no_choice_of_groups_changes_an_answer():
    ran = 0
    for seed in range(300):
        rng = Random(seed)
        start, rules, goals = reversible_rules(rng)
        values = list(dict.fromkeys(start))
        rng.shuffle(values)
        groups = rng.choice([
            [values[:1], values[1:3], values[3:4]],
            [rng.choices(values, k=2) for _ in range(rng.randint(1, 3))],
        ])  # fmt: skip
        for start in (start, wander(rng, rules, goals[0])):  # noqa: B020
            result = solve(Grouped(start, rules, goals, groups), "heuristic", Limits(memory=2**22))
            assert path_of(result) == plain_search(rules, start, goals.__contains__)[0], seed
            ran += result.engine is Engine.HEURISTIC
    assert ran > 200


@needs_kernels
@pytest.mark.parametrize(
    "groups", [[(1, 2), (3, 4, 5)], [(1,), (5,)], [(0, 1), (2, 3)], [(1, 2), (2, 3)], [(9,)]]
)
@pytest.mark.parametrize("by_value", [False, True])
def test_tiles_are_right_whether_or_not_they_can_be_solved(groups, by_value):
    goal = (1, 2, 3, 4, 5, 0)
    rules = Tiles(goal, 3).rules()
    if by_value:
        rules = [
            Rule(move, {gap: 0, tile: value}, {gap: value, tile: 0})
            for move, _, _, copies, _ in rules
            for gap, tile in copies.items()
            for value in range(1, 6)
        ]
    for board in Random(1).sample(list(permutations(goal)), 15):
        expected = plain_search(rules, board, goal.__eq__)[0]
        assert heuristic_path(Grouped(board, rules, [goal], groups)) == expected


@needs_kernels
def test_an_unsolvable_space_too_big_for_the_first_table_of_visits_is_finished():
    goal = (*range(1, 9), 0)
    puzzle = Grouped((2, 1, *goal[2:]), Tiles(goal, 3).rules(), [goal], [(1, 2, 3), (4, 5, 6)])
    assert heuristic_path(puzzle) is None


@needs_kernels
@needs_shared
def test_the_easiest_of_korfs_boards_get_their_known_paths():
    rows = read_tsv(SHARED / "known-answers" / "korf.tsv")
    for row in sorted(rows, key=lambda row: int(row["length"]))[:8]:
        puzzle = parse(f"tiles {row['tiles']} gap=first", {"tiles": Tiles})
        assert "".join(heuristic_path(puzzle)) == row["gap_moves"]


@dataclass
class Walk(Puzzle):
    """From one corner of a field to the other, where very many paths reach each square."""

    side: int
    walls: frozenset = frozenset()
    bound: object = None

    name = "walk"

    @classmethod
    def parse(cls, words, options):
        return cls(int(words[0]))

    def arguments(self):
        return str(self.side)

    def start(self):
        return 0, 0

    def moves(self, state):
        for move, (down, right) in {"u": (-1, 0), "l": (0, -1), "r": (0, 1), "d": (1, 0)}.items():
            after = state[0] + down, state[1] + right
            if min(after) >= 0 and max(after) <= self.side and after not in self.walls:
                yield move, after

    def is_goal(self, state):
        return state == (self.side, self.side)

    def fewest_moves_left(self, state):
        left = 2 * self.side - sum(state)
        return self.bound(state, left) if self.bound else left


@pytest.mark.parametrize("seed", range(40))
def test_any_bound_that_never_says_too_much_gives_the_first_shortest_path(seed):
    rng = Random(seed)
    walls = frozenset((rng.randint(0, 12), rng.randint(0, 12)) for _ in range(50))
    puzzle = Walk(12, walls, lambda state, left: left - hash((seed, state)) % (seed + 1))
    assert heuristic_path(puzzle) == path_of(solve(puzzle, "python"))


def test_many_paths_to_one_state_cost_little():
    result = solve(Walk(40, frozenset({(39, 40), (40, 39)})))
    assert (result.engine, result.status) == (Engine.HEURISTIC, Status.UNSOLVABLE)
    assert result.states < 20 * 41**2


def test_an_endless_bound_marks_a_dead_end():
    assert heuristic_path(Walk(3, frozenset({(3, 3)}), lambda state, left: inf)) is None


def test_check_puzzle_finds_a_bound_that_says_too_much():
    class Hasty(Walk):
        def fewest_moves_left(self, state):
            return super().fewest_moves_left(state) + (state == (3, 0))

    check_puzzle(Walk, ["walk 4"])
    with pytest.raises(AssertionError, match=r"says 6 of \(3, 0\), which is 5 moves from a goal"):
        check_puzzle(Hasty, ["walk 4"])
