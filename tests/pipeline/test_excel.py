"""Whatever gives CSV gives the same rows for Excel."""

import pytest
from fastapi.testclient import TestClient

from models.database import open_store
from pipeline.web.app import create_app
from tests.pipeline.web.archives import site_over
from tests.support import Cli


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("excel")
    (folder / "José.txt").write_text("water 4 5 3")
    for command in ("solve", "solve --force", "explore"):
        Cli(folder)(*command.split(), "José.txt", "-j1")
    return folder


@pytest.mark.parametrize(
    "command", ["report", "report --summary", "check", "compare 1 2", "explore José.txt"]
)
def test_commands(folder, command):
    calls = (
        Cli(folder).start(*command.split(), "--format", f, encoding=None) for f in ("csv", "excel")
    )
    plain, excel = (call.communicate()[0].decode() for call in calls)
    assert "," in plain
    assert excel == "\ufeff" + plain.replace("\n", "\r\n")


def test_the_download(folder):
    with open_store(str(folder / "results.db")) as store:
        site = site_over(store)
        get = TestClient(create_app(site), "http://127.0.0.1").get
        plain, excel = (get(f"/instances/1/layers.csv{query}") for query in ("", "?format=excel"))
        assert "format=excel" in get("/instances/1").text
    assert plain.content.startswith(b"distance,positions\n0,")
    assert excel.content == b"\xef\xbb\xbf" + plain.content.replace(b"\n", b"\r\n")
