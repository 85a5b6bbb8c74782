"""Engines that race: who wins, what they share, and that none is left running."""

import threading
import weakref
from concurrent.futures import ThreadPoolExecutor
from time import sleep

import pytest

from examples.cube import Cube
from examples.pancakes import Pancakes
from solver import Engine, Limits, Rule, Status, parse, solve
from solver.search import distance_tables, ruleset
from solver.search.budget import Budget, LimitReached, Meter
from solver.search.race import Entrant, Race
from tests.solver.test_cells import WithGoals
from tests.support import needs_kernels

STACK = Pancakes((5, 14, 9, 1, 3, 2, 6, 12, 13, 7, 10, 11, 8, 4))
HOPELESS = parse("cube F2 R U2 D' L R' B' L F D R' D B2 U L' F U' R2 B D2 L U F' R", {"cube": Cube})


@pytest.fixture(autouse=True)
def afresh():
    """With nothing worked out beforehand, and no thread left afterwards."""
    ruleset._recent.clear()
    before = set(threading.enumerate())  # Other tests' threads may end meanwhile.
    yield
    assert set(threading.enumerate()) <= before


def plodding(depth, memory=0):
    def search(budget):
        budget.claim(memory)
        while True:
            budget.check(1, depth)
            sleep(0.001)

    return Entrant(Engine.BFS, search)


def race(first, *rivals, limits):
    every = Race(first, lambda: [first, *rivals], 0)
    return every.search(Budget(limits)), every.winner


def test_one_that_lags_still_gets_its_turn():
    slow = Entrant(Engine.HEURISTIC, lambda budget: [budget.check(1, 1) for _ in range(50)][:0])
    assert race(plodding(1000), slow, limits=Limits(30)) == ([], slow)


def test_the_leader_gets_the_memory_that_another_holds():
    def greedy(budget):
        while budget.room() == 1000:
            budget.check(1, 9)
        budget.claim(900)
        return ["won"]

    first = Entrant(Engine.BIDIRECTIONAL, greedy)
    assert race(first, plodding(1, 500), limits=Limits(30, 1000)) == (["won"], first)


def test_one_that_was_stopped_for_the_leader_starts_again_if_that_fails():
    def greedy(budget):
        while budget.room() == 1000:
            budget.check(1, 9)
        budget.claim(900)
        starts.append("alone")
        budget.claim(900)

    def modest(budget):
        return ["won"] if starts else plodding(1, 500).search(budget)

    starts, second = [], Entrant(Engine.HEURISTIC, modest)
    assert race(Entrant(Engine.BFS, greedy), second, limits=Limits(30, 1000)) == (["won"], second)


def test_one_that_runs_out_of_memory_lets_go_of_what_it_held():
    def greedy(budget):
        hoard = {"states"}
        held.append(weakref.ref(hoard))
        budget.claim(2000)

    held, second = [], Entrant(Engine.HEURISTIC, lambda _: [each() for each in held])
    every = Race(Entrant(Engine.BFS, greedy), lambda: [second], glance=1)
    assert every.search(Budget(Limits(30, 1000))) == [None]


def test_a_search_in_python_is_not_charged_for_its_rivals_memory(monkeypatch):
    def metered(budget):
        meter = Meter(budget)
        budget.started -= 1  # So that it looks at the size of the process.
        meter.check(0)
        while budget.room() == 1000:
            budget.check(1, 1)
        monkeypatch.setattr("solver.search.budget._resident_bytes", lambda: 5000 + 600 + 70)
        meter.check(0)
        return [budget.held]

    monkeypatch.setattr("solver.search.budget._resident_bytes", lambda: 5000)
    first = Entrant(Engine.HEURISTIC, metered)
    assert race(first, plodding(1, 600), limits=Limits(30, 1000)) == ([70], first)


def test_a_leader_that_blocks_its_rivals_sleeps_too():
    def leading(budget):
        while not budget.asleep:
            budget.check(1, 9)
        return []

    first = Entrant(Engine.HEURISTIC, leading, blocks_rivals=True)
    assert race(first, plodding(0), limits=Limits(30)) == ([], first)


