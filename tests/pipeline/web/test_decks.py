import pytest
from playwright.sync_api import expect

from pipeline.errors import BadNews
from pipeline.web.cards import own_deck, read_deck
from pipeline.web.site import Site
from solver import Limits, Status, solve
from tests.pipeline.web.support import LINE, SMALL, Player, site_of

MARKUP = "<img src=x onerror=alert(1)>"


def test_a_deck_keeps_boards_and_bad_boards_and_leaves_other_puzzles(cli):
    cli.write("deck/1-easy/a.txt", f"{SMALL}\nwater 4 5 3\nchess RZ\nclock 0 1 1\n")
    cli.write("deck/2-hard/b.txt", "R R . . P N N\n")
    deck = read_deck(cli.folder / "deck", {"rules": "solo"})
    assert [(card.name, card.instance) for card in deck.cards] == [
        ("1-easy/a.txt:1", f"{SMALL} rules=solo"),
        ("1-easy/a.txt:3", None),
        ("2-hard/b.txt", f"{LINE} rules=solo"),
    ]
    assert "a.txt:3: unknown piece 'Z'" in deck.errors[0]
    assert deck.levels == {"Easy": 1, "Hard": 3}


def test_a_file_of_another_puzzle_is_no_deck(cli):
    with pytest.raises(BadNews, match="holds no chess board"):
        read_deck(cli.write("jugs.txt", "water 4 5 3"), {})


def test_our_own_deck_runs_from_beginner_to_expert_and_can_all_be_won():
    deck = own_deck({})
    assert list(deck.levels) == ["Beginner", "Intermediate", "Advanced", "Expert"]
    assert deck.cards[deck.levels["Expert"]].name == "Expert 2"
    assert {solve(card.instance).status for card in deck.cards} == {Status.SOLVED}


def test_next_and_previous_keep_each_game_and_pass_a_bad_board(cli, host, visit):
    cli.write(f"deck/{MARKUP}.txt", SMALL)
    cli.write("deck/b.txt", "chess RZ")
    cli.write("deck/c.txt", LINE)
    player = Player(visit(host(Site(read_deck(cli.folder / "deck", {}), Limits()))))
    expect(player.page.get_by_role("heading", level=1)).to_have_text(f"{MARKUP}.txt")
    expect(player.button("Previous")).to_be_disabled()
    player.click("a3", "b3")
    player.press("Next")
    player.hears("unknown piece 'Z'")
    player.press("Next")
    player.hears("5 pieces")
    player.page.reload()
    player.hears("5 pieces")
    expect(player.button("Next")).to_be_disabled()
    player.press("Previous", "Previous")
    player.sees("b3, rook", "c2, bishop")


def test_another_board_can_be_pasted_or_opened_and_a_bad_one_changes_nothing(cli, host, visit):
    player = Player(visit(host(site_of(SMALL))))
    player.press("Open or paste a board")
    player.page.get_by_role("textbox").fill("chess R<b>")
    player.press("Load")
    player.hears("unknown piece '<'")
    player.sees("a3, rook", "b3, bishop", "c2, bishop")
    player.page.get_by_role("textbox").fill("Q .\n. N")
    player.press("Load")
    player.sees("a2, queen", "b1, knight")
    player.page.reload()
    player.sees("a2, queen", "b1, knight")
    player.page.get_by_label("choose a file").set_input_files(cli.write("k.txt", "chess KP"))
    player.sees("a1, king", "b1, pawn")
