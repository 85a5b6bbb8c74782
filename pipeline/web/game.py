"""The game's routes. The page sends the moves along with each request, so these keep nothing."""

import asyncio
import threading
from functools import lru_cache
from http import HTTPStatus
from typing import Any

from fastapi import APIRouter, HTTPException, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import HTMLResponse
from pydantic import BaseModel

from pipeline.output.terminal import printable
from pipeline.web.cards import read_board, require_chess
from pipeline.web.pages import render
from pipeline.web.progress import progress_or_trouble
from pipeline.web.site import ThisSite
from pipeline.web.standing import Standing
from solver import InvalidInstance, Limits, Status, parse
from solver.game import Advice, Game
from solver.limits import format_bytes
from solver.puzzles.chess import Chess, Position
from solver.puzzles.chess.scene import ChessScene, describe_capture

router = APIRouter()


class Play(BaseModel):
    instance: str
    moves: list[str] = []

    def board(self) -> Chess:
        return _board(self.instance)

    def game(self) -> Game[Position]:
        return Game(self.board(), self.moves)


def is_playable(puzzle: object) -> bool:
    return type(puzzle) is Chess


@lru_cache(maxsize=16)
def _board(instance: str) -> Chess:
    """Kept, since a board learns its lines of capture as it is played."""
    return require_chess(parse(instance))


@router.get("/chess")
def page(request: Request, site: ThisSite) -> HTMLResponse:
    progress, _ = progress_or_trouble()  # The page meets any trouble again, and shows it.
    return render(request, "game.html", deck=site.deck, standing=Standing(site.deck, progress))


@router.get("/api/chess/cards/{number}")
def card(number: int, site: ThisSite) -> dict[str, Any]:
    cards = site.deck.cards
    if not 1 <= number <= len(cards):
        raise HTTPException(HTTPStatus.NOT_FOUND, f"the boards are numbered 1 to {len(cards):,}")
    return cards[number - 1]._asdict()


@router.post("/api/chess/read")
async def read(request: Request, site: ThisSite, name: str = "pasted text") -> dict[str, str]:
    """The board in the body. The name is only a label for messages."""
    try:
        board = await run_in_threadpool(read_board, await request.body(), site.options)
    except InvalidInstance as error:
        raise HTTPException(HTTPStatus.BAD_REQUEST, printable(error.located(name))) from error
    return {"instance": str(board)}


@router.post("/api/chess/position")
def position(play: Play) -> dict[str, Any]:
    scene, game = ChessScene(play.board()), play.game()
    barred = play.board().barred_captures(game.state)
    return {
        "board": scene.backdrop(),
        "pieces": scene.pieces(game.state),
        "captures": [describe_capture(move) for move in game.legal_moves()],
        "barred": [describe_capture(move) | {"rule": rule} for move, rule in barred],
        "won": game.won,
    }


@router.post("/api/chess/advice")
async def advice(play: Play, request: Request, site: ThisSite) -> dict[str, Any]:
    async with request.app.state.searches:
        found = await _advise_while_wanted(play, site.limits, request)
    return {
        "moves": [describe_capture(move) for move in found.moves],
        "lost": found.status is Status.UNSOLVABLE,
        "back": found.back,
        "hopeless": found.hopeless,
        "cause": _cause(found, site.limits),
    }


async def _advise_while_wanted(play: Play, limits: Limits, request: Request) -> Advice:
    """Search in a thread, and give up as soon as the page stops waiting."""
    abandoned = threading.Event()

    def watch(*progress: int) -> None:
        if abandoned.is_set():
            raise HTTPException(HTTPStatus.REQUEST_TIMEOUT, "the search was stopped")

    # The body has been read, so the only message left to come is the disconnection.
    leaving = asyncio.ensure_future(request.receive())
    leaving.add_done_callback(lambda _: abandoned.set())
    try:
        return await run_in_threadpool(lambda: play.game().advise(limits, watch))
    finally:
        leaving.cancel()


def _cause(found: Advice, limits: Limits) -> str | None:
    if found.status is Status.TIMEOUT:
        return f"the search reached its time limit of {limits.seconds:g} s"
    if found.status is Status.OUT_OF_MEMORY and limits.memory:
        return f"the search reached its memory limit of {format_bytes(limits.memory)}"
    return found.message
