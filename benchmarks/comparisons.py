"""Each speed target, as a function that measures this project beside a baseline."""

import json
import random
import shutil
import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from time import process_time

from benchmarks.baselines import downward, plain
from benchmarks.measuring import BASELINES, Bench, Figure, require_equal
from benchmarks.processes import PIPELINE, Cost, best_of, run
from solver import Fruitcake, solve


def yardstick(bench: Bench) -> Iterator[Figure]:
    program, output = bench.folder / "yardstick", bench.folder / "output"
    compile_it = ["cc", "-O3", "-march=native", BASELINES / "fruitcake_bfs.c", "-o", program]
    subprocess.run(list(map(str, compile_it)), check=True)
    states = {}

    def in_c() -> Cost:
        run([program], bench.folder, output)
        count, seconds = output.read_text().split()
        states["c"] = int(count)
        return Cost(float(seconds))

    def search(line: str, engine: str, length: int) -> Cost:
        code = (
            f"import solver; r = solver.solve({line!r}, {engine!r}); "
            "print([r.length, r.states, r.cpu_seconds])"
        )
        peak = run([sys.executable, "-c", code], bench.folder, output).peak_bytes
        found, states[line], seconds = json.loads(output.read_text())
        require_equal(found, length)
        return Cost(seconds, peak)

    deepest, usual, small = (
        "fruitcake - fkecaitru -",
        "fruitcake krf uict ae",
        "fruitcake fruke ti ac",
    )
    c, ours, ours_usual, python = best_of(
        bench.rounds,
        in_c,
        partial(search, deepest, "bfs", 26),
        partial(search, usual, "bfs", 20),
        partial(search, small, "python", solve(small).length or 0),
    )
    beside = "the C yardstick, CPU time"
    yield Figure(f"`bfs` on `{deepest}`", beside, ours.seconds, c.seconds, 1.25)
    yield Figure("The same, resident size", "the target", ours.peak_bytes / 1e6, 800, 1, "MB")
    per_state = 1e9 * c.seconds / states["c"]
    ours_each, python_each = ours.seconds / states[deepest], python.seconds / states[small]
    yield Figure("The same, for each state stored", beside, 1e9 * ours_each, per_state, None, "ns")
    yield Figure(
        f"`python` on `{small}`, likewise", beside, 1e9 * python_each, per_state, None, "ns"
    )
    yield Figure(f"`bfs` on `{usual}`", beside, ours_usual.seconds, c.seconds, 3)


def water(bench: Bench) -> Iterator[Figure]:
    line = "water 127 200 201 202 203"

    def ours() -> Cost:
        result = solve(line, "bfs")
        require_equal(result.length, 99)
        return Cost(result.cpu_seconds)

    def theirs() -> Cost:
        started = process_time()
        require_equal(plain.water_bfs(127, (200, 201, 202, 203)), 99)
        return Cost(process_time() - started)

    mine, other = best_of(bench.rounds, ours, theirs)
    yield Figure(f"`bfs` on `{line}`", "plain Python BFS", mine.seconds, other.seconds, 1 / 50)


def bidirectional(bench: Bench) -> Iterator[Figure]:
    starts = list(random_towers(200))
    lengths: dict[str, list[int | None]] = {}

    def ours() -> Cost:
        started = process_time()
        lengths["ours"] = [solve(Fruitcake(start), "bidirectional").length for start in starts]
        return Cost(process_time() - started)

    def theirs() -> Cost:
        started = process_time()
        lengths["theirs"] = [plain.fruitcake_bidirectional(start) for start in starts]
        return Cost(process_time() - started)

    mine, other = best_of(bench.rounds, ours, theirs)
    require_equal(lengths["ours"], lengths["theirs"])
    work = "`bidirectional` on 200 random Fruitcakes"
    yield Figure(work, "plain Python, bidirectional", mine.seconds, other.seconds, 1 / 25)


def planner(bench: Bench) -> Iterator[Figure]:
    if not (peers := bench.peers):
        return

    def ours() -> Cost:
        folder = bench.fresh()
        (folder / "initial_state.txt").write_text("ekactiurf\n-\n-\n")
        cost = run([PIPELINE, "fruitcake"], folder)
        require_equal((folder / "solution.txt").read_text().count("move"), 25)
        return cost

    def theirs() -> Cost:
        folder = bench.fresh()
        cost = run(downward.command(peers, ("ekactiurf", "", ""), folder), folder)
        require_equal(downward.plan_length(folder), 25)
        return cost

    mine, other = best_of(bench.rounds, ours, theirs)
    work = "`pipeline fruitcake` on `ekactiurf - -`, whole process"
    yield Figure(work, "Fast Downward, `astar(ipdb())`", mine.seconds, other.seconds, 1 / 40)


