"""The options with which `compare` and `bench` present a comparison, and what they lead to."""

from collections.abc import Iterable, Sequence
from functools import partial
from math import inf, isfinite
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from models.filters import Filters
from pipeline.errors import BadNews, CommandError
from pipeline.output.tabular import Format
from pipeline.output.terminal import say
from pipeline.output.writing import STANDARD_OUTPUT, refuse_input, refuse_to_harm, write_text
from solver.errors import quote

if TYPE_CHECKING:
    from models.database import Store
    from pipeline.benchmarking.comparing.comparison import Comparison


def _percent(text: str) -> float:
    try:
        percent = float(text.removesuffix("%"))
    except ValueError:
        percent = inf
    if not (isfinite(percent) and percent >= 0):
        raise typer.BadParameter(f"{quote(text)} is not a percentage such as 10")
    return percent


Gate = Annotated[
    float | None,
    typer.Option(
        "--fail-if-slower",
        parser=_percent,
        metavar="PERCENT",
        help="Exit with 1 if B is slower by more than this, in any group, or loses an instance.",
    ),
]
AnyPath = Annotated[
    bool,
    typer.Option("--any-path", help="Another legal path of the same length is no disagreement."),
]
Page = Annotated[
    Path | None,
    typer.Option(
        "--html", metavar="FILE", dir_okay=False, help="Write a self-contained page with charts."
    ),
]


def deliver(
    comparisons: Sequence["Comparison"], format: Format, page: Path | None, gate: float | None
) -> None:
    """Print the comparisons, write their page, and raise BadNews unless all of them pass."""
    from pipeline.benchmarking.comparing.printing import objections, print_comparisons

    if not takes_standard_output(page):
        print_comparisons(comparisons, format)
    if page:
        from pipeline.benchmarking.charts import pages

        _write_page(page, pages.self_contained(*map(pages.of_comparison, comparisons)))
    if failures := [failure for each in comparisons for failure in objections(each, gate)]:
        raise BadNews("\n".join(f"Failed: {failure}." for failure in failures))


def vet_page(page: Path | None, store: "Store | None" = None, inputs: Iterable[Path] = ()) -> None:
    """Refuse before the work, not after it, a page that would replace a store or an instance."""
    from models.queries.source_rows import is_input

    if page is None or takes_standard_output(page):
        return
    if not page.absolute().parent.is_dir():
        raise CommandError(f"cannot write {page}: there is no folder {page.parent}")
    refuse_to_harm(page, inputs)
    if store:
        with store.reading() as connection:
            refuse_input(page, partial(is_input, connection))


def write_results_page(page: Path, store: "Store", filters: Filters) -> None:
    from pipeline.benchmarking.charts import pages

    _write_page(page, pages.self_contained(pages.of_results(store, filters)))


def takes_standard_output(page: Path | None) -> bool:
    return str(page) == STANDARD_OUTPUT


def _write_page(page: Path, html: str) -> None:
    write_text(page, [html])
    if not takes_standard_output(page):
        say(f"Wrote {page}.")
