"""The results browser, on a store that `pipeline solve` made."""

import html
import re
import shutil

import httpx
import pytest
from playwright.sync_api import expect

from models.database import open_store
from pipeline.web import results
from tests.pipeline.web.archives import site_over
from tests.pipeline.web.support import SMALL, Player
from tests.support import Cli

HUGE = 10**99
MARKUP = "<img src=x onerror=alert(1)>"
INSTANCES = [
    "clock 15 2 14",
    "water 4 5 3",
    "fruitcake ba c - word=abc",
    SMALL,
    "countdown 3",
    f"water {4 * HUGE + 4} {5 * HUGE + 5} {3 * HUGE + 3}",
    f"clock {HUGE + 7} {HUGE + 5} {HUGE + 6}",
    "clock 30000 1 12346",
    "water 3 4 6",
    *(f"clock {hours} 1 {hours // 2}" for hours in range(100, 160)),
]
PLUGIN = """
from solver import Puzzle

class Countdown(Puzzle):
    name = "countdown"
    def __init__(self, count): self.count = count
    @classmethod
    def parse(cls, words, options): return cls(int(words[0]))
    def arguments(self): return str(self.count)
    def start(self): return self.count
    def moves(self, state): yield "<tick>", state - 1
    def is_goal(self, state): return state == 0
    def format_state(self, state): return f"<b>{state}</b>"
"""


@pytest.fixture(scope="module")
def solved(tmp_path_factory):
    """The command, in a folder whose store holds INSTANCES under the ids 1, 2, 3..."""
    cli = Cli(tmp_path_factory.mktemp("solved"))
    cli.write("in/all.txt", "\n".join(INSTANCES))
    cli.write(f"in/z{MARKUP}.txt", f"water {MARKUP}")
    cli.write("countdown.py", PLUGIN)
    cli("solve", "in", "--plugin", "countdown.py", "--label", MARKUP, "-j", 1, code=1)
    return cli


@pytest.fixture
def serve(solved, host):
    stores = []

    def start(*plugins, folder=solved.folder):
        stores.append(open_store(str(folder / "results.db")))
        return host(site_over(stores[-1], *(solved.folder / plugin for plugin in plugins)))

    yield start
    for store in stores:
        store.close()


@pytest.fixture
def client(serve):
    with httpx.Client(base_url=serve(), trust_env=False) as client:
        yield client


def listed(response):
    return [int(id) for id in re.findall(r'class="cut" href="/instances/([0-9]+)', response.text)]


def test_the_table_lists_what_report_does(client, solved):
    query = {"puzzle": "clock", "status": "solved", "min_length": 2, "max_length": 77}
    query |= {"source": "all.*", "run": MARKUP, "sort": "-length"}
    arguments = [f"--{name.replace('_', '-')}={value}" for name, value in query.items()]
    pages = [client.get("/", params={**query, "page": page}) for page in (1, 2, 3)]
    expected = [row["id"] for row in solved.json("report", *arguments)]
    assert [listed(page) for page in pages] == [expected[:50], expected[50:], []]
    assert all(f"{len(expected)} results" in page.text for page in pages)


@pytest.mark.parametrize(
    ("address", "status", "cause"),
    [
        ("/?sort=id;drop", 400, "cannot sort by 'id;drop'"),
        ("/?min_length=x", 400, "min_length must be a whole number, got 'x'"),
        ("/?status=won", 400, "status must be 'solved', 'unsolvable', "),
        ("/?run=99", 400, "no run has the id or label '99'"),
        (f"/?page={HUGE}", 400, "page must be at most "),
        (f"/instances/{HUGE}", 400, "id must be at most 9,223,372,036,854,775,807"),
        ("/instances/999", 404, "has no instance 999"),
        ("/instances/9/solution.txt", 404, "instance 9 has no solution"),
        ("/instances/5/solution.txt", 400, "--plugin"),
    ],
)
def test_a_bad_address_gets_its_cause(client, address, status, cause):
    response = client.get(address)
    assert response.status_code == status
    assert cause in html.unescape(response.text)


def test_the_download_is_what_export_writes(client, solved):
    assert client.get("/instances/8/solution.txt").text == solved("export", 8, "-").stdout


