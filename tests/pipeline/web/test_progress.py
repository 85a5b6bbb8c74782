"""What is remembered of a player's games, in a real browser and in the file."""

import subprocess
import sys

import httpx
import pytest
from playwright.sync_api import expect

from pipeline.web.progress import Progress, Record, State, editing_progress, read_progress
from pipeline.web.standing import Standing
from tests.pipeline.web.support import LINE, SMALL, Player, dealt, site_of
from tests.support import ROOT

PAIRS = ["chess RP", "chess QP", "chess KP"]


def states(page):
    return page.locator(".tiles .badge")


def badge(player):
    return player.page.locator("#state")


def test_each_kind_of_win_and_a_game_under_way_outlive_the_tab_and_the_port(host, visit):
    site = site_of(*PAIRS, SMALL, LINE)
    player = Player(visit(host(site)))
    player.click("a1", "b1")
    player.hears("Solved in 1 move!")
    for button, news in ("Hint", "Hint: Qa1xb1"), ("Solve", "by Solve"):
        player.press("Next")
        player.hears("one of the 2 pieces")
        player.press(button)
        player.hears(news)
    player.press("Previous")
    player.sees("a1, queen", "b1, pawn")
    player.click("a1", "b1")
    player.hears("with hints")
    player.press("Next", "Next")
    player.hears("3 pieces")
    player.click("a3", "b3")
    player.hears("2 pieces left")
    player.page.close()

    page = visit(host(site))
    Player(page).sees("b3, rook", "c2, bishop")
    page.get_by_role("link", name="All cards: 2 of 5 won").click()
    expect(states(page)).to_have_text(
        ["Won", "Won with hints", "Played by Solve", "Started", "New"]
    )
    page.get_by_role("link", name="Carry on with card 4").click()
    player = Player(page)
    player.click("c2", "b3")
    player.hears("Solved in 2 moves!")
    page.go_back()
    expect(page.get_by_role("heading", level=1)).to_have_text("3 of 5 won")


def test_help_counts_until_the_board_is_reset_and_never_spoils_a_win(host, visit):
    address = host(site_of(PAIRS[0]))
    player = Player(visit(address))
    player.press("Solve")
    player.hears("by Solve")
    player = Player(visit(address))
    player.press("Undo", "Redo")
    player.hears("by Solve")
    expect(badge(player)).to_have_text("Played by Solve")
    player.press("Restart")
    player.click("a1", "b1")
    expect(badge(player)).to_have_text("Won with hints")
    player.page.on("dialog", lambda dialog: dialog.accept())
    player.press("Reset this board")
    player.hears("one of the 2 pieces")
    player.click("a1", "b1")
    player.hears("Solved in 1 move!")
    player.press("Undo", "Solve")
    player.hears("by Solve")
    expect(badge(player)).to_have_text("Won")


def test_a_reset_asks_first_and_spares_other_decks_and_other_rules(host, visit):
    solo = f"{PAIRS[0]} rules=solo"
    for line in (solo, PAIRS[0]):
        player = Player(visit(host(site_of(line, SMALL))))
        player.click("a1", "b1")
        player.hears("Solved")
    page = player.page
    page.get_by_role("link", name="All cards").click()
    player.press("Reset progress")  # With no listener, the question is answered No.
    assert list(read_progress("chess").records) == [solo, PAIRS[0]]
    page.on("dialog", lambda dialog: dialog.accept())
    player.press("Reset progress")
    expect(states(page)).to_have_text(["New", "New"])
    page.get_by_role("link", name="Carry on with card 1").click()
    player.sees("a1, rook", "b1, pawn")
    assert list(read_progress("chess").records) == [solo]


def test_a_damaged_file_is_named_and_left_alone_and_play_goes_on(host, visit, data_folder):
    data_folder.mkdir()
    file = data_folder / "chess.json"
    file.write_text('{"records": {"chess R')
    player = Player(visit(host(site_of(PAIRS[0], SMALL))))
    player.click("a1", "b1")
    player.hears("Solved")
    expect(badge(player)).to_have_text("Not saved")
    expect(player.page.get_by_text(f"{file} is damaged")).to_be_visible()
    player.page.get_by_role("link", name="All cards").click()
    expect(player.page.get_by_role("alert")).to_contain_text("is damaged")
    assert file.read_text() == '{"records": {"chess R'
    file.unlink()
    player.page.go_back()
    expect(badge(player)).to_have_text("Won")


