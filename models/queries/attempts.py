"""Attempts, and the solutions that they found."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from sqlalchemy import Connection, Row, literal_column, select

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
    known: dict[tuple[int, str | bytes], int] = {}
    highest: dict[int, int] = {}
    query = "SELECT instance_id, number, moves, moves_zlib FROM solutions WHERE instance_id IN (?)"
    for instance_id, number, plain, compressed in select_among(connection, query, instance_ids):
        known[instance_id, compressed or plain] = number
        highest[instance_id] = max(number, highest.get(instance_id, 0))

    numbers: list[int | None] = []
    plain_rows: list[tuple[int, int, str | bytes]] = []
    compressed_rows: list[tuple[int, int, str | bytes]] = []
    for instance_id, moves in zip(instance_ids, paths, strict=True):
        number = None
        if moves is not None and (number := known.get((instance_id, moves))) is None:
            number = known[instance_id, moves] = highest.get(instance_id, 0) + 1
            highest[instance_id] = number
            rows = plain_rows if isinstance(moves, str) else compressed_rows
            rows.append((instance_id, number, moves))
        numbers.append(number)
    insert_rows(connection, solutions, ("instance_id", "number", "moves"), plain_rows)
    insert_rows(connection, solutions, ("instance_id", "number", "moves_zlib"), compressed_rows)
    return numbers


def earlier_results(connection: Connection, instance_ids: Sequence[int]) -> dict[int, Earlier]:
    query = f"""
        SELECT i.id, r.id, a.status, a.plugin_hash, r.engine, r.timeout, r.memory, r.solver_hash
        FROM instances AS i
        JOIN attempts AS a ON a.id = {RESULT_OF.format("i.id")}
        JOIN runs AS r ON r.id = a.run_id
        WHERE i.id IN (?)
    """
    return {row[0]: Earlier._make(row[1:]) for row in select_among(connection, query, instance_ids)}


def settled_by_rules(
    connection: Connection, instance_ids: Sequence[int]
) -> dict[tuple[int, str | None], str]:
    """By instance and plugin hash, the status of the latest attempt that settled it."""
    query = """
        SELECT instance_id, plugin_hash, status FROM attempts
        WHERE instance_id IN (?) AND standing > 0 ORDER BY instance_id, id
    """
    rows = select_among(connection, query, instance_ids)
    return {(id, rules): status for id, rules, status in rows if status in SETTLED}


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
