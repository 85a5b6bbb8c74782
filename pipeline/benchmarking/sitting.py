"""Timing contenders in turns, so that whatever the machine does to one it does to all."""

import random
import socket
import uuid
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, suppress
from statistics import fmean
from typing import TypeVar

import psutil

from models.instances import identify
from models.records import Outcome, storable
from models.runs import Conditions
from models.store import Store
from models.timings import pack_builds
from pipeline.batch.journal import Journal
from pipeline.benchmarking.lineup import Case, Contender
from pipeline.benchmarking.remote import Remote, Terms
from pipeline.conditions import observe
from pipeline.errors import CommandError
from pipeline.interruption import Interrupted, Interruption
from pipeline.progress import ProgressBar
from pipeline.terminal import say
from solver import Engine, Status

# With many cases the noise of each averages out, so each can be looped for less.
_LOOP_SECONDS_A_ROUND = 5.0

_Item = TypeVar("_Item")


class Sitting:
    def __init__(
        self,
        store: Store,
        contenders: Sequence[Contender],
        origins: Mapping[str, str],
        terms: Terms,
    ) -> None:
        """The contenders are enrolled already. `origins` says where each instance was read."""
        self._store, self._contenders, self._origins = store, contenders, origins
        self._cases = list(dict.fromkeys(case for each in contenders for case in each.cases))
        self._tables = sorted({table for each in contenders for table in each.tables})
        share = _LOOP_SECONDS_A_ROUND / len(self._cases)
        self._terms = terms._replace(least_seconds=min(terms.least_seconds, share))
        self._interruption, self._bar = Interruption(), ProgressBar()
        self._seats: list[_Seat] = []
        self._done = self._total = 0

    def run(self, rounds: int) -> list[int]:
        """The id of each contender's run. Ctrl-C takes effect once what was timed is saved."""
        self._total = rounds * len(self._cases)
        self._store.keep_waiting = self._interruption.patient
        try:
            with self._interruption, self._bar, ExitStack() as journals:
                self._start_runs(journals)
                for _ in range(rounds):
                    self._round()
        except Interrupted:
            say("Interrupted. What was timed is saved; `pipeline runs` lists it.")
            raise KeyboardInterrupt from None
        return [seat.journal.run_id for seat in self._seats]

    def _start_runs(self, journals: ExitStack) -> None:
        timed = {case.instance for case in self._cases}
        origins = {text: place for text, place in self._origins.items() if text in timed}
        with self._store.writing() as connection:
            self._ids, _ = identify(connection, origins)
        for contender, conditions in zip(self._contenders, self._conditions(), strict=True):
            journal = journals.enter_context(Journal(self._store, conditions))
            self._seats.append(_Seat(contender, journal))

    def _conditions(self) -> Iterator[Conditions]:
        here = observe("bench", None, Engine.AUTO, self._terms.limits, 1, "")
        sitting = uuid.uuid4().hex if len(self._contenders) > 1 else None
        for each in self._contenders:
            commit = each.revision.commit
            code = here._replace(git_commit=commit, git_dirty=False) if commit else here
            yield code._replace(
                label=str(each.label),
                engine=each.engine,
                solver_hash=each.run_hash,
                sitting=sitting,
            )

    def _round(self) -> None:
        # A process is quick or slow for life, by the luck of its layout in memory. New ones for
        # each round turn that from a bias into noise that the rounds reveal.
        with ExitStack() as processes:
            for seat in _shuffled(self._seats):
                remote = Remote(seat.contender.revision, self._pulse)
                seat.remote = processes.enter_context(closing(remote))
            for seat in self._seats:
                seat.greet(self._terms)
            self._share_a_core()
            for table in _shuffled(self._tables):
                for seat in _shuffled(self._seats):
                    seat.build(table)
            for case in _shuffled(self._cases):
                for seat in _shuffled(self._seats):
                    seat.time(case, self._ids[case.instance])
                self._done += 1

    def _share_a_core(self) -> None:
        """Cores differ, by design or by what their neighbours are doing."""
        with suppress(AttributeError, psutil.Error):
            core = psutil.Process().cpu_num()
            for seat in self._seats:
                seat.remote.keep_to(core)

    def _pulse(self) -> None:
        self._interruption.check()
        for seat in self._seats:
            seat.journal.add()
        self._bar.show("Timing", self._done, self._total)


class _Seat:
    """One contender's part in a sitting."""

    remote: Remote

    def __init__(self, contender: Contender, journal: Journal) -> None:
        self.contender, self.journal = contender, journal
        self._tables = contender.tables
        self._builds: dict[str, list[float]] = defaultdict(list)
        self._unbuilt: dict[str | None, Status] = {}

    def greet(self, terms: Terms) -> None:
        self._timeout, self._unbuilt = terms.limits.seconds, {}
        if self.remote.greet(terms)["run_hash"] != self.contender.run_hash:
            raise CommandError("a plugin was edited during the benchmark")

    def build(self, table: str) -> None:
        if table not in self._tables:
            return
        reply = self.remote.ask("build", instance=table)
        if reply["built"]:
            self._builds[table].append(reply["cpu_seconds"])
            self.journal.columns["table_builds"] = pack_builds(self._builds)
            self.journal.columns["setup_seconds"] = sum(map(fmean, self._builds.values()))
        else:
            late = self._timeout and reply["seconds"] >= self._timeout
            self._unbuilt[table] = Status.TIMEOUT if late else Status.OUT_OF_MEMORY

    def time(self, case: Case, instance_id: int) -> None:
        if case not in self.contender.cases:
            # An edit that puts an instance beyond an engine's reach has lost it.
            if case.engine in self.contender.engines:
                self._refuse(case, instance_id, Status.INVALID, "does not suit this instance")
        elif status := self._unbuilt.get(self.contender.cases[case]):
            self._refuse(case, instance_id, status, "could not build its table within the limits")
        else:
            outcome = self.remote.time(instance_id, *case)
            if case.engine != Engine.AUTO and outcome.engine not in (None, case.engine):
                raise CommandError(
                    f"{outcome.engine} ran in place of {case.engine} on {case.instance}"
                )
            self.journal.add([outcome._replace(engine=outcome.engine or case.engine)])

    def _refuse(self, case: Case, instance_id: int, status: Status, cause: str) -> None:
        nothing = Outcome._make([None] * len(Outcome._fields))
        outcome = nothing._replace(
            instance_id=instance_id,
            status=str(status),
            engine=case.engine,
            message=f"the {case.engine} engine {cause}",
            host=storable(socket.gethostname()),
        )
        self.journal.add([outcome])


def _shuffled(items: Sequence[_Item]) -> list[_Item]:
    return random.sample(items, len(items))
