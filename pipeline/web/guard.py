"""Who may talk to the server.

It listens on loopback only, but any page in the user's browser can send it requests, under that
page's Origin or, by rebinding a name, under a foreign Host.
"""

from http import HTTPStatus

from starlette.datastructures import Headers, MutableHeaders
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from solver.limits import MAX_INSTANCE_BYTES

MAX_BODY_BYTES = 4 * MAX_INSTANCE_BYTES  # Room for the largest instance as UTF-16, with comments.

_LOOPBACK = ("127.0.0.1", "localhost", "[::1]")  # At any port: an SSH tunnel may give another.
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


def guarded(app: ASGIApp) -> ASGIApp:
    """Refuses foreign and oversized requests, and keeps pages from loading anything foreign."""
    limited = RequestBodyLimitMiddleware(app, MAX_BODY_BYTES)
    return _with_protections(TrustedHostMiddleware(_same_origin_only(limited), _LOOPBACK))


def _same_origin_only(app: ASGIApp) -> ASGIApp:
    refusal = PlainTextResponse("this server answers only its own pages", HTTPStatus.FORBIDDEN)

    async def answer(scope: Scope, receive: Receive, send: Send) -> None:
        headers = Headers(scope=scope)
        is_own = headers.get("origin") in (None, f"http://{headers['host']}")
        await (app if is_own else refusal)(scope, receive, send)

    return answer


def _with_protections(app: ASGIApp) -> ASGIApp:
    async def answer(scope: Scope, receive: Receive, send: Send) -> None:
        async def send_protected(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_PROTECTIONS)
            await send(message)

        await app(scope, receive, send_protected)

    return answer
