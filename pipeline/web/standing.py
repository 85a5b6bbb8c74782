"""How far the player has come through one deck."""

from dataclasses import dataclass

from pipeline.web.cards import Card, Deck
from pipeline.web.progress import Progress, State


@dataclass(frozen=True)
class Standing:
    deck: Deck
    progress: Progress

    def state(self, card: Card) -> State:
        record = self.progress.records.get(card.instance or "")
        return record.state if record else State.NEW

    def count(self, state: str) -> int:
        return sum(self.state(card) == state for card in self.deck.cards)

    @property
    def score(self) -> str:
        """Such as `2 of 40 won`, of the cards that can be."""
        wins = [self.state(card).is_win for card in self.deck.cards if card.may_be_won]
        return f"{sum(wins):,} of {len(wins):,} won"

    @property
    def place(self) -> int:
        saved = self.progress.places.get(self.deck.key, 0)
        return saved if 1 <= saved <= len(self.deck.cards) else self.deck.first_playable

    @property
    def carry_on(self) -> int | None:
        """The next card to win, from the place on and round. Those that Solve played come last."""
        place, numbered = self.place, list(enumerate(self.deck.cards, 1))
        waiting = [
            (self.state(card) is State.SHOWN, number < place, number)
            for number, card in numbered
            if card.may_be_won and not self.state(card).is_win
        ]
        return min(waiting)[-1] if waiting else None
