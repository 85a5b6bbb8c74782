"""Explorations, and which of them is an instance's result.

There is one result for each origin. Only explorations under the plugin version that last explored
the instance count: the latest that finished, or else the latest. The view `spaces` agrees.
"""

import json
from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import Any, NamedTuple

from sqlalchemy import Connection

from models.database.bulk import AnyRow, insert_rows, new_ids, select_among
from models.errors import StoreError
from models.records import EXPLORED, Outcome, Question, Space
from models.tables import explorations
from models.views import IS_RESULT

_OF_OUTCOME = ("instance_id", "status", "seconds", "message", "host", "plugin_hash")
_COLUMNS = ("id", "run_id", *Question._fields, *_OF_OUTCOME, "depth", *Space._fields)


class StoredExploration(NamedTuple):
    run_id: int
    question: Question
    outcome: Outcome
    """Its `space` has the counts, if it finished."""


def record_explorations(
    connection: Connection, run_id: int, outcomes: Sequence[Outcome], question: Question
) -> None:
    ids = new_ids(connection, explorations, len(outcomes))
    rows = [
        (id, run_id, *question, *(getattr(one, name) for name in _OF_OUTCOME), *_packed(one.space))
        for id, one in zip(ids, outcomes, strict=True)
    ]
    insert_rows(connection, explorations, _COLUMNS, rows)


def find_explorations(
    connection: Connection, instance_ids: Sequence[int], origin: str | None = None
) -> Iterator[StoredExploration]:
    """Each instance's result from this origin, or from both with `goal` first."""
    query = f"""
        SELECT e.* FROM explorations AS e
        WHERE e.instance_id IN (?) AND {IS_RESULT} ORDER BY e.instance_id, e.origin
    """
    rows = select_among(connection, query, instance_ids)
    return (unpack_exploration(row) for row in rows if origin in (None, row.origin))


def unpack_exploration(row: AnyRow) -> StoredExploration:
    try:
        space = _unpacked(row) if row.status == EXPLORED else None
    except (ValueError, TypeError, AttributeError) as error:
        raise StoreError(
            f"the exploration of instance {row.instance_id} in run {row.run_id} is damaged; "
            "`pipeline explore --force` replaces it"
        ) from error
    outcome = Outcome(**{name: getattr(row, name) for name in _OF_OUTCOME}, space=space)
    return StoredExploration(row.run_id, Question(row.origin, row.examples), outcome)


def _packed(space: Space | None) -> tuple[Any, ...]:
    if space is None:
        return (None,) * (1 + len(Space._fields))
    *written, length = space
    return space.depth, *map(_text, written), length


def _text(value: Any) -> str | None:
    if isinstance(value, list):
        return json.dumps(value, separators=(",", ":"))
    return None if value is None else str(Decimal(value))  # `str` refuses a very long int.


def _unpacked(row: AnyRow) -> Space:
    return Space(
        states=_count(row.states),
        layers=_list_of(int, row.layers),
        dead=None if row.dead is None else _count(row.dead),
        solutions=None if row.solutions is None else _count(row.solutions),
        farthest=_list_of(str, row.farthest),
        farthest_instances=_list_of(str, row.farthest_instances),
        drawings=_list_of(str, row.drawings),
        length=row.length,
    )


def _count(digits: str) -> int:
    if not digits.isdecimal():
        raise ValueError("not a count")
    return int(Decimal(digits))


def _list_of(kind: type, text: str) -> list[Any]:
    items = json.loads(text)
    if not (isinstance(items, list) and set(map(type, items)) <= {kind}):
        raise TypeError(f"not a list of {kind.__name__}")
    return items
