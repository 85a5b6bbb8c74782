"""Boards that the web tests share, and a player who finds things as a screen reader does."""

import re

from playwright.sync_api import expect

from pipeline.inputs.files import Finder
from pipeline.inputs.plugins import load_rulebook
from pipeline.web.cards import Card, Deck
from pipeline.web.dealing import game_site
from pipeline.web.referee import Referee
from pipeline.web.site import Site
from solver import Limits
from solver.puzzles import BUILT_IN
from solver.reading import Context

#   3  R B .      Ra3xb3 and then Bc2xb3 wins.
#   2  . . B      Bb3xc2 is a dead end.
#   1  . . .
SMALL = "chess RB1/2B/3"
LINE = "chess RR2PNN"
LINE_WIN = ["Ra1xb1", "Rb1xe1", "Re1xf1", "Rf1xg1"]
# No rook can reach the pawn, and a search finds that out only by trying every order of captures.
ENDLESS = "chess P7" + "/1RRRRRRR" * 7


def site_of(*instances, seconds=600, plugins=()):
    cards = [Card(f"board {number}", "", line) for number, line in enumerate(instances, 1)]
    return site_with(cards, seconds, plugins)


def site_with(cards, seconds=600, plugins=()):
    deck = Deck(cards[0].instance.split()[0], cards)
    return Site([deck], Referee(load_rulebook(plugins), Limits(seconds, 2**31)))


def dealt(*paths, puzzle=None, **options):
    """The site that `play` makes."""
    finder = Finder(paths, BUILT_IN) if paths else None
    return game_site(finder, load_rulebook(), Context(BUILT_IN, puzzle, options), Limits(600))


class Player:
    def __init__(self, page):
        self.page = page
        self.status = page.get_by_role("status")
        expect(self.status).not_to_be_empty()

    def square(self, name):
        return self.page.get_by_role("gridcell", name=re.compile(f"^{name},"))

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def press(self, *names):
        for name in names:
            self.button(name).click()

    def click(self, *squares):
        for square in squares:
            self.square(square).click()

    def centre(self, square):
        box = self.square(square).bounding_box()
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def drag(self, source, target):
        self.square(source).drag_to(self.square(target))

    def hears(self, message):
        expect(self.status).to_contain_text(message)

    def sees(self, *labels):
        """Check the label of every occupied square, in reading order."""
        occupied = self.page.get_by_role("gridcell", name=re.compile(", (?!empty)"))
        expect(occupied).to_have_count(len(labels))
        for index, label in enumerate(labels):
            expect(occupied.nth(index)).to_have_attribute("aria-label", label)

    def labels(self):
        cells = self.page.get_by_role("gridcell")
        return cells.evaluate_all("cells => cells.map(cell => cell.ariaLabel)")

    def marked(self, mark):
        cells = self.page.locator(f".square.{mark}")
        return cells.evaluate_all("cells => cells.map(cell => cell.dataset.square)")
