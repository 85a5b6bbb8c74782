from typing import Annotated

import typer

from models.filters import LARGEST_NUMBER
from pipeline.cli import options, selection, verdicts
from pipeline.output.tabular import Format


def report(
    puzzle: selection.PuzzleFilter = None,
    status: selection.StatusFilter = None,
    run: selection.RunFilter = None,
    source: selection.SourceFilter = None,
    min_length: selection.MinLength = None,
    max_length: selection.MaxLength = None,
    sort: Annotated[
        str, typer.Option(metavar="FIELD", help="Any field. With a leading minus, largest first.")
    ] = "id",
    reverse: Annotated[bool, typer.Option("--reverse", help="Turn the order round.")] = False,
    limit: Annotated[
        int | None,
        typer.Option(min=0, max=LARGEST_NUMBER, metavar="N", help="At most this many rows."),
    ] = None,
    summary: Annotated[
        bool, typer.Option("--summary", help="Counts, lengths and time percentiles by puzzle.")
    ] = False,
    format: options.OutputFormat = Format.TABLE,
    html: verdicts.Page = None,
    db: options.Db = options.DEFAULT_DB,
) -> None:
    """List results: one row for each file, or each line of a file of many instances.

    `--html` draws all that the filters choose, in place of the rows.

    Example: `pipeline report --puzzle water --sort -length --limit 10`
    """
    from models.database import open_store
    from pipeline.results import reporting
    from pipeline.results.choosing import filters_of, order_of

    order = order_of(sort, reverse)
    with open_store(db) as store:
        filters = filters_of(store, puzzle, status, run, source, min_length, max_length)
        if html:
            verdicts.vet_page(html, store)
            verdicts.write_results_page(html, store, filters)
        elif summary:
            reporting.print_summary(store, filters, format)
        else:
            reporting.print_results(store, filters, order, limit, format)
        reporting.mention_waiting(store)
