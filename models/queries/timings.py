"""What runs measured, for listing and comparing them."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from sqlalchemy import Connection, func, literal, select, union_all

from models.database.bulk import stream
from models.records import SETTLED
from models.tables import attempts, explorations, instances, readings

MEASURED = (
    *("id", "instance", "engine", "status", "length", "solution_number"),
    *("cpu_seconds", "states", "peak_memory", "message"),
)


def attempts_in(connection: Connection, run_id: int) -> Iterator[Sequence[Any]]:
    """As MEASURED. They come as they were made, so an instance's repeats are in their rounds."""
    query = select(instances.c.id, instances.c.text, *attempts.c[MEASURED[2:]])
    mine = query.join_from(attempts, instances).where(attempts.c.run_id == run_id)
    return stream(connection, mine.order_by(attempts.c.id), rows_at_once=2000)


def instances_by_run(connection: Connection) -> Counter[int]:
    """How many each run searched or explored."""
    counts = (
        select(work.c.run_id, func.count(work.c.instance_id.distinct())).group_by(work.c.run_id)
        for work in (attempts, explorations)
    )
    return Counter(dict(map(tuple, connection.execute(union_all(*counts)))))


def statuses_by_run(connection: Connection) -> dict[int, Counter[str]]:
    """Of each run's attempts or explorations. `unread` counts the sources that gave it none."""
    unread = select(readings.c.run_id, literal("unread").label("status")).filter_by(
        instance_id=None
    )
    done = (select(work.c.run_id, work.c.status) for work in (attempts, explorations))
    rows = union_all(*done, unread).subquery()
    counts: dict[int, Counter[str]] = defaultdict(Counter)
    for run_id, status, count in connection.execute(select(rows, func.count()).group_by(*rows.c)):
        counts[run_id][status] = count
    return counts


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
