"""Making moves, in a real browser."""

import pytest
from playwright.sync_api import expect

from tests.pipeline.web.support import LINE, LINE_WIN, SMALL, Player, site_of

PHONE = {"viewport": {"width": 360, "height": 700}, "has_touch": True, "is_mobile": True}


@pytest.fixture
def play(host, visit):
    return lambda instance, **options: Player(visit(host(site_of(instance)), **options))


def test_a_whole_game_by_clicks(play):
    player = play(SMALL)
    expect(player.square("c1")).to_have_attribute("aria-label", "c1, empty")
    player.click("c2", "a3")
    player.hears("The rook on a3 can capture b3")
    assert (player.marked("selected"), player.marked("target")) == (["a3"], ["b3"])
    player.click("b3")
    player.hears("2 pieces left")
    player.sees("b3, rook", "c2, bishop")
    assert (player.marked("last"), player.marked("selected")) == (["a3", "b3"], [])
    player.click("c2", "b3")
    player.hears("Solved")
    expect(player.page.get_by_role("listitem")).to_have_text(["Ra3xb3", "Bc2xb3"])


def test_a_whole_game_by_dragging_where_an_illegal_drop_goes_back(play):
    player = play(SMALL, reduced_motion="no-preference")
    player.drag("a3", "c2")
    player.hears("The rook on a3 cannot capture c2")
    player.page.wait_for_function("!document.getAnimations().length")
    box = player.page.locator("[href$='rook.svg']").bounding_box()
    middle = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    assert middle == pytest.approx(player.centre("a3"), abs=1)
    player.drag("a3", "b3")
    player.drag("c2", "b3")
    player.hears("Solved")


def test_a_whole_game_by_keyboard(play):
    player = play(SMALL)
    keyboard = player.page.keyboard
    keyboard.press("h")
    player.hears("Ra3xb3")
    for key in ("Tab", "Tab", "Tab", "Tab", "ArrowUp"):
        keyboard.press(key)
    expect(player.square("a3")).to_be_focused()
    for key in ("Enter", "ArrowRight", "Space", "u", "r", "End", "ArrowDown", "Enter"):
        keyboard.press(key)
    for key in ("ArrowLeft", "ArrowUp", "Enter"):
        keyboard.press(key)
    player.hears("Solved")
    expect(player.square("b3")).to_be_focused()


def test_a_whole_game_by_touch(play):
    player = play(SMALL, **PHONE)
    touch = player.page.context.new_cdp_session(player.page)
    for kind, square in (("touchStart", "a3"), ("touchMove", "b3"), ("touchEnd", None)):
        points = [dict(zip("xy", player.centre(square), strict=True))] if square else []
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    player.square("c2").tap()
    player.square("b3").tap()
    player.hears("Solved")


def test_no_click_is_lost_while_the_server_is_being_asked(play):
    player = play(LINE)
    player.page.evaluate(
        """squares => squares.forEach(
            square => document.querySelector(`[aria-label^="${square},"]`).click())""",
        [square for move in LINE_WIN for square in move[1:].split("x")],
    )
    player.hears("Solved in 4 moves")


def test_a_dead_end_and_a_restart_can_be_undone_and_outlive_a_reload(play):
    player = play(SMALL)
    expect(player.button("Undo")).to_be_disabled()
    player.click("b3", "c2")
    player.hears("Dead end")
    player.press("Restart")
    player.hears("Restarted")
    player.page.reload()
    player.sees("a3, rook", "b3, bishop", "c2, bishop")
    player.press("Undo")
    player.hears("Dead end")
    player.press("Undo")
    player.sees("a3, rook", "b3, bishop", "c2, bishop")
    player.press("Redo")
    player.hears("Redone. Dead end")
    player.page.reload()
    player.sees("a3, rook", "c2, bishop")


def test_solo_rules_show_the_captures_left(play):
    player = play(f"{LINE} rules=solo")
    counts = player.page.locator(".piece text")
    expect(counts).to_have_text(["2"] * 5)
    player.click("a1", "b1", "b1", "e1")
    expect(counts.filter(has_text="0")).to_have_count(1)
    expect(player.square("e1")).to_have_accessible_description("0 captures left")
    player.hears("Dead end")


def test_a_capture_that_solo_rules_forbid_is_refused_with_the_rule(play):
    player = play("chess RPPPK rules=solo")
    player.click("a1", "b1", "b1", "c1")
    player.drag("c1", "d1")
    player.hears("Under solo rules a piece captures at most twice.")
    player = play("chess RK/P1 rules=solo")
    player.drag("a2", "b2")
    player.hears("Under solo rules no king can be captured.")
    player.drag("a1", "a2")
    player.hears("The pawn on a1 cannot capture a2")
    player.click("a1", "b2")
    player.hears("no king can be captured. The king on b2 is selected.")
    player.sees("a2, rook", "b2, king", "a1, pawn")


def test_a_move_that_the_server_never_saw_is_taken_back(play):
    player = play(SMALL)
    player.page.context.set_offline(True)
    player.click("a3", "b3")
    player.hears("The server does not answer")
    player.sees("a3, rook", "b3, bishop", "c2, bishop")


def test_any_shape_fits_a_phone_with_square_squares(host, visit):
    shapes = {LINE: "g1", "chess " + "R/" * 25 + "R": "a1", "chess " + "26/" * 25 + "R24R": "z1"}
    address = host(site_of(*shapes))
    player = Player(visit(address, **PHONE))
    for number, corner in enumerate(shapes.values(), 1):
        player.page.goto(f"{address}/?card={number}")
        box = player.page.locator(f"[data-square={corner}]").bounding_box()
        assert box["width"] == pytest.approx(box["height"], abs=0.5)
        assert box["width"] > 12
        assert box["x"] + box["width"] <= 360
        assert box["y"] + box["height"] <= 700
