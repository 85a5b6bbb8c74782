"""The commands as processes, and what the server refuses."""

import mimetypes
import signal
import socket
import subprocess
import sys

import httpx
import pytest

from pipeline.web.guard import MAX_BODY_BYTES
from tests.pipeline.web.support import ENDLESS, SMALL, site_of


@pytest.fixture
def client(host):
    with httpx.Client(base_url=host(site_of(SMALL)), trust_env=False) as client:
        yield client


def test_foreign_hosts_and_origins_are_refused(client):
    port = client.base_url.port
    for name, value, status in [
        ("Host", f"localhost:{port}", 200),
        ("Host", "LocalHost", 200),
        ("Host", "[::1]:9", 200),
        ("Host", "example.test", 400),
        ("Host", f"localhost.example.test:{port}", 400),
        ("Origin", f"http://127.0.0.1:{port}", 200),
        ("Origin", f"http://127.0.0.1:{port + 1}", 403),
        ("Origin", "http://example.test", 403),
        ("Origin", "null", 403),
    ]:
        response = client.get("/", headers={name: value})
        assert response.status_code == status, value
        assert "default-src 'self'" in response.headers["content-security-policy"]


def test_an_oversized_body_is_refused_whether_or_not_it_declares_its_length(client):
    body = b"#" * MAX_BODY_BYTES + b"\n"
    for route in ("read", "position", "advice"):
        for content in (body, iter([body])):
            assert client.post(f"/api/chess/{route}", content=content).status_code == 413
    assert client.post("/api/chess/read", content=SMALL.ljust(MAX_BODY_BYTES, "\n")).is_success


def test_a_script_is_a_script_whatever_the_system_says_and_is_sent_only_once(host):
    mimetypes.add_type("text/plain", ".js")
    address = f"{host(site_of(SMALL))}/static/api.js"
    headers = httpx.get(address, trust_env=False).headers
    assert headers["content-type"].startswith("text/javascript")
    again = httpx.get(address, headers={"If-None-Match": headers["etag"]}, trust_env=False)
    assert again.status_code == 304


def test_no_path_that_a_request_names_is_read(client, cli):
    board = cli.write("private.txt", SMALL)
    assert client.get("/static/base.css").status_code == 200
    assert client.get("/static/%2e%2e/app.py").status_code == 404
    assert client.get(f"/static/{board}").status_code == 404
    assert client.post("/api/chess/read", params={"name": str(board)}).status_code == 400


def test_bad_requests_get_their_cause(client):
    for play, cause in [
        ({"instance": SMALL, "moves": ["Ra3xc2"]}, "'Ra3xc2' is not a legal capture here"),
        ({"instance": "water 4 0"}, "capacity must be positive, got 0"),
        ({}, "instance is missing"),
    ]:
        for route in ("position", "advice"):
            response = client.post(f"/api/chess/{route}", json=play)
            assert (response.status_code, response.text) == (400, cause)
    assert client.get("/api/chess/cards/0").status_code == 404


def test_chess_takes_a_free_port_and_stops_during_a_search(cli):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        port = busy.getsockname()[1]
        options = "--port", port, "--timeout", 600, "--no-browser"
        process = cli.start("chess", cli.write("a.txt", SMALL), *options)
        address = process.stdout.readline()
    assert address.startswith("http://127.0.0.1:")
    assert f":{port}/" not in address
    base, token = address.strip().split("?")

    with httpx.Client(base_url=base, params=token, trust_env=False, timeout=60) as client:
        with socket.create_connection(("127.0.0.1", client.base_url.port)) as cut_short:
            cut_short.sendall(
                f"POST /api/chess/read?{token} HTTP/1.1\r\nHost: localhost\r\n"
                "Content-Length: 9\r\n\r\nR".encode()
            )
        body = f'{{"instance": "{ENDLESS}"}}'
        with socket.create_connection(("127.0.0.1", client.base_url.port)) as waiting:
            waiting.sendall(
                f"POST /api/chess/advice?{token} HTTP/1.1\r\nHost: localhost\r\n"
                f"Content-Type: application/json\r\nContent-Length: {len(body)}\r\n"
                f"\r\n{body}".encode()
            )
            assert client.get("/api/chess/cards/1").json()["instance"] == SMALL
            process.send_signal(signal.SIGINT)
            _, stderr = process.communicate(timeout=60)
    assert process.returncode == 130
    assert "Traceback" not in stderr


def test_a_bad_board_gets_the_message_of_solve(cli):
    cli.write("bad.txt", "N . .\n. Z .\nR . B\n")
    message = cli("chess", "bad.txt", "--no-browser", code=1).stderr.strip()
    cli("solve", "bad.txt", code=1)
    assert "'Z'" in message
    assert cli.json("report")[0]["message"].endswith(message)


def test_describing_the_commands_imports_no_web_library():
    script = (
        "import sys, pipeline.cli.play, pipeline.cli.serve;"
        "print(sorted({'fastapi', 'starlette', 'uvicorn'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "[]\n"
