"""The speed of `explore`. Every figure is of a run whose counts are the known ones."""

import json
import subprocess
from collections.abc import Iterator
from functools import partial
from math import factorial
from pathlib import Path
from time import perf_counter
from typing import Any

from benchmarks.baselines import rules
from benchmarks.measuring import BASELINES, ROOT, Bench, Figure, known_answers, require_equal
from benchmarks.processes import PIPELINE, Cost, best_of, run
from examples.pancakes import Pancakes
from examples.pegs import Pegs
from solver import Rule, explore, kernels, parse

_STACK = Pancakes(tuple(range(1, 12)))
_ENGLISH = "pegs --ooo--/--ooo--/ooooooo/ooo.ooo/ooooooo/--ooo--/--ooo-- finish=centre"
_ENGLISH_POSITIONS, _ENGLISH_SOLUTIONS = 187_636_299, 40_861_647_040_079_968
_CAYLEYPY = """
from cayleypy import CayleyGraph, PermutationGroups
print(CayleyGraph(PermutationGroups.pancake(11), device="cpu").bfs().layer_sizes)
"""


def pancakes(bench: Bench) -> Iterator[Figure]:
    program, output = bench.folder / "yardstick", bench.folder / "output"
    flags = "-O3", "-march=native", "-fopenmp", "-DN=11"
    subprocess.run(["cc", *flags, BASELINES / "pancake_sweep.c", "-o", program], check=True)
    layers: list[int] = []

    def in_c() -> Cost:
        cost = run(["env", "OMP_NUM_THREADS=2", program], bench.folder, output)
        layers[:] = map(int, output.read_text().split())
        require_equal(sum(layers), factorial(11))
        return cost

    def command(threads: int) -> Cost:
        return _explore(bench, str(_STACK), "pancakes", f"-j{threads}", layers=layers)

    def sweep(threads: int, level: str) -> Cost:
        kernels.module("vectors").use(level)
        found = explore(_STACK, threads=threads)
        require_equal(found.layers, layers)
        return Cost(found.seconds)

    best = kernels.module("vectors").LEVELS[-1]
    sweeps = [partial(sweep, *way) for way in ((2, "portable"), (1, best), (2, best))]
    commands = partial(command, 2), partial(command, 1)
    c, two, one, portable, alone, both = best_of(bench.rounds, in_c, *commands, *sweeps)
    work = "`explore` on 11 pancakes, whole process"
    yield Figure(work, "`pancake_sweep.c`", two.seconds, c.seconds, 1.25)
    yield Figure("The same", "one thread", two.seconds, one.seconds, 1 / 1.7)
    yield Figure("The same, memory", "a limit", two.family_bytes / 1e6, 200, 1, "MB")
    yield Figure("The same, the sweep alone", "one thread", both.seconds, alone.seconds, 1 / 1.7)
    yield Figure(f"That sweep in {best}", "no vectors", both.seconds, portable.seconds, None)
    if bench.peers:
        peer = run([bench.peers.absolute() / "bin/python", "-c", _CAYLEYPY], bench.folder, output)
        require_equal(json.loads(output.read_text()), layers)
        yield Figure(work, "CayleyPy, `bfs`", two.seconds, peer.seconds, 1 / 10)


def published(bench: Bench) -> Iterator[Figure]:
    """Bigger spaces, whose counts other people have published."""
    stack, tiles = Pancakes(tuple(range(1, 13))), "tiles 1,2,3,4/5,6,7,8/9,10,11,0"
    costs = []
    for line, example, file, column, name in (
        (str(stack), "pancakes", "pancake-distances.tsv", "n", "12"),
        (tiles, "tiles", "sliding-distances.tsv", "board", "3x4"),
    ):
        if layers := [int(row["states"]) for row in known_answers(file) if row[column] == name]:
            costs.append(_explore(bench, line, example, layers=layers).seconds)
    if len(costs) == 2:
        yield Figure("`explore` on 3 \xd7 4 tiles", "12 pancakes", costs[1], costs[0], None)


def fruitcakes(bench: Bench) -> Iterator[Figure]:
    rows = known_answers("fruitcake-long-depths.tsv", ROOT / "tests" / "data")

    def ours(word: str) -> Cost:
        layers = [int(row["states"]) for row in rows if int(row["letters"]) == len(word)]
        return _explore(bench, f"fruitcake {word[::-1]} - - word={word}", None, layers=layers)

    (mine,) = best_of(bench.rounds, partial(ours, "blacksmith"))
    eleven = ours("countryside")
    yield Figure(
        "`explore` on an 11-letter Fruitcake", "10 letters", eleven.seconds, mine.seconds, None
    )
    yield Figure("The same, memory", "a limit", eleven.family_bytes / 1e6, 1000, 1, "MB")


def pegs(bench: Bench) -> Iterator[Figure]:
    library, puzzle = rules.compile_into(bench.folder), parse(_ENGLISH, {"pegs": Pegs})
    assert isinstance(puzzle, Pegs)

    def as_bits(cells: Any) -> dict[int, int]:
        return {cell: ".o".index(value) for cell, value in cells.items()}

    def in_c() -> Cost:
        jumps = [
            Rule(move, as_bits(needs), as_bits(sets)) for move, needs, sets, *_ in puzzle.rules()
        ]
        start, started = [".o".index(value) for value in puzzle.start()], perf_counter()
        require_equal(rules.count_states(library, start, jumps, bits=1), _ENGLISH_POSITIONS)
        return Cost(perf_counter() - started)

    ours = partial(_explore, bench, _ENGLISH, "pegs", states=_ENGLISH_POSITIONS)
    onward, c = best_of(1, partial(ours, "--from=start"), in_c)
    work = "`explore --from start` on English peg solitaire, whole process"
    yield Figure(work, "`rules.c`", onward.seconds, c.seconds, 1)
    yield Figure("The same, memory", "a limit", onward.family_bytes / 1e6, 4000, 1, "MB")
    back = ours("--from=goal", solutions=_ENGLISH_SOLUTIONS)
    yield Figure("The same `--from goal`", "`--from start`", back.seconds, onward.seconds, None)
    sizes = back.family_bytes / 1e6, onward.family_bytes / 1e6
    yield Figure("The same, memory", "`--from start`", *sizes, None, "MB")


def _explore(bench: Bench, line: str, example: str | None, *options: str, **known: object) -> Cost:
    """On two cores unless the options say otherwise, with a new store."""
    folder = bench.fresh()
    (folder / "instance.txt").write_text(line)
    plugin: list[str | Path] = ["--plugin", ROOT / "examples" / f"{example}.py"] if example else []
    command = [PIPELINE, "explore", "instance.txt", *plugin, "--format=json", "-j2", *options]
    cost = run(command, folder, folder / "output", family=True)
    (row,) = json.loads((folder / "output").read_text())
    require_equal({name: row[name] for name in known}, known)
    return cost


COMPARISONS = (pancakes, published, fruitcakes, pegs)
