"""The routes by which the game's pages read, save and reset the player's progress."""

from typing import Any

from fastapi import APIRouter

from pipeline.web import questions
from pipeline.web.cards import Deck
from pipeline.web.game import Play, card
from pipeline.web.progress import Record, editing_progress, progress_or_trouble, read_progress
from pipeline.web.referee import puzzle_of
from pipeline.web.site import ThisDeck, ThisSite
from pipeline.web.standing import Standing

router = APIRouter(prefix="/api/{deck}/progress")


class SavedPlay(Play):
    by_solve: bool = False
    hinted: bool = False
    """Whether help was given since the last save."""


@router.post("/load")
def load(play: Play, site: ThisSite, deck: ThisDeck) -> dict[str, Any]:
    instance, _ = site.referee.ask(questions.outcome, play.instance, [])
    return _describe(read_progress(puzzle_of(instance)).records.get(instance, Record()), deck)


@router.post("/save")
def save(play: SavedPlay, site: ThisSite, deck: ThisDeck) -> dict[str, Any]:
    instance, won = site.referee.ask(questions.outcome, play.instance, play.moves)
    with editing_progress(puzzle_of(instance)) as progress:
        progress.records[instance] = progress.records.get(instance, Record()).after(
            play.moves, won=won, by_solve=play.by_solve, hinted=play.hinted
        )
    return _describe(progress.records[instance], deck)


@router.post("/place/{number}")
def keep_place(number: int, deck: ThisDeck) -> None:
    card(number, deck)  # Refuses a number that no card has.
    with editing_progress(deck.puzzle) as progress:
        progress.places[deck.key] = number


@router.post("/reset-board")
def reset_board(play: Play, site: ThisSite) -> None:
    instance, _ = site.referee.ask(questions.outcome, play.instance, [])
    with editing_progress(puzzle_of(instance)) as progress:
        progress.records.pop(instance, None)


@router.post("/reset-deck")
def reset_deck(deck: ThisDeck) -> None:
    with editing_progress(deck.puzzle) as progress:
        progress.places.pop(deck.key, None)
        for each in deck.cards:
            progress.records.pop(each.instance or "", None)


def _describe(record: Record, deck: Deck) -> dict[str, Any]:
    score = Standing(deck, progress_or_trouble(deck.puzzle)[0]).score
    return record.model_dump() | {"label": record.state.label, "score": score}
