"""The one writer of a run: it saves outcomes in batches, and keeps the run's row up to date."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from time import monotonic
from types import TracebackType
from typing import Any, Self

from models.database import Connection, Store
from models.errors import StoreBusy, StoreError
from models.queries.instances import texts_of
from models.queries.runs import HEARTBEAT_SECONDS, Conditions, RunStatus, start_run, update_run
from models.records import Outcome
from pipeline.workers.interruption import Interrupted

_SECONDS_A_WRITE = 0.4
_OUTCOMES_A_WRITE = 4000

Record = Callable[[Connection, int, Sequence[Outcome]], None]
"""Saves a run's outcomes."""


class Journal:
    """Starts a run on entry. On exit, saves what is left and records how the run ended."""

    def __init__(self, store: Store, conditions: Conditions, record: Record) -> None:
        self.columns: dict[str, Any] = {}
        """Facts about the run, such as `setup_seconds`, that go out with the next write."""
        self.closed = False
        """Whether the run's end is on record, and so every outcome too."""
        self._store, self._conditions = store, conditions
        self._record = record
        self._unsaved: list[Outcome] = []
        self._written_at = monotonic()

    def __enter__(self) -> Self:
        self.run_id = self._store.write(start_run, self._conditions)
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, _: TracebackType | None
    ) -> None:
        if error is None:
            self._write(RunStatus.FINISHED)
        elif (
            isinstance(error, Interrupted | KeyboardInterrupt)
            or not self._store.backend.keep_waiting()
        ):
            self._write(RunStatus.INTERRUPTED)
        else:
            with suppress(StoreError):  # The first error is the one to report.
                self._write(RunStatus.FAILED)

    def add(self, outcomes: Iterable[Outcome] = ()) -> None:
        """Call this several times a second, with outcomes or without."""
        self._unsaved += outcomes
        wait = _SECONDS_A_WRITE if self._unsaved else HEARTBEAT_SECONDS
        if len(self._unsaved) >= _OUTCOMES_A_WRITE or monotonic() - self._written_at > wait:
            self._write(RunStatus.RUNNING)

    def flush(self) -> None:
        """Call this before other work that takes a while."""
        if self._unsaved:
            self._write(RunStatus.RUNNING)

    @property
    def unsaved(self) -> int:
        return len(self._unsaved)

    def _write(self, status: RunStatus) -> None:
        while True:
            try:
                return self._write_all(status)
            except StoreBusy:
                raise
            except StoreError:
                if not self._drop_forgotten():
                    raise

    def _drop_forgotten(self) -> bool:
        """Whether `pipeline forget` took instances from under this run, which explains an error."""
        ids = [outcome.instance_id for outcome in self._unsaved]
        stored = dict(self._store.read(texts_of, ids))
        self._unsaved = [outcome for outcome in self._unsaved if outcome.instance_id in stored]
        return len(self._unsaved) < len(ids)

    def _write_all(self, status: RunStatus) -> None:
        def save(connection: Connection) -> None:
            update_run(connection, self.run_id, status, **self.columns)
            self._record(connection, self.run_id, self._unsaved)

        self._store.write(save)
        self._unsaved, self._written_at = [], monotonic()
        self.closed = status is not RunStatus.RUNNING