def test_any_page_of_a_long_solution_can_be_read_in_any_order(client):
    for start in (12300, 0, 3950, 4000, 12345, 12346):
        steps = client.get("/instances/8/steps", params={"start": start}).json()
        hours = range(start + 1, min(start + 100, 12346) + 1)
        assert [step["state"] for step in steps] == [str(hour) for hour in hours]


def test_filtering_sorting_and_paging_in_the_browser(serve, visit, monkeypatch):
    monkeypatch.setattr(results, "_QUICKLY_COUNTED", 10)
    page = visit(serve())
    expect(page.get_by_text("1\N{EN DASH}50 of 70 results")).to_be_visible()
    page.get_by_role("link", name="Next").click()
    expect(page.get_by_role("row").last).to_contain_text(f"z{MARKUP}.txt")
    page.get_by_label("Puzzle").select_option("clock")
    page.get_by_role("button", name="Filter").click()
    page.get_by_role("link", name="Length").click()
    expect(page.get_by_role("columnheader", name="Length")).to_have_attribute(
        "aria-sort", "descending"
    )
    expect(page.get_by_text("of 63 results")).to_be_visible()
    page.get_by_role("row").nth(1).get_by_role("link").last.click()
    expect(page.locator(".caption")).to_contain_text("Now: 1 ")  # The script is listening.
    page.get_by_label("Go to step").fill("12000")
    page.keyboard.press("Enter")
    expect(page.locator(".caption")).to_contain_text("Now: 12001 ")
    expect(page.get_by_role("row").last).to_contain_text(MARKUP)


def test_the_table_follows_a_batch(serve, visit, solved, cli):
    shutil.copy(solved.folder / "results.db", cli.folder)
    page = visit(serve(folder=cli.folder) + "/?sort=-id")
    cli("solve", cli.write("new.txt", "clock 77 7 17"), "-j", 1)
    expect(page.get_by_role("row").nth(1)).to_contain_text("clock 77 7 17")


def test_every_puzzle_is_replayed_as_a_drawing_with_exact_numbers(serve, visit):
    address = serve("countdown.py")
    page = visit(address)
    for id, part, start, goal in [
        (1, ".caption", ["Now: 2 "], ["Now: 14 "]),
        (2, ".level", ["0 of 5", "0 of 3"], ["4 of 5", "3 of 3"]),
        (3, "[aria-label='tower A, a b c']", [], [""]),
        (5, ".text-form", ["<b>3</b>"], ["<b>0</b>"]),
        (6, ".level", ["0 of", "0 of"], [f"{4 * HUGE + 4} of", f"{3 * HUGE + 3} of"]),
        (7, ".caption", [f"Now: {HUGE + 5} "], [f"Now: {HUGE + 6} "]),
    ]:
        page.goto(f"{address}/instances/{id}")
        expect(page.locator(part)).to_contain_text(start)
        page.get_by_label("Speed").select_option("Fast")
        page.get_by_role("button", name="Animate").click()
        expect(page.get_by_role("button", name="Last")).to_be_disabled()
        expect(page.locator(part)).to_contain_text(goal)


def test_a_chess_solution_is_stepped_through_and_then_played(serve, visit):
    player = Player(visit(serve() + "/instances/4"))
    player.press("Last")
    player.sees("b3, bishop")
    player.press("Previous")
    player.hears("Step 1 of 2: Ra3xb3")
    player.sees("b3, rook", "c2, bishop")
    player.press("Play")
    player.hears("Capture with every move")
    player.click("a3", "b3", "c2", "b3")
    player.hears("Solved")


def test_without_its_plugin_a_page_says_what_to_pass(client):
    page = client.get("/instances/5").text
    assert "the rules of countdown" in page
    assert "--plugin" in page


def test_serve_leaves_the_store_as_it_was_and_makes_none(solved, cli):
    assert "no store" in cli("serve", "--no-browser", code=2).stderr
    store = solved.folder / "results.db"
    before = store.read_bytes()
    process = cli.start("serve", "--db", store, "--port", 0, "--no-browser")
    address = process.stdout.readline().strip()
    assert listed(httpx.get(address, trust_env=False)) == list(range(1, 51))
    process.terminate()
    process.wait()
    assert store.read_bytes() == before
    assert not list(cli.folder.iterdir())
