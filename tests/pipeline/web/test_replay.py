"""Stepping through a solution, and whether what is drawn is what is stored."""

import httpx
import pytest
from playwright.sync_api import expect

from models.queries.deletion import Target, delete_doomed
from models.records import Space
from tests.pipeline.benchmarking.comparing.support import attempt
from tests.pipeline.web.archives import PHONE, add_exploration, add_solve, site_over

UNDRAWABLE = """
import os, time
from solver import Puzzle

class Count(Puzzle):
    name = "count"
    parse = classmethod(lambda cls, words, options: cls())
    arguments, start = lambda self: "up", lambda self: 0
    moves, is_goal = lambda self, state: [("on", 1)], lambda self, state: state == 1
    draw_state = lambda self, state: {}
"""


@pytest.fixture
def page(store, served, visit):
    add_solve(store, attempt("clock 1000 1 251", moves=" ".join(["forward"] * 250)))
    return visit(f"{served}/instances/1")


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def test_the_list_says_that_there_are_more_steps_and_a_reload_keeps_the_place(page):
    expect(page.get_by_text("0\N{EN DASH}99 of 250")).to_be_visible()
    for _ in range(2):
        press(page, "Later steps")
        expect(page.get_by_role("button", name="Earlier steps")).to_be_enabled()
    expect(page.get_by_text("200\N{EN DASH}250 of 250")).to_be_visible()
    expect(page.get_by_role("button", name="Later steps")).to_be_disabled()
    page.keyboard.press("ArrowRight")
    page.reload()
    expect(page.get_by_role("status")).to_have_text("Step 201 of 250: forward")
    assert "rotate(0.202turn)" in page.locator(".piece:has(.hand)").get_attribute("style")


def test_a_run_that_is_forgotten_in_mid_replay_is_said_to_be_gone(page, store):
    expect(page.get_by_role("status")).to_have_text("Step 0 of 250")
    with store.writing() as connection:
        delete_doomed(connection, Target(run_ids=[1]))
    press(page, "Last")
    expect(page.get_by_role("alert")).to_contain_text("This solution is no longer in the store.")
    press(page, "Next")
    expect(page.get_by_role("status")).to_have_text("Step 1 of 250: forward")


def test_water_fills_its_share_of_each_jug(store, served, visit):
    moves = "fill(1) pour(1,3) fill(1) fill(2) pour(2,3)"
    add_solve(store, attempt("water 26 1 25 100", moves=moves))
    page = visit(f"{served}/instances/1#step=5", viewport=PHONE)
    expect(page.locator(".level")).to_have_text(["1 of 1", "0 of 25", "26 of 100"])
    expect(page.get_by_text("not to scale")).to_be_visible()
    heights = "parts => parts.map(part => part.getBoundingClientRect().height)"
    glasses, water = (page.locator(name).evaluate_all(heights) for name in (".glass", ".water"))
    shares = [depth / glass for depth, glass in zip(water, glasses, strict=True)]
    assert shares == pytest.approx([1, 0, 0.26], abs=0.005)
    assert glasses[1] / glasses[2] == pytest.approx(0.25, abs=0.005)


@pytest.mark.parametrize(
    ("fault", "news"), [("os._exit(1)", "crashed"), ("time.sleep(600)", "--timeout")]
)
def test_a_plugin_that_cannot_be_drawn_leaves_the_server_running(cli, store, host, fault, news):
    add_solve(store, attempt("count up", moves="on"))
    add_exploration(store, {"count up": Space(2, [1, 1], 0, 1, ["0"], ["count up"], ["0"], 1)})
    site = site_over(store, cli.write("count.py", UNDRAWABLE.format(fault)), seconds=0.1)
    with httpx.Client(base_url=host(site), trust_env=False, timeout=60) as client:
        for path in "steps", "solution.txt":
            assert news in client.get(f"/instances/1/{path}").text
        assert "Farthest positions" in client.get("/instances/1").text
