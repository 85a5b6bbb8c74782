"""Timing variants in turns, so that whatever the machine does to one it does to all."""

import json
import random
import uuid
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, suppress
from functools import partial
from statistics import fmean
from typing import TypeVar

import psutil

from models.database import Store
from models.queries.attempts import record_outcomes
from models.queries.instances import identify
from models.queries.runs import Conditions
from models.queries.source_rows import record_readings
from models.records import Outcome, Source
from pipeline.benchmarking.client import Parameters, TimekeeperClient
from pipeline.benchmarking.variants import Case, Variant
from pipeline.errors import CommandError
from pipeline.output.progress_bar import ProgressBar
from pipeline.output.terminal import say
from pipeline.run.conditions import observe
from pipeline.run.journal import Journal
from pipeline.workers.interruption import Interrupted, Interruption
from solver import Engine, Status

# With many cases the noise of each averages out, so each can be looped for less.
_LOOP_SECONDS_A_ROUND = 5.0

_Item = TypeVar("_Item")


class Session:
    def __init__(
        self,
        store: Store,
        variants: Sequence[Variant],
        sources: Sequence[Source],
        parameters: Parameters,
    ) -> None:
        """The variants have their cases already."""
        self._store, self._variants, self._sources = store, variants, sources
        self._cases = list(dict.fromkeys(case for each in variants for case in each.cases))
        self._tables = sorted({table for each in variants for table in each.tables})
        share = _LOOP_SECONDS_A_ROUND / len(self._cases)
        self._parameters = parameters._replace(least_seconds=min(parameters.least_seconds, share))
        self._interruption, self._bar = Interruption(), ProgressBar()
        self._runs: list[_VariantRun] = []
        self._done = self._total = 0

    def run(self, rounds: int) -> list[int]:
        """The id of each variant's run. Ctrl-C takes effect once what was timed is saved."""
        self._total = rounds * len(self._cases)
        self._store.backend.keep_waiting = self._interruption.can_wait
        try:
            with self._interruption, self._bar, ExitStack() as journals:
                self._start_runs(journals)
                for _ in range(rounds):
                    self._round()
        except Interrupted:
            say("Interrupted. What was timed is saved; `pipeline runs` lists it.")
            raise KeyboardInterrupt from None
        return [run.journal.run_id for run in self._runs]

    def _start_runs(self, journals: ExitStack) -> None:
        timed = {case.instance for case in self._cases}
        sources = [each for each in self._sources if not each.instance or each.instance in timed]
        self._ids, _ = self._store.write(identify, sources)
        for variant, conditions in zip(self._variants, self._conditions(), strict=True):
            record = partial(record_outcomes, benchmark=True)
            journal = journals.enter_context(Journal(self._store, conditions, record))
            self._store.write(record_readings, journal.run_id, sources, self._ids, {})
            self._runs.append(_VariantRun(variant, journal))

    def _conditions(self) -> Iterator[Conditions]:
        here = observe("bench", None, Engine.AUTO, self._parameters.limits, 1, "")
        session = uuid.uuid4().hex if len(self._variants) > 1 else None
        for each in self._variants:
            commit = each.revision.commit
            code = here._replace(git_commit=commit, git_dirty=False) if commit else here
            yield code._replace(
                label=str(each.label),
                engine=each.engine,
                solver_hash=each.run_hash,
                sitting=session,
            )

    def _round(self) -> None:
        # A process is quick or slow for life, by the luck of its layout in memory. New ones for
        # each round turn that from a bias into noise that the rounds reveal.
        with ExitStack() as processes:
            for run in _shuffled(self._runs):
                client = TimekeeperClient(run.variant.revision, self._pulse)
                run.client = processes.enter_context(closing(client))
            for run in self._runs:
                run.greet(self._parameters)
            self._share_a_core()
            for table in _shuffled(self._tables):
                for run in _shuffled(self._runs):
                    run.build(table)
            for case in _shuffled(self._cases):
                for run in _shuffled(self._runs):
                    run.time(case, self._ids[case.instance])
                self._done += 1

    def _share_a_core(self) -> None:
        """Cores differ, by design or by what their neighbours are doing."""
        with suppress(AttributeError, psutil.Error):
            core = psutil.Process().cpu_num()
            for run in self._runs:
                run.client.pin_to(core)

    def _pulse(self) -> None:
        self._interruption.check()
        for run in self._runs:
            run.journal.add()
        self._bar.show("Timing", self._done, self._total)


class _VariantRun:
    """One variant's part in a session."""

    client: TimekeeperClient

    def __init__(self, variant: Variant, journal: Journal) -> None:
        self.variant, self.journal = variant, journal
        self._tables = variant.tables
        self._builds: dict[str, list[float]] = defaultdict(list)
        self._unbuilt: dict[Case | None, Status] = {}

    def greet(self, parameters: Parameters) -> None:
        self._timeout, self._unbuilt = parameters.limits.seconds, {}
        if self.client.greet(parameters)["run_hash"] != self.variant.run_hash:
            raise CommandError("a plugin was edited during the benchmark")

    def build(self, table: Case) -> None:
        if table not in self._tables:
            return
        reply = self.client.ask("build", instance=table.instance, engine=table.engine)
        if reply["built"]:
            name = table.instance if table.engine == Engine.TABLE else " by ".join(table)
            self._builds[name].append(reply["cpu_seconds"])
            self.journal.columns["table_builds"] = json.dumps(self._builds)
            self.journal.columns["setup_seconds"] = sum(map(fmean, self._builds.values()))
        else:
            late = self._timeout and reply["seconds"] >= self._timeout
            self._unbuilt[table] = Status.TIMEOUT if late else Status.OUT_OF_MEMORY

    def time(self, case: Case, instance_id: int) -> None:
        if case not in self.variant.cases:
            # An edit that puts an instance beyond an engine's reach has lost it.
            if case.engine in self.variant.engines and not self.variant.lacks(case.engine):
                self._refuse(case, instance_id, Status.INVALID, "does not suit this instance")
        elif status := self._unbuilt.get(self.variant.cases[case]):
            self._refuse(case, instance_id, status, "could not build its table within the limits")
        else:
            outcome = self.client.time(instance_id, *case)
            if case.engine != Engine.AUTO and outcome.engine not in (None, case.engine):
                raise CommandError(
                    f"{outcome.engine} ran in place of {case.engine} on {case.instance}"
                )
            self.journal.add([outcome._replace(engine=outcome.engine or case.engine)])

    def _refuse(self, case: Case, instance_id: int, status: Status, cause: str) -> None:
        message = f"the {case.engine} engine {cause}"
        self.journal.add([Outcome(instance_id, str(status), engine=case.engine, message=message)])


def _shuffled(items: Sequence[_Item]) -> list[_Item]:
    return random.sample(items, len(items))
