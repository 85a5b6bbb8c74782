"""Puzzles other than chess, played in a real browser."""

import signal
from functools import partial

import httpx
import pytest
from playwright.sync_api import expect

from tests.pipeline.web.support import Player, site_of
from tests.support import ROOT

PHONE = {"viewport": {"width": 360, "height": 700}, "has_touch": True, "is_mobile": True}
FAULTY = """
import os
from solver import Puzzle


class Count(Puzzle):
    name = "count"
    parse = classmethod(lambda cls, words, options: cls())
    arguments, start = lambda self: "up", lambda self: 0

    def moves(self, state):
        while state == "hang":
            pass
        if state == "crash":
            os._exit(1)
        yield "<b>on", 1 / (state != "raise") + 2
        yield from ((move, move) for move in ("hang", "crash", "raise"))

    def is_goal(self, state):
        return state == 7
"""
TRAP = """
import time
from solver import CellPuzzle, Rule


def step(here, there):
    if here == "o":
        return {} if there == "T" else (there, here)


class Lane(CellPuzzle):
    name = "lane"
    parse = classmethod(lambda cls, words, options: cls())
    arguments = start = lambda self: "o..T"
    cell_places = lambda self: [(0, cell) for cell in range(4)]
    goal_patterns = lambda self: [dict([(1, "o")])]
    rules = lambda self: [Rule("R", changes=dict([((c, c + 1), step)])) for c in range(3)]
"""


@pytest.fixture
def play(host, visit):
    def start(instance, example=None, **options):
        plugins = [ROOT / "examples" / f"{example}.py"] if example else []
        return Player(visit(host(site_of(instance, plugins=plugins)), **options))

    return start


def at(row, column):
    return f"row {row} column {column}"


def played(player, *moves):
    expect(player.page.locator("#moves li")).to_have_text(list(moves))


def test_fruitcake_is_played_between_towers_and_a_win_is_compared_with_the_shortest(play):
    player = play("fruitcake a - b word=ab")
    player.drag("tower B", "tower A")
    player.click("tower C")
    player.hears("The b on tower C can go to tower A, tower B.")
    player.click("tower B")
    player.drag("tower B", "tower A")
    player.hears("Solved in 2 moves! The shortest takes 1.")
    assert player.labels() == ["tower A, a b", "tower B, empty", "tower C, empty"]
    player.press("Restart", "move(C,A)")
    player.hears("Solved in 1 move! That is the shortest.")


def test_water_is_filled_poured_and_emptied_on_a_phone(play):
    player = play("water 4 5 3", **PHONE)
    for spot in ("the tap", "jug 1", "jug 1", "jug 2", "jug 2", "the drain"):
        player.square(spot).tap()
    player.hears("empty(2). The jugs hold 2, 0.")
    buttons = player.page.get_by_role("group", name="Legal moves").get_by_role("button")
    expect(buttons).to_have_text(["fill(1)", "fill(2)", "empty(1)", "pour(1,2)"])
    for button in (*buttons.all(), player.button("Undo")):
        expect(button).to_be_in_viewport(ratio=1)
    player.press("Hint")
    player.hears("Hint: pour(1,2)")
    player.press("pour(1,2)", "fill(1)", "pour(1,2)")
    player.hears("Solved in 6 moves, with hints. That is the shortest.")
    expect(player.page.get_by_role("heading", name="Moves: 6")).to_be_attached()
    assert player.page.locator("#moves").evaluate("list => list.scrollHeight == list.clientHeight")


def test_the_hand_follows_a_drag_a_click_and_the_arrows(play):
    player = play("clock 12 11 5")
    mouse = player.page.mouse
    mouse.move(*player.centre("11"))
    mouse.down()
    for hour in ("12", "1"):
        mouse.move(*player.centre(hour), steps=3)
        player.hears(f"The hand is at {hour}.")
    mouse.up()
    player.click("10")
    player.hears("The hand is at 10.")
    player.press("Undo")
    player.hears("Undone: all 3 moves. The hand is at 1.")
    player.page.keyboard.press("ArrowLeft")
    played(player, "forward", "forward", "backward")


