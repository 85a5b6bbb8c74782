"""Solving one instance: choose an engine, run it within limits, and replay its answer."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial
from time import perf_counter, thread_time
from typing import TYPE_CHECKING

from solver import kernels
from solver.budget import Budget, LimitReached, Meter, Watcher, limit_message
from solver.engines import bfs, bidirectional, dfs
from solver.errors import IllegalMove
from solver.limits import MAX_MOVES, TOO_MANY_MOVES, UNLIMITED, Limits
from solver.oneline import parse
from solver.paths import check_path
from solver.puzzle import AnyPuzzle, Puzzle, State
from solver.result import Engine, Result, Status

if TYPE_CHECKING:
    from solver.distance_tables import Table

Search = Callable[[Budget], list[str] | None]

_IN_PYTHON = {
    Engine.PYTHON: bfs.search,
    Engine.BIDIRECTIONAL: bidirectional.search,
    Engine.DFS: dfs.search,
}


def solve(
    puzzle: Puzzle[State] | str,
    engine: Engine | str = Engine.AUTO,
    limits: Limits = UNLIMITED,
    *,
    start: State | None = None,
) -> Result:
    """Find the first shortest path of an instance or of its one-line form.

    `start` is a state that play has reached, to search from in place of the puzzle's own start.
    An engine that does not suit the instance gives way to `bfs`, then to `python`.

    >>> solve("clock 15 2 14").moves
    ['backward', 'backward', 'backward']
    """
    instance: AnyPuzzle = parse(puzzle) if isinstance(puzzle, str) else puzzle
    state = instance.start() if start is None else start
    tables: dict[str, Table] = {}
    if engine == Engine.TABLE:
        from solver.distance_tables import prepare_tables

        tables = prepare_tables([instance], limits)
    return checked(instance, state, search(instance, state, Engine(engine), limits, tables))


def search(
    puzzle: Puzzle[State],
    start: State,
    engine: Engine,
    limits: Limits,
    tables: Mapping[str, Table],
    watcher: Watcher | None = None,
    announce: Callable[[Engine], None] | None = None,
) -> Result:
    """One timed search, not yet replayed. It uses the tables given, by goal key, and builds none.

    `announce` is told the engine before that runs, in case it never returns.
    """
    budget, cpu_started = Budget(limits, watcher), thread_time()
    engine, run = choose(puzzle, start, engine, tables)
    if announce:
        announce(engine)
    status, moves, message = Status.UNSOLVABLE, None, proof_against(puzzle, start)
    try:
        if message is None:
            moves = run(budget)
            if moves is None:
                message = f"no goal among the {budget.states:,} states searched, and none is left"
            elif len(moves) > MAX_MOVES:
                status, moves, message = Status.INVALID, None, TOO_MANY_MOVES
            else:
                status = Status.SOLVED
    except LimitReached as limit:
        status, message = limit.status, str(limit)
    except MemoryError:
        status = Status.OUT_OF_MEMORY
        message = limit_message(status, UNLIMITED, budget.states, budget.depth)
    seconds, cpu_seconds = perf_counter() - budget.started, thread_time() - cpu_started
    return Result(
        status, moves or (), engine, seconds, cpu_seconds, budget.states, budget.peak, message
    )


def proof_against(puzzle: Puzzle[State], state: State) -> str | None:
    """The puzzle's reason why no goal can be reached. `False` and `""` are no reasons."""
    reason = puzzle.why_unsolvable(state)
    return str(reason) if reason and not puzzle.is_goal(state) else None


def checked(puzzle: Puzzle[State], start: State, result: Result) -> Result:
    """The result, unless its path fails under the Python rules: then a crash that says so."""
    if result.status is Status.SOLVED:
        try:
            check_path(puzzle, start, result.moves)
        except IllegalMove as fault:
            message = f"the {result.engine} engine's path fails replay: {fault}"
            return result._replace(status=Status.CRASHED, moves=(), message=message)
    return result


def choose(
    puzzle: Puzzle[State], start: State, asked: Engine, tables: Mapping[str, Table]
) -> tuple[Engine, Search]:
    """The engine that will run when this one is asked for, and its search."""
    kernel = None if asked is Engine.PYTHON else puzzle.kernel(start)
    auto = asked is Engine.AUTO
    if kernel and tables and (auto or asked is Engine.TABLE):
        table = tables.get(puzzle.goal_key() or "")
        if table is not None:
            return Engine.TABLE, partial(table.search, kernel)
    if puzzle.equal_lengths and (auto or asked is Engine.DFS):
        engine = Engine.DFS
    elif (asked is Engine.BIDIRECTIONAL or (auto and puzzle.fans_out)) and puzzle.goals():
        engine = Engine.BIDIRECTIONAL
    else:
        engine = Engine.BFS if kernel else Engine.PYTHON
    if kernel:
        return engine, partial(kernels.module(engine).search, kernel)
    return engine, partial(_search_in_python, engine, puzzle, start)


def _search_in_python(
    engine: Engine, puzzle: Puzzle[State], start: State, budget: Budget
) -> list[str] | None:
    meter = Meter(budget)
    path = _IN_PYTHON[engine](puzzle, start, meter)
    meter.close(start)
    return path
