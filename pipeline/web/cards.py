"""The boards that the game offers: a `deck` of `cards`, read once, when the server starts."""

import hashlib
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from pipeline.errors import BadNews
from pipeline.inputs.files import Finder, Found
from pipeline.output.terminal import nearby, printable
from solver import InvalidInstance
from solver.puzzle import AnyPuzzle
from solver.puzzles import BUILT_IN
from solver.puzzles.chess import Chess
from solver.reading import Context, read_one

_OWN_DECKS = {"standard": "deck", "solo": "solo-deck"}
_MOST_LEVELS = 8


class Card(NamedTuple):
    name: str
    level: str
    """The folder of the deck that it lies in, if any."""
    instance: str | None
    error: str | None = None
    """Why there is no instance, in the words of `solve`."""
    hopeless: bool = False
    """Whether it is known to have no solution."""

    @property
    def may_be_won(self) -> bool:
        return not (self.error or self.hopeless)


class Deck(NamedTuple):
    cards: Sequence[Card]

    @property
    def key(self) -> str:
        """The same for the same boards in the same order, wherever their files lie."""
        boards = "\n".join(card.instance or "" for card in self.cards)
        return hashlib.sha256(boards.encode()).hexdigest()[:16]

    @property
    def errors(self) -> list[str]:
        return [card.error for card in self.cards if card.error]

    @property
    def first_playable(self) -> int:
        """Cards are numbered from 1."""
        return next(number for number, card in enumerate(self.cards, 1) if card.instance)

    @property
    def levels(self) -> dict[str, int]:
        """The first card of each folder, if there are a few to choose from."""
        firsts: dict[str, int] = {}
        for number, card in enumerate(self.cards, 1):
            if card.level:
                firsts.setdefault(card.level, number)
        return firsts if 1 < len(firsts) <= _MOST_LEVELS else {}


def read_deck(path: Path, options: Mapping[str, str]) -> Deck:
    """The boards in a file or under a folder, bad ones included. Other puzzles are left out."""
    root = os.path.abspath(path if path.is_dir() else path.parent)
    deck = Deck([card for file in Finder([path], BUILT_IN) for card in _cards(file, root, options)])
    if not any(card.instance for card in deck.cards):
        raise BadNews("\n".join(deck.errors[:10]) or f"{path} holds no chess board")
    return deck


def own_deck(options: Mapping[str, str]) -> Deck:
    """The deck that was made for these rules, each card named for its level and its place there."""
    folder = _OWN_DECKS[options.get("rules", "standard").lower()]
    cards = read_deck(Path(__file__).with_name(folder), options).cards
    firsts = Deck(cards).levels
    return Deck(
        [
            card._replace(name=f"{card.level} {number - firsts[card.level] + 1}")
            for number, card in enumerate(cards, 1)
        ]
    )


def read_board(data: bytes, options: Mapping[str, str]) -> Chess:
    """The one board in some text that a player gives, or InvalidInstance."""
    return require_chess(read_one(data, "", Context(BUILT_IN, puzzle=Chess.name, options=options)))


def require_chess(puzzle: AnyPuzzle) -> Chess:
    if not isinstance(puzzle, Chess):
        raise InvalidInstance(f"this is a {puzzle.name} puzzle, not a chess board")
    return puzzle


def _cards(file: Found, root: str, options: Mapping[str, str]) -> Iterator[Card]:
    name = printable(os.path.relpath(file.path, root))
    level = _level(name)
    for entry in file.load().entries(Context(BUILT_IN, options=options)):
        label = f"{name}:{entry.line}" if entry.line else name
        if isinstance(entry.puzzle, Chess):
            yield Card(label, level, str(entry.puzzle))
        elif entry.error and (file.named or entry.name in (Chess.name, None)):
            yield Card(label, level, None, printable(entry.error.located(nearby(file.path))))


def _level(name: str) -> str:
    """A card's top folder, without the number that puts it in order.

    >>> _level(os.path.join("4-expert", "01.txt")), _level("01.txt")
    ('Expert', '')
    """
    folder, inside, _ = name.partition(os.sep)
    title = re.sub(r"^[0-9]+[-_. ]+(?=.)", "", folder) if inside else ""
    return title[:1].upper() + title[1:]
