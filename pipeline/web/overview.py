"""A whole deck at once: on the screen with the player's progress, and on paper with its answers."""

from http import HTTPStatus
from math import ceil
from typing import Annotated, NamedTuple

from fastapi import APIRouter, Depends, HTTPException, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import HTMLResponse

from pipeline.output.terminal import counted
from pipeline.web import survey
from pipeline.web.cards import Card, require_chess
from pipeline.web.pages import render
from pipeline.web.progress import State, progress_or_trouble
from pipeline.web.site import ThisSite
from pipeline.web.standing import Standing
from solver import parse
from solver.puzzles.chess import Chess

CARDS_A_PART = 240

router = APIRouter(prefix="/chess")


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

    def boards(self) -> dict[int, Chess]:
        lines = {number: card.instance for number, card in self.cards.items()}
        return {number: require_chess(parse(line)) for number, line in lines.items() if line}


def _part(site: ThisSite, part: int | None = None) -> Part:
    """By default, the one with the player's place."""
    if part is None:
        part = ceil(Standing(site.deck, progress_or_trouble()[0]).place / CARDS_A_PART)
    last, skipped = ceil(len(site.deck.cards) / CARDS_A_PART), (part - 1) * CARDS_A_PART
    if not 1 <= part <= last:
        raise HTTPException(HTTPStatus.NOT_FOUND, f"this deck has {counted(last, 'part')}")
    cards = site.deck.cards[skipped : skipped + CARDS_A_PART]
    return Part(part, last, dict(enumerate(cards, skipped + 1)))


ThisPart = Annotated[Part, Depends(_part)]


@router.get("/deck")
def overview(request: Request, site: ThisSite, part: ThisPart) -> HTMLResponse:
    progress, trouble = progress_or_trouble()
    standing = Standing(site.deck, progress)
    return render(request, "deck.html", part=part, standing=standing, State=State, trouble=trouble)


@router.get("/print")
async def sheets(request: Request, site: ThisSite, part: ThisPart) -> HTMLResponse:
    cards = list(part.cards.values())
    async with request.app.state.searches:
        answers = await run_in_threadpool(survey.answers, cards, site.limits)
        grades = await run_in_threadpool(survey.grades, cards, site.limits)
    return render(request, "print.html", part=part, answers=answers, grades=grades)
