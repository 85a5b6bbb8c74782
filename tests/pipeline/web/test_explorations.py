"""What `explore` stored, on the pages."""

from decimal import Decimal

import httpx
from playwright.sync_api import expect

from models.records import Space
from tests.pipeline.benchmarking.comparing.support import CLOCKS
from tests.pipeline.web.archives import PHONE, add_exploration

MARKUP = "<img src=x onerror=alert(1)>"


def test_a_store_of_explorations_leads_to_the_counts_from_both_origins(cli, served, visit):
    cli.write("cake.txt", "fruitcake ba c - word=abc")
    found = {
        origin: cli.json("explore", "cake.txt", "--from", origin, "-j", 1)[0]
        for origin in ("goal", "start")
    }
    page = visit(served)
    expect(page.get_by_text("no results of pipeline solve")).to_be_visible()
    page.get_by_role("link", name="Runs").click()
    page.get_by_role("link", name="Explorations").click()
    page.get_by_role("link", name="fruitcake").first.click()
    expect(page.get_by_text("explored only")).to_be_visible()
    for origin, row in found.items():
        part, layers = page.locator(f"#from-{origin}"), row["layers"]
        counts = [row[name] for name in ("states", "dead", "solutions") if row[name] is not None]
        facts = [*map(str, counts), f"{len(layers) - 1} moves", str(layers[-1])]
        if origin == "goal":
            facts.insert(2, "5 moves")
        expect(part.get_by_role("definition")).to_have_text(facts)
        expect(part.get_by_role("img", name="Positions at each distance")).to_be_visible()
        expect(part.locator("td:last-child")).to_have_text(list(map(str, layers)))
        expect(part.locator(".farthest code")).to_have_text(row["farthest"])
        letters = [
            letter for position in row["farthest"] for letter in position if letter.isalpha()
        ]
        expect(part.locator(".piece")).to_have_text(letters)


def test_vast_counts_are_exact_and_fit_a_phone(store, served, visit):
    layers, solutions = [1, 10**9, *[3] * 100_000], 7**9000
    space = Space(sum(layers), layers, 0, solutions, [MARKUP], ["unloaded 1"], [f"{MARKUP}\n."], 0)
    add_exploration(store, {"unloaded 2": space})
    page = visit(f"{served}/instances/1", viewport=PHONE)
    page.get_by_text("The exact number of solutions").click()
    expect(page.get_by_text(str(Decimal(solutions)), exact=True)).to_be_visible()
    expect(page.get_by_text("Farthest positions: 1 of 3")).to_be_visible()
    expect(page.get_by_text(MARKUP)).to_have_count(2)  # Drawn, and on one line.
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
    rows = httpx.get(f"{served}/instances/1/layers.csv", trust_env=False).text.split()
    assert rows[1:] == [f"{distance},{count}" for distance, count in enumerate(layers)]
    page.goto(f"{served}/explorations")
    expect(page.get_by_role("cell", name="about 7.63e+7605")).to_be_visible()


def test_explore_runs_show_their_failures_and_are_not_compared(store, served, visit):
    hopeless = Space(10, [], 10, 0, [], [], [], None)
    for spaces in ({CLOCKS[0]: None, CLOCKS[1]: hopeless}, {CLOCKS[0]: None}, {}):
        add_exploration(store, spaces)
    page = visit(f"{served}/runs")
    expect(page.get_by_role("button", name="Compare")).to_have_count(0)
    page.get_by_role("link", name="1 timeout").last.click()
    page.get_by_role("link", name="clock").click()
    expect(page.get_by_text("exploration unfinished")).to_be_visible()
    for address, words in [
        ("/instances/1", "reached 9 states"),
        ("/instances/2", "No goal can be reached"),
        ("/runs/1", "of 2 explorations"),
        ("/runs/3", "No explorations"),
        ("/?run=1", "is of explore, which solves nothing"),
        ("/compare?a=1&b=2", "run 1 explored, and only"),
    ]:
        page.goto(served + address)
        expect(page.get_by_text(words)).to_be_visible()


def test_the_list_has_what_stands_with_its_source_and_sorts(cli, served, visit):
    cli.write("a.txt", "clock 9 1 2")
    cli.write("b.txt", "clock 100 1 2")
    cli.write("bad.txt", "clock x")
    cli("explore", "a.txt", "b.txt", "bad.txt", "-j1", code=1)
    cli("explore", "a.txt", "--force", "-j1")
    page = visit(f"{served}/explorations")
    sources = page.locator("bdi")
    expect(sources).to_contain_text(["b.txt", "a.txt"])
    expect(sources).to_have_count(2)
    for names in ["b.txt", "a.txt"], ["a.txt", "b.txt"]:  # As text, 9 would follow 100.
        page.get_by_role("link", name="states").click()
        expect(sources).to_contain_text(names)
    page.get_by_role("link", name="Runs").click()
    page.get_by_role("link", name="1 invalid").click()
    expect(sources).to_contain_text(["bad.txt"])
