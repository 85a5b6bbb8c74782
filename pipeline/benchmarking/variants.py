"""The variants to time, and the cases that each can run."""

from collections.abc import Collection, Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from typing import NamedTuple

from models.records import Source
from pipeline.benchmarking.client import Parameters, TimekeeperClient
from pipeline.benchmarking.revisions import Revision, committed_code, find_commit, running_code
from pipeline.errors import CommandError
from pipeline.output.terminal import counted, nearby, say
from solver import Engine
from solver.errors import quote
from solver.puzzles import BUILT_IN
from solver.search.registry import needs_table

COMPILED = tuple(engine for engine in Engine if engine not in (Engine.AUTO, Engine.PYTHON))
_FAULTS_SHOWN = 10


class Case(NamedTuple):
    instance: str
    engine: str


@dataclass
class Variant:
    label: str
    revision: Revision
    engines: Sequence[Engine]
    run_hash: str = ""
    cases: dict[Case, Case | None] = field(default_factory=dict)
    """What it can run, each with the case from which its tables are built, if it needs any."""

    @property
    def engine(self) -> str:
        """As a run records it."""
        return "compiled" if self.engines == COMPILED else ",".join(self.engines)

    @property
    def tables(self) -> set[Case]:
        return set(filter(None, self.cases.values()))

    def lacks(self, engine: str) -> bool:
        """Whether this is an earlier revision that has no use for the engine, or no such engine."""
        return bool(self.revision.commit) and all(case.engine != engine for case in self.cases)

    def find_cases(self, instances: Iterable[str], parameters: Parameters) -> None:
        """Ask the revision which of its engines suit which instances."""
        examples: dict[str, str] = {}
        with closing(TimekeeperClient(self.revision)) as client:
            greeting = client.greet(parameters)
            self.run_hash = greeting["run_hash"]
            if (problem := greeting["kernels_problem"]) and _need_kernels(self.engines):
                raise CommandError(f"cannot time {self.revision.name}: {problem}")
            for instance in instances:
                # By default, a plugin with no kernel is also timed on the engine that it can use.
                may_lack = self.engines == COMPILED and instance.partition(" ")[0] not in BUILT_IN
                asked = (*COMPILED, Engine.PYTHON) if may_lack else self.engines
                reply = client.ask("suit", instance=instance, engines=asked)
                has_kernel = may_lack and Engine.BFS in reply["engines"]
                table = reply["table"] and examples.setdefault(reply["table"], instance)
                for engine in reply["engines"]:
                    if has_kernel and engine == Engine.PYTHON:
                        continue
                    needs = table and needs_table(Engine(engine))
                    self.cases[Case(instance, engine)] = Case(table, engine) if needs else None


def choose_variants(
    engines: Sequence[Engine], against: str | None, label: str | None
) -> list[Variant]:
    """Two revisions, or else one variant for each engine named. The baseline comes first."""
    commit = None if against is None else find_commit(against)
    chosen = tuple(engines) or COMPILED
    here = running_code(compiled=_need_kernels(chosen))
    if against and commit:
        there = committed_code(commit, against, compiled=_need_kernels(chosen))
        chosen = tuple(dict.fromkeys(chosen))
        return [Variant(against, there, chosen), Variant(label or "working-tree", here, chosen)]
    if len(engines) < 2:
        return [Variant(label or (engines[0] if engines else "bench"), here, chosen)]
    return [Variant(f"{label}-{each}" if label else each, here, (each,)) for each in engines]


def assign_cases(
    variants: Sequence[Variant], instances: Collection[str], parameters: Parameters
) -> None:
    """Give each variant its cases, and say what is left out. Every one must have some."""
    for variant in variants:
        variant.find_cases(instances, parameters)
    if variants[-1].engines == COMPILED:
        _drop_uncompiled(variants)
    for variant in variants:
        engine = "any compiled engine" if variant.engines == COMPILED else variant.engine
        suited = {case.instance for case in variant.cases}
        if not suited and variant.revision is variants[-1].revision:
            raise CommandError(f"no instance here suits {engine}; --engine python suits them all")
        if left_out := [instance for instance in instances if instance not in suited]:
            say(
                f"Not timed for {variant.label}: {counted(len(left_out), 'instance')} "
                f"unsuited to {engine}, such as {quote(left_out[0])}."
            )
    first, *others = ({case.instance for case in each.cases} for each in variants)
    if variants[0].revision is variants[-1].revision and not all(first & o for o in others):
        raise CommandError("these engines suit no instance in common, so they cannot be compared")


def _drop_uncompiled(variants: Sequence[Variant]) -> None:
    """Where only a bound is compiled, the blind engines would run in Python until their timeout."""
    cases = variants[-1].cases
    bounded = {case.instance for case, tables in cases.items() if tables}
    bounded -= {case.instance for case in cases if case.engine == Engine.BFS}
    for variant in variants:
        some = variant.cases.items()
        variant.cases = {c: tables for c, tables in some if tables or c.instance not in bounded}


def worth_recording(sources: Iterable[Source]) -> list[Source]:
    """The first source of each instance, and all those that hold none."""
    firsts: dict[str | Source, Source] = {}
    for source in sources:
        firsts.setdefault(source.instance or source, source)
    unread = [source for source in firsts.values() if not source.instance]
    for source in unread[:_FAULTS_SHOWN]:
        say(f"warning: {nearby(source.message or '')}")
    if len(unread) == len(firsts):
        raise CommandError("no instances to time; --include GLOB reads files of any name")
    return list(firsts.values())


def _need_kernels(engines: Iterable[Engine]) -> bool:
    return set(engines) != {Engine.PYTHON}
