"""An author's slip gives an error that names it, and never a wrong answer."""

import tracemalloc
from dataclasses import dataclass
from math import inf

import pytest

from examples.tiles import Tiles
from solver import Engine, InvalidInstance, Limits, Puzzle, Rule, Status, explore, replay, solve
from solver.result import Result
from solver.search.checking import checked
from tests.solver.test_cells import Listed, swaps
from tests.solver.test_engines import uncompiled
from tests.solver.test_heuristic import Grouped
from tests.support import needs_kernels


@dataclass
class Track(Puzzle):
    """Step either way from 0 to the end, and perhaps climb one ladder."""

    end: int
    ladder: tuple = (None, None)

    def start(self):
        return 0

    def moves(self, state):
        steps = [("on", state + 1), ("back", state - 1)]
        steps += [("climb", self.ladder[1])] * (state == self.ladder[0])
        return [(move, after) for move, after in steps if 0 <= after <= self.end]

    def is_goal(self, state):
        return state == self.end

    def goals(self):
        return [self.end]


def claiming(**members):
    return type("Claiming", (Track,), members)


def test_goals_alone_claim_nothing():
    result = solve(Track(20, (14, 19)), "bidirectional")
    assert (result.engine, result.length) == (Engine.PYTHON, 16)
    assert solve(claiming(reversible=True)(20)).engine is Engine.BIDIRECTIONAL


def test_a_path_to_listed_goals_is_replayed_without_holding_its_states():
    result = Result(Status.SOLVED, ["on"] * 20_000, Engine.PYTHON, 0, 0, 0, 0)
    tracemalloc.start()
    try:
        assert checked(Track(20_000), 0, result, {}) is result
        assert tracemalloc.get_traced_memory()[1] < 2**17
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("end", [20, 5000])
@pytest.mark.parametrize("ladder", [(3, 9), (9, 3), (14, 19), (2, 4), (18, 0)])
def test_a_one_way_move_disproves_reversible(end, ladder):
    result = solve(claiming(reversible=True)(end, ladder))
    assert (result.status, result.moves) == (Status.CRASHED, ())
    assert "`reversible` is false" in result.message


@pytest.mark.parametrize(
    ("members", "end"),
    [
        ({"fewest_moves_left": lambda self, state: 9 * (state == self.end - 2)}, 5000),
        ({"fewest_moves_left": lambda self, state: inf}, 20),
        ({"why_unsolvable": lambda self, state: state == 4000 and "too high"}, 5000),
        ({"why_unsolvable": lambda self, state: "so I say"}, 20),
        ({"obvious_path": lambda self, state: ["on"] * self.end}, 5000),
        ({"obvious_path": lambda self, state: ["back"]}, 20),
        ({"equal_lengths": True}, 5000),
        ({"canonical": lambda self, state: state % 3}, 20),
        ({"apply": lambda self, state, move: self.end}, 20),
        ({"goals": lambda self: [self.end, 2], "reversible": True}, 20),
        ({"goals": Track.goals, "reversible": True, "is_goal": lambda self, s: s in (1, 20)}, 20),
    ],
    ids=lambda value: next(iter(value)) if isinstance(value, dict) else "",
)
def test_a_false_shortcut_is_named(members, end):
    result = solve(claiming(**members)(end, (3, 9)))
    assert (result.status, result.moves) == (Status.CRASHED, ())
    assert f"`{next(iter(members))}`" in result.message


@needs_kernels
def test_a_table_exposes_a_false_proof_at_any_distance():
    far = Tiles((8, 6, 7, 2, 5, 4, 3, 0, 1), 3)
    path = list(replay(far, solve(far, "table").moves))

    class Doubter(Tiles):
        def why_unsolvable(self, state):
            return state == path[2] and "so I say"

    assert solve(Doubter(path[3], 3), "table").length == 28
    assert "a path of length 29" in solve(Doubter(path[2], 3), "table").message
    for start in path[1], path[0], path[1]:
        assert "has length 29" in solve(Doubter(start, 3), "table").message


def test_goals_may_be_yielded():
    def goals(self):
        yield self.end

    assert solve(claiming(reversible=True, goals=goals)(5000)).length == 5000


def test_a_goal_with_no_moves_disproves_reversible():
    def moves(self, state):
        steps = ("on", state + 1), ("back", state - 1)
        return [] if self.is_goal(state) else steps

    result = solve(claiming(reversible=True, goals=Track.goals, moves=moves)(5000))
    assert "`reversible` is false" in result.message


def test_a_false_count_of_states_is_named():
    found = explore(claiming(known_state_count=lambda self: 20)(20))
    assert (found.status, found.states) == ("crashed", None)
    assert found.message == "`known_state_count` says 20, but the start reaches 21"


