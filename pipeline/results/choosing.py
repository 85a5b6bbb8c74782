"""What a user asks for, on the command line or in a page, as filters and an order."""

from collections.abc import Sequence

from models.database import Store
from models.filters import FIELDS, Filters, Order
from models.queries.results import stored_puzzles
from models.queries.runs import find_run
from models.records import storable
from pipeline.errors import BadValue
from solver import Status
from solver.errors import quote
from solver.puzzles import BUILT_IN


def filters_of(
    store: Store,
    puzzle: str | None,
    statuses: list[Status] | None,
    run: str | None,
    source: str | None,
    min_length: int | None,
    max_length: int | None,
) -> Filters:
    """The options as filters. A misspelt puzzle or run is an error, not an empty list."""
    name = puzzle and storable(puzzle.lower())
    with store.reading() as connection:
        if name is not None and name not in BUILT_IN and name not in stored_puzzles(connection):
            raise BadValue(
                f"{store.name} holds no puzzle {quote(name)}; built in are {', '.join(BUILT_IN)}"
            )
        run_id = None if run is None else find_run(connection, run).id
    return Filters(name, tuple(statuses or ()), run_id, source, min_length, max_length)


def order_of(sort: str, reverse: bool, fields: Sequence[str] = FIELDS) -> Order:
    field = sort.removeprefix("-").lower().replace("-", "_")
    if field not in fields:
        raise BadValue(f"cannot sort by {quote(sort)}; the fields are {', '.join(fields)}")
    return Order(field, sort.startswith("-") != reverse)
