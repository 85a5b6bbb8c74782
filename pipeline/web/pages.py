"""Filling in templates. Every page extends base.html, and every value is escaped."""

from collections.abc import Mapping
from typing import Any

from fastapi import Request
from fastapi.responses import HTMLResponse
from jinja2 import Environment, PackageLoader, StrictUndefined

from pipeline.terminal import counted, format_seconds, nearby, printable
from solver.limits import format_bytes

_TEMPLATES = Environment(
    loader=PackageLoader("pipeline.web"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    finalize=lambda value: "" if value is None else value,
)


def _unless_none(show: Any) -> Any:
    return lambda value, *more: "" if value is None else show(value, *more)


_FILTERS: Mapping[str, Any] = {
    "bytes": format_bytes,
    "counted": counted,
    "nearby": nearby,
    "number": "{:,}".format,
    "printable": printable,
    "seconds": format_seconds,
}
_TEMPLATES.filters.update({name: _unless_none(show) for name, show in _FILTERS.items()})


def render(request: Request, template: str, status_code: int = 200, **values: Any) -> HTMLResponse:
    html = _TEMPLATES.get_template(template).render(values, navigation=request.app.state.navigation)
    return HTMLResponse(html.encode(errors="backslashreplace"), status_code)
