"""Tables of distances: one sweep back from a goal serves every instance that has that goal.

A table is built once and kept in the user's cache folder. Every process maps that one file, so
workers share a copy. The file is a line with a checksum of the rest, a line of JSON, and the marks.
"""

from __future__ import annotations

import json
import mmap
import os
import random
import zlib
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, suppress
from functools import partial, reduce
from math import isqrt
from pathlib import Path
from time import time
from typing import TYPE_CHECKING, NamedTuple

from solver import kernels
from solver.disk import cache_folder, drafts, replacing
from solver.limits import Limits, format_bytes, machine_cores
from solver.puzzle import AnyPuzzle, Puzzle, State
from solver.result import Status
from solver.search.budget import Budget, LimitReached, Watcher
from solver.shortcuts import trusted
from solver.sources import tables_hash

if TYPE_CHECKING:
    from solver.kernels.kernel import Kernel

# Meeting in the middle costs about as much as sweeping this many times the root of the space.
_MEETING_COST = 10
_LEAST_SECONDS_A_KEY = 20e-9  # No core sweeps much faster.
_LEAST_BYTES_SAVED = 2**20
_SECONDS_A_TRY = 0.02
_KEPT_SECONDS = 30 * 24 * 3600
_DRAFT_SECONDS = 600  # A draft that is still being written is far newer.


class Recipe(NamedTuple):
    """How to make one table."""

    key: str
    size: int
    """In bytes."""
    states: int
    """About how many its sweep visits."""
    fill: Callable[[memoryview, Budget], list[int]]
    """Writes the marks into a zeroed array, and gives the number of states at each distance."""


class Table:
    def __init__(
        self, key: str, marks: memoryview, layer_sizes: list[int], path: Path | None
    ) -> None:
        self.key = key
        self.layer_sizes = layer_sizes
        """How many states lie at each distance from the goal."""
        self.path = path
        """The file that it is mapped from. None if it could not be saved."""
        self.marks = marks
        self.search = kernels.module("table").Downhill(marks).search


def goal_table(puzzle: AnyPuzzle) -> list[Recipe]:
    """The table of every state's distance, if the puzzle can have one."""
    puzzle, start = trusted(puzzle), puzzle.start()
    return kernel_table(puzzle.goal_key(start), puzzle.kernel(start))


def kernel_table(key: str | None, kernel: Kernel | None) -> list[Recipe]:
    if key is None or not (kernel and kernel.key_range and kernel.backwards() is kernel):
        return []
    fill = partial(kernels.module("table").fill, kernel)
    size = kernels.module("dense").marks_size(kernel.key_range)
    return [Recipe(key, size, kernel.key_range, fill)]


def prepare_tables(
    recipes: Sequence[Recipe],
    limits: Limits,
    watcher: Watcher | None = None,
    threads: int | None = None,
) -> dict[str, Table]:
    """By key, the tables that one search needs: from the cache, or built and then cached.

    Raises LimitReached unless all of them can be had within the limits.
    """
    if limits.memory is not None and (size := sum(each.size for each in recipes)) > limits.memory:
        cause = f"they take {format_bytes(size)}, past the limit of {format_bytes(limits.memory)}"
        raise LimitReached(Status.OUT_OF_MEMORY, cause)
    loaded = (load_table(recipe.key, cache_folder()) for recipe in recipes)
    tables = {table.key: table for table in loaded if table}
    missing = [recipe for recipe in recipes if recipe.key not in tables]
    for table in build_tables(missing, limits, watcher, threads or machine_cores()):
        tables[table.key] = save_table(table, cache_folder())
    return tables


def obtain(recipes: Sequence[Recipe], budget: Budget, uses_cache: bool) -> Iterator[Table]:
    """The tables for a search under way. Processes that need the same ones share the work."""
    waiting = deque({recipe.key: recipe for recipe in recipes}.values())
    while waiting:
        if (recipe := waiting.popleft()).size < _LEAST_BYTES_SAVED or not uses_cache:
            yield _filled(recipe, budget)
        elif table := load_table(recipe.key, cache_folder()) or _fill_alone(recipe, budget):
            yield table
        else:
            waiting.append(recipe)
            budget.check(budget.states, budget.depth)


