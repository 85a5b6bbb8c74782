"""The queries behind `pipeline check`. Each streams, so a store of any size can be audited."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, func, literal_column, select

from models.database.bulk import AnyRow, last_ids, stream
from models.queries.instances import digest
from models.queries.ranking import RULES_CHANGED_SINCE
from models.records import SETTLED, AttemptStanding
from models.tables import attempts, instances, metadata, solutions
from models.views import RESULT_OF
from solver import Status

_ITS_SOLUTION = (solutions.c.instance_id == attempts.c.instance_id) & (
    solutions.c.number == attempts.c.solution_number
)


class Claim(NamedTuple):
    """What the store says of an instance: that it has no solution, or which is the shortest."""

    instance_id: int
    instance: str
    status: str
    length: int | None
    engine: str | None
    plugin_hash: str | None
    moves: str | bytes | None
    """As `pack_moves` left them."""


def settled_results(connection: Connection) -> Iterator[tuple[int, str, bytes]]:
    """The attempt's id, its status, and the digest of its instance."""
    is_result = attempts.c.id == literal_column(RESULT_OF.format("instances.id"))
    query = select(attempts.c.id, attempts.c.status, instances.c.digest)
    query = query.join_from(instances, attempts, is_result)
    return stream(connection, query.where(attempts.c.status.in_(SETTLED)))


def claims_of(connection: Connection, attempt_ids: Sequence[int]) -> list[Claim]:
    """In the order given, without any that has been forgotten."""
    found = dict(_claims(connection, attempts.c.id.in_(attempt_ids)))
    return [found[id] for id in attempt_ids if id in found]


def stored_paths(connection: Connection) -> Iterator[Claim]:
    """Each path once, unless the attempts that found it differ in what they say of it."""
    said = attempts.c["instance_id", "solution_number", "length", "plugin_hash"]
    firsts = select(func.min(attempts.c.id)).group_by(*said)
    chosen = attempts.c.id.in_(firsts) & solutions.c.number.is_not(None)
    return (claim for _, claim in _claims(connection, chosen))


def _claims(connection: Connection, chosen: ColumnElement[bool]) -> Iterator[tuple[int, Claim]]:
    query = select(
        *(attempts.c.id, *instances.c["id", "text"]),
        *attempts.c["status", "length", "engine", "plugin_hash"],
        *solutions.c["moves", "moves_zlib"],
    ).select_from(attempts.join(instances).outerjoin(solutions, _ITS_SOLUTION))
    for id, *facts, plain, compressed in stream(connection, query.where(chosen)):
        yield id, Claim._make((*facts, compressed or plain))


def count_solutions(connection: Connection) -> int:
    return connection.execute(select(func.count()).select_from(solutions)).scalar_one()


def disputes(connection: Connection) -> Iterator[Sequence[AnyRow]]:
    """For each instance that was settled in several ways under one set of rules, those ways.

    Each is the instance's id, the solution's number and length, and the first run to give it.
    """
    settled = attempts.c.status.in_(SETTLED)
    subject = attempts.c.instance_id, attempts.c.plugin_hash
    answers = func.count(func.coalesce(attempts.c.solution_number, 0).distinct())
    disputed = select(*subject).where(settled).group_by(*subject).having(answers > 1)
    answer = attempts.c.instance_id, attempts.c.solution_number, attempts.c.length
    ways = select(*answer, func.min(attempts.c.run_id).label("run_id")).group_by(*answer)
    for id, plugin_hash in stream(connection, disputed.order_by(attempts.c.instance_id)):
        these = ways.where(settled).filter_by(instance_id=id, plugin_hash=plugin_hash)
        yield connection.execute(these.order_by("run_id")).all()


def inconsistencies(connection: Connection) -> Iterator[tuple[int | None, str]]:
    """Where the rows break a rule that the database does not know: an instance's id, and how."""
    yield from _lagging_counters(connection)
    yield from _malformed_attempts(connection)
    stored = select(instances.c.id, instances.c.text, instances.c.digest)
    for id, text, expected in stream(connection, stored):
        if digest(str(text)) != expected:
            yield id, "its one-line form has changed since it was stored"


def _lagging_counters(connection: Connection) -> Iterator[tuple[None, str]]:
    counted = last_ids(connection)
    for name, table in metadata.tables.items():
        highest = connection.scalar(select(func.max(table.c.id))) if "id" in table.c else None
        if highest and counted.get(name, 0) < highest:
            yield None, f"the counter of {name} is behind their ids, which would be reused"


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
