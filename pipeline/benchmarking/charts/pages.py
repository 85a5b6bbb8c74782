"""Sections and charts as HTML: a body for the server's pages, or a file that needs nothing else."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from importlib.resources import files
from typing import NamedTuple

from markupsafe import Markup

from models.database import Store
from models.filters import Filters
from models.queries.results import list_results
from models.queries.runs import find_run
from models.records import UNSETTLED
from pipeline.benchmarking.charts import gallery
from pipeline.benchmarking.charts.canvas import Chart
from pipeline.benchmarking.comparing.comparison import Comparison
from pipeline.benchmarking.comparing.printing import document
from pipeline.benchmarking.comparing.sections import Section
from pipeline.output.tabular import Column
from pipeline.output.templating import templates_of
from pipeline.output.terminal import cause_line, format_seconds
from pipeline.results.empty_report import why_empty
from pipeline.results.reporting import percentiles
from solver import Status

_TEMPLATES = templates_of("pipeline.benchmarking.charts")
_MOST_FAILURES = 200
_STYLE_SHEETS = ("base.css", "charts.css")


class PageBody(NamedTuple):
    """What a page shows, from top to bottom."""

    lead: Sequence[Section] = ()
    charts: Sequence[Chart] = ()
    rest: Sequence[Section] = ()

    def html(self, *, served: bool) -> Markup:
        return Markup(_TEMPLATES.get_template("body.html").render(self._asdict(), served=served))


def comparison_body(comparison: Comparison) -> PageBody:
    sections = list(document(comparison))
    urgent = [section for section in sections if section.tone]
    details = [section for section in sections if not section.tone]
    return PageBody(lead=urgent, charts=list(gallery.of_comparison(comparison)), rest=details)


def results_body(store: Store, filters: Filters) -> PageBody:
    results = gallery.load_results(store, filters)
    if not results:
        return PageBody(lead=[Section("No results", notes=why_empty(store, filters))])
    failures = list(_failures(store, filters, Counter(result.status for result in results)))
    charts = list(gallery.of_results(results))
    return PageBody(lead=[_summary(results)], charts=charts, rest=failures)


def comparison_title(comparison: Comparison) -> str:
    return f"A: {comparison.a.name}, B: {comparison.b.name}"


def comparisons_page(comparisons: Sequence[Comparison]) -> str:
    return _page([(comparison_title(each), comparison_body(each)) for each in comparisons])


def results_page(store: Store, filters: Filters) -> str:
    run = [store.read(find_run, str(filters.run)).name] if filters.run else []
    chosen = run + [
        f"{name.replace('_', ' ')} {', '.join(value) if isinstance(value, tuple) else value}"
        for name, value in filters._replace(run=None)._asdict().items()
        if value != Filters._field_defaults[name]
    ]
    title = f"Results: {'; '.join(chosen)}" if chosen else "Results"
    return _page([(title, results_body(store, filters))])


def _page(bodies: Sequence[tuple[str, PageBody]]) -> str:
    static = files("pipeline.web") / "static"
    style = Markup("\n".join((static / name).read_text("utf-8") for name in _STYLE_SHEETS))
    return _TEMPLATES.get_template("page.html").render(bodies=bodies, style=style)


def _failures(store: Store, filters: Filters, counts: Counter[str]) -> Iterator[Section]:
    with store.reading() as connection:
        for status in (status for status in UNSETTLED if counts[status]):
            these = filters._replace(statuses=(status,))
            rows = list_results(connection, these, limit=_MOST_FAILURES)
            causes = [cause_line(row.id, row.source, row.message) for row in rows]
            more = counts[status] - len(causes)
            notes = [f"And {more:,} more, which `pipeline report --format csv` lists."] * (more > 0)
            yield Section(f"{status}: {counts[status]:,}", causes, notes=notes)


def _summary(results: Sequence[gallery.ResultRow]) -> Section:
    by_puzzle = defaultdict(list)
    for result in results:
        by_puzzle[result.puzzle or "unknown"].append(result)
    found = {result.status for result in results}
    statuses = [status for status in Status if status in found]
    headings = (*statuses, "median length", "longest", "median CPU time", "slowest")
    columns = Column("puzzle"), *(Column(heading, right=True) for heading in headings)
    rows = [(puzzle, *_figures(some, statuses)) for puzzle, some in sorted(by_puzzle.items())]
    note = (
        "As in `pipeline report`, each source counts, and so does each repeat in a benchmark. "
        "The charts count each instance once. Times are of the searches that gave an answer."
    )
    return Section("Summary", (), columns, rows, [note])


def _figures(results: Sequence[gallery.ResultRow], statuses: Sequence[Status]) -> Iterator[str]:
    counts = Counter(result.status for result in results)
    yield from (f"{counts[status]:,}" for status in statuses)
    lengths = [result.length for result in results if result.length is not None]
    times = [result.cpu_seconds or 0 for result in results if result.settled]
    yield from ("" if n is None else f"{n:,}" for n in percentiles(lengths, (50, 100)))
    yield from ("" if t is None else format_seconds(t) for t in percentiles(times, (50, 100)))
