"""`serve` as a process, while a cluster fills SQLite or the local pool fills PostgreSQL."""

import httpx
import pytest
from playwright.sync_api import expect

from models.records import Space
from tests.models.conftest import location, make_database, server, store  # noqa: F401
from tests.pipeline.benchmarking.comparing.support import add_run, each
from tests.pipeline.web.archives import add_exploration
from tests.support import ROOT

pytest.importorskip("distributed")


def test_the_pages_follow_a_batch_and_then_show_all_of_it(cli, visit, location, store):  # noqa: F811
    serving = cli.start("serve", "--db", location, "--port", 0, "--no-browser")
    cli.write("in/Quick.txt", "water 4 5 3")
    cli.write("in/bad.txt", "water x")
    cli.write("in/slow.txt", "trouble wait 1")
    plugin = "--plugin", ROOT / "tests/pipeline/faults/trouble.py"
    cluster = () if location.startswith("postgresql") else ("--cluster", "local")
    solving = cli.start("solve", "in", *plugin, "--db", location, *cluster, "-j", 2)
    address = serving.stdout.readline().strip()
    page = visit(address)
    expect(page.get_by_text("Run 1 is in progress")).to_be_visible()
    expect(page.locator("#results a.cut")).to_have_text(["water 4 5 3"], timeout=120_000)
    cli.write("go", "")
    expect(page.locator("#results a.cut")).to_have_text(["water 4 5 3", "trouble wait 1"])
    expect(page.get_by_text("is in progress")).to_have_count(0)
    assert solving.wait() == 1

    add_run(store, each(["water 4 5 3"], moves="fill(1)"))
    add_exploration(store, {"water 4 5 3": Space(3, [1, 2], 0, 1, ["0 0"], [], ["0 0"], 1)})
    with httpx.Client(base_url=address.partition("?")[0], trust_env=False, timeout=120) as client:
        client.get(address)
        for path, words in [
            ("/?find=quick&sort=newest", " 1 result, newest first"),
            ("/?sort=newest&status=invalid&status=solved", "3 results"),
            ("/?status=crashed", "listed only under its run"),
            ("/", "<option>trouble</option>"),
            ("/runs", "1 invalid"),
            ("/runs/1", "must be a whole number"),
            ("/compare?a=1&b=2", "Verdict: disagree"),
            ("/explorations?status=explored", " 1 exploration"),
            ("/instances/1", "Positions at each distance"),
            ("/instances/1/solution.txt", "pour(1,2)"),
        ]:
            assert words in client.get(path).raise_for_status().text, path
