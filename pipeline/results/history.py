"""The list of runs."""

from collections import Counter
from datetime import UTC
from typing import Any

from models.database import Connection, Store
from models.queries.runs import Conditions, Run, list_runs
from models.queries.timings import instances_by_run, statuses_by_run
from models.records import UNSETTLED
from pipeline.output.columns import columns, count
from pipeline.output.tabular import Column, Format, write_rows
from pipeline.output.terminal import say

_FIELDS = (
    *("id", *Conditions._fields, "status", "started_at", "seconds", "setup_seconds"),
    *("instances", "attempts", "unsettled"),
)
_COLUMNS = columns(
    *("id", "label", "kind", "engine", "commit", count("instances", "count"), "status"),
    Column("failures", lambda counts: f"{counts.total() or ''}", "failed", right=True),
    Column("started", lambda at: f"{at.astimezone():%b %d %H:%M}"),
)


def describe_runs(connection: Connection) -> list[dict[str, Any]]:
    instances, statuses = instances_by_run(connection), statuses_by_run(connection)
    return [_facts(run, instances[run.id], statuses[run.id]) for run in list_runs(connection)]


def print_runs(store: Store, limit: int | None, format: Format) -> None:
    runs = store.read(describe_runs)[::-1][:limit][::-1]
    if format is Format.TABLE and not runs:
        say("No runs.")
        return
    fields = [column.field for column in _COLUMNS] if format is Format.TABLE else _FIELDS
    write_rows(format, fields, ([run[field] for field in fields] for run in runs), _COLUMNS)


def _facts(run: Run, instances: int, statuses: Counter[str]) -> dict[str, Any]:
    started, unread = run.started_at.replace(tzinfo=UTC), statuses.pop("unread", 0)
    unsettled = Counter({status: statuses[status] for status in UNSETTLED})
    return {
        **run._asdict(),
        **run.conditions._asdict(),
        "commit": run.conditions.commit,
        "started": started,
        "started_at": started.isoformat(timespec="seconds"),
        "seconds": (run.updated_at - run.started_at).total_seconds(),
        "instances": instances,
        "attempts": 0 if run.conditions.kind == "explore" else statuses.total(),
        "unsettled": unsettled.total(),
        "failures": unsettled + Counter(invalid=unread),
    }
