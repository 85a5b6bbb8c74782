"""Hint and Solve, in a real browser."""

import threading

from playwright.sync_api import expect

from solver.game import Game
from tests.pipeline.web.support import ENDLESS, LINE, LINE_WIN, Player, site_of


def test_a_hint_follows_the_game_and_leads_out_of_a_lost_position(host, visit):
    player = Player(visit(host(site_of("chess RPQ/N2/1BP"))))
    arrow = player.page.locator(".arrow")
    player.press("Hint")
    player.hears("Ra3xb3")
    expect(arrow).to_have_count(1)
    player.click("a3", "b3")
    expect(arrow).to_have_count(0)
    player.click("b1", "a2", "b3", "c3")
    player.press("Hint")
    player.hears("This position is lost. It could still be won 2 moves back.")
    player.press("Go back 2 moves")
    player.sees("b3, rook", "c3, queen", "a2, knight", "b1, bishop", "c1, pawn")
    player.press("Hint")
    player.hears("Hint: Rb3x")


def test_a_board_with_no_solution_says_so_unasked_and_offers_no_way_back(host, visit):
    player = Player(visit(host(site_of("chess RP/2/1N/2/P1"))))
    player.hears("This board has no solution.")
    player.click("a5", "b5")
    player.hears("Ra5xb5. This board has no solution.")
    player.press("Solve")
    player.hears("the board has no solution")
    expect(player.page.get_by_role("button", name="Go back")).to_have_count(0)


def test_solve_can_be_stopped_and_undone(host, visit):
    player = Player(visit(host(site_of(LINE))))
    clock, moves = player.page.clock, player.page.get_by_role("listitem")
    clock.install(time=0)
    clock.pause_at(3600)
    player.press("Solve")
    expect(moves).to_have_text(LINE_WIN[:1])
    player.press("Stop")
    player.hears("Stopped")
    clock.resume()
    player.press("Solve")
    player.hears("Solved")
    expect(moves).to_have_text(LINE_WIN)
    player.press("Undo")
    player.hears("Undone: all 3 moves of Solve.")
    player.sees("b1, rook", "e1, pawn", "f1, knight", "g1, knight")
    player.press("Re1xf1")
    player.sees("f1, rook", "g1, knight")


def test_once_a_move_of_solve_is_chosen_undo_and_redo_take_one_step(host, visit):
    player = Player(visit(host(site_of(LINE))))
    player.press("Solve")
    player.hears("Solved in 4 moves, by Solve")
    player.press(LINE_WIN[1], "Redo")
    player.hears("Redone. 2 pieces left")
    player.press("Undo", "Undo")
    player.hears("Undone. 4 pieces left")


def test_the_second_half_of_a_double_click_asks_for_no_help(host, visit):
    player, asked = Player(visit(host(site_of(LINE)))), []
    player.page.on("request", lambda sent: "advice" in sent.url and asked.append(sent.post_data))
    for name in ("Hint", "Solve"):
        player.button(name).dispatch_event("click", {"detail": 2})
    player.click("a1", "b1")
    player.press("Hint")
    player.hears("Hint:")
    assert sum("moves" in body for body in asked) == 1


def test_play_goes_on_during_a_slow_search_and_calls_it_off(host, visit, monkeypatch):
    ended, advise = threading.Event(), Game.advise

    def watched(*arguments):
        try:
            return advise(*arguments)
        finally:
            ended.set()

    monkeypatch.setattr(Game, "advise", watched)
    player = Player(visit(host(site_of(ENDLESS))))
    player.press("Hint")
    player.hears("Searching")
    assert not ended.is_set()
    player.click("b1", "c1")
    player.hears("Rb1xc1")
    assert ended.wait(60)


def test_a_search_has_a_time_limit(host, visit):
    player = Player(visit(host(site_of(ENDLESS, seconds=0.05))))
    player.press("Hint")
    player.hears("time limit of 0.05 s")
