"""A whole deck at once: on the screen with the player's progress, and on paper with its answers."""

from http import HTTPStatus
from math import ceil
from typing import Annotated, Any, NamedTuple

from fastapi import APIRouter, Depends, HTTPException, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import HTMLResponse

from pipeline.output.terminal import counted
from pipeline.web import questions
from pipeline.web.cards import Card
from pipeline.web.pages import render
from pipeline.web.progress import progress_or_trouble
from pipeline.web.site import ThisDeck, ThisSite
from pipeline.web.standing import Standing

CARDS_A_PART = 240

router = APIRouter(prefix="/{deck}")


class Part(NamedTuple):
    """As much of a deck as is shown or printed at once."""

    number: int
    last: int
    cards: dict[int, Card]

    def levels(self) -> dict[str, dict[int, Card]]:
        levels: dict[str, dict[int, Card]] = {}
        for number, card in self.cards.items():
            levels.setdefault(card.level, {})[number] = card
        return levels

    def instances(self) -> list[str | None]:
        return [card.instance for card in self.cards.values()]


def _part(deck: ThisDeck, part: int | None = None) -> Part:
    """By default, the one with the player's place."""
    if part is None:
        part = ceil(Standing(deck, progress_or_trouble(deck.puzzle)[0]).place / CARDS_A_PART)
    last, skipped = ceil(len(deck.cards) / CARDS_A_PART), (part - 1) * CARDS_A_PART
    if not 1 <= part <= last:
        raise HTTPException(HTTPStatus.NOT_FOUND, f"this deck has {counted(last, 'part')}")
    cards = deck.cards[skipped : skipped + CARDS_A_PART]
    return Part(part, last, dict(enumerate(cards, skipped + 1)))


ThisPart = Annotated[Part, Depends(_part)]


@router.get("/deck")
def overview(request: Request, site: ThisSite, deck: ThisDeck, part: ThisPart) -> HTMLResponse:
    progress, trouble = progress_or_trouble(deck.puzzle)
    diagrams = site.referee.survey(questions.diagram, part.instances())
    values: dict[str, Any] = {"standing": Standing(deck, progress), "trouble": trouble}
    return render(request, "deck.html", deck=deck, part=part, diagrams=diagrams, **values)


@router.get("/print")
async def sheets(request: Request, site: ThisSite, deck: ThisDeck, part: ThisPart) -> HTMLResponse:
    asked: dict[str, Any] = {
        "diagrams": questions.diagram,
        "answers": questions.answer,
        "grades": questions.grade,
    }
    async with request.app.state.searches:
        found: dict[str, Any] = {
            name: await run_in_threadpool(site.referee.survey, question, part.instances())
            for name, question in asked.items()
        }
    return render(request, "print.html", deck=deck, part=part, **found)
