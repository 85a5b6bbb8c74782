"""Deep instances beside C that was written for each puzzle. Tables are always built."""

import json
import os
import subprocess
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

from benchmarks.measuring import BASELINES, ROOT, Bench, Figure, known_answers, require_equal
from benchmarks.processes import PIPELINE, Cost, best_of, run


def long_words(bench: Bench) -> Iterator[Figure]:
    if not (rows := known_answers("long-words.tsv")):
        return
    lines = [row["instance"] for row in rows]
    for_c = [f"{line.split('=')[1]} {' '.join(line.split()[1:4])}" for line in lines]
    lengths = [int(row["length"]) for row in rows]
    ours, theirs = best_of(
        bench.rounds,
        partial(solving, bench, lines, lengths),
        _in_c(bench, "long_fruitcake", for_c, lengths),
    )
    work = f"`solve` on {len(rows)} words of 10 to 18 letters, cold cache"
    yield Figure(work, "`long_fruitcake.c`, CPU time", ours.seconds, theirs.seconds, 2)


def twelve_letters(bench: Bench) -> Iterator[Figure]:
    start = bench.folder / "start.txt"
    start.write_text("fruitcake lkjihgfedcba - - word=abcdefghijkl")

    def single(*options: str) -> Cost:
        return run([PIPELINE, "fruitcake", start, "-", *options], bench.fresh())

    ours, theirs = best_of(bench.rounds, single, partial(single, "--engine", "bidirectional"))
    work = "`pipeline fruitcake` on a reversed 12-letter word, cold cache"
    yield Figure(work, "`--engine bidirectional`", ours.seconds, theirs.seconds, 1 / 3)


def fifteen_puzzles(bench: Bench) -> Iterator[Figure]:
    if not (rows := known_answers("korf.tsv")):
        return
    boards, lengths = [row["tiles"] for row in rows], [int(row["length"]) for row in rows]
    lines = [f"tiles {board} gap=first" for board in boards]
    ours, theirs = best_of(
        bench.rounds,
        partial(solving, bench, lines, lengths, "--plugin", ROOT / "examples" / "tiles.py"),
        _in_c(bench, "fifteen_ida", boards, lengths),
    )
    work = f"`solve` on {len(rows)} of Korf's 15-puzzles, cold cache"
    yield Figure(work, "`fifteen_ida.c`, CPU time", ours.seconds, theirs.seconds, 3)


def microban(bench: Bench) -> Iterator[Figure]:
    if not (rows := [r for r in known_answers("microban.tsv") if int(r["states"]) <= 10_000_000]):
        return
    levels, lengths = [row["level"] for row in rows], [int(row["length"]) for row in rows]
    options = "--plugin", ROOT / "examples" / "sokoban.py", "--memory", "1G"
    ours, theirs = best_of(
        bench.rounds,
        partial(solving, bench, [f"sokoban {level}" for level in levels], lengths, *options),
        _in_c(bench, "sokoban_both_ways", levels, lengths),
    )
    work = f"`solve` on {len(rows)} levels of Microban"
    yield Figure(work, "`sokoban_both_ways.c`, CPU time", ours.seconds, theirs.seconds, 3)


def solving(
    bench: Bench, lines: list[str], lengths: list[int], *options: str | Path, wall: bool = False
) -> Cost:
    """The CPU time of `pipeline solve`, or else its wall time."""
    folder, before = bench.fresh(), _children_seconds()
    (folder / "instances.txt").write_text("\n".join(lines))
    cost = run([PIPELINE, "solve", "instances.txt", *options], folder)
    seconds = _children_seconds() - before
    run([PIPELINE, "report", "--format", "json"], folder, folder / "report")
    require_equal([row["length"] for row in json.loads((folder / "report").read_text())], lengths)
    return cost if wall else Cost(seconds)


def _in_c(bench: Bench, name: str, lines: Sequence[str], lengths: list[int]) -> Callable[[], Cost]:
    program = bench.folder / name
    source = BASELINES / f"{name}.c"
    subprocess.run(["cc", "-O3", "-w", "-march=native", source, "-o", program], check=True)

    def timed() -> Cost:
        before = _children_seconds()
        output = subprocess.check_output([program], input="\n".join(lines), text=True)
        require_equal([int(line.split()[0]) for line in output.splitlines()], lengths)
        return Cost(_children_seconds() - before)

    return timed


def _children_seconds() -> float:
    """The CPU time of the processes that have ended, with that of their own workers."""
    times = os.times()
    return times.children_user + times.children_system


COMPARISONS = (long_words, twelve_letters, fifteen_puzzles, microban)
