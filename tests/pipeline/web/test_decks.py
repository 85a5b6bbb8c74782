import re

import pytest
from playwright.sync_api import expect

from solver import Status, parse, solve
from solver.puzzles.chess.grading import chess_grade
from tests.pipeline.plugins.support import RUSH_HOUR
from tests.pipeline.web.support import LINE, SMALL, Player, dealt, site_of

MARKUP = "<img src=x onerror=alert(1)>"
PASTE = """text => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text", text);
    dispatchEvent(new ClipboardEvent("paste", { clipboardData }));
}"""


def test_each_puzzle_has_a_deck_which_keeps_its_bad_boards(cli):
    cli.write("deck/1-easy/a.txt", f"{SMALL}\nwater 4 5 3\nchess RZ\nwater 0\n")
    cli.write("deck/2-hard/b.txt", "R R . . P N N\n")
    chess, water = dealt(cli.folder / "deck", rules="solo").decks
    assert [card.instance for card in chess.cards] == [
        f"{SMALL} rules=solo",
        None,
        f"{LINE} rules=solo",
    ]
    assert [card.instance for card in water.cards] == ["water 4 5 3", None]
    assert "a.txt:3: unknown piece 'Z'" in chess.cards[1].error
    assert chess.levels == {"Easy": 1, "Hard": 3}


@pytest.mark.parametrize(
    ("files", "names"),
    [
        (
            "1-easy/chess-09 1-easy/chess-10 2-hard/chess-01 2-hard/chess-02",
            "Easy 9,Easy 10,Hard 1,Hard 2",
        ),
        ("autumn-term-week-1 autumn-term-week-2", "Autumn-term-week 1,Autumn-term-week 2"),
        ("my-own-fork my-own-pin", "fork,pin"),
        ("01 02", "Card 1,Card 2"),
        ("1-easy+ 2-hard+", "Easy 1,Easy 2,Hard 1,Hard 2"),
        ("far/down/lone", "lone"),
    ],
)
def test_cards_are_named_by_their_level_and_by_what_differs(cli, files, names):
    for name in files.split():
        cli.write(f"deck/{name.rstrip('+')}.txt", f"{SMALL}\n{LINE}" if "+" in name else SMALL)
    assert [card.name for card in dealt(cli.folder / "deck").decks[0].cards] == names.split(",")


def test_chess_leaves_other_puzzles_out_and_a_plugin_has_no_deck_of_ours(cli):
    assert "holds no chess board" in cli("chess", cli.write("a.txt", "water 4 5 3"), code=1).stderr
    refusal = cli("play", "--puzzle", "rush-hour", "--plugin", RUSH_HOUR, code=2).stderr
    assert "rush-hour has no built-in deck" in refusal


@pytest.mark.parametrize("rules", ["standard", "SOLO"])
def test_our_own_deck_is_graded_for_its_rules_and_can_all_be_won(rules):
    (deck,) = dealt(puzzle="chess", rules=rules).decks
    assert list(deck.levels) == ["Beginner", "Intermediate", "Advanced", "Expert"]
    assert deck.cards[deck.levels["Expert"]].name == "Expert 2"
    for card in deck.cards:
        board = parse(card.instance)
        assert (board.rules, solve(board).status) == (rules.lower(), Status.SOLVED)
        assert chess_grade(board) == card.level.lower()


def test_the_other_decks_of_our_own_rise_in_length():
    _, *decks = dealt().decks
    assert [deck.puzzle for deck in decks] == ["clock", "fruitcake", "water"]
    for deck in decks:
        assert deck.levels == {"Beginner": 1, "Intermediate": 11, "Advanced": 21, "Expert": 31}
        lengths = [solve(card.instance).length for card in deck.cards]
        assert (len(lengths), lengths) == (40, sorted(lengths))


