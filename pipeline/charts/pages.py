"""Sections and charts as HTML: a part for the server's pages, or a file that needs nothing else."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from models.filters import Filters
from models.store import Store
from pipeline.charts import gallery
from pipeline.charts.canvas import Chart
from pipeline.comparing.comparison import Comparison
from pipeline.comparing.printing import document
from pipeline.comparing.sections import Section
from pipeline.tabular import Column
from pipeline.terminal import printable
from solver import Status

_TEMPLATES = Environment(
    loader=PackageLoader("pipeline.charts"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.filters["printable"] = printable
_TEMPLATES.filters["with_code"] = lambda text: Markup(
    re.sub("`([^`]*)`", r"<code>\1</code>", escape(text))
)
_STYLE_SHEETS = ("base.css", "charts.css")


def part(lead: Iterable[Section], charts: Iterable[Chart], rest: Iterable[Section] = ()) -> Markup:
    template = _TEMPLATES.get_template("part.html")
    return Markup(template.render(lead=lead, charts=list(charts), rest=rest))


def comparison_part(comparison: Comparison) -> Markup:
    sections = list(document(comparison))
    urgent = [section for section in sections if section.tone]
    details = [section for section in sections if not section.tone]
    return part(urgent, gallery.of_comparison(comparison), details)


def results_part(store: Store, filters: Filters) -> Markup:
    results = gallery.load_results(store, filters)
    return part([_summary(results)], gallery.of_results(results))


def comparison_title(comparison: Comparison) -> str:
    return f"A: {comparison.a.name}, B: {comparison.b.name}"


def comparisons_page(comparisons: Sequence[Comparison]) -> str:
    return _page([(comparison_title(each), comparison_part(each)) for each in comparisons])


def results_page(store: Store, filters: Filters) -> str:
    chosen = [
        f"{name.replace('_', ' ')} {', '.join(value) if isinstance(value, tuple) else value}"
        for name, value in filters._asdict().items()
        if value not in (None, ())
    ]
    title = f"Results: {'; '.join(chosen)}" if chosen else "Results"
    return _page([(title, results_part(store, filters))])


def _page(parts: Sequence[tuple[str, Markup]]) -> str:
    static = files("pipeline.web") / "static"
    style = Markup("\n".join((static / name).read_text("utf-8") for name in _STYLE_SHEETS))
    return _TEMPLATES.get_template("page.html").render(parts=parts, style=style)


def _summary(results: Sequence[gallery.Result]) -> Section:
    if not results:
        return Section("Summary", ["No results match."])
    counts = Counter((result.puzzle or "unknown", result.status) for result in results)
    statuses = [status for status in Status if any(status == found for _, found in counts)]
    rows = [
        (puzzle, *(f"{counts[puzzle, status]:,}" for status in statuses))
        for puzzle in sorted({puzzle for puzzle, _ in counts})
    ]
    columns = Column("puzzle"), *(Column(status, right=True) for status in statuses)
    return Section("Summary", (), columns, rows)
