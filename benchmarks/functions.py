"""The speed of rules that compute, beside the same puzzles in plain Python. Set-up is counted."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import permutations
from random import Random
from time import process_time
from typing import Any

from benchmarks.measuring import Bench, Figure, require_equal
from benchmarks.processes import Cost, best_of
from examples.ball_sort import BallSort, is_done
from examples.lights_out import LightsOut
from solver import CellPuzzle, Puzzle, Rule, solve
from solver.puzzle import AnyPuzzle, Moves

Row = tuple[Any, ...]
Pair = tuple[str, Callable[[], CellPuzzle[Row]], Callable[[], AnyPuzzle]]
"""The work, what makes it as rules, and what makes it as a plain `Puzzle`."""


def plain(first: Row, moves_from: Moves, is_won: Callable[[Row], bool], **more: Any) -> Any:
    members = {"start": lambda: first, "moves": moves_from, "is_goal": is_won, **more}
    return type("Plain", (Puzzle,), {name: staticmethod(each) for name, each in members.items()})


def cells(first: Row, every: Callable[[], Any], patterns: Sequence[Any]) -> CellPuzzle[Row]:
    class Cells(CellPuzzle[Row]):
        def start(self) -> Row:
            return first

        def rules(self) -> list[Rule]:
            # Under new names, so that nothing prepared in an earlier round can serve.
            return [rule._replace(move=f"{rule.move}{process_time()}") for rule in every()]

        def goal_patterns(self) -> Sequence[Any]:
            return patterns

    return Cells()


def ball_sort(seed: int, colours: int = 12) -> Pair:
    balls = "".join(Random(seed).sample("abcdefghijkl"[:colours] * 4, 4 * colours))
    puzzle = BallSort((*(balls[at : at + 4] for at in range(0, len(balls), 4)), "", ""))

    def moves(tubes: Row) -> Iterator[tuple[str, Row]]:
        for a, source in enumerate(tubes):
            for b, target in enumerate(tubes) if source else ():
                if a != b and len(target) < 4 and target[-1:] in ("", source[-1]):
                    after = list(tubes)
                    after[a], after[b] = source[:-1], target + source[-1]
                    yield f"{a}to{b}", tuple(after)

    theirs = plain(
        puzzle.tubes, moves, lambda s: all(map(is_done, s)), canonical=lambda s: tuple(sorted(s))
    )
    ours = partial(cells, puzzle.tubes, puzzle.rules, puzzle.goal_patterns())
    return f"Deals of Ball Sort with {colours} colours", ours, theirs


def lights_out() -> Pair:
    puzzle = LightsOut((0, 0, 0, 0, 0, 0, 0, 1, 2, 2, 2, 2), 4, 3)  # One of the hardest.
    crosses = [(rule.move, cross) for rule in puzzle.rules() for cross in rule.changes]

    def moves(lights: Row) -> Iterator[tuple[str, Row]]:
        for move, cross in crosses:
            after = list(lights)
            for cell in cross:
                after[cell] = (after[cell] + 1) % 3
            yield move, tuple(after)

    ours = partial(cells, puzzle.lights, puzzle.rules, [dict.fromkeys(range(12), 0)])
    return "Lights Out of three levels", ours, plain(puzzle.lights, moves, lambda s: not any(s))


def burnt_pancakes() -> Pair:
    goal = tuple(range(1, 8))
    stack = tuple(-size for size in goal)

    def rules() -> Iterator[Rule]:
        for count in goal:
            copies = {cell: count - 1 - cell for cell in range(count)}
            turns = {(cell,): lambda size: (-size,) for cell in copies}
            yield Rule(f"flip{count}", copies=copies, changes=turns)

    def moves(stack: Row) -> Iterator[tuple[str, Row]]:
        for count in goal:
            yield f"flip{count}", (*[-size for size in stack[count - 1 :: -1]], *stack[count:])

    ours = partial(cells, stack, rules, [dict(enumerate(goal))])
    return "7 burnt pancakes", ours, plain(stack, moves, goal.__eq__)


def jugs(sizes: Row = (200, 201, 202, 203), amount: int = 40) -> Pair:
    def pour(size: int, source: int, target: int) -> Row:
        moved = min(source, size - target)
        return source - moved, target + moved

    def rules() -> Iterator[Rule]:
        for jug, size in enumerate(sizes):
            yield from (Rule(f"{jug}={level}", sets={jug: level}) for level in (size, 0))
        for a, b in permutations(range(4), 2):
            yield Rule(f"{a}to{b}", changes={(a, b): partial(pour, sizes[b])})

    def moves(levels: Row) -> Iterator[tuple[str, Row]]:
        for jug, size in enumerate(sizes):
            for level in size, 0:
                yield f"{jug}={level}", (*levels[:jug], level, *levels[jug + 1 :])
        for a, b in permutations(range(4), 2):
            after = list(levels)
            after[a], after[b] = pour(sizes[b], levels[a], levels[b])
            yield f"{a}to{b}", tuple(after)

    ours = partial(cells, (0,) * 4, rules, [{jug: amount} for jug in range(4)])
    return "Four jugs of about 200", ours, plain((0,) * 4, moves, lambda levels: amount in levels)


def never_repeating() -> Pair:
    """Pancakes, with the whole stack as each function's argument."""
    stack, goal, counts = tuple(range(9)), (0, 2, 4, 6, 8, 1, 3, 5, 7), range(2, 10)

    def flip(count: int, *stack: int) -> Row:
        return stack[count - 1 :: -1] + stack[count:]

    def rules() -> list[Rule]:
        return [Rule(f"flip{count}", changes={stack: partial(flip, count)}) for count in counts]

    def moves(stack: Row) -> list[tuple[str, Row]]:
        return [(f"flip{count}", flip(count, *stack)) for count in counts]

    ours = partial(cells, stack, rules, [dict(enumerate(goal))])
    return "A function whose arguments never repeat", ours, plain(stack, moves, goal.__eq__)


def functions(bench: Bench) -> Iterator[Figure]:
    for pairs, most in (
        (list(map(ball_sort, range(8))), 1 / 10),  # Deals differ tenfold in size.
        ([lights_out()], 1 / 10),
        ([burnt_pancakes()], 1 / 10),
        ([jugs()], 1 / 10),
        ([never_repeating()], 1.5),
    ):
        (work, *_), *rivals = zip(*pairs, strict=True)
        lengths: set[tuple[int | None, ...]] = set()
        ours, theirs = best_of(bench.rounds, *(partial(_cost, each, lengths) for each in rivals))
        require_equal(len(lengths), 1)
        yield Figure(work, "a plain `Puzzle`, CPU time", ours.seconds, theirs.seconds, most)


def _cost(makers: Sequence[Any], lengths: set[tuple[int | None, ...]]) -> Cost:
    started = process_time()
    results = [solve(make()) for make in makers]
    require_equal({result.status.settled for result in results}, {True})
    lengths.add(tuple(result.length for result in results))
    return Cost(process_time() - started)


COMPARISONS = (functions,)
