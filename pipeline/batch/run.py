"""A batch from start to end: read, prepare, solve."""

from collections.abc import Iterable
from contextlib import suppress

from models.records import Outcome
from models.sources import labels_of
from models.store import Store
from pipeline.batch.backlog import Backlog
from pipeline.batch.intake import Intake, Policy
from pipeline.batch.journal import Journal
from pipeline.batch.tally import Tally, headline
from pipeline.files import Finder
from pipeline.interruption import Interrupted, Interruption
from pipeline.pool.executor import Executor, Job
from pipeline.progress import ProgressBar
from solver import Status
from solver.reading import Context


class Batch:
    def __init__(self, store: Store, executor: Executor, job: Job, policy: Policy) -> None:
        self.tally = Tally()
        self.interrupted = True
        self._store, self._executor, self._job, self._policy = store, executor, job, policy
        self._journal = Journal(store, policy.conditions)
        self._interruption = Interruption()
        self._bar = ProgressBar()

    @property
    def run_id(self) -> int:
        return self._journal.run_id

    def run(self, finder: Finder, context: Context) -> None:
        self._store.keep_waiting = self._interruption.patient
        with suppress(Interrupted), self._interruption, self._journal, self._bar:
            backlog = self._read(finder, context)
            if backlog:
                self._prepare(backlog)
                self._solve(backlog)
            self.interrupted = False

    def _read(self, finder: Finder, context: Context) -> Backlog:
        def pulse() -> None:
            self._pulse("Reading", self.tally.sources)

        pulse()
        intake = Intake(self._store, self.run_id, context, self._policy, self.tally, pulse)
        intake.read(finder)
        return intake.backlog

    def _prepare(self, backlog: Backlog) -> None:
        plan = backlog.table_plan(self._job, self._executor.workers)
        seconds = self._executor.prepare(plan, lambda: self._pulse("Setting up"))
        self.tally.setup_seconds = self._journal.columns["setup_seconds"] = seconds

    def _solve(self, backlog: Backlog) -> None:
        for outcomes in self._executor.run(backlog.tasks(self._store), self._interruption.asked):
            self._journal.columns["workers"] = self._executor.workers
            self._journal.add(outcomes)
            self._count(outcomes, backlog)
            self._bar.show("Solving", self.tally.searched, len(backlog))
        if self.tally.searched < len(backlog):
            self._interruption.check()

    def _pulse(self, stage: str, done: int = 0) -> None:
        self._interruption.check()
        self._journal.add()
        self._bar.show(stage, done)

    def _count(self, outcomes: Iterable[Outcome], backlog: Backlog) -> None:
        tally = self.tally
        for outcome in outcomes:
            tally.searched += 1
            tally.statuses[outcome.status] += backlog.sources_of(outcome.instance_id)
            if outcome.status == Status.SOLVED:
                tally.first_solved = tally.first_solved or outcome.instance_id
            elif tally.wants_example(outcome.status):
                with self._store.reading() as connection:
                    labels = labels_of(connection, outcome.instance_id)
                place = labels[0] if labels else f"instance {outcome.instance_id}"
                tally.examples[outcome.status].append(f"{place}: {headline(outcome.message or '')}")
