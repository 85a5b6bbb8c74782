import os
import shutil
import socket
import threading

import pytest
from playwright.sync_api import expect, sync_playwright

from models.database import Access, open_store
from pipeline.web.app import create_app
from pipeline.web.server import HOST, Server
from tests.pipeline.web.archives import site_over
from tests.support import unavailable

_BROWSER_NAMES = (
    "chromium-headless-shell",  # It opens a tab for a fifth of the work, since it has no window.
    *("chromium", "chromium-browser", "google-chrome", "google-chrome-stable"),
)
_OFFLINE_FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
]


@pytest.fixture(scope="package")
def browser():
    found = (shutil.which(name) for name in _BROWSER_NAMES)
    path = os.environ.get("PIPELINE_CHROMIUM") or next(filter(None, found), None)
    if not path:
        unavailable("no Chromium on PATH or in PIPELINE_CHROMIUM")
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=_OFFLINE_FLAGS)


@pytest.fixture
def visit(browser):
    """Opens an address in a new tab. A script error, or a request elsewhere, fails the test."""
    contexts, faults = [], []

    def open_tab(address, **options):
        defaults = {"viewport": {"width": 1000, "height": 640}, "reduced_motion": "reduce"}
        contexts.append(browser.new_context(**defaults | options))
        page = contexts[-1].new_page()
        page.on("pageerror", faults.append)
        page.on("request", lambda sent: HOST in sent.url or faults.append(sent.url))
        page.goto(address)
        return page

    yield open_tab
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture
def host():
    """Serves a Site on a free port, and gives its address."""
    running = []

    def start(site):
        listener = socket.create_server((HOST, 0))
        server = Server(create_app(site), site.referee)
        thread = threading.Thread(target=server.run, args=[[listener]])
        thread.start()
        running.append((server, thread))
        return f"http://{HOST}:{listener.getsockname()[1]}"

    yield start
    for server, thread in running:
        server.should_exit = True
        thread.join()


@pytest.fixture
def store(tmp_path):
    """The one that the `cli` fixture's commands use."""
    with open_store(str(tmp_path / "results.db"), Access.CREATE) as opened:
        yield opened


@pytest.fixture
def served(store, host):
    """The address of the pages over `store`."""
    return host(site_over(store))
