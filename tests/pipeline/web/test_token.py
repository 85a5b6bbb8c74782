"""Only the user who started a server can open it."""

import signal
from pathlib import Path

import httpx
import pytest
from playwright.sync_api import expect

from tests.pipeline.cluster.support import closed_port
from tests.pipeline.web.support import SMALL, Player
from tests.support import wait_for


@pytest.fixture
def start(cli):
    def start(*command, port=0):
        process = cli.start(*(command or ["chess", "--no-browser"]), "--port", port)
        return process, process.stdout.readline().strip()

    return start


def get(address, **options):
    return httpx.get(address, trust_env=False, timeout=60, **options)


def test_nothing_is_served_without_the_token_or_its_cookie(cli, start):
    cli("solve", cli.write("a.txt", "water 4 5 3"))
    base = (address := start("serve", "--no-browser")[1]).partition("?")[0]
    cookies = get(address).raise_for_status().cookies
    (name,) = cookies
    for path in "", "instances/1/solution.txt", "api/chess/cards/1", "static/base.css":
        assert get(base + path, cookies=cookies).status_code == 200
        for query in "", "?token=", "?token=é", f"?token={cookies[name]}":
            refusal = get(base + path + query, headers={"Cookie": f"{name}=é".encode()})
            assert (refusal.status_code, refusal.cookies) == (403, {})
            assert "?token=…" in refusal.text
    assert httpx.post(f"{base}api/chess/progress/reset-deck", trust_env=False).status_code == 403


def test_a_cookie_outlasts_a_restart_and_opens_no_other_port(start):
    process, address = start(port=(port := closed_port()))
    cookies, elsewhere = get(address).cookies, start()[1]
    assert address.partition("token=")[2] not in str([*cookies.items()])
    assert get(elsewhere.partition("?")[0], cookies=cookies).status_code == 403
    assert set(get(elsewhere).cookies).isdisjoint(cookies)
    process.terminate()
    process.wait()
    assert start(port=port)[1] == address
    assert get(address.partition("?")[0], cookies=cookies).status_code == 200


def test_a_token_that_others_could_read_or_guess_is_replaced(start, data_folder):
    file, tokens = data_folder / "token", set()
    for spoil in lambda: None, lambda: file.chmod(0o644), lambda: file.write_text(""):
        spoil()
        tokens.add(token := start()[1].partition("token=")[2])
        assert (file.read_text(), file.stat().st_mode & 0o777) == (token, 0o600)
    assert len(tokens) == 3


def test_a_data_folder_that_cannot_be_made_costs_only_the_bookmarks(cli, start):
    cli.env["PIPELINE_DATA"] = str(cli.write("a file", ""))
    process, address = start()
    assert [get(each).status_code for each in (address, address.partition("?")[0])] == [200, 403]
    process.terminate()
    assert "will not outlast the server" in process.communicate()[1]


def test_the_browser_gets_in_with_no_token_on_its_command_line(cli, start, browser):
    cli.env["BROWSER"] = str(cli.write("browser", '#!/bin/sh\necho "$@" > new && mv new opened\n'))
    (cli.folder / "browser").chmod(0o755)
    process, address = start("chess", cli.write("a.txt", SMALL))
    wait_for((cli.folder / "opened").exists)
    opened = (cli.folder / "opened").read_text().strip()
    assert address.partition("token=")[2] not in opened
    folder = Path(opened.removeprefix("file://")).parent
    assert folder.stat().st_mode & 0o777 == 0o700

    with browser.new_context() as context:
        page, bookmark = context.new_page(), address.partition("?")[0]
        page.goto(bookmark)
        expect(page.get_by_role("heading")).to_have_text("Token needed")
        for place in opened, bookmark:
            page.goto(place)
            Player(page).sees("a3, rook", "b3, bishop", "c2, bishop")
    process.send_signal(signal.SIGINT)
    process.wait()
    assert not folder.exists()