def test_the_command_names_the_boards_that_have_no_solution(cli):
    cli.write("deck/a.txt", "chess RPPP")
    cli.write("deck/b.txt", "chess RP")
    process = cli.start("chess", "deck", "--set", "rules=solo", "--no-browser", "--port", 0)
    process.stdout.readline()
    process.terminate()
    stderr = process.communicate(timeout=60)[1]
    assert re.findall("warning: (.*) has no solution", stderr) == ["deck/a.txt"]


def test_next_and_previous_keep_each_game_and_pass_a_bad_board(cli, host, visit):
    cli.write(f"deck/{MARKUP}.txt", SMALL)
    cli.write("deck/b.txt", "chess RZ")
    cli.write("deck/c.txt", LINE)
    player = Player(visit(host(dealt(cli.folder / "deck"))))
    expect(player.page.get_by_role("heading", level=1)).to_have_text(MARKUP)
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
    expect(player.page.get_by_role("alert")).to_contain_text("unknown piece '<'")
    expect(player.status).not_to_contain_text("unknown")
    player.sees("a3, rook", "b3, bishop", "c2, bishop")
    player.page.get_by_role("textbox").fill("Q .\n. N")
    player.press("Load")
    player.sees("a2, queen", "b1, knight")
    player.page.reload()
    player.sees("a2, queen", "b1, knight")
    player.press("Open or paste a board")
    player.page.get_by_label("choose a file").set_input_files(cli.write("k.txt", "chess KP"))
    player.sees("a1, king", "b1, pawn")


def paste(player, text):
    player.press("Open or paste a board")
    player.page.get_by_role("textbox").fill(text)
    player.press("Load")


def test_a_bad_paste_stands_beside_its_own_error_which_speaks_of_no_file(host, visit):
    player = Player(visit(host(site_of(SMALL))))
    box, error = player.page.get_by_role("textbox"), player.page.get_by_role("alert")
    for text, cause in [
        ("# nothing", "the text holds no instance"),
        ("4 5 3", "could be clock or water; write the puzzle's name first"),
        (f"{SMALL}\n{LINE}", "line 2: the text holds several instances"),
        ("maze 1 2", "unknown puzzle 'maze'"),
    ]:
        player.page.evaluate(PASTE, text)
        expect(error).to_contain_text(cause)
        expect(error).not_to_contain_text(re.compile("file|--puzzle"))
        expect(box).to_have_value(text)
        player.press("Close")
    player.hears("Capture with every move")
    paste(player, "water 4 5 3")
    player.hears("The jugs hold 0, 0")


def test_a_paste_and_the_chess_link_keep_the_place_and_each_game(host, visit):
    player = Player(visit(host(site_of("chess RP", SMALL, LINE)) + "/?card=2"))
    player.click("a3", "b3")
    player.hears("2 pieces left")
    paste(player, "R B .\n. . B\n. . .")
    expect(player.page.get_by_role("heading", level=1)).to_have_text("Your board")
    player.sees("b3, rook", "c2, bishop")
    paste(player, "chess RP")
    player.sees("a1, rook", "b1, pawn")
    player.page.reload()
    player.press("Back to card 2")
    player.sees("b3, rook", "c2, bishop")
    paste(player, "chess QP")
    player.press("Next")
    player.hears("5 pieces")
    player.page.get_by_role("link", name="Chess", exact=True).click()
    player.hears("5 pieces")


def test_a_bad_address_gets_a_plain_message_and_leaves_the_deck_within_reach(host, visit):
    address = host(site_of(SMALL, LINE))
    player = Player(visit(f"{address}/?card=2"))
    for card in ("abc", "0", "3", "1.5", "", MARKUP):
        player.page.goto(f"{address}/?card={card}")
        player.hears(f"There is no card “{card}”. The cards are 1 to 2, and this is 2.")
    player.page.goto(f"{address}/?board=chess 8/8/8/N7/1B1R4/P7/8 w - - 0 1")
    player.hears("a full FEN has 8 ranks, but this has 7")
    player.press("Back to card 2")
    player.hears("5 pieces")
