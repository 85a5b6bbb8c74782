"""What runs measured, for comparing them."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from sqlalchemy import Connection, func, literal, select

from models.database.bulk import stream
from models.records import EXPLORED, SETTLED, UNSETTLED
from models.tables import attempts, explorations, instances, readings, runs

_RUN_AND_STATUS = explorations.c.run_id, explorations.c.status
_EXPLORATIONS = select(*_RUN_AND_STATUS, func.count()).group_by(*_RUN_AND_STATUS)


def attempts_in(connection: Connection, run_id: int) -> Iterator[Sequence[Any]]:
    """In the order in which they were made, so that an instance's repeats are in their rounds."""
    names = ("status", "length", "solution_number", "cpu_seconds", "states", "peak_memory")
    query = select(
        *(attempts.c.instance_id, attempts.c.engine, instances.c.text),
        *(attempts.c[name] for name in (*names, "message")),
    ).join(instances)
    mine = query.where(attempts.c.run_id == run_id).order_by(attempts.c.id)
    return stream(connection, mine, rows_at_once=2000)


def table_builds(connection: Connection, run_id: int) -> dict[str, list[float]]:
    """The CPU seconds that each table took in each round, by the first instance that needed it."""
    packed = connection.scalar(select(runs.c.table_builds).filter_by(id=run_id))
    return dict(json.loads(packed or "{}"))


def counts_by_run(connection: Connection) -> dict[int, Counter[str]]:
    """Each run's `instances`, `attempts`, and `unsettled` attempts or explorations."""
    query = select(
        attempts.c.run_id,
        func.count(attempts.c.instance_id.distinct()),
        func.count(),
        func.count().filter(attempts.c.status.not_in(SETTLED)),
    ).group_by(attempts.c.run_id)
    counts: dict[int, Counter[str]] = defaultdict(Counter)
    for run_id, distinct, made, unsettled in connection.execute(query):
        counts[run_id] = Counter(instances=distinct, attempts=made, unsettled=unsettled)
    for run_id, status, count in connection.execute(_EXPLORATIONS):
        counts[run_id].update(instances=count, unsettled=0 if status == EXPLORED else count)
    return counts


def failures_by_run(connection: Connection) -> dict[int, Counter[str]]:
    """By status, each run's unsettled attempts, and the sources that it could not read."""
    keys = attempts.c.run_id, attempts.c.status
    unsettled = select(*keys, func.count()).where(attempts.c.status.in_(UNSETTLED)).group_by(*keys)
    unread = select(readings.c.run_id, literal("invalid"), func.count()).filter_by(instance_id=None)
    unexplored = _EXPLORATIONS.where(explorations.c.status != EXPLORED)
    failures: dict[int, Counter[str]] = defaultdict(Counter)
    for query in unsettled, unread.group_by(readings.c.run_id), unexplored:
        for run_id, status, count in connection.execute(query):
            failures[run_id][status] += count
    return failures


def shared_times(
    connection: Connection, run_ids: Sequence[int], most_instances: int
) -> Sequence[Sequence[Any]]:
    """Run, engine, instance, answer and mean CPU seconds, for some of the last run's instances.

    The answer is the path's number, or 0 for unsolvable. A row is left out unless all of its
    attempts settled the instance, and alike.
    """
    latest = attempts.alias()
    sample = select(latest.c.instance_id).where(latest.c.run_id == run_ids[-1]).distinct()
    keys = attempts.c.run_id, attempts.c.engine, attempts.c.instance_id
    answer = func.coalesce(attempts.c.solution_number, 0)
    query = select(*keys, func.min(answer), func.avg(attempts.c.cpu_seconds)).where(
        attempts.c.instance_id.in_(sample.order_by(latest.c.instance_id).limit(most_instances)),
        attempts.c.run_id.in_(run_ids),
    )
    all_settled = func.count().filter(attempts.c.status.not_in(SETTLED)) == 0
    alike = func.min(answer) == func.max(answer)
    return connection.execute(query.group_by(*keys).having(all_settled, alike)).all()
