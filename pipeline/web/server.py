"""Running the application on loopback until Ctrl-C."""

import logging
import socket
import threading
import webbrowser

import uvicorn
from fastapi import FastAPI

from pipeline.terminal import say

HOST = "127.0.0.1"


class Server(uvicorn.Server):
    def __init__(self, app: FastAPI) -> None:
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
        for connection in list(self.server_state.connections):
            connection.transport.abort()
        await super().shutdown(sockets)


def run(app: FastAPI, port: int, *, browser: bool) -> None:
    with _listen(port) as listener:
        address = f"http://{HOST}:{listener.getsockname()[1]}/"
        print(address, flush=True)
        say("Press Ctrl-C to stop.")
        if browser:
            # Opening a browser can take until the browser is closed.
            threading.Thread(target=_open, args=[address], daemon=True).start()
        Server(app).run([listener])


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
    if not webbrowser.open(address):
        say("No browser was found: open that address in one.")
