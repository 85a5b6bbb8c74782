"""The options that several commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

from pipeline.errors import BadValue
from pipeline.inputs import option_values
from pipeline.output.tabular import Format
from solver import Engine, Style

DEFAULT_DB = option_values.DEFAULT_DB
CLUSTER_WAIT = option_values.DEFAULT_CLUSTER_WAIT


def _parser(parse: Callable[[str], object]) -> Callable[[str], object]:
    """Typer shows the cause only of its own kind of error."""

    def parsed(text: str) -> object:
        try:
            return parse(text)
        except BadValue as error:
            raise typer.BadParameter(str(error)) from error

    return parsed


seconds = _parser(option_values.parse_seconds)

Paths = Annotated[
    list[Path], typer.Argument(metavar="PATH...", help="Instance files, and folders of them.")
]
Label = Annotated[str | None, typer.Option("--label", metavar="TEXT", help="A name for this run.")]
Cluster = Annotated[
    str | None,
    typer.Option(
        "--cluster",
        metavar="ADDRESS",
        help="Search on a Dask cluster: tcp://HOST:8786, or `local` to start one for a try.",
    ),
]
ClusterWait = Annotated[
    int,
    typer.Option(
        "--cluster-wait",
        min=1,
        max=option_values.LONGEST_CLUSTER_WAIT,
        metavar="SECONDS",
        help="How long to wait for a scheduler or worker.",
    ),
]
Db = Annotated[
    str,
    typer.Option(
        "--db", envvar="PIPELINE_DB", metavar="PATH|URL", help="The store: a file or a URL."
    ),
]
Timeout = Annotated[
    float,
    typer.Option("--timeout", parser=seconds, metavar="SECONDS", help="Time for one search."),
]
Memory = Annotated[
    int | None,
    typer.Option(
        "--memory",
        parser=_parser(option_values.parse_size),
        metavar="SIZE",
        help="Memory for one search, such as 500M. By default, a worker's share of the machine.",
    ),
]
Workers = Annotated[
    int | None,
    typer.Option(
        "--workers",
        "-j",
        min=1,
        max=option_values.MOST_WORKERS,
        metavar="N",
        help="By default, one per usable core.",
    ),
]
EngineChoice = Annotated[
    Engine,
    typer.Option(
        "--engine", case_sensitive=False, help="How to search. All give the same answers."
    ),
]
PuzzleHint = Annotated[
    str | None,
    typer.Option("--puzzle", metavar="NAME", help="The puzzle of files that do not name theirs."),
]
Settings = Annotated[
    list[str] | None,
    typer.Option(
        "--set", metavar="NAME=VALUE", help="An option for instances that do not set it themselves."
    ),
]
Plugins = Annotated[
    list[Path] | None,
    typer.Option("--plugin", metavar="FILE", help="A Python file that defines another puzzle."),
]
Include = Annotated[
    list[str] | None,
    typer.Option("--include", metavar="GLOB", help="In folders, read only the files that match."),
]
Exclude = Annotated[
    list[str] | None,
    typer.Option("--exclude", metavar="GLOB", help="In folders, leave out whatever matches."),
]
Port = Annotated[
    int,
    typer.Option(
        "--port", min=0, max=65535, metavar="PORT", help="If it is busy, a free one is taken."
    ),
]
NoBrowser = Annotated[
    bool, typer.Option("--no-browser", help="Print the address, and open no browser.")
]
StyleChoice = Annotated[
    Style,
    typer.Option("--style", case_sensitive=False, help="Moves and states, or numbered steps."),
]
OutputFormat = Annotated[
    Format, typer.Option("--format", case_sensitive=False, help="How to print the rows.")
]
