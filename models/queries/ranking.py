"""Which attempt is an instance's result.

Only attempts under the instance's latest rules count: those with the `plugin_hash` of its latest
attempt. The result is the latest of them that settled it, or else the latest. A benchmark's
attempts never count.

An index finds it by `standing` alone, and so does the view `results`. For that, when the latest
rules leave an instance open, `rerank` lowers the answers under other rules. Version 1.0.0 did not.
A run mends such a store as it starts, and until then readers take a slower way.
"""

from collections.abc import Iterator, Sequence
from itertools import groupby

from sqlalchemy import Connection, exists, func, select

from models.database.bulk import execute_many, select_among
from models.records import SETTLED, UNSETTLED, Standing
from models.tables import attempts, runs

_ITS_ATTEMPTS = "FROM attempts AS its WHERE its.instance_id = {0} AND its.standing > 0"
_BEST = "ORDER BY its.standing DESC, its.id DESC LIMIT 1"
_RULES = "coalesce(its.plugin_hash, '')"
_LATEST_RULES = f"(SELECT {_RULES} {_ITS_ATTEMPTS} ORDER BY its.id DESC LIMIT 1)"

BY_STANDING = f"(SELECT its.id {_ITS_ATTEMPTS} {_BEST})"
"""SQL for the id of an instance's result, once a run has started. Format it with the instance's."""
BY_RULES = f"(SELECT its.id {_ITS_ATTEMPTS} AND {_RULES} = {_LATEST_RULES} {_BEST})"
"""The same in any store, but slower."""

_later = attempts.alias("later")
_SINCE = _later.c.instance_id == attempts.c.instance_id, _later.c.id > attempts.c.id

RULES_CHANGED_SINCE = exists().where(
    *_SINCE,
    _later.c.standing > int(Standing.BENCHMARK),
    _later.c.plugin_hash.is_distinct_from(attempts.c.plugin_hash),
)
"""True of any attempt that `rerank` may have lowered."""


def rerank(connection: Connection, instance_ids: Sequence[int]) -> None:
    """Lower the answers that an edited plugin has put in doubt, and raise the others again."""
    changes = list(_misranked(connection, instance_ids))
    execute_many(connection, "UPDATE attempts SET standing = ? WHERE id = ?", changes)


def mend(connection: Connection) -> None:
    rerank(connection, _suspects(connection))


def needs_mending(connection: Connection) -> bool:
    """Whether BY_STANDING may be wrong."""
    return any(_misranked(connection, _suspects(connection)))


def mend_after_deleting(connection: Connection) -> None:
    lowered = select(attempts.c.instance_id).where(
        attempts.c.standing == int(Standing.OPEN), attempts.c.status.not_in(UNSETTLED)
    )
    rerank(connection, connection.scalars(lowered.distinct()).all())
    mend(connection)


def _suspects(connection: Connection) -> Sequence[int]:
    """Plugins' instances with a failure after an answer."""
    # A run's hash covers its plugins, so with only one there has been no edit.
    if connection.execute(select(func.count(runs.c.solver_hash.distinct()))).scalar_one() < 2:
        return ()
    query = select(attempts.c.instance_id).where(
        *_SINCE,
        _later.c.status.in_(UNSETTLED),
        attempts.c.standing == int(Standing.SETTLED),
        attempts.c.plugin_hash.is_not(None),
    )
    return connection.scalars(query.distinct()).all()


def _misranked(connection: Connection, instance_ids: Sequence[int]) -> Iterator[tuple[int, int]]:
    """The right standing and the id of each answer that has another."""
    query = """
        SELECT id, instance_id, standing, status, plugin_hash FROM attempts
        WHERE instance_id IN (?) AND standing > 0 ORDER BY instance_id, id DESC
    """
    rows = select_among(connection, query, instance_ids)
    for _, (latest, *earlier) in groupby(rows, lambda row: row.instance_id):
        for one in latest, *earlier:
            in_doubt = latest.status not in SETTLED and one.plugin_hash != latest.plugin_hash
            standing = int(Standing.OPEN if in_doubt else Standing.SETTLED)
            if one.status in SETTLED and one.standing != standing:
                yield standing, one.id