@pytest.mark.parametrize(
    "text", [b"", b"\xff", b"[]", b'{"later": 1}', b'{"records": {"chess RP": {"moves": [7]}}}']
)
def test_no_route_writes_over_a_file_that_it_cannot_read(host, data_folder, text):
    data_folder.mkdir()
    (data_folder / "chess.json").write_bytes(text)
    with httpx.Client(base_url=host(site_of(SMALL)), trust_env=False) as client:
        for route in ("save", "place/1", "reset-board", "reset-deck"):
            answer = client.post(f"/api/chess/progress/{route}", json={"instance": SMALL})
            assert (answer.is_error, "is damaged" in answer.text) == (True, True)
    assert (data_folder / "chess.json").read_bytes() == text


def test_a_folder_that_cannot_be_made_is_named(host, visit, data_folder):
    data_folder.touch()
    player = Player(visit(host(site_of(SMALL))))
    expect(player.page.get_by_text(f"Progress is not being saved: {data_folder}")).to_be_visible()
    player.click("a3", "b3")
    player.hears("2 pieces left")
    player.page.reload()
    player.sees("b3, rook", "c2, bishop")


def test_processes_that_save_at_once_lose_nothing():
    script = """
import sys
from pipeline.web.progress import editing_progress
print(flush=True), input()
for _ in range(30):
    with editing_progress("chess") as progress:
        progress.places["shared"] = progress.places.get("shared", 0) + 1
"""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    writers = [subprocess.Popen([sys.executable, "-c", script], **pipes) for _ in range(2)]
    for writer in writers:
        writer.stdout.readline()
    for writer in writers:
        writer.stdin.write(b"\n")
        writer.stdin.flush()
    for writer in writers:
        writer.communicate(timeout=60)
    assert read_progress("chess").places == {"shared": 60}


@pytest.mark.parametrize(
    ("had", "place", "expected"),
    [
        ("new new new", 2, 2),
        ("new won started", 2, 3),
        ("new hinted shown", 2, 1),
        ("won won shown", 1, 3),
        ("won hinted won", 1, None),
    ],
)
def test_carrying_on_goes_round_the_deck_and_leaves_what_solve_played_for_last(
    had, place, expected
):
    deck = site_of(*PAIRS).decks[0]
    records = {line: Record(state=State(s)) for line, s in zip(PAIRS, had.split(), strict=True)}
    assert Standing(deck, Progress(records=records, places={deck.key: place})).carry_on == expected


def test_a_tab_that_is_open_during_a_reset_brings_no_hint_back(host, visit):
    address = host(site_of(SMALL))
    player = Player(visit(address))
    player.press("Hint")
    player.hears("Hint:")
    httpx.post(f"{address}/api/chess/progress/reset-deck", trust_env=False).raise_for_status()
    player.click("a3", "b3", "c2", "b3")
    player.hears("Solved in 2 moves!")
    expect(badge(player)).to_have_text("Won")
    httpx.post(f"{address}/api/chess/progress/reset-deck", trust_env=False).raise_for_status()
    player.page.evaluate("dispatchEvent(new Event('focus'))")
    player.hears("one of the 3 pieces")


def test_the_file_of_release_1_1_is_carried_over_and_other_puzzles_leave_it_alone(
    host, visit, data_folder
):
    data_folder.mkdir()
    saved = (ROOT / "tests" / "data" / "chess.json").read_bytes()
    (data_folder / "chess.json").write_bytes(saved)
    address = host(dealt())
    player = Player(visit(f"{address}/clock"))
    player.press("forward")
    expect(badge(player)).to_be_visible()
    assert (data_folder / "chess.json").read_bytes() == saved
    page = visit(f"{address}/chess/deck")
    expect(states(page).first).to_be_visible()
    assert states(page).all_inner_texts()[:5] == [
        "Won",
        "Won with hints",
        "Played by Solve",
        "Started",
        "New",
    ]
    page.get_by_role("link", name="Carry on with card 4").click()
    expect(page.locator("#moves li")).to_have_count(1)


def test_a_saved_game_that_the_rules_now_refuse_starts_afresh_and_keeps_its_win(host, visit):
    with editing_progress("chess") as progress:
        progress.records[SMALL] = Record(moves=["Qa1xa2"], state=State.WON)
    player = Player(visit(host(site_of(SMALL))))
    player.hears("The saved game cannot be played: 'Qa1xa2' is not a legal capture here.")
    player.click("a3", "b3")
    player.hears("2 pieces left")
    expect(badge(player)).to_have_text("Won")
