"""A run from start to end: read, prepare the tables, and do the tasks.

Tasks may start while files are still being read, once no later file could change the tables of the
goals seen so far. They get as far as the first parcel with another goal. What is left waits until
everything is read, so `auto` chooses as if it had seen the whole batch.
"""

from contextlib import closing
from functools import partial
from time import monotonic

from models.errors import StoreBusy
from pipeline.errors import CutShort
from pipeline.output.progress_bar import Display
from pipeline.output.terminal import counted
from pipeline.run.journal import Journal
from pipeline.run.planner import Planner
from pipeline.run.reading import Reading
from pipeline.run.work import Work
from pipeline.workers.executor import POLL_SECONDS
from pipeline.workers.interruption import Interrupted, Interruption

_SLOW_SECONDS = 0.2
_SECONDS_OF_READING = 0.2
"""Between two looks at whether the tables are ready."""


class Loop:
    def __init__(self, work: Work, reader: Reading, bar: Display) -> None:
        self._work, self._reader, self._bar = work, reader, bar
        self._tally, self._backlog, self._executor = work.tally, work.backlog, work.executor
        self._journal = Journal(work.store, work.conditions, work.record)
        self._interruption = Interruption()
        self._planner = Planner(work.executor, partial(self._pulse, "Setting up"))

    def run(self) -> None:
        """The work's tally says how it went."""
        self._work.store.backend.keep_waiting = self._interruption.can_wait
        try:
            with self._interruption, self._journal, self._bar, closing(self._planner):
                self._tally.run_id = self._journal.run_id
                self._read_until_decided()
                if not self._reader.is_done:
                    self._do_tasks()
                self._finish_reading()
                self._do_tasks()
        except (Interrupted, StoreBusy) as error:
            if not self._interruption.asked():
                raise
            if not self._journal.closed:
                raise CutShort(self._what_was_lost()) from error
            self._tally.interrupted = True

    def _what_was_lost(self) -> str:
        unsaved = self._journal.unsaved
        loss = f"{counted(unsaved, 'result')} could not be saved" if unsaved else "Nothing is lost"
        again = "without --force" if self._work.request.force else "again"
        return (
            f"Interrupted while waiting for {self._work.store.name}. {loss}; "
            f"run the same command {again} to go on."
        )

    def _read(self, seconds: float) -> None:
        """Take in what the reader has sent, after waiting this long for it."""
        if parcel := self._reader.next_parcel(seconds, self._work.unchanged):
            self._journal.flush()
            self._work.take_in(parcel, self._journal.run_id)
            self._tally.sources += len(parcel.sources) + len(parcel.unchanged)
            self._tally.files += len(parcel.paths)
            if self._work.request.keep_paths:
                self._tally.paths.update(parcel.paths)

    def _read_until_decided(self) -> None:
        self._pulse("Reading")
        if not self._reader.has_begun:
            self._reader.finder.leave_alone(self._work.store.files())
            may_skip = self._work.may_skip()
            with self._interruption.at_once():  # It may wait on a pipe.
                self._reader.begin(may_skip=may_skip)
        planned_for = 0
        while not self._reader.is_done:
            # Seldom, since there may be many goals.
            if self._work.starts_early and self._backlog.total > 2 * planned_for:
                planned_for = self._backlog.total
                self._executor.anticipate(self._planner.plan(self._backlog.goals))
                if self._planner.is_decided(self._backlog.goals):
                    return
            self._read(POLL_SECONDS)
            self._pulse("Reading")

    def _finish_reading(self) -> None:
        self._journal.flush()
        while not self._reader.is_done:
            self._read(POLL_SECONDS)
            self._pulse("Reading")
        self._tally.skipped_files = self._reader.finder.skipped
        self._work.all_read(self._reader.finder, partial(self._pulse, "Reading"))

    def _prepare(self) -> None:
        def pulse() -> None:
            until = monotonic() + _SECONDS_OF_READING
            while not self._reader.is_done and monotonic() < until:
                self._read(POLL_SECONDS)
                self._pulse("Setting up")
            self._pulse("Setting up")

        plan = self._planner.plan(self._backlog.goals)
        self._backlog.release()
        self._tally.setup = self._executor.prepare(plan, pulse)
        self._journal.columns["setup_seconds"] = self._tally.setup.seconds

    def _do_tasks(self) -> None:
        """Until every one is answered, or the next has a goal that was not planned for."""
        work, tally, backlog = self._work, self._tally, self._backlog
        if tally.searched == backlog.total:
            return
        self._prepare()
        while True:
            for outcomes in work.outcomes(self._interruption.asked):
                self._journal.columns["workers"] = self._executor.workers
                self._journal.add(outcomes)
                work.count(outcomes)
                tally.searched += len(outcomes)
                total = backlog.total if backlog.total > 1 else None
                self._bar.show(work.stage, tally.searched, total, self._detail())
                if not self._interruption.asked():
                    started = monotonic()
                    self._read(0)
                    self._executor.note_pause(monotonic() - started)
            if tally.searched < backlog.total or not self._reader.is_done:
                self._pulse(work.stage)
            if backlog.is_held() or (self._reader.is_done and tally.searched == backlog.total):
                return
            self._read(POLL_SECONDS)

    def _pulse(self, stage: str) -> None:
        self._interruption.check()
        self._journal.add()
        tally = self._tally
        done = tally.searched if stage == self._work.stage else tally.sources
        self._bar.show(stage, done, None, self._detail())

    def _detail(self) -> str:
        """How far the longest search or table has got, once it is slow enough to wonder."""
        at = self._executor.progress()
        is_slow = at and at.states and at.seconds > _SLOW_SECONDS
        return f"depth {at.depth:,}, {at.states:,} states" if at and is_slow else ""
