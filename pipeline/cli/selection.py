"""The options with which `report` and `export --all` choose results."""

from typing import Annotated

import typer

from models.filters import LARGEST_NUMBER
from solver import Status

PuzzleFilter = Annotated[
    str | None, typer.Option("--puzzle", metavar="NAME", help="Only this puzzle.")
]
StatusFilter = Annotated[
    list[Status] | None,
    typer.Option("--status", case_sensitive=False, help="Only this status. May be repeated."),
]
RunFilter = Annotated[
    str | None, typer.Option("--run", metavar="ID|LABEL", help="The record of this run.")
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
