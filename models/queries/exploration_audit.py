"""The queries with which `pipeline check` audits explorations."""

import json
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress

from sqlalchemy import Connection, func, select, text

from models.database.bulk import AnyRow, stream
from models.queries.audit import Claim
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


def farthest_claims(connection: Connection) -> Iterator[Claim]:
    """Each result's first farthest position, as an answer that has a length and no path."""
    query = f"""
        SELECT instance_id, farthest_instances, depth, plugin_hash FROM explorations AS e
        WHERE origin = 'goal' AND farthest_instances <> '[]' AND {IS_RESULT}
    """
    for id, farthest, depth, rules in stream(connection, text(query)):
        with suppress(ValueError, TypeError, LookupError):  # The audit has reported the damage.
            first = str(json.loads(farthest)[0])
            yield Claim(id, first, str(Status.SOLVED), depth, "explore", rules, None)
