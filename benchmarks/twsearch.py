"""Deep instances from bare rules, beside twsearch, on two cores and with 2 GB a search."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks.baselines.topspin import TopSpin
from benchmarks.bounds import solving
from benchmarks.measuring import BASELINES, ROOT, Bench, Figure, known_answers, require_equal
from benchmarks.processes import Cost, best_of, run
from examples.pancakes import Pancakes

_KINDS = (
    ("stack", "pancakes", ROOT / "examples" / "pancakes.py", "stacks of 14 pancakes", 1 / 5),
    ("ring", "ring", BASELINES / "topspin.py", "TopSpins of 16", 1),
    ("cube", "cube", ROOT / "examples" / "cube.py", "cube scrambles of 12 to 14 turns", 3),
)


def deep(bench: Bench) -> Iterator[Figure]:
    """Without its program, only our own times are shown."""
    every = known_answers("deep.tsv", ROOT / "tests" / "data")
    for kind, name, plugin, title, most in _KINDS:
        rows = [row for row in every if row["instance"].startswith(kind)]
        starts = [row["instance"].split()[1:] for row in rows]
        lines, lengths = [" ".join([name, *s]) for s in starts], [int(r["length"]) for r in rows]
        options = "--plugin", plugin, "--memory", "2G", "--workers", "2"
        programs = [partial(solving, bench, lines, lengths, *options, wall=True)]
        if bench.twsearch:
            programs.append(partial(_twsearch, bench, bench.twsearch, kind, starts, lengths))
        ours, *theirs = best_of(bench.rounds, *programs)
        work = f"`solve` on {len(rows)} {title}, cold cache"
        yield Figure(work, "twsearch", ours.seconds, theirs[0].seconds if theirs else None, most)


def _twsearch(
    bench: Bench, program: Path, kind: str, starts: Sequence[list[str]], lengths: list[int]
) -> Cost:
    folder = bench.fresh()
    command: list[Any] = [program, "-t", "2", "-M", "2000", "--nowrite"]
    if kind == "cube":  # Its own definition, which declares the symmetries.
        command += ["--moves", "U,D,F,B,L,R", program.parents[2] / "samples/symm/3x3x3.tws"]
        scrambles = (f"ScrambleAlg s\n{' '.join(start)}\nEnd\n" for start in starts)
    else:
        puzzle = (TopSpin if kind == "ring" else Pancakes).parse(starts[0], {})
        (folder / "puzzle.tws").write_text("".join(_definition(puzzle)))
        command.append("puzzle.tws")
        scrambles = (f"Scramble s\nROW\n{' '.join(start)}\nEnd\n" for start in starts)
    (folder / "starts.scr").write_text("".join(scrambles))
    cost = run([*command, "starts.scr"], folder, folder / "out")
    found = re.findall(r"Found \d+ solutions? max depth (\d+)", (folder / "out").read_text())
    require_equal(list(map(int, found)), lengths)
    return cost


def _definition(puzzle: Any) -> Iterator[str]:
    cells = range(len(puzzle.start()))
    yield f"Name puzzle\nSet ROW {len(cells)} 1\n"
    yield f"Solved\nROW\n{' '.join(str(cell + 1) for cell in cells)}\nEnd\n"
    for letter, rule in zip("ABCDEFGHIJKLMNOPQRSTUVWXYZ", puzzle.rules(), strict=False):
        sources = " ".join(str(rule.copies.get(cell, cell) + 1) for cell in cells)
        yield f"Move {letter}\nROW\n{sources}\nEnd\n"


COMPARISONS = (deep,)
