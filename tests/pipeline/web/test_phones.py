"""The game's controls keep still and in sight, in a real browser."""

import pytest
from playwright.sync_api import expect

from pipeline.web.cards import Card
from tests.pipeline.web.support import LINE, SMALL, Player, site_with

CARDS = [
    Card("Intermediate 10", "Intermediate", f"{SMALL} rules=solo"),
    Card("a/very/long/name/" * 5, "Advanced", LINE),
    Card("bad", "Expert", None, "a long complaint " * 40),
]


@pytest.fixture(params=[(320, 568), (390, 720), (568, 320), (1000, 640)], ids=str)
def player(request, host, visit):
    size = dict(zip(("width", "height"), request.param, strict=True))
    return Player(visit(host(site_with(CARDS)), viewport=size, has_touch=True))


def boxes(player):
    return player.page.locator(".controls button, #previous, #next").evaluate_all(
        "buttons => buttons.map(button => button.getBoundingClientRect().toJSON())"
    )


def test_the_controls_keep_still_and_a_double_tap_gives_nothing_away(player):
    page, first = player.page, boxes(player)
    assert max(box["bottom"] for box in first) <= page.viewport_size["height"]
    assert page.evaluate("document.body.scrollWidth") <= page.viewport_size["width"]
    player.click("b3", "c2")
    player.hears("Dead end")
    assert boxes(player) == first
    player.press("Hint")
    offer = player.button("Go back 1 move")
    expect(offer).to_be_in_viewport(ratio=1)
    assert boxes(player) == first
    box = offer.bounding_box()
    for _ in range(2):
        page.touchscreen.tap(box["x"] + box["width"] / 2, box["y"] + box["height"] - 2)
        player.hears("At the start")
    expect(page.locator("#moves [aria-current]")).to_have_count(0)
    for news in ("5 pieces", "a long complaint"):
        player.press("Next")
        player.hears(news)
        assert boxes(player) == first


def test_a_paste_error_shows_beside_its_button(player):
    player.press("Open or paste a board")
    player.page.get_by_role("textbox").fill("8/8/8/N7/1B1R4/P7/8 w - - 0 1")
    button = player.button("Load").bounding_box()
    player.press("Load")
    error = player.page.get_by_role("alert")
    expect(error).to_contain_text("a full FEN has 8 ranks, but this has 7")
    expect(error).to_be_in_viewport(ratio=1)
    assert player.button("Load").bounding_box() == button
    assert error.bounding_box()["y"] == button["y"]
