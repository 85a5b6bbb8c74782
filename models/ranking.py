"""Which attempt is an instance's result.

Only attempts under the instance's latest rules count: those with the `plugin_hash` of its latest
attempt. The result is the latest of them that settled it, or else the latest. A benchmark's
attempts never count.

The view `results` knows nothing of rules, and goes by `standing` alone. So when the latest rules
leave an instance open, `rerank` lowers the answers under other rules. Our own queries do not rely
on that, because version 1.0.0 did not do it, and its stores may be read-only.
"""

from sqlalchemy import ColumnElement, Connection, case, exists, func, select, true, update

from models.records import SETTLED, UNSETTLED, Standing
from models.tables import attempts

_ITS_ATTEMPTS = "FROM attempts AS its WHERE its.instance_id = {0} AND its.standing > 0"
_RULES = "coalesce(its.plugin_hash, '')"

RESULT_ID = f"""(
    SELECT CASE WHEN min(its.standing) = max(its.standing) THEN max(its.id) ELSE (
        SELECT its.id {_ITS_ATTEMPTS}
        AND {_RULES} = (SELECT {_RULES} {_ITS_ATTEMPTS} ORDER BY its.id DESC LIMIT 1)
        ORDER BY its.standing DESC, its.id DESC LIMIT 1
    ) END {_ITS_ATTEMPTS}
)"""
"""SQL for the id of an instance's result. Format it with the instance's id.

Where all attempts stand alike, as nearly always, the index alone gives the answer.
"""

_later = attempts.alias("later")
_UNDER_OTHER_RULES = (
    _later.c.instance_id == attempts.c.instance_id,
    _later.c.standing > int(Standing.BENCHMARK),
    _later.c.plugin_hash.is_distinct_from(attempts.c.plugin_hash),
)

RULES_CHANGED_SINCE = exists().where(*_UNDER_OTHER_RULES, _later.c.id > attempts.c.id)
"""True of any attempt that `rerank` may have lowered."""


def rerank(connection: Connection, which: ColumnElement[bool] | None = None) -> None:
    """Lower the answers that an edited plugin has put in doubt, and raise the others again."""
    its = attempts.alias("its")
    latest = select(func.max(its.c.id)).where(
        its.c.instance_id == _later.c.instance_id, its.c.standing > int(Standing.BENCHMARK)
    )
    in_doubt = exists().where(
        *_UNDER_OTHER_RULES,
        _later.c.status.not_in(SETTLED),
        _later.c.id == latest.scalar_subquery(),
    )
    standing = case((in_doubt, int(Standing.OPEN)), else_=int(Standing.SETTLED))
    misranked = update(attempts).where(
        true() if which is None else which,
        attempts.c.plugin_hash.is_not(None),
        attempts.c.standing > int(Standing.BENCHMARK),
        attempts.c.status.not_in(UNSETTLED),
        attempts.c.standing != standing,
    )
    connection.execute(misranked.values(standing=standing))


def rerank_failures(connection: Connection) -> None:
    """Mend what version 1.0.0 left, at the cost of reading only the attempts that failed."""
    failed = select(_later.c.instance_id).where(
        _later.c.status.in_(UNSETTLED), _later.c.plugin_hash.is_not(None)
    )
    rerank(connection, attempts.c.instance_id.in_(failed))
