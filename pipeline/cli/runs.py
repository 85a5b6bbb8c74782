from typing import Annotated

import typer

from pipeline.cli import options
from pipeline.output.tabular import Format


def runs(
    limit: Annotated[
        int | None, typer.Option(min=0, metavar="N", help="Only the latest so many.")
    ] = None,
    format: options.OutputFormat = Format.TABLE,
    db: options.Db = options.DEFAULT_DB,
) -> None:
    """List the runs of `solve`, `explore` and `bench`, oldest first.

    A plus after a commit means that the tree was dirty. Formats other than the table give all that
    a run records: the solver's hash, the limits, the workers, Python, the CPU and its load.

    Example: `pipeline runs --format json`
    """
    from models.database import open_store
    from pipeline.results.history import print_runs

    with open_store(db) as store:
        print_runs(store, limit, format)
