"""Filling in templates. Every page extends base.html, and every value is escaped."""

from typing import Any

from fastapi import Request
from fastapi.responses import HTMLResponse

from pipeline.output.templating import templates_of

TEMPLATES = templates_of("pipeline.web", "pipeline.benchmarking.charts")


def render(request: Request, template: str, status_code: int = 200, **values: Any) -> HTMLResponse:
    html = TEMPLATES.get_template(template).render(values, navigation=request.app.state.navigation)
    return HTMLResponse(html.encode(errors="backslashreplace"), status_code)
