"""Which attempt is an instance's result.

Only attempts under the instance's latest rules count: those with the `plugin_hash` of its latest
attempt. The result is the latest of them that settled it, or else the latest. A benchmark's
attempts never count.

`models.views.RESULT_OF` finds it through an index, by `standing` alone. For that, when the latest
rules leave an instance open, `rerank` lowers the answers under other rules.
"""

from collections.abc import Iterator, Sequence
from itertools import groupby

from sqlalchemy import Connection, exists

from models.database.bulk import execute_many, select_among
from models.records import SETTLED, AttemptStanding
from models.tables import attempts

_later = attempts.alias("later")

RULES_CHANGED_SINCE = exists().where(
    _later.c.instance_id == attempts.c.instance_id,
    _later.c.id > attempts.c.id,
    _later.c.standing > int(AttemptStanding.BENCHMARK),
    _later.c.plugin_hash.is_distinct_from(attempts.c.plugin_hash),
)
"""True of any attempt that `rerank` may have lowered."""


def rerank(connection: Connection, instance_ids: Sequence[int]) -> None:
    """Lower the answers that an edited plugin has put in doubt, and raise the others again."""
    changes = list(_misranked(connection, instance_ids))
    execute_many(connection, "UPDATE attempts SET standing = ? WHERE id = ?", changes)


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
            standing = int(AttemptStanding.OPEN if in_doubt else AttemptStanding.SETTLED)
            if one.status in SETTLED and one.standing != standing:
                yield standing, one.id
