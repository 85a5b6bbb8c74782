"""The queries with which `pipeline check` audits explorations."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress

from sqlalchemy import Connection, func, select, text

from models.database.bulk import AnyRow, stream
from models.errors import StoreError
from models.queries.audit import StoredAnswer
from models.queries.explorations import unpack_exploration
from models.records import SETTLED
from models.tables import attempts, explorations
from models.views import IS_RESULT
from solver import Status

Length = tuple[int | None, int]
"""What attempts gave, with None for unsolvable, and the first run to give it."""


def every_exploration(connection: Connection) -> Iterator[AnyRow]:
    """Those of one instance under one version of its rules come together."""
    order = explorations.c.instance_id, explorations.c.plugin_hash, explorations.c.id
    return stream(connection, select(explorations).order_by(*order), rows_at_once=20)


def lengths_found(connection: Connection) -> dict[tuple[int, str | None], list[Length]]:
    """By instance and plugin hash, for the instances that have been explored."""
    keys = attempts.c.instance_id, attempts.c.plugin_hash, attempts.c.length
    query = select(*keys, func.min(attempts.c.run_id).label("first")).where(
        attempts.c.instance_id.in_(select(explorations.c.instance_id)),
        attempts.c.status.in_(SETTLED),
    )
    found = defaultdict(list)
    for id, rules, length, run_id in stream(connection, query.group_by(*keys).order_by("first")):
        found[id, rules].append((length, run_id))
    return found


def farthest_results(connection: Connection) -> Iterator[tuple[int, str, bytes]]:
    """As `settled_results`, for the explorations that say how far some instance is from a goal."""
    query = f"""
        SELECT e.id, e.status, (SELECT digest FROM instances WHERE id = e.instance_id)
        FROM explorations AS e
        WHERE e.origin = 'goal' AND e.farthest_instances <> '[]' AND {IS_RESULT}
    """
    return stream(connection, text(query))


def farthest_by_id(connection: Connection, exploration_ids: Sequence[int]) -> list[StoredAnswer]:
    """Each one's first farthest position, as an answer that has a length and no path."""
    answers = []
    for row in connection.execute(
        select(explorations).where(explorations.c.id.in_(exploration_ids))
    ):
        with suppress(StoreError):  # The audit has reported the damage.
            space = unpack_exploration(row).outcome.space
            if space and space.farthest_instances:
                claim = space.farthest_instances[0], str(Status.SOLVED), space.depth, "explore"
                answers.append(StoredAnswer(row.id, row.instance_id, *claim, row.plugin_hash, None))
    return answers
