"""Runs: one for each `solve`, `explore` or `bench`, with the conditions that it ran under."""

from datetime import UTC, datetime, timedelta
from enum import StrEnum
from typing import Any, NamedTuple, Self

from sqlalchemy import Connection, Row, insert, select, update

from models.database.bulk import new_ids
from models.errors import StoreError
from models.queries.attempts import Earlier
from models.queries.liveness import has_ended, pid_space
from models.records import storable, this_host
from models.tables import runs
from solver import Status

HEARTBEAT_SECONDS = 5
_SILENCE = timedelta(minutes=2)


class RunStatus(StrEnum):
    RUNNING = "running"
    FINISHED = "finished"
    INTERRUPTED = "interrupted"
    FAILED = "failed"
    ABANDONED = "abandoned"
    """Its process died without a word."""


class Conditions(NamedTuple):
    """What ran, and where."""

    kind: str
    """`solve`, `explore` or `bench`."""
    label: str | None
    engine: str
    timeout: float | None
    memory: int | None
    workers: int
    solver_hash: str
    git_commit: str | None
    git_dirty: bool | None
    python: str
    cpu: str
    load: float | None
    host: str
    pid: int
    sitting: str | None = None

    @property
    def commit(self) -> str:
        """In short, with a plus if the tree was dirty."""
        return (self.git_commit or "")[:7] + "+" * bool(self.git_dirty)

    def would_repeat(self, status: str, earlier: Self | Earlier) -> bool:
        """A limit that was reached would be reached again, unless something has changed."""
        names = ["engine", "timeout", "memory", "solver_hash"]
        if self.kind == "explore":  # One exploration can use every worker's core.
            names.append("workers")
        is_same = all(getattr(earlier, name) == getattr(self, name) for name in names)
        return is_same and status != Status.CRASHED


class Run(NamedTuple):
    id: int
    status: RunStatus
    started_at: datetime
    updated_at: datetime
    """In UTC, like `started_at`. Once the run is over, when it ended."""
    setup_seconds: float
    table_builds: str | None
    conditions: Conditions

    @property
    def name(self) -> str:
        label = self.conditions.label
        return f"run {self.id}" + (f" ({label})" if label else "")


def start_run(connection: Connection, conditions: Conditions) -> int:
    """Add a run, and tidy up after earlier ones: any that will never end is marked abandoned."""
    for row in connection.execute(select(runs).where(runs.c.status == "running")).all():
        if _is_dead(row):
            connection.execute(update(runs).filter_by(id=row.id).values(status="abandoned"))
    (run_id,) = new_ids(connection, runs, 1)
    label = conditions.label and storable(conditions.label)
    connection.execute(
        insert(runs).values(
            id=run_id,
            status="running",
            started_at=_now(),
            updated_at=_now(),
            setup_seconds=0.0,
            pid_space=pid_space(),
            **conditions._replace(label=label)._asdict(),
        )
    )
    return run_id


def update_run(
    connection: Connection, run_id: int, status: RunStatus = RunStatus.RUNNING, **columns: Any
) -> None:
    """Record how a run stands. A live one calls this at least every HEARTBEAT_SECONDS."""
    change = update(runs).filter_by(id=run_id)
    change = change.values(status=status.value, updated_at=_now(), **columns)
    if not connection.execute(change).rowcount:
        raise StoreError(f"run {run_id} was forgotten while it ran; run the same command again")


def list_runs(connection: Connection) -> list[Run]:
    return [_run(row) for row in connection.execute(select(runs).order_by(runs.c.id))]


def find_run(connection: Connection, name: str) -> Run:
    """The run with this id, or else the latest with this label."""
    row = None
    if name.isascii() and name.isdigit() and len(name) < 19:
        row = connection.execute(select(runs).filter_by(id=int(name))).first()
    labelled = select(runs).filter_by(label=storable(name)).order_by(runs.c.id.desc()).limit(1)
    row = row or connection.execute(labelled).first()
    if row is None:
        raise StoreError(f"no run has the id or label {name!r}; `pipeline runs` lists them")
    return _run(row)


def _run(row: Row[Any]) -> Run:
    status = RunStatus(row.status)
    return Run(
        row.id,
        RunStatus.ABANDONED if status is RunStatus.RUNNING and _is_dead(row) else status,
        row.started_at,
        row.updated_at,
        row.setup_seconds,
        row.table_builds,
        Conditions._make(getattr(row, field) for field in Conditions._fields),
    )


def _is_dead(row: Row[Any]) -> bool:
    """Where we can look for its process, we do. Elsewhere only its silence tells."""
    here = row.host == this_host()
    ended = has_ended(row.pid, row.pid_space, row.updated_at) if here else None
    return bool(_now() - row.updated_at > _SILENCE) if ended is None else ended


def _now() -> datetime:
    return datetime.now(UTC).replace(tzinfo=None)
