"""The game's routes. The page sends the moves along with each request, so these keep nothing."""

import asyncio
from functools import partial
from http import HTTPStatus
from typing import Any

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel

from pipeline.web import questions
from pipeline.web.pages import as_json, render
from pipeline.web.progress import progress_or_trouble
from pipeline.web.referee import Watch
from pipeline.web.site import ThisDeck, ThisSite
from pipeline.web.standing import Standing

router = APIRouter()


class Play(BaseModel):
    instance: str
    moves: list[str] = []


@router.get("/{deck}")
def page(request: Request, deck: ThisDeck) -> Response:
    progress, _ = progress_or_trouble(deck.puzzle)  # The script meets any trouble again.
    return render(request, "game.html", deck=deck, standing=Standing(deck, progress))


@router.get("/api/{deck}/cards/{number}")
def card(number: int, deck: ThisDeck) -> dict[str, Any]:
    if not 1 <= number <= len(deck.cards):
        raise HTTPException(HTTPStatus.NOT_FOUND, f"the cards are 1 to {len(deck.cards):,}")
    return deck.cards[number - 1]._asdict()


@router.post("/api/{deck}/read")
async def read(request: Request, site: ThisSite, deck: ThisDeck, name: str = "") -> dict[str, str]:
    """The board in the body. A file's name is only a label for messages, and a hint."""
    given = deck.puzzle, site.options, await request.body(), name
    reading = partial(site.referee.call, site.referee.limits.seconds, None, questions.read, *given)
    return {"instance": await run_in_threadpool(reading)}


@router.post("/api/{deck}/position")
def position(play: Play, site: ThisSite) -> Response:
    return as_json(site.referee.ask(questions.position, play.instance, play.moves))


@router.post("/api/{deck}/advice")
async def advice(play: Play, request: Request, site: ThisSite) -> dict[str, Any]:
    """It gives up as soon as the page stops waiting."""
    referee, watch = site.referee, Watch(site.referee.limits)
    # The body has been read, so the only message left to come is the disconnection.
    leaving = asyncio.ensure_future(request.receive())
    leaving.add_done_callback(lambda _: setattr(watch, "is_abandoned", True))
    search = partial(referee.search, questions.advice, play.instance, watch, play.moves)
    try:
        async with request.app.state.searches:
            return await run_in_threadpool(search)
    finally:
        leaving.cancel()