@pytest.mark.parametrize("choice", [range(1, 10), [1, 2], {1, 2}])
@pytest.mark.parametrize("engine", ["auto", "python"])
def test_a_range_or_a_list_is_a_choice(choice, engine):
    rules = [Rule(f"push{at}", {at: choice, at + 1: 0}, {at: 0}, {at + 1: at}) for at in (0, 1)]
    puzzle = Listed((1, 2, 0), rules, [{0: 0, 2: choice}])
    assert solve(puzzle, engine).moves == ["push1", "push0"]


@pytest.mark.parametrize(
    "want",
    [
        ("a", "z"),
        {("a", "z")},
        "ab",
        "abz",
        str.isalpha,
        iter("ab"),
        lambda value: True,
        {"a": 1}.keys(),
    ],
)
def test_what_only_looks_like_a_choice_is_refused(want):
    with pytest.raises(InvalidInstance, match=r"^rule 1, 'go', "):
        solve(Listed(("a", "b"), [Rule("go", {0: want}, {0: "b"})], [{0: "b"}]))
    with pytest.raises(InvalidInstance, match=r"^goal pattern 1 "):
        solve(Listed(("a", "b"), [], [{0: want}]))


def test_a_range_that_is_too_long_to_go_through_is_refused():
    with pytest.raises(InvalidInstance, match=r"^goal pattern 1 needs a range of over .* a test"):
        solve(Listed((0, 0), [], [{0: range(1, 10**20), 1: {0}}]))


@pytest.mark.parametrize(("held", "absent"), [(("a", 1), ("a", 2)), ("box", "wall"), ("a", None)])
def test_a_rule_may_ask_for_a_value_that_this_level_lacks(held, absent):
    rules = [Rule("never", {0: absent}, {0: "a"}), Rule("go", {0: held}, {0: "."})]
    assert solve(Listed((held,), rules, [{0: "."}])).moves == ["go"]


@pytest.mark.parametrize(("held", "want"), [("1", 1), ("1", range(9)), (1, "1"), (1, [range(9)])])
def test_a_number_is_not_its_text(held, want):
    with pytest.raises(InvalidInstance, match=r"^goal pattern 1 needs"):
        solve(Listed((held,), [], [{0: want}]))


def test_a_rule_listed_twice_is_one_move():
    overlapping = Rule("s0", {0: {"c", "b"}}, copies={0: 1, 1: 0})
    puzzle = Listed("cba", [*swaps(3), *swaps(3), overlapping], [{0: "a", 1: "b"}])
    assert explore(puzzle).solutions == 2
    with uncompiled():
        assert explore(puzzle).solutions == 2


class Misplaced(Grouped):
    """Tiles, with the number that are out of place as their bound."""

    weight = 1

    def fewest_moves_left(self, state):
        pairs = zip(state, self.goals()[0], strict=True)
        return self.weight * sum(0 != tile != home for tile, home in pairs)


def misplaced(board, width, groups=((1, 2, 3), (4, 5, 6))):
    goal = (*range(1, len(board)), 0)
    return Misplaced(board, Tiles(goal, width).rules(), [goal], groups)


def test_heuristic_uses_the_authors_bound_beside_groups():
    puzzle, results = misplaced((4, 1, 3, 7, 2, 6, 0, 5, 8), 3), []
    for puzzle.weight in 0, 1:
        results.append(solve(puzzle, "heuristic"))
    assert results[0].moves == results[1].moves == solve(puzzle, "python").moves
    assert results[0].states > 5 * results[1].states


class Dials(Listed):
    """Far too many states for a blind search, and an exact bound."""

    def __init__(self, count):
        rules = [Rule(f"turn{cell}", {cell: 0}, {cell: 1}) for cell in range(count)]
        super().__init__((0,) * count, rules, [dict.fromkeys(range(count), 1)])

    def fewest_moves_left(self, state):
        return state.count(0) + 100 * (list(state) != sorted(state, reverse=True))


@needs_kernels
@pytest.mark.parametrize("limits", [Limits(seconds=60), Limits(memory=2**18)])
def test_auto_gives_the_authors_bound_its_turn(limits):
    result = solve(Dials(50), limits=limits)
    assert (result.engine, result.length) == (Engine.HEURISTIC, 50)


@needs_kernels
def test_a_weak_bound_does_not_keep_auto_from_its_kernel():
    puzzle = misplaced((8, 6, 7, 2, 5, 4, 3, 0, 1), 3)
    result = solve(puzzle)
    assert (result.engine, result.length) == (Engine.BIDIRECTIONAL, 31)


@needs_kernels
@pytest.mark.parametrize(
    ("limits", "status"),
    [(Limits(seconds=0.1), Status.TIMEOUT), (Limits(memory=2**20), Status.OUT_OF_MEMORY)],
)
def test_turns_keep_to_the_limits(limits, status):
    assert solve(misplaced((0, *range(15, 0, -1)), 4, ()), limits=limits).status is status
