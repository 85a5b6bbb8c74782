"""One search: choose an engine, and run it within limits."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from time import perf_counter
from typing import TYPE_CHECKING

from solver.errors import FalseClaim
from solver.limits import MAX_MOVES, TOO_MANY_MOVES, UNLIMITED, Limits
from solver.puzzle import AnyPuzzle, Puzzle, State
from solver.result import Engine, Result, Status
from solver.search.algorithm import Problem, Search
from solver.search.auto import race_for
from solver.search.budget import Budget, LimitReached, Threads, Watcher, limit_message
from solver.search.registry import algorithm, candidates, choose
from solver.search.timing import cpu_time
from solver.shortcuts import trusted

if TYPE_CHECKING:
    from solver.search.distance_tables import Table


def search(
    puzzle: Puzzle[State],
    start: State,
    engine: Engine,
    limits: Limits,
    tables: Mapping[str, Table],
    watcher: Watcher | None = None,
    announce: Callable[[Engine], None] | None = None,
    threads: Threads = 1,
) -> Result:
    """One timed search, not yet replayed. It is given the tables that were planned for, by key.

    `announce` is told the engine before that runs, in case it never returns.
    """
    engines = candidates(engine)  # Their import is no part of the search's time.
    puzzle = trusted(puzzle)
    budget, cpu_started = Budget(limits, watcher, threads), cpu_time()
    kernel = None if engine is Engine.PYTHON else puzzle.kernel(start)
    problem = Problem(puzzle, start, kernel, tables)
    chosen = choose(problem, engines, is_auto := engine is Engine.AUTO)
    ran, run = chosen.engine, chosen.search_of(problem)
    race = race_for(problem, ran, run) if is_auto else None
    if announce:
        announce(race.winner.engine if race else ran)
    status, moves, message = _outcome(puzzle, start, race.search if race else run, budget)
    ran = race.winner.engine if race else ran
    if message and status in (Status.TIMEOUT, Status.OUT_OF_MEMORY):
        message += algorithm(ran).stopped_at(budget.depth)
    seconds, cpu_seconds = perf_counter() - budget.started, cpu_time() - cpu_started
    costs = seconds, cpu_seconds, budget.states, budget.peak
    return Result(status, moves, ran, *costs, message, budget.derived)


def _outcome(
    puzzle: Puzzle[State], start: State, run: Search, budget: Budget
) -> tuple[Status, Sequence[str], str | None]:
    if proof := proof_against(puzzle, start):
        return Status.UNSOLVABLE, (), proof
    try:
        moves = puzzle.obvious_path(start) or run(budget)
    except LimitReached as limit:
        return limit.status, (), str(limit)
    except MemoryError:
        status = Status.OUT_OF_MEMORY
        return status, (), limit_message(status, UNLIMITED, budget.states, budget.depth)
    except FalseClaim as claim:
        return Status.CRASHED, (), str(claim)
    if moves is None:
        cause = f"no goal among the {budget.states:,} states searched, and none is left"
        return Status.UNSOLVABLE, (), cause
    if len(moves) > MAX_MOVES:
        return Status.INVALID, (), TOO_MANY_MOVES
    return Status.SOLVED, moves or (), None


def proof_against(puzzle: Puzzle[State], state: State) -> str | None:
    """A trusted puzzle's reason why no goal can be reached. `False` and `""` are no reasons."""
    reason = puzzle.why_unsolvable(state)
    return str(reason) if reason and not puzzle.is_goal(state) else None


def objection(engine: Engine, puzzle: AnyPuzzle) -> str | None:
    """Why this engine would give way to another on this instance, even with its tables ready."""
    if engine is Engine.AUTO or engine is Engine.PYTHON:
        return None
    puzzle, start = trusted(puzzle), puzzle.start()
    return algorithm(engine).objection(Problem(puzzle, start, puzzle.kernel(start), None))
