"""Running the application on loopback until Ctrl-C."""

import logging
import socket
import threading
import time
import webbrowser
from pathlib import Path
from tempfile import TemporaryDirectory

import uvicorn
from starlette.types import ASGIApp

from pipeline.output.terminal import say
from pipeline.web.app import create_app
from pipeline.web.guard import token_holders_only
from pipeline.web.referee import Referee
from pipeline.web.site import Site
from pipeline.web.tokens import users_token

HOST = "127.0.0.1"
_SECONDS_TO_OPEN = 60


class Server(uvicorn.Server):
    def __init__(self, app: ASGIApp, referee: Referee) -> None:
        self._referee = referee
        config = uvicorn.Config(
            app,
            log_level="error",
            lifespan="off",
            ws="none",
            proxy_headers=False,
            timeout_graceful_shutdown=1,
        )
        super().__init__(config)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        # Searches and downloads end when their client goes. A slow query does not and is left
        # behind, which loses nothing and is no error to log.
        logging.getLogger("uvicorn.error").setLevel(logging.CRITICAL)
        self._referee.close()
        for connection in list(self.server_state.connections):
            connection.transport.abort()
        await super().shutdown(sockets)


def run(site: Site, port: int, *, browser: bool) -> None:
    token = users_token()
    with _listen(port) as listener:
        port = listener.getsockname()[1]
        address = f"http://{HOST}:{port}/?token={token}"
        print(address, flush=True)
        say("Open that address if no page appears. Press Ctrl-C to stop.")
        if browser:
            # Opening a browser can take until the browser is closed.
            threading.Thread(target=_open, args=[address], daemon=True).start()
        Server(token_holders_only(create_app(site), token, port), site.referee).run([listener])


def _listen(port: int) -> socket.socket:
    try:
        listener = socket.create_server((HOST, port))
    except OSError:
        say(f"Port {port} is not free, so this is another.")
        listener = socket.create_server((HOST, 0))
    # Connections inherit it. Without it each small answer waits 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _open(address: str) -> None:
    """By way of a file in a private folder, since every user can see a browser's command line."""
    with TemporaryDirectory(prefix="pipeline-") as folder:
        page = Path(folder, "open.html")
        page.write_text(f'<!doctype html><meta http-equiv="refresh" content="0; url={address}">')
        webbrowser.open(page.as_uri())
        time.sleep(_SECONDS_TO_OPEN)
