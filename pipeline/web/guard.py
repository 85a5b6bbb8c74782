"""Who may talk to the server.

It listens on loopback only, but any page in the user's browser can send it requests, under that
page's Origin or, by rebinding a name, under a foreign Host.
"""

import re
from http import HTTPStatus

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from solver.limits import MAX_INSTANCE_BYTES, format_bytes

MAX_BODY_BYTES = 4 * MAX_INSTANCE_BYTES  # Room for the largest instance as UTF-16, with comments.

# Any port: an SSH tunnel may give the server another.
_LOOPBACK = re.compile(r"(127\.0\.0\.1|localhost|\[::1\])(:[0-9]+)?", re.IGNORECASE)
_TOO_LARGE = f"past the limit of {format_bytes(MAX_BODY_BYTES)} a request"
_PROTECTIONS = {
    # No script here evaluates text, so allowing that opens nothing. Browser automation needs it.
    "Content-Security-Policy": (
        "default-src 'self'; script-src 'self' 'unsafe-eval'; style-src 'self' 'unsafe-inline'; "
        "img-src 'self' data:; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}


class _Refused(Exception):
    def __init__(self, status: HTTPStatus, cause: str) -> None:
        self.response = PlainTextResponse(cause, status, _PROTECTIONS)


class Guard:
    """Refuses foreign and oversized requests, and keeps pages from loading anything foreign."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_protected(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_PROTECTIONS)
            await send(message)

        async def receive_again() -> Message:
            return unread.pop() if unread else await receive()

        try:
            _check_headers(Headers(scope=scope))
            unread = [await _whole_body(receive)]
        except _Refused as refusal:
            await refusal.response(scope, receive, send)
        else:
            if unread[0]["type"] == "http.request":
                await self._app(scope, receive_again, send_protected)


def _check_headers(headers: Headers) -> None:
    host = headers.get("host", "")
    if not _LOOPBACK.fullmatch(host):
        raise _Refused(HTTPStatus.BAD_REQUEST, "this server answers only to localhost")
    if headers.get("origin") not in (None, f"http://{host}"):
        raise _Refused(HTTPStatus.FORBIDDEN, "this server answers only its own pages")
    if int(headers.get("content-length", 0)) > MAX_BODY_BYTES:
        raise _Refused(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, _TOO_LARGE)


async def _whole_body(receive: Receive) -> Message:
    """The body as one message, or the client's leaving. A chunked body declares no length."""
    body = bytearray()
    while (message := await receive())["type"] == "http.request":
        body += message.get("body", b"")
        if len(body) > MAX_BODY_BYTES:
            raise _Refused(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, _TOO_LARGE)
        if not message.get("more_body"):
            return {**message, "body": bytes(body)}
    return message
