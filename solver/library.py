"""The calls that take a one-line form, and so must know the built-in puzzles."""

from collections.abc import Iterator

from solver import oneline, search
from solver.limits import UNLIMITED, Limits
from solver.puzzle import AnyPuzzle, Catalog, Puzzle, State
from solver.puzzles import BUILT_IN
from solver.result import Engine, Result
from solver.search.budget import Watcher
from solver.search.counting import shortest_solutions
from solver.search.exploring import Exploration, Origin, exact_kernel, explore_with


def parse(line: str, catalog: Catalog = BUILT_IN) -> AnyPuzzle:
    """The instance that a line names, or InvalidInstance.

    >>> parse("water 4 5 3")
    Water(amount=4, capacities=(5, 3))
    """
    return oneline.parse(line, catalog)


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
    return search.solve(instance, Engine(engine), limits, start=start)


def solutions(puzzle: AnyPuzzle | str, limits: Limits = UNLIMITED) -> Iterator[list[str]]:
    """Every shortest solution, in move order, each found when it is asked for.

    The limits hold from the first to the last, and raise LimitReached.

    >>> list(solutions("clock 4 1 3"))
    [['forward', 'forward'], ['backward', 'backward']]
    """
    instance: AnyPuzzle = parse(puzzle) if isinstance(puzzle, str) else puzzle
    yield from shortest_solutions(instance, limits)


def explore(
    puzzle: AnyPuzzle | str,
    origin: Origin | str = "goal",
    limits: Limits = UNLIMITED,
    *,
    examples: int = 10,
    threads: int | None = None,
    watcher: Watcher | None = None,
) -> Exploration:
    """Visit every position that the start can reach, going on through goals.

    >>> found = explore("clock 6 1 4")
    >>> found.layers, found.solutions, found.farthest
    ([1, 2, 2, 1], 2, ['1'])
    """
    instance: AnyPuzzle = parse(puzzle) if isinstance(puzzle, str) else puzzle
    origin = Origin(origin)
    if examples < 0 or (threads is not None and threads < 1):
        raise ValueError("examples must be 0 or more, and threads 1 or more")
    return explore_with(
        exact_kernel(instance), instance, origin, limits, examples, threads, watcher
    )
