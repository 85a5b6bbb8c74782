import re

import httpx
import pytest
from playwright.sync_api import expect

from models.database import Access, open_store
from models.queries.runs import RunStatus
from pipeline.plugins import load_rulebook
from pipeline.web.cards import own_deck
from pipeline.web.site import Archive, Site
from solver import Limits
from tests.pipeline.comparing.support import CLOCKS, JUGS, add_run, each

MARKUP = "<b>new</b>"


@pytest.fixture
def address(host, tmp_path):
    with open_store(str(tmp_path / "results.db"), Access.CREATE) as store:
        add_run(store, each(JUGS), label="jugs")
        add_run(store, each(CLOCKS, 2), label="old")
        add_run(store, each(CLOCKS, 1), label=MARKUP)
        yield host(Site(own_deck({}), Limits(), archive=Archive(store, load_rulebook())))


def test_the_runs_page_shows_the_trend_and_leads_to_a_comparison(address, visit):
    page = visit(f"{address}/runs")
    expect(page.get_by_role("img", name="Trend over bench runs")).to_be_visible()
    expect(page.get_by_role("cell", name=MARKUP)).to_be_visible()
    page.get_by_role("button", name="Compare").click()
    expect(page.get_by_role("heading", name="Verdict: faster")).to_be_visible()
    expect(page.get_by_role("img", name="A against B")).to_be_visible()


def test_a_run_has_its_charts_and_a_wrong_address_its_cause(address):
    with httpx.Client(base_url=address, trust_env=False, timeout=60) as client:
        assert "Cactus plot" in client.get("/runs/jugs").text
        assert client.get("/compare?a=1&b=nothing").status_code == 404
        apart = client.get("/compare?a=jugs&b=old")
    assert (apart.status_code, "no instance in common" in apart.text) == (400, True)


@pytest.mark.parametrize(("query", "followed"), [("", ["5"]), ("?run=4", ["4"]), ("?run=1", [])])
def test_the_table_announces_only_the_runs_that_add_to_it(address, tmp_path, query, followed):
    with open_store(str(tmp_path / "results.db"), Access.CREATE) as store:
        for kind in ("bench", "solve"):
            add_run(store, each(JUGS), kind=kind, status=RunStatus.RUNNING)
    for path in ("/", "/results/table"):
        text = httpx.get(f"{address}{path}{query}", trust_env=False).text
        assert re.findall(r"Run (\d+) is in progress", text) == followed


def test_a_phone_shows_lengths_and_legible_charts(address, visit):
    page = visit(f"{address}/?run=1", viewport={"width": 375, "height": 700})
    expect(page.get_by_role("columnheader", name="Length")).to_be_in_viewport(ratio=1)
    page.goto(f"{address}/runs")
    label = page.get_by_role("img", name="Trend over bench runs").get_by_text("bfs")
    assert label.bounding_box()["height"] >= 11
