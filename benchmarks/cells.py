"""The speed of rules as data, through the examples. Building the rules is always counted."""

import json
import sys
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice, permutations
from pathlib import Path
from random import Random
from time import process_time

from benchmarks.baselines import plain, rules
from benchmarks.comparisons import random_towers
from benchmarks.measuring import BASELINES, ROOT, Bench, Figure, known_answers, require_equal
from benchmarks.processes import PIPELINE, Cost, best_of, run
from examples.pancakes import Pancakes
from examples.tiles import Tiles
from solver import CellPuzzle, Fruitcake, Rule, solve

# A new process for each round, so that no rule is left over from the last.
_SOLVE_BOARDS = """
import runpy, sys, time, solver
kind = runpy.run_path(sys.argv[1])["RushHour"]
started = time.process_time()
lengths = [solver.solve(kind.parse([board], {})).length for board in sys.argv[2:]]
print([time.process_time() - started, lengths])
"""

Row = tuple[int, ...]


def sweeps(bench: Bench) -> Iterator[Figure]:
    library = rules.compile_into(bench.folder)
    tiles, stack = Tiles((*range(1, 10), 0), 5), Pancakes(tuple(range(1, 11)))
    for name, puzzle, states, in_python in (
        ("2 \xd7 5 tiles", tiles, 1_814_400, partial(plain.count_tiles, tiles.board, 5)),
        ("10 pancakes", stack, 3_628_800, partial(plain.count_pancakes, stack.stack)),
    ):
        in_c = partial(rules.count_states, library, puzzle.start(), list(puzzle.rules()))
        counts = partial(_count_states, puzzle), in_c, in_python
        ours, c, python = best_of(bench.rounds, *(partial(_each, f, states) for f in counts))
        work = f"`bfs` over all of {name}, for each state"
        yield Figure(work, "`rules.c`, CPU time", ours.seconds, c.seconds, 1.5, "ns")
        yield Figure("The same", "plain Python", ours.seconds, python.seconds, 1 / 15, "ns")


def _count_states(puzzle: CellPuzzle[Row]) -> int:
    class Goalless(CellPuzzle[Row]):
        def start(self) -> Row:
            return puzzle.start()

        def rules(self) -> list[Rule]:
            # Under new names, so that nothing prepared in an earlier round can serve.
            return [rule._replace(move=f"{rule.move}{process_time()}") for rule in puzzle.rules()]

        def goal_patterns(self) -> list[dict[int, int]]:
            return [{0: 1, 1: 1}]

    return solve(Goalless(), "bfs").states


def _each(count: Callable[[], int], states: int) -> Cost:
    started = process_time()
    require_equal(count(), states)
    return Cost(1e9 * (process_time() - started) / states)


def rush_hour(bench: Bench) -> Iterator[Figure]:
    if not (rows := known_answers("rush-hour-clusters.tsv")):
        return
    output = bench.folder / "output"

    def with_plugin(plugin: Path) -> Cost:
        boards = (row["board"] for row in rows)
        run([sys.executable, "-c", _SOLVE_BOARDS, plugin, *boards], bench.folder, output)
        seconds, lengths = json.loads(output.read_text())
        require_equal(lengths, [int(row["length"]) for row in rows])
        return Cost(seconds)

    folders = ROOT / "examples", BASELINES
    ours, theirs = best_of(
        bench.rounds, *(partial(with_plugin, f / "rush_hour.py") for f in folders)
    )
    work, beside = f"{len(rows)} Rush Hour boards", "the same as a plain `Puzzle`, CPU time"
    yield Figure(work, beside, ours.seconds, theirs.seconds, 1 / 10)


def eight_puzzles(bench: Bench) -> Iterator[Figure]:
    boards = [Tiles(board, 3) for board in permutations(range(9))]
    Random(1).shuffle(boards)
    solvable = (board for board in boards if not board.why_unsolvable(board.start()))
    tiles, cakes = bench.folder / "tiles.txt", bench.folder / "cakes.txt"
    tiles.write_text("".join(f"{board}\n" for board in islice(solvable, 50_000)))
    cakes.write_text("".join(f"{Fruitcake(towers)}\n" for towers in random_towers(50_000)))

    def solving(*arguments: str | Path) -> Cost:
        return run([PIPELINE, "solve", *arguments, "-j", "2"], bench.fresh())

    plugin = "--plugin", ROOT / "examples" / "tiles.py"
    ours, theirs = best_of(bench.rounds, partial(solving, tiles, *plugin), partial(solving, cakes))
    work = "`solve` on 50,000 eight-puzzles in one file, cold cache"
    yield Figure(work, "50,000 Fruitcakes", ours.seconds, theirs.seconds, 2)


COMPARISONS = (sweeps, rush_hour, eight_puzzles)