def test_solve_plays_a_long_answer_in_strides_and_declines_a_vast_one(play):
    player = play("clock 1000 1 400")
    player.page.clock.install()
    player.press("Solve")
    expect(player.page.locator("#moves li")).not_to_have_count(0)
    assert player.page.locator("#moves li").count() % 4 == 0
    player = play("clock 100000 1 40001")
    player.press("Solve")
    player.hears("40,000 moves are too many to play out")


def test_a_car_is_dragged_by_any_square_and_stops_where_it_must(play):
    player = play("rush-hour oooooo/oooBoo/AAoBoo/oooooo/oooooo/oooxoo", "rush_hour")
    player.drag(at(2, 4), at(6, 4))
    played(player, "B+2")
    player.drag(at(3, 1), at(3, 2))
    played(player, "B+2", "A+1")
    player.click(at(3, 2))
    expect(player.page.locator(".selected")).to_have_count(2)
    player.click(at(3, 6))
    player.hears("Solved in 3 moves! The shortest takes 2.")


def test_sokoban_takes_arrows_taps_and_swipes_and_finds_the_way_back(play):
    player = play("sokoban #######|#-----#|#@$-.-#|#######", "sokoban")
    player.page.keyboard.press("ArrowRight")
    played(player, "R")
    player.click(at(2, 3))
    player.drag(at(2, 5), at(2, 6))
    player.page.keyboard.press("ArrowRight")
    played(player, "R", "u", "r", "r")
    for key in ("Right", "Down", "Left", "Left", "Left"):
        player.page.keyboard.press(f"Arrow{key}")
    player.page.keyboard.press("h")
    player.hears("It could still be won 1 move back.")
    player.square(at(1, 1)).focus()
    player.page.keyboard.press("Shift+ArrowDown")
    expect(player.square(at(2, 1))).to_be_focused()


def test_an_ambiguous_gesture_asks(play):
    player = play("river 3 3 2", "river")
    player.click("boat")
    player.hears("Which move: 0s1w or 0s2w or 1s1w?")
    expect(player.button("0s1w")).to_be_focused()
    player.press("1s1w")
    player.hears("sheep 2, wolves 2")


def test_a_plugin_that_hangs_or_crashes_loses_only_that_move(cli, host, visit):
    site = site_of("count up", seconds=0.5, plugins=[cli.write("count.py", FAULTY)])
    player = Player(visit(host(site)))
    for button, news in [
        ("hang", "passed its --timeout"),
        ("crash", "crashed its process"),
        ("raise", "ZeroDivisionError"),
        ("Hint", "passed its --timeout"),
    ]:
        player.press(button)
        player.hears(news)
    player.press("<b>on")
    expect(player.page.locator(".text-form")).to_have_text("3.0")
    expect(player.page.locator(".caption")).to_have_text("count up")


@pytest.mark.parametrize("fault", ["time.sleep(600)", "1 / 0"])
def test_a_plugin_that_fails_far_from_the_start_still_has_its_board(cli, host, visit, fault):
    site = site_of("lane o..T", seconds=1, plugins=[cli.write("lane.py", TRAP.format(fault))])
    player = Player(visit(host(site)))
    player.drag(at(1, 1), at(1, 2))
    player.hears("Solved in 1 move")


def test_ctrl_c_ends_the_server_while_a_plugin_hangs(cli):
    plugin, options = cli.write("count.py", FAULTY), ("--timeout", 600, "--no-browser", "--port", 0)
    process = cli.start("play", cli.write("a.txt", "count up"), "--plugin", plugin, *options)
    address = process.stdout.readline().strip().replace("/?", "/api/count/position?")
    post = partial(httpx.post, address, trust_env=False)
    post(json={"instance": "count up"}, timeout=60).raise_for_status()
    with pytest.raises(httpx.ReadTimeout):
        post(json={"instance": "count up", "moves": ["hang"]}, timeout=0.5)
    process.send_signal(signal.SIGINT)
    assert "Traceback" not in process.communicate(timeout=60)[1]
    assert process.returncode == 130


def test_a_board_of_another_puzzle_comes_without_the_decks_controls(host, visit):
    player = Player(visit(host(site_of("water 4 5 3", "water 1 5 3")) + "?board=clock 12 1 5"))
    theirs = player.button("Next").or_(player.page.get_by_role("link", name="Print the deck"))
    player.hears("The hand is at 1")
    expect(theirs).to_have_count(0)
    player.press("Back to water")
    expect(theirs).to_have_count(2)