def files(bench: Bench) -> Iterator[Figure]:
    inputs = bench.fresh()
    for number, towers in enumerate(random_towers(50_000)):
        lines = "".join(f"{tower or '-'}\n" for tower in towers)
        (inputs / f"{number:05}.txt").write_text(lines)
    folder = bench.fresh()

    def again() -> Cost:
        return run([PIPELINE, "solve", inputs, "-j", "2"], folder)

    def first() -> Cost:
        shutil.rmtree(folder)
        folder.mkdir()
        return again()

    def theirs() -> Cost:
        return run([sys.executable, BASELINES / "insert_only.py", inputs, "x.db"], bench.fresh())

    cold, warm, floor = best_of(bench.rounds, first, again, theirs)
    work = "`solve` on 50,000 Fruitcake files, cold cache, 2 workers"
    yield Figure(work, "only reading, hashing and inserting them", cold.seconds, floor.seconds, 3)
    yield Figure("The same command again", "the first time", warm.seconds, cold.seconds, 0.5)


def workers(bench: Bench) -> Iterator[Figure]:
    puzzles = map(Fruitcake, random_towers(10_000))
    hard = (puzzle for puzzle in puzzles if (solve(puzzle).length or 0) >= 20)
    listing = bench.folder / "hard.txt"
    listing.write_text("".join(f"{next(hard)}\n" for _ in range(20)))

    def on(count: int) -> Cost:
        return run([PIPELINE, "solve", listing, "--engine=bfs", f"-j{count}"], bench.fresh())

    two, one = best_of(bench.rounds, partial(on, 2), partial(on, 1))
    work = "`solve --engine bfs` on 20 hard instances, 2 workers"
    yield Figure(work, "1 worker", two.seconds, one.seconds, 1 / 1.7)


def start_up(bench: Bench) -> Iterator[Figure]:
    ours, theirs = best_of(
        10 * bench.rounds,
        partial(run, [PIPELINE, "clock", "15", "2", "14"], bench.folder),
        partial(run, [sys.executable, "-c", "import typer"], bench.folder),
    )
    yield Figure("`pipeline clock 15 2 14`", "`import typer`", ours.seconds, theirs.seconds, 2)


def scale(bench: Bench) -> Iterator[Figure]:
    programs = []
    for count in (1_000_000, 100_000):
        listing, folder = _list_of(count, bench), bench.fresh()
        programs += [
            partial(_solve_afresh, listing, folder),
            partial(run, [PIPELINE, "report", "--format=csv"], folder),
        ]
    costs = best_of(bench.rounds, *programs)
    for name, big, small in zip(("solve", "report --format csv"), costs, costs[2:], strict=False):
        yield Figure(f"`{name}` on 1,000,000 instances", "100,000", big.seconds, small.seconds, 12)
        memories = big.peak_bytes / 1e6, small.peak_bytes / 1e6
        yield Figure("The same, the parent's memory", "100,000", *memories, 2, "MB")


COMPARISONS = (yardstick, water, bidirectional, planner, files, workers, start_up, scale)


def random_towers(count: int) -> Iterator[plain.Towers]:
    """Distinct starts, each as likely as any other, and the same ones every time."""
    rng = random.Random(1)
    seen: set[plain.Towers] = set()
    while len(seen) < count:
        a, b, c = "".join(rng.sample("fruitcake//", 11)).split("/")
        if (a, b, c) not in seen:
            seen.add((a, b, c))
            yield a, b, c


def _list_of(count: int, bench: Bench) -> Path:
    listing = bench.folder / f"{count}.txt"
    with listing.open("w") as file:
        file.writelines(f"{Fruitcake(towers)}\n" for towers in random_towers(count))
    return listing


def _solve_afresh(listing: Path, folder: Path) -> Cost:
    shutil.rmtree(folder)
    folder.mkdir()
    return run([PIPELINE, "solve", listing, "-j", "2"], folder)
