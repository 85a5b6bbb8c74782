"""Which attempt is an instance's result.

Only attempts under the instance's latest rules count: those with the `plugin_hash` of its latest
attempt. The result is the latest of them that settled it, or else the latest. A benchmark's
attempts never count.

An index finds it by `standing` alone, and so does the view `results`. For that, when the latest
rules leave an instance open, `rerank` lowers the answers under other rules. Version 1.0.0 did not.
A run mends such a store as it starts, and until then readers take a slower way.
"""

from sqlalchemy import ColumnElement, Connection, case, exists, func, select, update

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

_its, _later, _failed = map(attempts.alias, ("its", "later", "failed"))
_UNDER_OTHER_RULES = (
    _later.c.instance_id == attempts.c.instance_id,
    _later.c.standing > int(Standing.BENCHMARK),
    _later.c.plugin_hash.is_distinct_from(attempts.c.plugin_hash),
)
_LATEST = select(func.max(_its.c.id)).where(
    _its.c.instance_id == _later.c.instance_id, _its.c.standing > int(Standing.BENCHMARK)
)
_IN_DOUBT = exists().where(
    *_UNDER_OTHER_RULES, _later.c.id == _LATEST.scalar_subquery(), _later.c.status.not_in(SETTLED)
)
_RIGHT_STANDING = case((_IN_DOUBT, int(Standing.OPEN)), else_=int(Standing.SETTLED))
_MISRANKED = (
    attempts.c.plugin_hash.is_not(None),
    attempts.c.standing > int(Standing.BENCHMARK),
    attempts.c.status.not_in(UNSETTLED),  # With IN, SQLite would read every settled attempt.
    attempts.c.standing != _RIGHT_STANDING,
)
_PLUGIN_FAILED = attempts.c.instance_id.in_(
    select(_failed.c.instance_id).where(
        _failed.c.status.in_(UNSETTLED), _failed.c.plugin_hash.is_not(None)
    )
)

RULES_CHANGED_SINCE = exists().where(*_UNDER_OTHER_RULES, _later.c.id > attempts.c.id)
"""True of any attempt that `rerank` may have lowered."""


def rerank(connection: Connection, *which: ColumnElement[bool]) -> None:
    """Lower the answers that an edited plugin has put in doubt, and raise the others again."""
    connection.execute(update(attempts).where(*which, *_MISRANKED).values(standing=_RIGHT_STANDING))


def mend(connection: Connection) -> None:
    if needs_mending(connection):
        rerank(connection, _PLUGIN_FAILED)


def needs_mending(connection: Connection) -> bool:
    """Whether BY_STANDING may be wrong. A run's `solver_hash` covers its plugins."""
    if connection.execute(select(func.count(runs.c.solver_hash.distinct()))).scalar_one() < 2:
        return False
    misranked = select(func.count()).select_from(attempts).where(_PLUGIN_FAILED, *_MISRANKED)
    return bool(connection.scalar(misranked))
