"""A cheap way for a reader to tell whether the results may have changed."""

from datetime import datetime
from typing import NamedTuple

from sqlalchemy import Connection, func, select

from models.tables import attempts, explorations, runs, sources


class Extent(NamedTuple):
    """Equal at two moments only if no batch has written, and nothing was forgotten, in between."""

    sources: int
    runs: int
    last_attempt: int | None
    last_exploration: int | None
    last_heard: datetime | None


def extent_of(connection: Connection) -> Extent:
    parts = (
        select(func.count()).select_from(sources),
        select(func.count()).select_from(runs),
        select(func.max(attempts.c.id)),
        select(func.max(explorations.c.id)),
        select(func.max(runs.c.updated_at)),
    )
    return Extent(*connection.execute(select(*(part.scalar_subquery() for part in parts))).one())
