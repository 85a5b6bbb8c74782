"""Solving one instance: prepare its tables, search, and check the answer."""

from contextlib import suppress

from solver.limits import UNLIMITED, Limits
from solver.oneline import parse
from solver.puzzle import AnyPuzzle, Puzzle, State
from solver.result import Engine, Result
from solver.search.budget import LimitReached
from solver.search.checking import checked
from solver.search.registry import needing_tables
from solver.search.searching import search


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
    engine, tables = Engine(engine), {}
    for each in needing_tables(engine, instance, count=1, workers=1):
        from solver.search.distance_tables import prepare_tables

        with suppress(LimitReached):  # Another engine runs.
            tables.update(prepare_tables(each.recipes(instance), limits))
    return checked(instance, state, search(instance, state, engine, limits, tables))
