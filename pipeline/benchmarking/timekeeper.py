"""`pipeline bench --timekeeper`: this revision's solver, timed at another process's request.

Requests and replies are lines of JSON, and a blank line means "still working". The caller may be
any other revision of the project, so raise PROTOCOL with any change to a field. No store is
involved, and so the two revisions' schemas need not agree.

    ask     with                                             reply
    greet   plugins, timeout, memory, least_seconds          protocol, solver_hash, run_hash,
                                                             kernels_problem
    suit    instance, engines                                engines, table
    build   instance, engine                                 seconds, cpu_seconds, built
    time    instance, engine                                 FIELDS, moves

Any reply may be {"error": CAUSE} instead.
"""

import json
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from functools import partial
from io import TextIOWrapper
from math import inf
from pathlib import Path
from time import monotonic
from typing import Any, cast

from models.records import MEASURES, unpack_moves
from pipeline.benchmarking.stopwatch import Stopwatch, looped
from pipeline.inputs.plugin_faults import PluginFault, plugin_faults
from pipeline.inputs.plugins import load_rulebook
from pipeline.workers.attempt import Attempter
from pipeline.workers.executor import Job, TablePlan
from pipeline.workers.local import LocalPool
from pipeline.workers.program import take_standard_streams
from pipeline.workers.sandbox import Died, Overdue, Sandbox
from solver import Engine, InvalidInstance, Limits, kernels, parse
from solver.disk import cache_folder
from solver.puzzle import AnyPuzzle, Catalog
from solver.search import objection
from solver.search.budget import LimitReached
from solver.search.distance_tables import Table, build_tables, save_table
from solver.search.registry import algorithm, needs_table
from solver.shortcuts import trusted
from solver.sources import solver_hash

Message = dict[str, Any]

PROTOCOL = 1
FIELDS = ("status", "length", "engine", *MEASURES, "message", "plugin_hash")
_LEAST_SECONDS_FOR_A_TABLE = 60
_LEAST_SECONDS_TO_SUIT = 5
_SECONDS_A_PULSE = 0.25


def serve() -> None:
    requests, replies = take_standard_streams()
    with (
        TextIOWrapper(replies, "utf-8", newline="\n", line_buffering=True) as out,
        ExitStack() as pools,
    ):
        keeper = Timekeeper(pools, partial(print, file=out))
        for line in requests:
            try:
                request = json.loads(line)
                reply = getattr(keeper, request["ask"])(request)
            except Exception as error:
                reply = {"error": f"{type(error).__name__}: {error}"}
            print(json.dumps(reply), file=out)


class Timekeeper:
    """Each public method answers the request of its name."""

    def __init__(self, pools: ExitStack, heartbeat: Callable[[], None]) -> None:
        self._closing, self._heartbeat = pools, heartbeat
        self._pools: dict[Engine, LocalPool] = {}
        self._tables: dict[tuple[Engine, str], None] = {}
        """Each engine and instance whose tables are ready."""
        self._pulsed_at = monotonic()

    def greet(self, request: Message) -> Message:
        self._rulebook = load_rulebook(map(Path, request["plugins"]))
        self._limits = Limits(request["timeout"], request["memory"])
        self._least_seconds = request["least_seconds"]
        sandbox = Sandbox(self._rulebook.files, self._pulse)
        self._sandbox = self._closing.enter_context(closing(sandbox))
        return {
            "protocol": PROTOCOL,
            "solver_hash": solver_hash(),
            "run_hash": self._rulebook.solver_hash(),
            "kernels_problem": kernels.problem(),
        }

    def suit(self, request: Message) -> Message:
        """Those of the engines that would themselves run, and the key of the tables they need."""
        known = [Engine(name) for name in request["engines"] if name in list(Engine)]
        seconds = max(_LEAST_SECONDS_TO_SUIT, self._limits.seconds or inf)
        try:
            return self._sandbox.call(seconds, _suited, request["instance"], known)
        except InvalidInstance:  # Another revision may know puzzles that this one does not.
            return {"engines": [], "table": None}
        except (Overdue, Died):  # Timing it will go the same way, and record that.
            return {"engines": known, "table": None}

    def build(self, request: Message) -> Message:
        """Time fresh sweeps. Every table must be built before the first search that uses one."""
        engine = Engine(request["engine"])
        recipes = algorithm(engine).recipes(parse(request["instance"], self._rulebook.catalog))
        seconds = max(_LEAST_SECONDS_FOR_A_TABLE, self._limits.seconds or 0)

        def sweep() -> list[Table]:
            with suppress(LimitReached):
                return build_tables(recipes, self._limits._replace(seconds=seconds), self._pulse)
            return []

        kernels.preload()
        timing = looped(sweep, self._least_seconds, bool)
        saved = [table for table in timing.value if save_table(table, cache_folder()).path]
        if built := len(saved) == len(recipes):
            self._tables[engine, request["instance"]] = None
        return {"seconds": timing.seconds, "cpu_seconds": timing.cpu_seconds, "built": built}

    def time(self, request: Message) -> Message:
        pool, outcomes = self._pool(Engine(request["engine"])), []
        for some in pool.run([(0, request["instance"])], lambda: False):
            outcomes += some
            self._pulse()
        (outcome,) = outcomes
        moves = None if outcome.moves is None else " ".join(unpack_moves(outcome.moves))
        return {**{name: getattr(outcome, name) for name in FIELDS}, "moves": moves}

    def _pool(self, engine: Engine) -> LocalPool:
        if engine not in self._pools:
            job = Job(engine, self._limits, self._rulebook.files, self._rulebook.plugin_hashes)
            stopwatch = cast(type[Attempter], partial(Stopwatch, self._least_seconds))
            pool = self._closing.enter_context(closing(LocalPool(job, 1, attempter=stopwatch)))
            if needs_table(engine):
                pool.prepare(TablePlan(tuple(self._tables), self._limits), self._pulse)
            self._pools[engine] = pool
        return self._pools[engine]

    def _pulse(self, *progress: int) -> None:
        """If the caller has died this fails, and so no search outlives it."""
        if monotonic() - self._pulsed_at > _SECONDS_A_PULSE:
            self._heartbeat()
            self._pulsed_at = monotonic()


def _suited(catalog: Catalog, instance: str, asked: list[Engine]) -> Message:
    puzzle = parse(instance, catalog)
    engines = [engine for engine in asked if _suits(engine, puzzle)]
    has_tables = any(map(needs_table, engines))
    table = trusted(puzzle).goal_key(puzzle.start()) if has_tables else None
    return {"engines": engines, "table": table}


def _suits(engine: Engine, puzzle: AnyPuzzle) -> bool:
    # A plugin that raises here spoils only this instance, and says why if another engine tries it.
    with suppress(PluginFault), plugin_faults(type(puzzle)):
        return objection(engine, puzzle) is None
    return False
