"""Attempts, and the solutions that they found."""

from collections.abc import Iterator, Sequence
from operator import itemgetter
from typing import Any, NamedTuple

from sqlalchemy import Connection, Row, func, literal_column, select

from models.database.bulk import insert_columns, insert_rows, new_ids, select_among
from models.errors import StoreError
from models.queries.ranking import rerank
from models.records import SETTLED, AttemptStanding, Outcome, unpack_moves
from models.tables import attempts, runs, solutions
from models.views import RESULT_OF
from solver import Status

_STANDINGS = {
    s.value: int(AttemptStanding.SETTLED if s.settled else AttemptStanding.OPEN) for s in Status
}


class Earlier(NamedTuple):
    """An instance's result so far, and the conditions of the run that gave it."""

    run_id: int
    status: str
    plugin_hash: str | None
    engine: str
    timeout: float | None
    memory: int | None
    solver_hash: str


def record_outcomes(
    connection: Connection, run_id: int, outcomes: Sequence[Outcome], *, benchmark: bool = False
) -> None:
    if not outcomes:
        return
    columns = dict(zip(Outcome._fields, zip(*outcomes, strict=True), strict=True))
    del columns["space"]
    numbers = _store_solutions(connection, columns["instance_id"], columns.pop("moves"))
    standings = (
        dict.fromkeys(_STANDINGS, int(AttemptStanding.BENCHMARK)) if benchmark else _STANDINGS
    )
    insert_columns(
        connection,
        attempts,
        id=new_ids(connection, attempts, len(outcomes)),
        run_id=[run_id] * len(outcomes),
        standing=[standings[status] for status in columns["status"]],
        solution_number=numbers,
        **columns,
    )
    failed = [o.instance_id for o in outcomes if o.plugin_hash and o.status not in SETTLED]
    rerank(connection, failed)


def _store_solutions(
    connection: Connection, instance_ids: Sequence[int], paths: Sequence[str | bytes | None]
) -> list[int | None]:
    """The number of each path among its instance's. One that is stored is not stored again."""
    last = connection.scalar(select(func.max(solutions.c.instance_id))) or 0
    older = [id for id in instance_ids if id <= last]  # A new batch has hardly any.
    query = "SELECT instance_id, number, moves, moves_zlib FROM solutions WHERE instance_id IN (?)"
    rows = sorted(select_among(connection, query, older), key=itemgetter(1))
    known = {(id, compressed or plain): number for id, number, plain, compressed in rows}
    highest = {id: number for id, number, _, _ in rows}
    keys, new = list(zip(instance_ids, paths, strict=True)), []
    for key in keys:
        id, moves = key
        if moves is not None and key not in known:
            number = known[key] = highest[id] = highest.get(id, 0) + 1
            is_plain = isinstance(moves, str)
            new.append((id, number, moves, None) if is_plain else (id, number, None, moves))
    insert_rows(connection, solutions, solutions.c.keys(), new)
    return list(map(known.get, keys))


def earlier_results(connection: Connection, instance_ids: Sequence[int]) -> dict[int, Earlier]:
    query = f"""
        SELECT i.id, r.id, a.status, a.plugin_hash, r.engine, r.timeout, r.memory, r.solver_hash
        FROM instances AS i
        JOIN attempts AS a ON a.id = {RESULT_OF.format("i.id")}
        JOIN runs AS r ON r.id = a.run_id
        WHERE i.id IN (?)
    """
    return {row[0]: Earlier._make(row[1:]) for row in select_among(connection, query, instance_ids)}


def attempts_of(connection: Connection, instance_id: int) -> Sequence[Row[Any]]:
    """Oldest first, each with its `run` and that run's `kind`, `label` and `started_at`."""
    of_its_run = runs.c.id.label("run"), runs.c.kind, runs.c.label, runs.c.started_at
    query = select(attempts, *of_its_run).join_from(attempts, runs)
    mine = query.where(attempts.c.instance_id == instance_id)
    return connection.execute(mine.order_by(attempts.c.id)).all()


def result_of(
    connection: Connection, instance_id: int, run_id: int | None = None
) -> Row[Any] | None:
    """The attempt that is the instance's result, or its best within one run."""
    query = select(attempts).where(attempts.c.instance_id == instance_id)
    if run_id:
        best_first = attempts.c.solution_number.is_(None), attempts.c.id.desc()
        query = query.filter_by(run_id=run_id).order_by(*best_first).limit(1)
    else:
        query = query.filter_by(id=literal_column(RESULT_OF.format(f"{instance_id:d}")))
    return connection.execute(query).first()


def moves_of(connection: Connection, instance_id: int, number: int) -> Iterator[str]:
    """A solution's moves. They are fetched at once, and unpacked as they are used."""
    query = select(solutions.c.moves, solutions.c.moves_zlib).where(
        solutions.c.instance_id == instance_id, solutions.c.number == number
    )
    row = connection.execute(query).first()
    if row is None or row == (None, None):
        raise StoreError(f"the store is damaged: the solution of instance {instance_id} is missing")
    return unpack_moves(row.moves_zlib or row.moves)
