"""A batch from start to end: read, prepare, solve.

Solving starts while files are still being read, once no later file could change the tables of the
goals seen so far. It gets as far as the first instance with another goal. What is left waits until
everything is read, so `auto` chooses as if it had seen the whole batch.
"""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from time import monotonic

from models.database import Store
from models.errors import StoreBusy
from models.queries.attempts import settled_by_rules
from models.queries.source_rows import labels_of
from models.records import SETTLED, Outcome
from pipeline.batch.backlog import Backlog
from pipeline.batch.intake import Intake, Policy
from pipeline.batch.journal import Journal
from pipeline.batch.planner import Planner
from pipeline.batch.reader import Reader
from pipeline.batch.retiring import retire_missing
from pipeline.batch.tally import Tally
from pipeline.errors import CommandError, ExitCode
from pipeline.interruption import Interrupted, Interruption
from pipeline.progress import Display
from pipeline.terminal import counted, headline
from pipeline.workers.executor import POLL_SECONDS, Executor
from solver import Status
from solver.puzzle import Catalog

_SECONDS_OF_READING = 0.2
"""Between two looks at whether the tables are ready."""


class CutShort(CommandError):
    exit_code = ExitCode.INTERRUPTED


class Batch:
    def __init__(
        self, store: Store, executor: Executor, policy: Policy, bar: Display, tally: Tally
    ) -> None:
        self.store, self.tally = store, tally
        self.interrupted = True
        self._executor, self._policy, self._bar = executor, policy, bar
        self._journal = Journal(store, policy.conditions)
        self._interruption = Interruption()
        self._backlog = Backlog(tally.statuses)
        self._intake = Intake(store, policy, tally, self._backlog)

    @property
    def run_id(self) -> int:
        return self._journal.run_id

    def run(self, reader: Reader, catalog: Catalog) -> None:
        self._reader, self._catalog = reader, catalog
        self.store.keep_waiting = self._interruption.can_wait
        try:
            with self._interruption, self._journal, self._bar:
                self._work()
        except (Interrupted, StoreBusy) as error:
            if not self._interruption.asked():
                raise
            if not self._journal.closed:
                raise CutShort(self._what_was_lost()) from error

    def _what_was_lost(self) -> str:
        unsaved = self._journal.unsaved
        loss = f"{counted(unsaved, 'result')} could not be saved" if unsaved else "Nothing is lost"
        again = "without --force" if self._policy.force else "again"
        return (
            f"Interrupted while waiting for {self.store.name}. {loss}; "
            f"run the same command {again} to go on."
        )

    def _work(self) -> None:
        with self._interruption.with_nothing_to_lose():
            self._pulse("Reading")
            if not self._reader.has_begun:
                self._reader.finder.leave_alone(self.store.files())
                self._reader.begin(may_skip=self._intake.may_skip())
            self._read_until_decided()
        if not self._reader.is_done:
            self._solve()
        self._finish_reading()
        self._solve()
        self.interrupted = False

    def _read(self, seconds: float) -> None:
        """Take in what the reader has sent, after waiting this long for it."""
        if not self._reader.has_news(seconds):
            return
        if parcel := self._reader.receive(self._intake.unchanged):
            self._journal.flush()
            self._intake.add(parcel, self.run_id)

    def _read_until_decided(self) -> None:
        planner, planned_for = Planner(self._executor, self._catalog), 0
        while not self._reader.is_done:
            if len(self._backlog) > 2 * planned_for:  # Seldom, since there may be many goals.
                planned_for = len(self._backlog)
                self._executor.anticipate(planner.plan(self._backlog.goals))
                if planner.is_decided(self._backlog.goals):
                    return
            self._read(POLL_SECONDS)
            self._pulse("Reading", self.tally.sources)

    def _finish_reading(self) -> None:
        self._journal.flush()
        pulse = partial(self._pulse, "Reading")
        while not self._reader.is_done:
            self._read(POLL_SECONDS)
            pulse(self.tally.sources)
        self.tally.skipped_files = self._reader.finder.skipped
        with self._interruption.with_nothing_to_lose():
            for folder, count in self._reader.finder.counts.items():
                self.tally.retired_files += retire_missing(self.store, folder, count, pulse)

    def _prepare(self) -> None:
        def pulse() -> None:
            until = monotonic() + _SECONDS_OF_READING
            while not self._reader.is_done and monotonic() < until:
                self._read(POLL_SECONDS)
                self._pulse("Setting up", self.tally.sources)
            self._pulse("Setting up", self.tally.sources)

        with self._interruption.with_nothing_to_lose():
            plan = Planner(self._executor, self._catalog).plan(self._backlog.goals)
            self._backlog.release()
            self.tally.setup = self._executor.prepare(plan, pulse)
        self._journal.columns["setup_seconds"] = self.tally.setup.seconds

    def _solve(self) -> None:
        """Until every instance is answered, or the next has a goal that was not planned for."""
        if not self._backlog.is_waiting():
            return
        self._prepare()
        tasks = self._backlog.tasks(self.store)
        while True:
            for outcomes in self._executor.run(tasks, self._interruption.asked):
                self._journal.columns["workers"] = self._executor.workers
                self._journal.add(outcomes)
                self._count(self._as_reported(outcomes))
                self._bar.show("Solving", self.tally.searched, len(self._backlog))
                if not self._interruption.asked():
                    started = monotonic()
                    self._read(0)
                    self._executor.note_pause(monotonic() - started)
            if self.tally.searched < len(self._backlog) or not self._reader.is_done:
                self._pulse("Solving", self.tally.searched)
            if self._reader.is_done or self._backlog.is_held():
                return
            self._read(POLL_SECONDS)

    def _pulse(self, stage: str, done: int = 0) -> None:
        self._interruption.check()
        self._journal.add()
        self._bar.show(stage, done)

    def _as_reported(self, outcomes: Sequence[Outcome]) -> Sequence[Outcome]:
        """Once an edit to a plugin is undone, its old answers stand, even if a new search fails."""
        failed = [o.instance_id for o in outcomes if o.plugin_hash and o.status not in SETTLED]
        if self._policy.force or not failed:
            return outcomes
        answers = self.store.read(settled_by_rules, failed)
        return [
            o._replace(status=answers.get((o.instance_id, o.plugin_hash), o.status))
            for o in outcomes
        ]

    def _count(self, outcomes: Sequence[Outcome]) -> None:
        tally, by_status = self.tally, defaultdict[str, list[Outcome]](list)
        tally.searched += len(outcomes)
        tally.engines.update([outcome.engine for outcome in outcomes])
        for outcome in outcomes:
            by_status[outcome.status].append(outcome)
        for status, alike in by_status.items():
            ids = [outcome.instance_id for outcome in alike]
            self._backlog.answer(ids, status)
            if status == Status.SOLVED:
                tally.first_solved = min(tally.first_solved or ids[0], *ids)
            for outcome in alike:
                if not tally.wants_example(status):
                    break
                tally.examples[status].append(self._example(outcome))

    def _example(self, outcome: Outcome) -> str:
        labels = self.store.read(labels_of, outcome.instance_id)
        place = labels[0] if labels else f"instance {outcome.instance_id}"
        return f"{place}: {headline(outcome.message or '')}"