def _fill_alone(recipe: Recipe, budget: Budget) -> Table | None:
    """None if another process is filling it."""
    from filelock import FileLock

    folder = cache_folder()
    with ExitStack() as held:
        try:
            held.enter_context(FileLock(folder / f".{recipe.key[:8]}.lock", _SECONDS_A_TRY))
        except TimeoutError:
            return None
        except OSError:
            pass  # Nor can the cache be written, so each process needs its own.
        return load_table(recipe.key, folder) or save_table(_filled(recipe, budget), folder)


def _filled(recipe: Recipe, budget: Budget) -> Table:
    marks = memoryview(mmap.mmap(-1, recipe.size, access=mmap.ACCESS_COPY))  # Zeroed as it is used.
    return Table(recipe.key, marks, recipe.fill(marks, budget), None)


def is_cached(recipe: Recipe) -> bool:
    return os.path.exists(_file(recipe.key, cache_folder()))


def are_worth_building(recipes: Sequence[Recipe], states: int, count: int, workers: int) -> bool:
    """Whether they cost less than meeting in the middle, `count` times, among so many states."""
    cost = 0
    for recipe in recipes:
        # Loading a table is about a thousand times quicker than building it.
        cost += recipe.states // 1000 if is_cached(recipe) else recipe.states
    return count * _MEETING_COST * isqrt(states) > cost * min(workers, count)


def build_tables(
    recipes: Sequence[Recipe], limits: Limits, watcher: Watcher | None = None, threads: int = 1
) -> list[Table]:
    """Sweep afresh. Raises LimitReached unless all of them can be built within the limits."""
    least_seconds = sum(recipe.states for recipe in recipes) * _LEAST_SECONDS_A_KEY / threads
    if limits.seconds is not None and least_seconds > limits.seconds:
        raise LimitReached(Status.TIMEOUT, f"they would take over {limits.seconds:g} s")
    budget, tables = Budget(limits, watcher, threads), []
    try:
        for recipe in recipes:
            budget.claim(recipe.size)
            held = budget.held
            tables.append(_filled(recipe, budget))
            budget.held = held  # The sweep's own memory is free again.
    except LimitReached as limit:
        cause = str(limit).replace("no answer", "not done")
        raise LimitReached(limit.status, cause) from None
    except (MemoryError, OSError):
        raise LimitReached(Status.OUT_OF_MEMORY, "the machine ran out of memory") from None
    return tables


def save_table(table: Table, folder: Path) -> Table:
    """The same table mapped from a file in the folder, or as it was if that cannot be written."""
    facts = {"key": table.key, "code": tables_hash(), "layer_sizes": table.layer_sizes}
    header = json.dumps(facts).encode() + b"\n"
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
        # The checksum catches what a power cut leaves, so there is no need to wait for the disk.
        with replacing(_file(table.key, folder), durable=False) as file:
            file.write(b"%08x\n" % zlib.crc32(table.marks, zlib.crc32(header)))
            file.write(header)
            file.write(table.marks)
        _drop_outdated(table.key, folder)
        _drop_drafts(table.key, folder)
    # Another process may have saved it first, and taken this one's draft for a leftover.
    return load_table(table.key, folder) or table


def _drop_outdated(key: str, folder: Path) -> None:
    """Other code's tables for this key, and any long unused, as an edited plugin's is."""
    for path in set(folder.glob(f"*.{'[0-9a-f]' * 16}.table")) - {_file(key, folder)}:
        _drop(path, None if path.name.startswith(f"{key}.") else _KEPT_SECONDS)


def _drop_drafts(key: str, folder: Path) -> None:
    """What killed processes left: for this table at once, and for any other once it is old."""
    own = drafts(folder, _file(key, folder).name)
    for path in drafts(folder):
        _drop(path, None if path in own else _DRAFT_SECONDS)


def _drop(path: Path, after_seconds: float | None) -> None:
    with suppress(OSError):
        if after_seconds is None or time() - path.stat().st_mtime > after_seconds:
            path.unlink()


def load_table(key: str, folder: Path) -> Table | None:
    """None if the file is missing, damaged, or the work of other code."""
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
    if (facts["key"], facts["code"]) != (key, tables_hash()):
        return None
    with suppress(OSError):
        os.utime(path)  # So that it counts as used.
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
    return folder / f"{key}.{tables_hash()}.table"
