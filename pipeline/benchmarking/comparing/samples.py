"""A run's attempts, gathered by instance and engine."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from statistics import geometric_mean
from typing import Any, NamedTuple

from models.database import Store
from models.queries.runs import Run, find_run
from models.queries.timings import attempts_in
from models.records import SETTLED
from pipeline.benchmarking.comparing.statistics import SHORTEST_TIME
from pipeline.errors import CommandError
from pipeline.output.terminal import counted, headline
from solver import Status

_FAILS_REPLAY = "path fails replay"


class Answer(NamedTuple):
    status: str
    length: int | None
    path: int | None
    """Equal for equal paths of one instance. None if any path will do."""

    def __str__(self) -> str:
        if self.status == Status.CRASHED:
            return "a path that fails replay"
        return self.status if self.length is None else counted(self.length, "move")


class Finishes(IntEnum):
    NEVER = 0
    SOMETIMES = 1
    ALWAYS = 2


@dataclass(slots=True)
class CaseSample:
    """Every attempt that one engine made at one instance."""

    id: int
    instance: str
    engine: str
    times: list[float] = field(default_factory=list)
    """CPU seconds of the attempts that settled it. A limit that was reached is not a time."""
    answers: tuple[Answer, ...] = ()
    failures: tuple[tuple[str, str], ...] = ()
    """The status and the cause of each other attempt."""
    states: int = 0
    peak_memory: int = 0

    @property
    def puzzle(self) -> str:
        return self.instance.partition(" ")[0]

    @property
    def finishes(self) -> Finishes:
        if not self.failures:
            return Finishes.ALWAYS
        return Finishes.SOMETIMES if self.times else Finishes.NEVER

    @property
    def time(self) -> float:
        return self.times[0] if len(self.times) == 1 else geometric_mean(self.times)

    @property
    def status(self) -> str:
        return self.failures[0][0] if self.failures else self.answers[0].status

    @property
    def outcome(self) -> str:
        """The status, and how often if it was not every time."""
        if self.finishes is not Finishes.SOMETIMES:
            return self.status
        return f"{self.status} in {len(self.failures)} of {len(self.failures) + len(self.times)}"


class MeasuredRun(NamedTuple):
    run: Run
    samples: dict[int, list[CaseSample]]
    """By instance id: one for each engine that tried it."""
    builds: dict[str, list[float]]
    """The CPU seconds that each table took in each round."""
    any_path: bool


def load_run(store: Store, name: str | int, *, any_path: bool = False) -> MeasuredRun:
    """With `any_path`, paths of one length are one answer. Only legal ones are stored."""
    with store.reading() as connection:
        run = find_run(connection, str(name))
        if run.conditions.kind == "explore":
            raise CommandError(
                f"run {run.id} explored, and only runs of `solve` and `bench` can be compared; "
                "`pipeline check` finds explorations that disagree"
            )
        samples: dict[int, list[CaseSample]] = {}
        for sample in gather(attempts_in(connection, run.id), run.conditions.engine, any_path):
            samples.setdefault(sample.id, []).append(sample)
    return MeasuredRun(run, samples, json.loads(run.table_builds or "{}"), any_path)


def gather(rows: Iterable[Sequence[Any]], asked: str, any_path: bool = False) -> list[CaseSample]:
    """From rows that start as MEASURED. An attempt that chose no engine goes with the `asked`."""
    found: dict[tuple[int, str], CaseSample] = {}
    for id, text, engine, status, length, path, seconds, states, memory, message, *_ in rows:
        key = id, engine or asked
        sample = found.get(key) or found.setdefault(key, CaseSample(id, text, key[1]))
        if status in SETTLED:
            sample.times.append(max(seconds or 0, SHORTEST_TIME))
            sample.states, sample.peak_memory = states or 0, memory or 0
        else:
            sample.failures += ((status, headline(message or "")),)
        if status in SETTLED or _FAILS_REPLAY in (message or ""):
            answer = Answer(status, length, None if any_path else path)
            sample.answers += () if answer in sample.answers else (answer,)
    return [found[key] for key in sorted(found)]
