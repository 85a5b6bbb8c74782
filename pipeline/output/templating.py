"""Jinja, set up alike for the server's pages and for the files that `--html` writes."""

import re
from collections.abc import Callable, Mapping

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from pipeline.output.columns import columns
from pipeline.output.tabular import Column
from pipeline.output.terminal import (
    counted,
    format_count,
    format_seconds,
    headline,
    nearby,
    printable,
)

_Filter = Callable[..., str]


def templates_of(*packages: str) -> Environment:
    """Every value is escaped, None shows as nothing, and a misspelt name is an error."""
    templates = Environment(
        loader=ChoiceLoader([PackageLoader(package) for package in packages]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: "" if value is None else value,
    )
    templates.filters.update({name: _unless_none(show) for name, show in _FILTERS.items()})
    templates.globals.update(columns=columns, Column=Column)
    return templates


def _unless_none(show: _Filter) -> _Filter:
    return lambda value, *more: "" if value is None else show(value, *more)


def _with_code(text: str) -> Markup:
    return Markup(re.sub("`([^`]*)`", r"<code>\1</code>", str(escape(text))))


_FILTERS: Mapping[str, _Filter] = {
    "counted": counted,
    "headline": headline,
    "nearby": nearby,
    "number": format_count,
    "printable": printable,
    "seconds": format_seconds,
    "with_code": _with_code,
}
