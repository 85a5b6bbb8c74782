"""Starting one timekeeper process, and putting requests to it."""

import json
import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import psutil

from models.records import Outcome, pack_moves
from pipeline.benchmarking.revisions import Revision
from pipeline.benchmarking.timekeeper import FIELDS, PROTOCOL, Message
from pipeline.errors import CommandError
from pipeline.workers.program import Program
from solver import Limits


class Parameters(NamedTuple):
    """What holds for every variant."""

    limits: Limits
    plugins: Sequence[Path] = ()
    least_seconds: float = 0.02
    """A search is looped until it has taken this much CPU time."""


class TimekeeperClient:
    def __init__(self, revision: Revision, pulse: Callable[[], None] = lambda: None) -> None:
        """Start the process. `pulse` is called while it works, and may raise to stop waiting."""
        self._revision, self._pulse = revision, pulse
        # A cache of its own: no table is reused, and none of the user's is replaced.
        self._cache = TemporaryDirectory(ignore_cleanup_errors=True)
        self._program = Program(
            *("pipeline", "bench", "--timekeeper"),
            imports_from=[str(revision.root)],
            PIPELINE_CACHE=self._cache.name,
        )

    def close(self) -> None:
        self._program.stop()
        self._cache.cleanup()

    def greet(self, parameters: Parameters) -> Message:
        """Send the parameters, and make sure that the code that answers is the revision's own."""
        reply = self.ask(
            "greet",
            plugins=[os.path.abspath(plugin) for plugin in parameters.plugins],
            timeout=parameters.limits.seconds,
            memory=parameters.limits.memory,
            least_seconds=parameters.least_seconds,
        )
        if reply.get("protocol", 1) != PROTOCOL:
            raise CommandError(
                f"{self._revision.name} times searches in another way than this code"
            )
        if reply["solver_hash"] != self._revision.solver_hash:
            raise CommandError(
                f"expected solver {self._revision.solver_hash} of {self._revision.name}, but "
                f"{reply['solver_hash']} answered; was it edited during the benchmark?"
            )
        return reply

    def pin_to(self, core: int) -> None:
        """Where the system allows it. Workers that start later inherit the choice."""
        with suppress(AttributeError, psutil.Error, OSError, ValueError):
            psutil.Process(self._program.process.pid).cpu_affinity([core])

    def time(self, instance_id: int, instance: str, engine: str) -> Outcome:
        reply = self.ask("time", instance=instance, engine=engine)
        moves = None if reply["moves"] is None else pack_moves(reply["moves"].split())
        return Outcome(instance_id, moves=moves, **{key: reply[key] for key in FIELDS})

    def ask(self, ask: str, **details: Any) -> Message:
        self._program.send(json.dumps({"ask": ask, **details}).encode() + b"\n")
        while (line := self._program.process.stdout.readline()) == b"\n":
            self._pulse()
        self._pulse()
        try:
            reply: Message = json.loads(line)
        except ValueError:
            reply = {"error": f"its process ended with status {self._program.stop()}"}
        if "error" in reply:
            about = f" on {details['instance']}" if "instance" in details else ""
            raise CommandError(f"cannot time {self._revision.name}{about}: {reply['error']}")
        return reply
