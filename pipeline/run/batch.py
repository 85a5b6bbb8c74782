"""A run from start to end: read, prepare the tables, and do the tasks.

Tasks may start while files are still being read, once no later file could change the tables of the
goals seen so far. They get as far as the first parcel with another goal. What is left waits until
everything is read, so `auto` chooses as if it had seen the whole batch.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import closing
from time import monotonic

from models.database import Connection, Store
from models.errors import StoreBusy
from models.queries.runs import Conditions
from models.queries.source_rows import has_sources
from models.records import Outcome
from pipeline.errors import CutShort
from pipeline.output.progress_bar import ProgressBar
from pipeline.output.terminal import counted
from pipeline.run.backlog import Backlog
from pipeline.run.journal import Journal
from pipeline.run.parcels import Listing, Parcel, Reused
from pipeline.run.planner import Planner
from pipeline.run.reading import Reading
from pipeline.run.request import Request
from pipeline.run.tally import Tally
from pipeline.workers.executor import POLL_SECONDS, Executor
from pipeline.workers.interruption import Interrupted, Interruption

_SECONDS_OF_READING = 0.2
"""Between two looks at whether the tables are ready."""
_SLOW_SECONDS = 0.2


class Batch(ABC):
    """`solve` and `explore` differ only in the kind of task, which a subclass gives."""

    stage: str
    """What the progress bar says while tasks are being done."""

    def __init__(
        self, request: Request, store: Store, executor: Executor, conditions: Conditions
    ) -> None:
        self.request, self.conditions = request, conditions
        self.store, self.executor = store, executor
        self.tally, self.backlog, self.interruption = Tally(), Backlog(), Interruption()
        self.journal = Journal(store, conditions, self.record)
        self._planner = Planner(executor, lambda: self.pulse("Setting up"))

    @abstractmethod
    def take_in(self, parcel: Parcel) -> None:
        """Store its instances, and put in the backlog those that have no result that stands."""

    @abstractmethod
    def outcomes(self) -> Iterator[list[Outcome]]:
        """Do the backlog's tasks, as `Executor.run` does, and note them for the command."""

    @abstractmethod
    def record(self, connection: Connection, run_id: int, outcomes: Sequence[Outcome]) -> None:
        """Save them, within the journal's transaction."""

    def unchanged(self, listing: Listing) -> list[Reused | None]:
        """The result of each file that need not be parsed again."""
        return [None] * len(listing)

    def run(self, reader: Reading, bar: ProgressBar) -> None:
        """The tally says how it went."""
        self.reader, self._bar = reader, bar
        self.store.backend.keep_waiting = self.interruption.can_wait
        try:
            with self.interruption, self.journal, bar, closing(self._planner):
                self.tally.run_id = self.journal.run_id
                self._read_until_decided()
                if not reader.is_done:
                    self._do_tasks()
                self.finish_reading()
                self._do_tasks()
        except (Interrupted, StoreBusy) as error:
            if not self.interruption.asked():
                raise
            if not self.journal.closed:
                raise CutShort(self._what_was_lost()) from error
            self.tally.interrupted = True

    def finish_reading(self) -> None:
        self.journal.flush()
        while not self.reader.is_done:
            self._read(POLL_SECONDS)
            self.pulse()
        self.tally.skipped_files = self.reader.finder.skipped

    def pulse(self, stage: str = "Reading") -> None:
        self.interruption.check()
        self.journal.add()
        done = self.tally.searched if stage == self.stage else self.tally.sources
        self._bar.show(stage, done, None, self._detail())

    def _what_was_lost(self) -> str:
        unsaved = self.journal.unsaved
        loss = f"{counted(unsaved, 'result')} could not be saved" if unsaved else "Nothing is lost"
        again = "without --force" if self.request.force else "again"
        return (
            f"Interrupted while waiting for {self.store.name}. {loss}; "
            f"run the same command {again} to go on."
        )

    def _read(self, seconds: float) -> None:
        """Take in what the reader has sent, after waiting this long for it."""
        if parcel := self.reader.next_parcel(seconds, self.unchanged):
            self.journal.flush()
            self.take_in(parcel)
            self.tally.sources += len(parcel.sources) + len(parcel.unchanged)
            self.tally.files += len(parcel.paths)
            if self.request.keep_paths:
                self.tally.paths.update(parcel.paths)

    def _read_until_decided(self) -> None:
        self.pulse()
        if not self.reader.has_begun:
            self.reader.finder.leave_alone(self.store.backend.files())
            may_skip = self.request.reuses_files and self.store.read(has_sources)
            with self.interruption.at_once():  # It may wait on a pipe.
                self.reader.begin(may_skip=may_skip)
        planned_for = 0
        while not self.reader.is_done:
            # Seldom, since there may be many goals.
            if not self.request.question and self.backlog.total > 2 * planned_for:
                planned_for = self.backlog.total
                self.executor.anticipate(self._planner.plan(self.backlog.goals))
                if self._planner.is_decided(self.backlog.goals):
                    return
            self._read(POLL_SECONDS)
            self.pulse()

    def _prepare(self) -> None:
        def pulse() -> None:
            until = monotonic() + _SECONDS_OF_READING
            while not self.reader.is_done and monotonic() < until:
                self._read(POLL_SECONDS)
                self.pulse("Setting up")
            self.pulse("Setting up")

        plan = self._planner.plan(self.backlog.goals)
        self.backlog.release()
        self.tally.setup = self.executor.prepare(plan, pulse)
        self.journal.columns["setup_seconds"] = self.tally.setup.seconds

    def _do_tasks(self) -> None:
        """Until every one is answered, or the next has a goal that was not planned for."""
        tally, backlog = self.tally, self.backlog
        if tally.searched == backlog.total:
            return
        self._prepare()
        while True:
            for outcomes in self.outcomes():
                self.journal.columns["workers"] = self.executor.workers
                self.journal.add(outcomes)
                tally.searched += len(outcomes)
                total = backlog.total if backlog.total > 1 else None
                self._bar.show(self.stage, tally.searched, total, self._detail())
                if not self.interruption.asked():
                    started = monotonic()
                    self._read(0)
                    self.executor.note_pause(monotonic() - started)
            if tally.searched < backlog.total or not self.reader.is_done:
                self.pulse(self.stage)
            if backlog.is_held() or (self.reader.is_done and tally.searched == backlog.total):
                return
            self._read(POLL_SECONDS)

    def _detail(self) -> str:
        """How far the longest search or table has got, once it is slow enough to wonder."""
        at = self.executor.progress()
        is_slow = at and at.states and at.seconds > _SLOW_SECONDS
        return f"depth {at.depth:,}, {at.states:,} states" if at and is_slow else ""
