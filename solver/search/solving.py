"""Solving one instance: prepare its tables, search, and check the answer."""

from contextlib import suppress
from typing import Any

from solver.limits import UNLIMITED, Limits, machine_cores
from solver.puzzle import AnyPuzzle, Puzzle, State
from solver.result import Engine, Result
from solver.search.budget import LimitReached, Watcher
from solver.search.checking import checked
from solver.search.registry import needing_tables
from solver.search.searching import search


def solve(
    puzzle: Puzzle[State],
    engine: Engine = Engine.AUTO,
    limits: Limits = UNLIMITED,
    *,
    start: State | None = None,
    watcher: Watcher | None = None,
) -> Result:
    state = puzzle.start() if start is None else start
    tables = tables_for(puzzle, engine, limits, watcher=watcher)
    result = search(puzzle, state, engine, limits, tables, watcher, threads=machine_cores)
    return checked(puzzle, state, result, tables)


def tables_for(
    puzzle: AnyPuzzle,
    engine: Engine,
    limits: Limits,
    count: int = 1,
    watcher: Watcher | None = None,
) -> dict[str, Any]:
    """Those that will repay so many searches, and that can be had within the limits."""
    tables = {}
    for each in needing_tables(engine, puzzle, count, workers=1):
        from solver.search.distance_tables import prepare_tables

        with suppress(LimitReached):  # Another engine runs.
            tables.update(prepare_tables(each.recipes(puzzle), limits, watcher))
    return tables
