"""Sections and charts as a page, which the server shows and `--html` writes to a file."""

from collections.abc import Iterator, Sequence
from importlib.resources import files
from typing import NamedTuple

from markupsafe import Markup

from models.database import Connection, Store
from models.filters import Filters
from models.queries.results import count_results, list_results
from models.queries.runs import find_run
from models.queries.timings import MEASURED
from models.records import UNSETTLED
from pipeline.benchmarking.charts import gallery
from pipeline.benchmarking.charts.canvas import Chart
from pipeline.benchmarking.comparing.comparison import Comparison
from pipeline.benchmarking.comparing.printing import document
from pipeline.benchmarking.comparing.samples import gather
from pipeline.output.sections import Section
from pipeline.output.templating import templates_of
from pipeline.output.terminal import cause_line
from pipeline.results.empty_report import why_empty
from pipeline.results.reporting import summary_sections

_MOST_FAILURES = 200
_COUNTING = "A row is a source, or one repeat in a benchmark. The charts count an instance once."
_STYLE_SHEETS = ("base.css", "charts.css")


class Page(NamedTuple):
    """From top to bottom."""

    title: str
    lead: Sequence[Section]
    charts: Sequence[Chart]
    rest: Sequence[Section]


def of_comparison(comparison: Comparison) -> Page:
    sections = list(document(comparison))
    return Page(
        f"A: {comparison.a.run.name}, B: {comparison.b.run.name}",
        [section for section in sections if section.tone],
        list(gallery.of_comparison(comparison)),
        [section for section in sections if not section.tone],
    )


def of_results(store: Store, filters: Filters) -> Page:
    if not (summary := summary_sections(store, filters)):
        summary = [Section("No results", notes=why_empty(store, filters))]
    with store.reading() as connection:
        rows = list_results(connection, filters, fields=MEASURED)
        charts = list(gallery.of_results(gather((row for row in rows if row.engine), "")))
        lead = [summary[0]._replace(notes=summary[0].notes or [_COUNTING])]
        failures = list(_failures(connection, filters))
        return Page(_title(connection, filters), lead, charts, summary[1:] + failures)


def self_contained(*pages: Page) -> str:
    static = files("pipeline.web") / "static"
    style = Markup("\n".join((static / name).read_text("utf-8") for name in _STYLE_SHEETS))
    template = templates_of("pipeline.benchmarking.charts").get_template("page.html")
    return template.render(pages=pages, style=style)


def _title(connection: Connection, filters: Filters) -> str:
    chosen = [find_run(connection, str(filters.run)).name] if filters.run else []
    for name, value in filters._replace(run=None)._asdict().items():
        if value != Filters._field_defaults[name]:
            words = ", ".join(value) if isinstance(value, tuple) else value
            chosen.append(f"{name.replace('_', ' ')} {words}")
    return f"Results: {'; '.join(chosen)}" if chosen else "Results"


def _failures(connection: Connection, filters: Filters) -> Iterator[Section]:
    for status in UNSETTLED:
        these = filters._replace(statuses=(status,))
        if status in (filters.statuses or UNSETTLED) and (
            count := count_results(connection, these)
        ):
            rows = list_results(connection, these, limit=_MOST_FAILURES)
            causes = [cause_line(row.id, row.source, row.message) for row in rows]
            more = count - len(causes)
            notes = [f"And {more:,} more, which `pipeline report --format csv` lists."] * (more > 0)
            yield Section(f"{status}: {count:,}", causes, notes=notes)
