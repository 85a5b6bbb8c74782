"""How errors reach the user: in plain words, and with a way back."""

from collections.abc import Mapping
from http import HTTPStatus
from typing import Any

from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import PlainTextResponse
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from models.errors import StoreError
from pipeline.errors import CommandError
from pipeline.web.pages import render
from solver import IllegalMove, InvalidInstance
from solver.errors import quote

_STATUS_OF_ERROR = {
    ClientDisconnect: HTTPStatus.BAD_REQUEST,
    CommandError: HTTPStatus.BAD_REQUEST,
    IllegalMove: HTTPStatus.BAD_REQUEST,
    InvalidInstance: HTTPStatus.BAD_REQUEST,
    StoreError: HTTPStatus.SERVICE_UNAVAILABLE,
}
EXPLAINED = *_STATUS_OF_ERROR, HTTPException, RequestValidationError

# By Pydantic's name for the fault. Its own messages speak to the author of a model.
_FAULTS = {
    "missing": "{name} is missing",
    "enum": "{name} must be {expected}, got {given}",
    "int_parsing": "{name} must be a whole number, got {given}",
    "greater_than_equal": "{name} must be at least {ge:,}, got {given}",
    "less_than_equal": "{name} must be at most {le:,}, got {given}",
    "json_invalid": "the request is not JSON",
}
_OTHER_FAULT = "{name} cannot be {given}"
_MOST_FAULTS = 3


def explain(request: Request, error: Exception) -> Response:
    """A page for a person, and the bare message for a script."""
    status, message = _status_and_message(error)
    if "text/html" not in request.headers.get("accept", ""):
        return PlainTextResponse(message.encode(errors="backslashreplace"), status)
    return render(request, "error.html", status, title=status.phrase, message=message)


def _status_and_message(error: Exception) -> tuple[HTTPStatus, str]:
    if isinstance(error, HTTPException):
        return HTTPStatus(error.status_code), error.detail
    if isinstance(error, RequestValidationError):
        return HTTPStatus.BAD_REQUEST, "; ".join(map(_in_words, error.errors()[:_MOST_FAULTS]))
    status = next(status for kind, status in _STATUS_OF_ERROR.items() if isinstance(error, kind))
    return status, str(error)


def _in_words(fault: Mapping[str, Any]) -> str:
    words = _FAULTS.get(fault["type"], _OTHER_FAULT)
    name, given = fault["loc"][:2][-1], quote(str(fault["input"]))
    return words.format_map({**fault.get("ctx", {}), "name": name, "given": given})
