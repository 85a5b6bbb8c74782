import re

import httpx
import pytest
from playwright.sync_api import expect

from models.queries.runs import RunStatus
from tests.pipeline.benchmarking.comparing.support import CLOCKS, JUGS, add_run, each
from tests.pipeline.web.archives import PHONE, add_solve

MARKUP = "<b>new</b>"


@pytest.fixture
def address(store, served):
    add_run(store, each(JUGS), label="jugs")
    add_run(store, each(CLOCKS, 2), label="old")
    add_run(store, each(CLOCKS, 1), label=MARKUP)
    return served


def test_the_runs_page_shows_the_trend_and_leads_to_a_comparison(address, visit):
    page = visit(f"{address}/runs")
    expect(page.get_by_role("img", name="Trend over bench runs")).to_be_visible()
    expect(page.get_by_text("Each engine is measured against itself")).to_be_visible()
    expect(page.get_by_role("cell", name=MARKUP)).to_be_visible()
    page.get_by_role("button", name="Compare").click()
    expect(page.get_by_role("heading", name="Verdict: faster")).to_be_visible()
    expect(page.get_by_role("img", name="A against B")).to_be_visible()


def test_a_disagreement_leads_to_its_instance(address, store, visit):
    add_run(store, each(CLOCKS[:1], moves="y x"))
    page = visit(f"{address}/compare?a=3&b=4")
    page.get_by_role("link", name="2 moves", exact=True).click()
    expect(page.get_by_role("heading", name=CLOCKS[0])).to_be_visible()
    expect(page.get_by_text("2 moves in run 3")).to_be_visible()


def test_the_latest_runs_are_offered_and_a_pair_that_shares_nothing_has_a_way_back(
    address, store, visit
):
    add_run(store, each(CLOCKS, 9), kind="solve")
    add_run(store, each(["clock 99 1 3"]))
    page = visit(f"{address}/runs")
    assert [page.get_by_label(side, exact=True).input_value() for side in "AB"] == ["3", "5"]
    page.get_by_role("button", name="Compare").click()
    expect(page.get_by_text("no instance in common")).to_be_visible()
    page.get_by_role("link", name="Runs", exact=True).click()
    page.get_by_label("B", exact=True).select_option("4")
    page.get_by_role("button", name="Compare").click()
    expect(page.get_by_role("heading", name="Verdict: incomparable")).to_be_visible()
    expect(page.get_by_role("main")).not_to_contain_text(re.compile("faster|slower|less time"))


def test_failures_show_beside_their_run_and_lead_to_their_rows(store, served, visit, cli):
    add_solve(store, *each(CLOCKS[:2], status="timeout"), *each(JUGS), invalid="no such jug")
    page = visit(f"{served}/runs", viewport=PHONE)
    expect(page.get_by_role("link", name="1 invalid")).to_be_in_viewport(ratio=1)
    page.get_by_role("link", name="2 timeout").click()
    expect(page.get_by_text("of 2 results")).to_be_visible()
    assert re.search("finished +3 ", cli("runs").stdout)


def test_a_run_has_its_charts_and_a_wrong_address_its_cause(address):
    with httpx.Client(base_url=address, trust_env=False, timeout=60) as client:
        assert "Cactus plot" in client.get("/runs/jugs").text
        assert client.get("/compare?a=1&b=nothing").status_code == 404
        apart = client.get("/compare?a=jugs&b=old")
    assert (apart.status_code, "no instance in common" in apart.text) == (400, True)


@pytest.mark.parametrize(("query", "followed"), [("", ["5"]), ("?run=4", ["4"]), ("?run=1", [])])
def test_the_table_announces_only_the_runs_that_add_to_it(address, store, query, followed):
    for kind in ("bench", "solve", "explore"):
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
