"""`pipeline forget`: work out what would go, say so, and then delete no more than that."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime
from operator import gt
from typing import NamedTuple

from models.database import Store
from models.queries.deletion import (
    Counts,
    Target,
    count_doomed,
    delete_doomed,
    doomed_sources,
    spared_hosts,
)
from models.queries.runs import Run, RunStatus, find_run, list_runs
from pipeline.errors import CommandError
from pipeline.output.terminal import counted, nearby, say

_NAMED = 10


class Plan(NamedTuple):
    target: Target
    counts: Counts
    names: Sequence[str]
    """The first few of the runs or sources."""


def plan_for_runs(store: Store, names: Sequence[str]) -> Plan:
    with store.reading() as connection:
        runs = {run.id: run for run in (find_run(connection, name) for name in names)}
    _refuse_running(runs.values())
    return _plan_for(store, list(runs.values()))


def plan_for_time(store: Store, before: datetime) -> Plan:
    """The runs that started earlier, except any that is still running."""
    with store.reading() as connection:
        over = [run for run in list_runs(connection) if run.status is not RunStatus.RUNNING]
    return _plan_for(store, [run for run in over if _start(run) < before])


def plan_for_sources(store: Store, globs: Sequence[str], host: str | None = None) -> Plan:
    target = Target(globs=globs, host=host)
    with store.reading() as connection:
        if spared := spared_hosts(connection, target):
            say(f"Sources that match on {', '.join(spared)} stay; --host NAME forgets those.")
        names = [nearby(label) for label in doomed_sources(connection, target, _NAMED)]
        return Plan(target, count_doomed(connection, target), names)


def _plan_for(store: Store, runs: Sequence[Run]) -> Plan:
    target = Target(run_ids=[run.id for run in runs])
    with store.reading() as connection:
        return Plan(target, count_doomed(connection, target), [*map(_describe, runs[:_NAMED])])


def carry_out(store: Store, plan: Plan, *, exactly: bool) -> Counts:
    """All in one transaction. With `exactly`, nothing if more would go than the plan showed."""
    with store.writing() as connection:
        # A run that seemed abandoned may have spoken since.
        _refuse_running(run for run in list_runs(connection) if run.id in plan.target.run_ids)
        counts = delete_doomed(connection, plan.target)
        if exactly and any(map(gt, counts, plan.counts)):
            raise CommandError(
                f"{store.name} has changed and more would go than was shown, so nothing was "
                "deleted; try again"
            )
    return counts


def plan_lines(plan: Plan) -> Iterator[str]:
    yield from (f"  {name}" for name in plan.names)
    if (more := (plan.counts.runs or plan.counts.sources) - len(plan.names)) > 0:
        yield f"  and {more:,} more"


def in_words(counts: Counts) -> str:
    """The counts that are not zero.

    >>> in_words(Counts(runs=1, sources=0, instances=0, attempts=1200, solutions=3))
    '1 run, 1,200 attempts and 3 solutions'
    """
    if any(counts[:-1]):  # Readings only repeat the sources, where there are any.
        counts = counts._replace(readings=0)
    parts = [counted(rows, table[:-1]) for table, rows in counts._asdict().items() if rows]
    return " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]])) or "nothing"


def _refuse_running(runs: Iterable[Run]) -> None:
    for run in runs:
        if run.status is RunStatus.RUNNING:
            where = f"process {run.conditions.pid} on {run.conditions.host}"
            raise CommandError(f"run {run.id} is still running ({where}); stop it first")


def _describe(run: Run) -> str:
    started = f"{_start(run).astimezone():%Y-%m-%d %H:%M %Z}"
    return f"{run.name}: {run.conditions.kind}, started {started}, {run.status}"


def _start(run: Run) -> datetime:
    return run.started_at.replace(tzinfo=UTC)
