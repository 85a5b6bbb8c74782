"""The queries behind `pipeline check`. Each streams, so a store of any size can be audited."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sqlalchemy import Connection, func, literal_column, select

from models.database.bulk import stream
from models.queries.instances import digest
from models.queries.ranking import RULES_CHANGED_SINCE
from models.records import SETTLED, AttemptStanding
from models.tables import attempts, counters, instances, metadata, solutions
from models.views import RESULT_OF
from solver import Status

_ITS_SOLUTION = (solutions.c.instance_id == attempts.c.instance_id) & (
    solutions.c.number == attempts.c.solution_number
)


class StoredPath(NamedTuple):
    """A stored path, and what the attempts that found it say of it."""

    instance_id: int
    instance: str
    length: int | None
    plugin_hash: str | None
    moves: str | bytes | None
    """As `pack_moves` left them."""


class DisputedAnswer(NamedTuple):
    instance_id: int
    solution_number: int | None
    """None for unsolvable."""
    length: int | None
    run_id: int
    """The first to give it."""


class StoredAnswer(NamedTuple):
    """An instance's result, if that is `solved` or `unsolvable`."""

    attempt_id: int
    instance_id: int
    instance: str
    status: str
    length: int | None
    engine: str | None
    plugin_hash: str | None
    moves: str | bytes | None


def settled_results(connection: Connection) -> Iterator[tuple[int, str, bytes]]:
    """The attempt's id, its status, and the digest of its instance."""
    is_result = attempts.c.id == literal_column(RESULT_OF.format("instances.id"))
    query = select(attempts.c.id, attempts.c.status, instances.c.digest)
    query = query.join_from(instances, attempts, is_result)
    return stream(connection, query.where(attempts.c.status.in_(SETTLED)))


def settled_by_id(connection: Connection, attempt_ids: Sequence[int]) -> list[StoredAnswer]:
    """In the order given, without any that has been forgotten."""
    query = (
        select(attempts.c.id, instances.c.id, instances.c.text)
        .add_columns(*(attempts.c[name] for name in ("status", "length", "engine", "plugin_hash")))
        .add_columns(solutions.c.moves, solutions.c.moves_zlib)
        .select_from(attempts.join(instances).outerjoin(solutions, _ITS_SOLUTION))
        .where(attempts.c.id.in_(attempt_ids))
    )
    found = {
        facts[0]: StoredAnswer._make((*facts, compressed or plain))
        for *facts, plain, compressed in connection.execute(query)
    }
    return [found[id] for id in attempt_ids if id in found]


def stored_paths(connection: Connection) -> Iterator[StoredPath]:
    columns = "instance_id", "solution_number", "length", "plugin_hash"
    said = select(*(attempts.c[name] for name in columns)).distinct().subquery()
    query = (
        select(instances.c.id, instances.c.text, said.c.length, said.c.plugin_hash)
        .add_columns(solutions.c.moves, solutions.c.moves_zlib)
        .join_from(said, instances, instances.c.id == said.c.instance_id)
        .join(
            solutions,
            (solutions.c.instance_id == said.c.instance_id)
            & (solutions.c.number == said.c.solution_number),
        )
    )
    for id, text, length, plugin_hash, plain, compressed in stream(connection, query):
        yield StoredPath(id, text, length, plugin_hash, compressed or plain)


def count_solutions(connection: Connection) -> int:
    return connection.execute(select(func.count()).select_from(solutions)).scalar_one()


def disputes(connection: Connection) -> Iterator[list[DisputedAnswer]]:
    """For each instance that was settled in several ways under one set of rules, those ways."""
    settled = attempts.c.status.in_(SETTLED)
    subject = attempts.c.instance_id, attempts.c.plugin_hash
    answers = func.count(func.coalesce(attempts.c.solution_number, 0).distinct())
    disputed = select(*subject).where(settled).group_by(*subject).having(answers > 1)
    answer = attempts.c.instance_id, attempts.c.solution_number, attempts.c.length
    ways = select(*answer, func.min(attempts.c.run_id).label("run_id")).group_by(*answer)
    for id, plugin_hash in stream(connection, disputed.order_by(attempts.c.instance_id)):
        these = ways.where(settled).filter_by(instance_id=id, plugin_hash=plugin_hash)
        yield [*map(DisputedAnswer._make, connection.execute(these.order_by("run_id")))]


def inconsistencies(connection: Connection) -> Iterator[tuple[int | None, str]]:
    """Where the rows break a rule that the database does not know: an instance's id, and how."""
    yield from _lagging_counters(connection)
    yield from _malformed_attempts(connection)
    stored = select(instances.c.id, instances.c.text, instances.c.digest)
    for id, text, expected in stream(connection, stored):
        if digest(str(text)) != expected:
            yield id, "its one-line form has changed since it was stored"


def _lagging_counters(connection: Connection) -> Iterator[tuple[None, str]]:
    last_ids = {row.name: row.last_id for row in connection.execute(select(counters))}
    for table in metadata.tables.values():
        if "id" in table.c:
            highest = connection.scalar(select(func.max(table.c.id))) or 0
            if last_ids.get(table.name, -1) < highest:
                yield (
                    None,
                    f"the counter of {table.name} is behind their ids, which would be reused",
                )


def _malformed_attempts(connection: Connection) -> Iterator[tuple[int, str]]:
    status, standing = attempts.c.status, attempts.c.standing
    solved, has_path = status == str(Status.SOLVED), attempts.c.solution_number.is_not(None)
    lowered = (standing == int(AttemptStanding.OPEN)) & RULES_CHANGED_SINCE
    misranked = (status.in_(SETTLED) != (standing == int(AttemptStanding.SETTLED))) & ~lowered
    for fault, condition in (
        ("has an unknown status", status.not_in([str(known) for known in Status])),
        ("is solved but has no solution", solved & ~has_path),
        ("has a solution but is not solved", ~solved & has_path),
        ("has the wrong standing", misranked & (standing != int(AttemptStanding.BENCHMARK))),
    ):
        query = select(attempts.c.instance_id, attempts.c.run_id).where(condition)
        for id, run_id in stream(connection, query):
            yield id, f"its attempt in run {run_id} {fault}"
