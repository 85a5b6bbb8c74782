"""Filling in templates. Every page extends base.html, and every value is escaped."""

import json
from typing import Any

from fastapi import Request, Response
from fastapi.responses import HTMLResponse

from pipeline.output.templating import templates_of

TEMPLATES = templates_of("pipeline.web", "pipeline.benchmarking.charts")
TEMPLATES.policies["json.dumps_kwargs"] = {"default": vars}  # Pictures are dataclasses.


def as_json(value: object) -> Response:
    return Response(json.dumps(value, default=vars), media_type="application/json")


def render(request: Request, template: str, status_code: int = 200, **values: Any) -> HTMLResponse:
    html = TEMPLATES.get_template(template).render(values, navigation=request.app.state.navigation)
    return HTMLResponse(html.encode(errors="backslashreplace"), status_code)
