"""The list of runs."""

from datetime import UTC, datetime
from typing import Any

from models.database import Store
from models.queries.runs import Conditions, Run, list_runs
from models.queries.timings import counts_by_run, failures_by_run
from pipeline.output.tabular import Column, Format, write_rows
from pipeline.output.terminal import say

_COUNTS = ("instances", "attempts", "unsettled")
_FIELDS = ("id", *Conditions._fields, "status", "started_at", "seconds", "setup_seconds", *_COUNTS)
_COLUMNS = (
    Column("id", right=True),
    Column("label", shrink="end"),
    Column("kind"),
    Column("engine", shrink="end"),
    Column("commit"),
    Column("instances", "{:,}".format, "count", right=True),
    Column("status"),
    Column("failures", lambda counts: f"{counts.total() or ''}", "failed", right=True),
    Column(
        "started_at", lambda at: f"{datetime.fromisoformat(at).astimezone():%b %d %H:%M}", "started"
    ),
)


def describe_runs(store: Store) -> list[dict[str, Any]]:
    with store.reading() as connection:
        runs, counts = list_runs(connection), counts_by_run(connection)
        failures = failures_by_run(connection)
    return [
        {
            **_facts(run),
            **{name: counts[run.id][name] for name in _COUNTS},
            "failures": failures[run.id],
        }
        for run in runs
    ]


def print_runs(store: Store, limit: int | None, format: Format) -> None:
    runs = describe_runs(store)[::-1][:limit][::-1]
    if format is Format.TABLE and not runs:
        say("No runs.")
        return
    fields = (*_FIELDS, "commit", "failures") if format is Format.TABLE else _FIELDS
    write_rows(format, fields, ([run[field] for field in fields] for run in runs), _COLUMNS)


def commit_of(conditions: Conditions) -> str:
    """The short commit, with a plus if the tree was dirty."""
    return (conditions.git_commit or "")[:7] + "+" * bool(conditions.git_dirty)


def _facts(run: Run) -> dict[str, Any]:
    return {
        "id": run.id,
        **run.conditions._asdict(),
        "commit": commit_of(run.conditions),
        "status": run.status.value,
        "started_at": run.started_at.replace(tzinfo=UTC).isoformat(timespec="seconds"),
        "seconds": (run.updated_at - run.started_at).total_seconds(),
        "setup_seconds": run.setup_seconds,
    }