def test_a_fault_in_a_rival_ends_the_race():
    with pytest.raises(ZeroDivisionError):
        race(plodding(1), Entrant(Engine.HEURISTIC, lambda _: 1 / 0), limits=Limits(30))


def test_memory_runs_out_only_when_it_does_for_all():
    with pytest.raises(LimitReached, match="memory"):
        race(plodding(1, 2000), plodding(1, 3000), limits=Limits(30, 1000))


@needs_kernels
def test_auto_goes_on_with_the_engine_that_needs_less_memory():
    limits = Limits(60, 12 * 2**20)
    assert solve(STACK, "bidirectional", limits).status is Status.OUT_OF_MEMORY
    result = solve(STACK, limits=limits)
    assert (result.engine, result.length) == (Engine.HEURISTIC, 13)
    assert result.peak_memory <= limits.memory


@needs_kernels
def test_many_paths_to_one_state_are_left_to_the_sweep():
    pegs, discs = range(4), range(11)
    rules = [
        Rule(f"{d}:{a}{b}", {d: a} | dict.fromkeys(range(d), set(pegs) - {a, b}), {d: b})
        for d in discs
        for a in pegs
        for b in set(pegs) - {a}
    ]
    result = solve(WithGoals((0,) * 11, rules, [(3,) * 11]), limits=Limits(60))
    assert (result.engine, result.length) == (Engine.BIDIRECTIONAL, 65)


@needs_kernels
def test_a_race_that_times_out_says_what_it_has_proved():
    result = solve(HOPELESS, limits=Limits(1.5, 2**26))
    assert (result.status, result.engine) == (Status.TIMEOUT, Engine.HEURISTIC)
    assert "no solution has fewer than" in result.message
    assert "tokens" in result.derived


@needs_kernels
def test_finished_tables_are_kept_for_the_next_try(monkeypatch, tmp_path):
    monkeypatch.setenv("PIPELINE_CACHE", str(tmp_path))
    stack = (10, 5, 11, 8, 2, 13, 4, 9, 14, 1, 6, 12, 3, 7)
    first = solve(Pancakes(stack), "heuristic", Limits(memory=2**26))
    ruleset._recent.clear()
    fill = distance_tables._filled

    def only_small(recipe, budget):
        assert recipe.size < 2**20
        return fill(recipe, budget)

    monkeypatch.setattr(distance_tables, "_filled", only_small)
    again = solve(Pancakes(stack), "heuristic", Limits(memory=2**26))
    assert (again.moves, again.derived) == (first.moves, first.derived)
    assert list(tmp_path.glob("*.table"))


@needs_kernels
@pytest.mark.parametrize(("memory", "are_kept"), [(2**22, False), (2**30, True)])
def test_tables_for_other_rules_stay_in_memory_only_if_it_has_room(memory, are_kept):
    solve(STACK, "heuristic", Limits(memory=2**24))
    tables = STACK.rule_analysis(STACK.start()).tables(STACK.start())
    solve(Pancakes((3, 1, 2)), "heuristic", Limits(memory=memory))
    assert bool(tables._levels) == are_kept


@needs_kernels
def test_tables_need_no_cache(monkeypatch, tmp_path):
    (tmp_path / "file").touch()
    monkeypatch.setenv("PIPELINE_CACHE", str(tmp_path / "file" / "cache"))
    monkeypatch.setattr(distance_tables, "_LEAST_BYTES_SAVED", 0)
    assert solve(Pancakes(STACK.stack), "heuristic").length == 13


@needs_kernels
def test_a_programs_threads_can_solve_with_the_same_rules_at_once():
    stacks = [STACK.stack[at:] + STACK.stack[:at] for at in range(6)]
    with ThreadPoolExecutor(3) as pool:
        together = list(pool.map(lambda s: solve(Pancakes(s), limits=Limits(60, 2**26)), stacks))
    assert [each.moves for each in together] == [solve(Pancakes(s)).moves for s in stacks]
