"""Tables of distances: one sweep back from a goal answers every instance that has that goal.

A table is built once and kept in the user's cache folder. Every process maps that one file, so
workers share a copy. The file is a line with a checksum of the rest, a line of JSON, and the marks.
"""

import json
import mmap
import os
import random
import zlib
from collections.abc import Iterable
from functools import reduce
from math import isqrt
from pathlib import Path

from solver import kernels
from solver.atomic import replacing
from solver.budget import Budget, LimitReached, Watcher
from solver.cache import cache_folder
from solver.limits import Limits
from solver.puzzle import AnyPuzzle, Puzzle, State
from solver.sources import solver_hash

# Meeting in the middle costs about as much as sweeping this many times the root of the space.
_MEETING_COST = 10
_LEAST_SECONDS_A_KEY = 30e-9  # No machine sweeps much faster.


class Table:
    def __init__(
        self, key: str, marks: bytearray | memoryview, layer_sizes: list[int], path: Path | None
    ) -> None:
        self.key = key
        self.layer_sizes = layer_sizes
        """How many states lie at each distance from the goal."""
        self.path = path
        """The file that it is mapped from. None if it could not be saved."""
        self.marks = marks
        self.search = kernels.module("table").Reader(marks).search


def prepare_tables(
    puzzles: Iterable[AnyPuzzle], limits: Limits, watcher: Watcher | None = None
) -> dict[str, Table]:
    """By goal key, the tables for these instances: from the cache, or built and then cached.

    Leaves out any that has no kernel, or that cannot be built within the limits.
    """
    tables = {}
    for puzzle in puzzles:
        key = puzzle.goal_key()
        if key is None or key in tables or not _fits(puzzle, limits):
            continue
        if table := load_table(key, cache_folder()):
            tables[key] = table
        elif table := build_table(puzzle, limits, watcher):
            tables[key] = save_table(table, cache_folder())
    return tables


def can_have_a_table(puzzle: AnyPuzzle) -> bool:
    return puzzle.goal_key() is not None and _key_range(puzzle) > 0


def worth_a_table(puzzle: AnyPuzzle, count: int, workers: int) -> bool:
    """Whether a table would answer this many such instances sooner than searching for each."""
    key, size = puzzle.goal_key(), _key_range(puzzle)
    if key is None or not size or count < 2:
        return False
    # Loading a table is about a thousand times quicker than building it.
    cost = size // 1000 if os.path.exists(_file(key, cache_folder())) else size
    return count * _MEETING_COST * isqrt(size) > cost * workers


def build_table(puzzle: AnyPuzzle, limits: Limits, watcher: Watcher | None = None) -> Table | None:
    """Sweep afresh. None if the puzzle has no table, or none within the limits."""
    key, budget = puzzle.goal_key(), Budget(limits, watcher)
    if key is None or not _fits(puzzle, limits):
        return None
    if limits.seconds is not None and _key_range(puzzle) * _LEAST_SECONDS_A_KEY > limits.seconds:
        return None
    try:
        budget.claim(size := _key_range(puzzle) // 4 + 1)
        marks = bytearray(size)
        layer_sizes = kernels.module("table").fill(puzzle.kernel(puzzle.start()), marks, budget)
    except (LimitReached, MemoryError):
        return None
    return Table(key, marks, layer_sizes, None)


def save_table(table: Table, folder: Path) -> Table:
    """The same table mapped from a file in the folder, or as it was if that cannot be written."""
    facts = {"key": table.key, "solver": solver_hash(), "layer_sizes": table.layer_sizes}
    header = json.dumps(facts).encode() + b"\n"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        # The checksum catches what a power cut leaves, so there is no need to wait for the disk.
        with replacing(_file(table.key, folder), durable=False) as file:
            file.write(b"%08x\n" % zlib.crc32(table.marks, zlib.crc32(header)))
            file.write(header)
            file.write(table.marks)
        for outdated in set(folder.glob(f"{table.key}.*.table")) - {_file(table.key, folder)}:
            outdated.unlink(missing_ok=True)
    except OSError:
        return table
    return load_table(table.key, folder) or table


def load_table(key: str, folder: Path) -> Table | None:
    """None if the file is missing, damaged, or the work of another solver."""
    path = _file(key, folder)
    try:
        with path.open("rb") as file:
            mapped = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        checksum = int(mapped.readline(), 16)
        if checksum != zlib.crc32(memoryview(mapped)[mapped.tell() :]):
            return None
        facts = json.loads(mapped.readline())
    except (OSError, ValueError):
        return None
    if (facts["key"], facts["solver"]) != (key, solver_hash()):
        return None
    return Table(key, memoryview(mapped)[mapped.tell() :], facts["layer_sizes"], path)


def sample_at(
    puzzle: Puzzle[State], distance: int, limits: Limits, count: int, seed: int
) -> list[State]:
    """Up to `count` states at just this distance from the goal, one of each symmetric set.

    For puzzles that have a table. Raises LimitReached if the sweep does not fit the limits.
    """
    goal = puzzle.goals()[0]
    paths = kernels.module("table").paths_of_length(
        puzzle.kernel(goal),
        distance,
        lambda total: random.Random(seed).sample(range(total), min(count, total)),
        Budget(limits),
    )
    return [reduce(puzzle.apply, path, goal) for path in paths]


def _file(key: str, folder: Path) -> Path:
    return folder / f"{key}.{solver_hash()}.table"


def _key_range(puzzle: AnyPuzzle) -> int:
    kernel = puzzle.kernel(puzzle.start())
    return kernel.key_range if kernel else 0


def _fits(puzzle: AnyPuzzle, limits: Limits) -> bool:
    size = _key_range(puzzle) // 4
    return _key_range(puzzle) > 0 and (limits.memory is None or size < limits.memory)
