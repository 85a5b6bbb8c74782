"""Who may talk to the server.

It listens on loopback only, but the machine's other users can reach that. So can any page in the
user's browser, under that page's Origin or, by rebinding a name, under a foreign Host.
"""

import hmac
from http import HTTPStatus

from starlette.datastructures import Headers, MutableHeaders
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.requests import Request
from starlette.responses import HTMLResponse, PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from pipeline.web.pages import TEMPLATES
from solver.limits import MAX_INSTANCE_BYTES

MAX_BODY_BYTES = 4 * MAX_INSTANCE_BYTES  # Room for the largest instance as UTF-16, with comments.

_LOOPBACK = ("127.0.0.1", "localhost", "[::1]")  # At any port: an SSH tunnel may give another.
_COOKIE_SECONDS = 365 * 24 * 60 * 60
_PROTECTIONS = {
    # No script here evaluates text, so allowing that opens nothing. Browser automation needs it.
    "Content-Security-Policy": (
        "default-src 'self'; script-src 'self' 'unsafe-eval'; style-src 'self' 'unsafe-inline'; "
        "img-src 'self' data:; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}


def guarded(app: ASGIApp) -> ASGIApp:
    """Refuses foreign and oversized requests, and keeps pages from loading anything foreign."""
    limited = RequestBodyLimitMiddleware(app, MAX_BODY_BYTES)
    return _with_headers(TrustedHostMiddleware(_same_origin_only(limited), _LOOPBACK), _PROTECTIONS)


def token_holders_only(app: ASGIApp, token: str, port: int) -> ASGIApp:
    """Refuses a request that has neither the token in its address nor the cookie that that sets."""
    # A browser sends a cookie to every port of its host. So ours must not give the token away,
    # nor take the name of another server's.
    proof = hmac.new(token.encode(), str(port).encode(), "sha256").hexdigest()
    name = f"pipeline-{proof[:8]}"
    cookie = f"{name}={proof}; Max-Age={_COOKIE_SECONDS}; Path=/; HttpOnly; SameSite=Lax"
    page = TEMPLATES.get_template("locked.html").render()
    welcome = _with_headers(app, {"Set-Cookie": cookie})

    async def answer(scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope)
        if hmac.compare_digest(request.query_params.get("token", "").encode(), token.encode()):
            await welcome(scope, receive, send)
        elif hmac.compare_digest(request.cookies.get(name, "").encode(), proof.encode()):
            await app(scope, receive, send)
        else:
            await HTMLResponse(page, HTTPStatus.FORBIDDEN)(scope, receive, send)

    return answer


def _same_origin_only(app: ASGIApp) -> ASGIApp:
    refusal = PlainTextResponse("this server answers only its own pages", HTTPStatus.FORBIDDEN)

    async def answer(scope: Scope, receive: Receive, send: Send) -> None:
        headers = Headers(scope=scope)
        is_own = headers.get("origin") in (None, f"http://{headers['host']}")
        await (app if is_own else refusal)(scope, receive, send)

    return answer


def _with_headers(app: ASGIApp, headers: dict[str, str]) -> ASGIApp:
    async def answer(scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_them(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(headers)
            await send(message)

        await app(scope, receive, send_with_them)

    return answer
