"""The boards that the game offers: for each puzzle a `deck` of `cards`, read at the start."""

import hashlib
from collections.abc import Sequence
from typing import NamedTuple

from solver.scenes.scene import title_of

_MOST_LEVELS = 8


class Card(NamedTuple):
    name: str
    level: str
    """The folder of the deck that it lies in, if any."""
    instance: str | None
    error: str | None = None
    """Why there is no instance, in the words of `solve`."""
    source: str = ""
    hopeless: bool = False
    """Whether it is known to have no solution."""

    @property
    def may_be_won(self) -> bool:
        return not (self.error or self.hopeless)


class Deck(NamedTuple):
    puzzle: str
    """Its name, which is also the deck's address."""
    cards: Sequence[Card]

    @property
    def title(self) -> str:
        return title_of(self.puzzle)

    @property
    def key(self) -> str:
        """The same for the same boards in the same order, wherever their files lie."""
        boards = "\n".join(card.instance or "" for card in self.cards)
        return hashlib.sha256(boards.encode()).hexdigest()[:16]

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
