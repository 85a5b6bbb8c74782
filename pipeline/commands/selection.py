"""The options with which `report` and `export --all` choose results."""

from typing import TYPE_CHECKING, Annotated

import typer

from models.filters import FIELDS, Filters, Order
from pipeline.commands.options import LARGEST_NUMBER
from pipeline.errors import CommandError
from solver import Status
from solver.errors import quote
from solver.puzzles import BUILT_IN

if TYPE_CHECKING:
    from models.store import Store

PuzzleFilter = Annotated[
    str | None, typer.Option("--puzzle", metavar="NAME", help="Only this puzzle.")
]
StatusFilter = Annotated[
    list[Status] | None,
    typer.Option("--status", case_sensitive=False, help="Only this status. May be repeated."),
]
RunFilter = Annotated[
    str | None, typer.Option("--run", metavar="ID|LABEL", help="The attempts of this run.")
]
SourceFilter = Annotated[
    str | None,
    typer.Option("--source", metavar="GLOB", help="Only the files or folders that match."),
]
MinLength = Annotated[
    int | None,
    typer.Option(
        "--min-length", min=0, max=LARGEST_NUMBER, metavar="N", help="At least this many moves."
    ),
]
MaxLength = Annotated[
    int | None,
    typer.Option(
        "--max-length", min=0, max=LARGEST_NUMBER, metavar="N", help="At most this many moves."
    ),
]


def filters_of(
    store: "Store",
    puzzle: str | None,
    statuses: list[Status] | None,
    run: str | None,
    source: str | None,
    min_length: int | None,
    max_length: int | None,
) -> Filters:
    """The options as filters. A misspelt puzzle or run is an error, not an empty list."""
    from models.results import has_puzzle
    from models.runs import find_run

    name = puzzle and puzzle.lower()
    with store.reading() as connection:
        if name is not None and name not in BUILT_IN and not has_puzzle(connection, name):
            raise CommandError(
                f"{store.name} holds no puzzle {quote(name)}; built in are {', '.join(BUILT_IN)}"
            )
        run_id = None if run is None else find_run(connection, run).id
    return Filters(name, tuple(statuses or ()), run_id, source, min_length, max_length)


def order_of(sort: str, reverse: bool) -> Order:
    field = sort.removeprefix("-").lower().replace("-", "_")
    if field not in FIELDS:
        raise CommandError(f"cannot sort by {quote(sort)}; the fields are {', '.join(FIELDS)}")
    return Order(field, sort.startswith("-") != reverse)
