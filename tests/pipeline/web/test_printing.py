"""A deck on paper, read back from the PDF that a real browser makes."""

import re
import shutil
import subprocess

import pytest
from playwright.sync_api import expect

from pipeline.web import overview
from pipeline.web.cards import Card
from pipeline.web.dealing import with_hopeless_marked
from pipeline.web.site import Site
from solver import solve
from tests.pipeline.web.support import ENDLESS, LINE, SMALL, dealt, site_of, site_with
from tests.support import unavailable

MOVE = r"[KQRBNP][a-z]\d+x[a-z]\d+"


def printed(page, paper):
    """The text of each page."""
    if not shutil.which("pdftotext"):
        unavailable("no pdftotext on PATH")
    text = subprocess.check_output(["pdftotext", "-raw", "-", "-"], input=page.pdf(format=paper))
    return text.decode().split("\f")[:-1]


@pytest.mark.parametrize(("rules", "paper"), [("standard", "A4"), ("solo", "Letter")])
def test_six_graded_cards_fill_a_page_and_the_answers_have_their_own(host, visit, rules, paper):
    cards = dealt(puzzle="chess", rules=rules).decks[0].cards[::3]
    *sheets, answers = printed(visit(host(site_with(cards)) + "/chess/print"), paper)
    grades = [card.level.lower() for card in cards]
    assert [re.findall(r"Grade: (\w+)", sheet) for sheet in sheets] == [
        grades[:6],
        grades[6:12],
        grades[12:],
    ]
    assert not re.search(MOVE, "".join(sheets))
    assert ("no king is captured" in " ".join(sheets[0].split())) == (rules == "solo")
    moves = [move for card in cards for move in solve(card.instance).moves]
    assert re.findall(MOVE, answers) == moves


def test_bad_hopeless_and_endless_boards_are_shown_for_what_they_are(host, visit):
    cards = [
        Card("<b>good", "", SMALL),
        Card("bad", "", None, "<b>unknown piece"),
        Card("hopeless", "", "chess PP"),
        Card("endless", "", ENDLESS),
    ]
    site = site_with(cards, seconds=1)
    deck = with_hopeless_marked(site.decks[0], site.referee, 1)
    page = visit(host(Site([deck], site.referee)) + "/chess/deck")
    expect(page.locator(".tiles .badge")).to_have_text(["New", "Bad board", "No solution", "New"])
    expect(page.get_by_role("heading", level=1)).to_have_text("0 of 2 won")
    page.get_by_role("link", name="Print").click()
    expect(page.get_by_text("Card 2 is left out: <b>unknown piece")).to_be_visible()
    expect(page.locator("figure > p")).to_have_text(
        ["Grade: beginner", "No solution", "Not graded in time"]
    )
    expect(page.get_by_role("listitem")).to_contain_text(
        ["<b>good Ra3xb3 Bc2xb3", "No solution", "No answer within the limits"]
    )


def test_a_large_deck_comes_in_parts_and_opens_at_the_players_place(host, visit, monkeypatch):
    monkeypatch.setattr(overview, "CARDS_A_PART", 2)
    address = host(site_of(SMALL, LINE, "chess RP"))
    page = visit(f"{address}/?card=3")
    expect(page.get_by_role("status")).not_to_be_empty()
    page.get_by_role("link", name="All cards").click()
    expect(page.locator(".tiles .name")).to_have_text(["board 3"])
    page.get_by_role("link", name="Previous").click()
    page.get_by_role("link", name="Print").click()
    expect(page.locator("figcaption")).to_have_text(["1 board 1", "2 board 2"])
    assert page.goto(f"{address}/chess/deck?part=3").status == 404
